"""Frequency lists: a word and its count on each line, in the layouts that corpus tools write."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from ...core.writing import FORMULA
from ..text.tokenizer import Tokenizer
from .files import File, Paths, files_of
from .list_layouts import NUMBER, WHOLE_CORPUS, Column, layout_of, rates_error

_WHOLE = re.compile(r"(\d{1,16})\.0")
_POWER = re.compile(r"(\d)(?:\.(\d{1,15}))?([eE])\+?(0?\d|1[0-5])")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,'\u2019\xa0\u202f ]\d{3}){1,5}")
_DOTTED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){1,5}")
_TOTAL = re.compile(r"\W*(?:totals?|grand total|sum)\W*", re.IGNORECASE)


class Frequencies(Counter[str]):
    """What `read_frequencies` returns: a `Counter` that knows how large its corpus is."""

    #: The number of tokens that the list states for its corpus, or None if it states none.
    size: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),), {"size": self.size}

    def __add__(self, other: Counter[str]) -> Frequencies:  # type: ignore[override]
        both, sizes = Frequencies(super().__add__(other)), [self.size, getattr(other, "size", None)]
        if any(sizes):
            both.size = (sizes[0] or self.total()) + (sizes[1] or other.total())
        return both

    def copy(self) -> Frequencies:
        other = Frequencies(self)
        other.size = self.size
        return other


Frequencies.__module__ = "exactness.corpus"  # the name in users' pickles


def read_frequencies(
    paths: Paths,
    *,
    word: Column | None = None,
    count: Column | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    lowercase: bool = True,
    language: str | None = None,
) -> Frequencies:
    r"""Read frequency lists into a mapping from word to count, which `keywords` takes for a corpus.

    It reads the lists of AntConc, WordSmith, Sketch Engine, the Leipzig corpora, the BNC, SymSpell
    and ``uniq -c``, and any table in which only one column can hold the words and only one the
    counts. A list of rates or of ranks is refused, because a test needs the counts.

    Parameters
    ----------
    paths, encoding, errors, lowercase, language
        As in `read_texts`.
    word, count
        The columns of the words and of their counts, each by its heading or by its number from 1.
        They are needed only where the file leaves a choice.

    Returns
    -------
    Frequencies
        Each word's count, added up over all its rows. Its ``size`` is the number of tokens in the
        corpus, if the lists state one.

    Examples
    --------
    >>> from io import StringIO
    >>> read_frequencies(StringIO("word,news,novels\nTea,4,9\nale,1,3\n"), count="novels")
    Frequencies({'tea': 9, 'ale': 3})
    """
    cleaned, counts = Tokenizer(lowercase, language).cleaned, Frequencies()
    sizes = []
    for file in files_of(paths, encoding, errors):
        entries, stated = _entries_and_size(file, word, count)
        for entry, n in entries:
            counts[cleaned(entry)] += n
        listed = sum(n for _, n in entries)
        if stated is not None and stated < listed:
            raise ValueError(f"{file.name} states {stated:,} tokens, but lists {listed:,}")
        sizes.append((stated, listed))
    if any(stated is not None for stated, _ in sizes):
        counts.size = sum(stated or listed for stated, listed in sizes)
    return counts


def _entries_and_size(
    file: File, word_column: Column | None, count_column: Column | None
) -> tuple[list[tuple[str, int]], int | None]:
    rows, width, word, count, size = layout_of(file, word_column, count_column)
    entries = []
    for line, cells in rows:
        if not count < len(cells) <= width:
            raise file.fault(line, f"expected a word and a count in {width} fields: {cells!r:.80}")
        n = _count(file, line, cells[count])
        if word < len(cells) and cells[word]:  # uniq -c counts the empty lines too
            entry = cells[word]
            entries.append((entry[1:] if entry[0] == "'" and FORMULA.match(entry) else entry, n))
    for i in (0, -1) if len(entries) > 2 else ():
        (name, n), others = entries[i], sum(n for _, n in entries) - entries[i][1]
        # "total" is a word too, unless its count is the sum. "[TOTAL]" never is one.
        if _TOTAL.fullmatch(name) and (n == others or (n > others and not name.isalpha())):
            del entries[i]
            size = n if n > others else size
    size = next((n for name, n in entries if name == WHOLE_CORPUS), size)
    return [entry for entry in entries if entry[0] != WHOLE_CORPUS], size


def _count(file: File, line: int, text: str) -> int:
    if text.isdecimal() and len(text) <= 16:
        return int(text)
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])
    if _GROUPED.fullmatch(text):
        return int("".join(filter(str.isdigit, text)))
    if power := _POWER.fullmatch(text):
        decimals, exponent = power[2] or "", int(power[4])
        # A spreadsheet rounds to 1.2E+07. R writes 1.2e+07 only if that is exact, and shorter.
        is_from_r = power[3] == "e" and (not decimals or len(decimals) < exponent - 5)
        if is_from_r or len(decimals) == exponent:
            return int(power[1] + decimals.ljust(exponent, "0"))
        raise file.fault(line, f"the count {text} has lost digits; export it as a whole number")
    if _DOTTED.fullmatch(text):
        raise file.fault(
            line,
            f"{text!r} may be a count with dots between its thousands, or one of a list of rates; "
            "export whole counts, with no separators",
        )
    if NUMBER.fullmatch(text) and not text.startswith("-"):
        raise rates_error(file, line, text)
    raise file.fault(line, f"{text!r:.40} is not a count")
