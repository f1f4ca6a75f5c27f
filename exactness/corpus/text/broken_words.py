"""Joining the words that are broken at the end of a line, as in text from a PDF."""

import re
from collections.abc import Iterator

import numpy as np

from ..store.ragged import Bytes
from .characters import APOSTROPHES, normalized, shape_of

_SOFT_BREAK = re.compile(r"\xad[-\xad]?[ \t]*\n\s*")
_BREAK = re.compile(r"-(?<![\s-]-)[ \t]*\n\s*")
_WORD = re.compile(b"[aAm0]+")
_LONGEST_PART = 40
_LOWER_CASE = 0x20  # the bit that makes a letter of ASCII small
# A hyphen before one of these stands for a part that is left out, as in "pre- and post-war".
_CONJUNCTIONS = frozenset(
    ["and", "or", "to", "und", "oder", "bzw", "en", "och", "og", "eller", "ja"]
)
# In a long text, looking for so few words one by one is quicker than listing all its words.
_FEW_WORDS, _LONG_TEXT = 20, 50_000


def may_have_broken_words(text: str) -> bool:
    return "\xad" in text or "\u2010" in text or ("\n" in text and bool(_BREAK.search(text)))


def rejoined(text: str, keeps_lines: bool = False) -> str:
    r"""The text with each broken word on one line.

    A soft hyphen is always dropped, and a plain one if the text has the whole word elsewhere.
    Any other hyphen belongs to its word, and those lines stay apart only with `keeps_lines`.

    >>> rejoined("A well-\nknown govern-\nment. The government fell.")
    'A well-known government. The government fell.'
    """
    if "\xad" in text:
        text = _SOFT_BREAK.sub("", text.replace("-\xad\n", "\xad\n"))
    text = text.replace("\u2010", "-")
    if "\n" not in text or not (breaks := list(_breaks(text))):
        return text
    whole = _found_in(text, {word for _, word, _ in breaks})
    parts, done = [], 0
    for found, word, rest in breaks:
        is_next_line = found[0].count("\n") == 1
        # After a blank line, the word may go on at the top of a page.
        if word in whole and (is_next_line or rest.islower()):
            parts.append(text[done : found.start()])
        elif is_next_line and not keeps_lines and rest not in _CONJUNCTIONS:
            parts.append(text[done : found.start() + 1])
        else:
            continue
        done = found.end()
    return "".join([*parts, text[done:]])


def _breaks(text: str) -> Iterator[tuple[re.Match[str], str, str]]:
    """Each break between two letters, with the word that it would make and its second part."""
    for found in _BREAK.finditer(text):
        start, stop = found.span()
        first = _first_letters(text[max(start - _LONGEST_PART, 0) : start][::-1])[::-1]
        if first and (rest := _first_letters(text[stop : stop + _LONGEST_PART])):
            yield found, normalized(first + rest).lower(), rest


def _first_letters(text: str) -> str:
    text = re.split(f"[{APOSTROPHES}]", text)[0]
    return text[: len(text) - len(shape_of(text).lstrip(b"aAmx"))]


def _found_in(text: str, words: set[str]) -> set[str]:
    """Those of the words that the text has, in any case."""
    is_plain = all(map(str.isascii, words)) and "\xad" not in text and "\ufb01" not in text
    if not is_plain or len(words) > _FEW_WORDS or len(text) < _LONG_TEXT:
        return words & _words_of(" ".join(set(text.split())))
    data = text.encode(errors="replace")
    lower = np.frombuffer(data, np.uint8) | np.uint8(_LOWER_CASE)
    return {x for x in words if any(x in _words_of(y) for y in _around(x, data, lower))}


def _around(word: str, data: bytes, lower: Bytes) -> Iterator[str]:
    """Each place where a word's letters stand, with the character on either side."""
    letters, room = word.encode(), len(data) - len(word) + 1
    starts = np.flatnonzero((lower[:room] == letters[0]) & (lower[1 : room + 1] == letters[1]))
    for i, letter in enumerate(letters[2:], 2):
        starts = starts[lower[i:].take(starts) == letter]
    for start in starts.tolist():
        before, stop = data[max(start - 4, 0) : start].decode(errors="ignore"), start + len(word)
        yield before[-1:] + word + data[stop : stop + 4].decode(errors="ignore")[:1]


def _words_of(text: str) -> set[str]:
    text = normalized(text).lower()
    return {text[found.start() : found.end()] for found in _WORD.finditer(shape_of(text))}
