"""The shape of a text: one byte for each character, which says what kind it is.

====  ===================================  ====  ==========================================
a A   a letter, small or capital           ,     joins digits, as in 1,000
0     a digit                              :     joins letters, as in col·lecció
m     a combining mark or a joiner         !     ends a sentence
c     a letter of a script with no spaces  $     a symbol, such as £ or an asterisk
e     an emoji                             ``*``  any other punctuation
v     a selector or a tag of an emoji      s     a word boundary that we put in
x     to be rewritten or removed
====  ===================================  ====  ==========================================

The space, the line feed and ``. ' _ - # @ +`` stand for themselves.
"""

import re
import sys
from functools import cache
from itertools import groupby
from unicodedata import combining, normalize

import numpy as np

from ...arrays.arithmetic import spans
from ..store.ragged import Ints
from .emoji import EMOJI, in_full_form

#: Put between two words that had no space between them.
BOUNDARY = "\x1f"

APOSTROPHES = "\xb4\u2018\u2019\u02bc\uff07"
# Ligatures and presentation forms, which mostly come from PDFs.
_LIGATURES = r"\u0132\u0133\u013f\u0140\ufb00-\ufdc7\ufe70-\ufefc"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc"
# The first pattern that matches a character gives its kind. WB is Unicode's Word_Break (UAX 29).
_KINDS = {
    r"[\s\u200b]": " ",
    r"[\u200c\u200d]": "m",  # the two joiners are spelling in Persian and in Indic scripts
    r"[\ufe0f\U000e0020-\U000e007f]": "v",
    EMOJI: "e",
    rf"[\p{{DI}}{APOSTROPHES}\u2010\u2011]|(?=\p{{L}})[{_LIGATURES}]": "x",
    rf"(?=[\p{{L}}\p{{M}}])[{_UNSPACED}]": "c",
    r"\p{M}": "m",
    r"[\p{N}\p{WB=Numeric}]": "0",
    r"[\p{Lu}\p{Lt}]": "A",
    r"\p{L}|(?!\p{So})\p{WB=ALetter}": "a",
    r"[\p{STerm}\u2026]": "!",
    r"(?!\uff0c)\p{WB=MidNum}": ",",
    r"(?![\ufe13\ufe55\uff1a])\p{WB=MidLetter}": ":",
    r"[\p{S}\xa7\xb6\u2020-\u2022\u2030-\u2034]": "$",
    r"(?s).": "*",
}
_SPACES = dict.fromkeys(
    "\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "
)
_SPACES |= {"\x85": "\n", "\u2028": "\n", "\u2029": "\n\n"}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # left in text that was copied from a terminal
# Unicode normalization takes quadratic time to order a run of marks, so long ones come sorted.
_LONG_RUN = 32
_LONG_TEXT, _CHARACTERS_AT_A_TIME = 20_000, 1 << 17


def _ascii_kind(c: str) -> str:
    if c.isalnum():
        return "0" if c.isdigit() else "A" if c.isupper() else "a"
    if c in "\n.'_-#@+,!":
        return c
    if c in "$%&*/<=>\\^`|~":
        return "$"
    return {"?": "!", ";": ",", BOUNDARY: "s"}.get(c, " " if c <= " " else "*")


_ASCII = "".join(map(_ascii_kind, map(chr, range(128)))).encode().ljust(256)


@cache
def _kinds_so_far() -> Ints:
    """The kind of each code point, or 0 until it is first met."""
    kinds = np.zeros(sys.maxunicode + 1, np.uint8)
    kinds[:128] = list(_ASCII[:128])
    return kinds


def _kind(c: str) -> int:
    import regex

    return next(ord(kind) for pattern, kind in _KINDS.items() if regex.match(pattern, c))


def code_points(text: str) -> Ints:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def shape_of(text: str) -> bytes:
    if text.isascii():
        return text.encode().translate(_ASCII)
    codes, known = code_points(text), _kinds_so_far()
    kinds = known.take(codes)
    if not kinds.all():
        for code in set(codes[kinds == 0].tolist()):
            known[code] = _kind(chr(code))
        kinds = known.take(codes)
    return kinds.tobytes()


def plain_spaces(text: str) -> str:
    """The text with one kind of line end and one kind of space, beside the control characters."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if not text.isascii():
        for space in _SPACES if len(text) < _LONG_TEXT else _spaces_in(text):
            text = text.replace(space, _SPACES[space])
    return text


def _spaces_in(text: str) -> set[str]:
    """The unusual spaces of a long text, most slices of which are often plain ASCII."""
    found: set[str] = set()
    for span in spans(len(text), _CHARACTERS_AT_A_TIME):
        if not (piece := text[span]).isascii():
            # Python is slow to find U+2000 and U+3000, whose low byte is 0.
            codes = code_points(piece)
            found.update(map(chr, np.unique(codes[codes & 0xEFF0 == 0x2000]).tolist()))
            found.update(x for x in _SPACES if ord(x) & 0xEFF0 != 0x2000 and x in piece)
    return found & _SPACES.keys()


def normalized(text: str, beside_emoji: str = "") -> str:
    """The text in composed form, with plain apostrophes and letters, and nothing invisible.

    Each emoji is in its full form, with `beside_emoji` on either side.
    """
    if text.isascii():
        return text
    shape = shape_of(text)
    if b"x" in shape:
        for code in set(code_points(text)[np.frombuffer(shape, np.uint8) == ord("x")].tolist()):
            text = text.replace(chr(code), _rewritten(chr(code)))
        shape = shape_of(text)
    if b"e" in shape or b"v" in shape or "\u20e3" in text:
        text = in_full_form(text, beside_emoji)
        shape = shape_of(text)
    if b"m" * _LONG_RUN in (shape := shape.replace(b"c", b"m")):
        letters = list(text)
        for run in re.finditer(b"m{%d,}" % _LONG_RUN, shape):
            start, stop = run.span()
            letters[start:stop] = [_in_order(text[start:stop]), *[""] * (stop - start - 1)]
        text = "".join(letters)
    return normalize("NFC", text)


def _rewritten(c: str) -> str:
    if c in APOSTROPHES:
        return "'"
    if c in "\u2010\u2011":
        return "-"
    return normalize("NFKC", c).strip() if re.match(f"[{_LIGATURES}]", c) else ""


def _in_order(marks: str) -> str:
    parts = groupby("".join(normalize("NFD", c) for c in marks), lambda c: combining(c) > 0)
    return "".join("".join(sorted(part, key=combining)) for _, part in parts)
