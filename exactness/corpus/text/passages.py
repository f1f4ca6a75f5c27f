"""Gathering text that arrives in pieces of any size into whole texts.

Markup and broken words reach across spaces and lines, so a document is prepared as a whole. One
that is too long for that is cut at places that depend on its text alone. So the result never
depends on how the text arrived, and each part can be worked on without the others.
"""

import re
from collections.abc import Iterable, Iterator

from .markup import markup_pattern

#: Some text, and whether a document starts with it. It may be cut off anywhere.
Passage = tuple[str, bool]

#: Short documents are gathered until they have this many characters.
CHARACTERS_AT_A_TIME = 1 << 20
#: A longer document is taken in parts. No word can be longer.
LONGEST_PART = 5_000_000
_LONGEST_MARKUP = 1 << 17
_OPENING = 60_000
# No blank line and no broken word spans a cut before such a space.
_PLAIN_SPACE = re.compile(r"(?<=[^\s\xad\u2010>;-])\s")


def whole_texts(passages: Iterable[Passage]) -> Iterator[list[str]]:
    """Lists of texts. The first of a list goes on with the last document, and may be empty.

    Each of the others starts a document.
    """
    texts, size = [""], 0
    later: list[str] = []  # the further passages of the last text
    wanted, longest = CHARACTERS_AT_A_TIME >> 4, LONGEST_PART
    for passage, starts_document in passages:
        if not starts_document:
            later.append(passage)
        else:
            if later:
                texts[-1], later = "".join([texts[-1], *later]), []
            if size >= wanted:
                yield texts
                texts, size, wanted = [""], 0, min(2 * wanted, CHARACTERS_AT_A_TIME)
            texts.append(passage)
        size += len(passage)
        if size > longest:
            text, later, done = "".join([texts.pop(), *later]), [], 0
            if texts[1:] or any(texts):
                yield texts
                texts = [""]
            while len(text) - done > longest:
                cut = _place_to_cut(text, done, done + longest + 1)
                yield [*texts, text[done:cut]]
                texts, done = [], cut
            texts.append(text := text[done:])
            size = len(text)
    yield [*texts[:-1], "".join([texts[-1], *later])]


def opening_of(text: str) -> str:
    """The start of a text up to a good place to cut it, or nothing if the text is short."""
    start = min(_OPENING, LONGEST_PART // 8)
    space = _PLAIN_SPACE.search(text, start, 2 * start)
    return text[: space.start()] if space else ""


def _place_to_cut(text: str, start: int, stop: int) -> int:
    """A good place shortly before `stop`. What lies beyond that may not have arrived yet."""
    reach = min(_LONGEST_MARKUP, LONGEST_PART // 4)
    around = text[stop - 2 * reach : stop]
    if "<" in around:
        around = markup_pattern().sub(lambda markup: ">" * len(markup[0]), around)
    if space := _PLAIN_SPACE.search(around, reach):
        return stop - 2 * reach + space.start()
    cut = max(text.rfind(space, start, stop) for space in " \t\n\r\u3000")
    if cut > start:
        return cut
    raise ValueError(
        f"a text runs on for {LONGEST_PART:,} characters with no space or line end, which is past "
        f"the limit; that stretch starts with {text[start : start + 30]!r}"
    )
