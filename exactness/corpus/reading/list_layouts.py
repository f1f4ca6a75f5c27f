"""Finding the columns of the words and of the counts in a frequency list.

A column is taken only if its heading names it, or if no other could be meant.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from .delimited import Row, rows_of
from .files import File

#: A column's heading, or its number from 1.
Column = str | int

#: The row of the BNC's lists that gives the size of the corpus.
WHOLE_CORPUS = "!!WHOLE_CORPUS"
NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,'\u2019\xa0\u202f ]*(?:[eE][-+]?\d+)?%?")

# Headings in lower case. Of those for words, an earlier pattern goes before a later one.
_WORD_NAMES = "words?|word ?form|form", "item|token|term|feature", "type|lemma|headword|lexeme"
_COUNT_NAME = r"(abs(olute|\.)? ?|raw )?(freq(uency|uenz|s)?|counts?|n|f|hits|occurrences|total)\.?"
_RATE_NAME = re.compile(r"million|\b(ipm|pmw|fpm|wpm|rate|zipf)\b|rel(ative|\.)|norm|%|percent")
_OTHER_NUMBERS = re.compile(r"rank|range|doc|texts|files|year|length|score|^(no\.?|id|index|#)$")
_TAG = re.compile(
    r"[A-Z][A-Z$:.+-]*\d?|[a-z]{2}[\d$].*|[nva]|noun|verb|adj|adv|det|prep|pron|conj|modal|unc|prf"
)
_STATED_SIZE = re.compile(
    r"\W*(?:(?:total no\. of )?word tokens|(?:corpus size|total)(?: \(?tokens\)?)?|tokens)"
    r'[\s:=,;"]+(\d[\d,]*)[\s,;"]*',
    re.IGNORECASE,
)
# "# a note" and "Corpus size: 900" are remarks, but "# 900" and "corpus 900" are words and counts.
_REMARK = re.compile(
    r'#(?!\S*[\s,;]+\d[\d\s.,;]*$|[\t,;])|"?(\w+ ?){1,3}:[\s,;"]|"?corpus size', re.I
)
_LOST_NUMBERS = ("NA", "NaN", "#N/A", "#VALUE!", "#REF!")
_LINES_ABOVE_THE_LIST, _SAMPLE = 20, 200


class Layout(NamedTuple):
    rows: list[Row]  # without the titles and the header
    width: int  # the most cells that a row may have
    word: int
    count_place: int
    size: int | None  # of the corpus, if a title states it


def layout_of(file: File, word: Column | None, count: Column | None) -> Layout:
    lines = list(file.lines())
    top = lines[:_LINES_ABOVE_THE_LIST]
    rows, is_spaced = _rows(file, lines)
    first = next((i for i, row in enumerate(rows) if _is_entry(row[1], lines[row[0] - 1])), None)
    if first is None or first > _LINES_ABOVE_THE_LIST:
        raise ValueError(f"{file.name} is not a frequency list: its lines have no word and count")
    width = Counter(len(cells) for _, cells in rows[first:][:_SAMPLE]).most_common(1)[0][0]
    header = _header(rows[:first], width, is_spaced)
    titles = top[: (header or rows[first])[0] - 1]
    rows = [x for x in rows if x[0] > header[0] and x[1] != header[1]] if header else rows[first:]
    names = [name.casefold() for name in header[1]] if header else []
    names = [""] * (width - len(names)) + names  # R has no heading for the names of its rows
    columns = _Columns(file, rows, names)
    if count is None and len(columns.numeric) == 1:
        for line, title in enumerate(titles, 1):
            if re.search(r"per million|\b(ipm|pmw)\b", title, re.I):
                raise rates_error(file, line, title)
    word_place = columns.given(word, "word") if word is not None else columns.of_words()
    place = columns.given(count, "count") if count is not None else columns.of_counts(word_place)
    if place == word_place:
        raise file.fault(rows[0][0], "the words and the counts must be in different columns")
    sizes = (int(x[1].replace(",", "")) for x in map(_STATED_SIZE.fullmatch, titles) if x)
    return Layout(rows, len(names), word_place, place, next(sizes, None))


def _rows(file: File, lines: list[str]) -> tuple[list[Row], bool]:
    """The rows, with no empty cell at their ends, and whether spaces part their cells."""
    sample = list(filter(str.strip, lines))[-_SAMPLE:]

    def mostly(pattern: str) -> bool:
        return 2 * len(list(filter(re.compile(pattern).search, sample))) > len(sample)

    # Where spaces part the columns, a comma may be a word or stand inside a number.
    commas = mostly(",") and not mostly(r"[^,\s] +[\d,]+\s*$")
    delimiter = next(filter(mostly, "\t;"), "," if commas else " " if mostly('^".*" ') else None)
    if delimiter is None:
        return [(n, line.split()) for n, line in enumerate(lines, 1) if line.strip()], True
    # In a list with tabs, a quotation mark on its own is a word.
    bare = delimiter == "\t" and any(line.count('"') % 2 for line in lines)
    rows = rows_of(file, lines, delimiter, quoted=not bare, strict=delimiter != "\t")
    for _, cells in rows:
        cells[:] = map(str.strip, cells)
        while not cells[-1]:
            cells.pop()
    return rows, delimiter == " "


def _is_entry(cells: list[str], line: str) -> bool:
    is_from_pandas = cells in (["0", "1"], ["", "0"], ["", "0", "1"])  # its headings by default
    has_number = len(cells) > 1 and any(NUMBER.fullmatch(x) or x in _LOST_NUMBERS for x in cells)
    return has_number and not is_from_pandas and not _REMARK.match(line)


def _header(above: list[Row], width: int, is_spaced: bool) -> Row | None:
    """The first row with a heading that we know, or else the last if it has a word in each cell."""
    known = re.compile("|".join([*_WORD_NAMES, _COUNT_NAME]), re.I).fullmatch
    widths = range(width - 1, width + 1 if is_spaced else 1000)
    for row in above:
        is_comment = is_spaced and row[1][0] == "#"
        if len(row[1]) > 1 and len(row[1]) in widths and any(map(known, row[1])) and not is_comment:
            return row
    for row in above[-1:]:
        if len(row[1]) == width and not row[1][0].startswith("#"):
            return row
    return None


class _Columns:
    """A sample of each column's cells, and its heading, which may be empty."""

    def __init__(self, file: File, rows: list[Row], names: list[str]) -> None:
        self._file, self._line, self._names = file, rows[0][0], names
        sample = [cells for _, cells in rows[:: len(rows) // _SAMPLE + 1]]
        self._cells = [[x[i] for x in sample if x[i:] and x[i]] for i in range(len(names))]
        self._top = [[x[i] for _, x in rows[:_SAMPLE] if x[i:]] for i in range(len(names))]
        # A word may be a number, and a count may be mistyped.
        self.numeric = self._mostly(NUMBER)

    def _mostly(self, pattern: re.Pattern[str]) -> list[int]:
        matches = [len(list(filter(pattern.fullmatch, cells))) for cells in self._cells]
        return [i for i, n in enumerate(matches) if 2 * n > len(self._cells[i])]

    def _called(self, pattern: str) -> list[int]:
        return [i for i, name in enumerate(self._names) if re.fullmatch(pattern, name)]

    def given(self, column: Column, what: str) -> int:
        places = self._called(re.escape(column.casefold())) if isinstance(column, str) else []
        numbers = [i for i in range(len(self._names)) if str(i + 1) == str(column)]
        return self._only(places or numbers, what, f"there is no single column {column!r}")

    def of_words(self) -> int:
        if named := next(filter(None, map(self._called, _WORD_NAMES)), None):
            return self._only(named, "word")
        texts = [i for i, cells in enumerate(self._cells) if cells and i not in self.numeric]
        tags = [*self._mostly(_TAG), *self._called("pos|tag|upos|xpos|class")]
        problem = "no single column holds the words (a list of phrases needs tabs or commas)"
        return self._only([i for i in texts if i not in tags] or texts, "word", problem)

    def of_counts(self, word: int) -> int:
        names, numeric = self._names, [i for i in self.numeric if i != word]
        rates = [i for i in numeric if _RATE_NAME.search(names[i])]
        # The BNC's printed lists have these headings, over rounded rates per million.
        if names[:4] == ["", "word", "pos", "freq"] and not self._cells[0]:
            rates = numeric
        places = [i for i in numeric if i not in rates and not _OTHER_NUMBERS.search(names[i])]
        if rates and not places:
            raise rates_error(self._file, self._line, " ".join(names).strip())
        if not any(names) and places == [0, 3] and word == 1 and not self._are_ranks(0):
            return 0  # the BNC's own lists: count, word, tag and number of files
        named = self._called(_COUNT_NAME)
        if places[1:] and places[0] == 0 and self._rise(0) and names[0] in ("", "n"):
            del places[0]
            named = [i for i in named if i]
        if not named and places[1:]:
            places = [i for i in places if not any("." in x for x in self._cells[i])] or places
        place = self._only(named or places, "count")
        if not named and self._are_ranks(place):
            return self._only([], "count", f"column {place + 1} seems to hold ranks, not counts")
        return place

    def _numbers(self, place: int) -> list[int]:
        return [int(x) for x in self._top[place] if x.isdecimal() and len(x) < 16]

    def _rise(self, place: int) -> bool:
        """Whether the numbers rise as ranks do, which may have gaps, or ties if they start at 1."""
        numbers = self._numbers(place)
        with_ties = numbers[:1] == [1] and numbers == sorted(numbers)
        return with_ties or all(x < y for x, y in pairwise(numbers))

    def _are_ranks(self, place: int) -> bool:
        numbers = self._numbers(place)
        return len(numbers) > 2 and all(y == x + 1 for x, y in pairwise(numbers))

    def _only(self, places: list[int], what: str, problem: str = "") -> int:
        if len(places) == 1:
            return places[0]
        shown = (name or "".join(top[:1]) for name, top in zip(self._names, self._top))
        choices = ", ".join(f"{i} ({x:.20})" for i, x in enumerate(shown, 1))
        raise self._file.fault(
            self._line,
            f"{problem or f'it is not plain which column holds the {what}s'}; give the heading or "
            f"the number of the {what}s' column with {what}= or --{what}-column. The columns are "
            f"{choices:.300}",
        )


def rates_error(file: File, line: int, sign: str) -> ValueError:
    return file.fault(
        line,
        f"{sign!r:.60} points to rates, but a test needs whole counts; export the raw frequencies",
    )
