"""The text that a browser shows of an HTML file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from ..text.markup import guarded

_NOT_TEXT = {"script", "style", "title", "template", "noscript", "svg", "select", "rt"}
# Every other element stands apart from the text around it.
_INLINE = (
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q ruby s "
    "samp small span strike strong sub sup time tt u var wbr"
)
_INLINE_TAGS = frozenset(_INLINE.split())
# The end tag of any other element also ends all that were left open inside it.
_ENDING_NOTHING = _INLINE_TAGS - {"ruby"} | {"br", "body", "html"}


def shown_text(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the text, with a blank line around each paragraph, heading, item and cell."""
    page = _Page()
    for block in blocks:
        page.feed(block)
        if not page.open["nav"]:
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
        #: How many elements of each name are open.
        self.open: Counter[str] = Counter()
        # Each of those, with the number of pieces before it.
        self._stack: list[tuple[str, int]] = []
        self._hiders = 0
        self._starts_superscript = self._in_note_mark = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "main":
            self._end("nav")
        if tag == "sup":
            self._starts_superscript = True
        elif tag == "a" and self._starts_superscript:
            self._start_note_mark()
        if tag not in _ENDING_NOTHING:
            self._stack.append((tag, len(self.pieces)))
            self.open[tag] += 1
            self._hiders += tag in _NOT_TEXT
        if tag not in _INLINE_TAGS:
            self._show("\n" if tag == "br" else "\n\n")

    def handle_endtag(self, tag: str) -> None:
        self._end(tag)
        if tag == "sup":
            self._show(" " * self._in_note_mark)
            self._starts_superscript = self._in_note_mark = False
        elif tag not in _INLINE_TAGS and tag not in _NOT_TEXT and tag != "br":
            self._show("\n\n")

    def handle_data(self, data: str) -> None:
        if self._starts_superscript and data[:1].isdigit():
            self._start_note_mark()
        self._starts_superscript = False
        self._show(guarded(data if self.open["pre"] else data.replace("\n", " ")))

    def _start_note_mark(self) -> None:
        """A raised number or link is no part of the word before it, as the end of 1st is."""
        self._show(" ")
        self._in_note_mark = True

    def _show(self, text: str) -> None:
        if not self._hiders:
            self.pieces.append(text)

    def _end(self, tag: str) -> None:
        """A menu is dropped only as it ends, so one that never does cannot take the page."""
        left = self.open[tag] - 1
        while self.open[tag] > left >= 0:
            inner, pieces_before = self._stack.pop()
            self.open[inner] -= 1
            self._hiders -= inner in _NOT_TEXT
            if inner == "nav":
                del self.pieces[pieces_before:]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Take ``<![...>`` for a comment, as browsers do. Older parsers fail on it."""
        return self.rawdata.find(">", i) + 1 or -1
