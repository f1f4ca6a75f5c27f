"""Leaving out the header, the credits and the licence that Project Gutenberg puts around a book."""

import re
from collections.abc import Iterable, Iterator

from .formats import LOOKED_AT

# Books have been marked with asterisks since 2002. Before that the licence, or "small print", came
# first, and a plain line ended the book. Many later books have that line too.
_MARKER = re.compile(
    r"^[ \t\ufeff]*(?:(?P<start>"
    r"\*{3} ?(?i:START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG)"
    r"(?:[^*\n]*(?:\n[^*\n]+){0,2}\*\*)?"  # a long title runs on to the next line
    r"|[\[*]*END[* ]+THE SMALL PRINT!|[\[*]*SMALL PRINT!.*\*END\*"
    r"|To contact Project Gutenberg of Australia go to"
    r")|\*{3} ?(?i:END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG)"
    r"|(?:\*+ ?)?E(?i:nd of (?:the |this )?(?:e-?text of )?Project Gutenberg)"
    r"|Ende dieses Proje[ck]t Gutenberg|Fin de (?:ce )?Proje[c]?t Gutenberg"
    r").*",
    re.MULTILINE,
)
_NAME = re.compile("G(?:utenberg|UTENBERG)")
_HEADER = re.compile(
    r"^[\ufeff* ]*(?:The )?Project Gutenberg(?:'s| E-?(?i:book|text))", re.MULTILINE
)
_CREDITS = re.compile(
    r"\s*(?:(?:This )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed|scanned) "
    r"(?:by|from) .*(?:\n.+){0,5}\n(?=\n)",
    re.IGNORECASE,
)
# The World Library's Shakespeare repeats its terms between the scenes.
_NOTICE = re.compile(r"<\0?<\0?THIS ELECTRONIC VERSION OF THE COMPLETE WORKS[^<>]{0,900}>>")
_LONGEST_PARAGRAPH = 1000  # characters, of those that hold a marker, credits or a notice


def without_gutenberg(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the text without what Gutenberg added to it. A file may hold several books."""
    in_a_book = at_the_top = True
    for block in _whole_paragraphs(blocks):
        position = 0
        if not in_a_book or _NAME.search(block):
            block = _NOTICE.sub("", block).replace("\xa0", " ")
            for marker in _MARKER.finditer(block):
                # A few headers have both kinds of start, the one shortly after the other.
                ends_header = (
                    marker.start() - position < _LONGEST_PARAGRAPH if position else at_the_top
                )
                if in_a_book and not marker["start"]:
                    yield block[position : marker.start()] + "\n\n"
                elif in_a_book and not ends_header:  # the book before had no end marker
                    header = _HEADER.search(block, position, marker.start())
                    yield block[position : (header or marker).start()] + "\n\n"
                in_a_book = bool(marker["start"])
                credits = _CREDITS.match(block, marker.end()) if in_a_book else None
                position = (credits or marker).end()
        if in_a_book:
            yield block[position:]
        at_the_top = False


def _whole_paragraphs(blocks: Iterable[str]) -> Iterator[str]:
    """Cut the text anew, so that no short paragraph is parted."""
    text = ""
    for block in blocks:
        text += block
        if len(text) >= LOOKED_AT:
            earliest = len(text) - _LONGEST_PARAGRAPH
            cut = text.rfind("\n\n", earliest) + 1 or text.rfind("\n", earliest) + 1 or len(text)
            yield text[:cut]
            text = text[cut:]
    yield text
