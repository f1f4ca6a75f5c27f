"""The text that a browser shows of an HTML file."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

_NOT_TEXT = {"script", "style", "title", "template", "noscript", "svg", "nav", "select", "rt"}
# Every other element stands apart from the text around it.
_INLINE = (
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q ruby s "
    "samp small span strike strong sub sup time tt u var wbr"
)
_INLINE_TAGS = frozenset(_INLINE.split())


def shown_text(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the text, with a blank line around each paragraph, heading, item and cell."""
    page = _Page()
    for block in blocks:
        page.feed(block)
        yield "".join(page.pieces)
        page.pieces.clear()
    # Browsers show nothing of a tag that is never closed, and older parsers take very long on it.
    if not page.rawdata.startswith("<"):
        page.close()
    yield "".join(page.pieces)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden_by: list[str] = []
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _NOT_TEXT:
            self._hidden_by.append(tag)
        elif tag not in _INLINE_TAGS and not self._hidden_by:
            self._preformatted |= tag == "pre"
            self.pieces.append("\n" if tag == "br" else "\n\n")

    def handle_endtag(self, tag: str) -> None:
        hider = "rt" if tag == "ruby" else tag  # the end tag of rt may be left out
        if hider in self._hidden_by:
            del self._hidden_by[self._hidden_by.index(hider) :]
        elif tag not in _INLINE_TAGS and tag != "br" and not self._hidden_by:
            self._preformatted &= tag != "pre"
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.pieces.append(data if self._preformatted else data.replace("\n", " "))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Take ``<![...>`` for a comment, as browsers do. Older parsers fail on it."""
        return self.rawdata.find(">", i) + 1 or -1
