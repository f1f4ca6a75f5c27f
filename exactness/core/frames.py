"""Reading a pandas or Polars frame as a table: its labels say what is a count and what is first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

_NAMES_OF_TOTALS = {"all", "total", "totals", "sum", "grand total", "overall", "margin"}
_NAMES_OF_COUNTS = {"n", "count", "counts", "len", "size", "freq", "frequency"}
_WORD_FOR_TOTAL = r"(?<![a-z])(row|col|column|sub|grand)?(total|sum|count)s?(count)?(?![a-z])"
_WORD_FOR_LABEL = (
    r"(?<![a-z])(year|decade|month|week|day|label|class|group|category|level|grade|rating|star"
    r"|score|rank|age|dose|id|index|code|cluster|fold|target|unnamed)s?(?![a-z])"
)
_YES_AND_NO = ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"), ("1", "0"), ("1.0", "0.0")

#: A label in lower case, or None where the frame only numbers its rows or columns.
Label = str | None
#: The 0 and 1 of axes that have no names, which may be answers or only positions.
UNNAMED: list[Label] = ["#0", "#1"]


class Labelled(NamedTuple):
    """A frame's cells, row by row, and its labels."""

    cells: list[list[Any]]
    rows: list[Label]
    columns: list[Label]

    def transposed(self) -> Labelled:
        return Labelled(list(map(list, zip(*self.cells))), self.columns, self.rows)

    def without_row(self, i: int) -> Labelled:
        cells, rows, columns = self
        return Labelled(cells[:i] + cells[i + 1 :], rows[:i] + rows[i + 1 :], columns)

    def in_order(self, rows: list[Label], columns: list[Label]) -> Labelled:
        """Each axis in the given order, if that holds the same labels."""
        return self._rows_in_order(rows).transposed()._rows_in_order(columns).transposed()

    def paired(self) -> Labelled:
        """A 2x2 table with each column under the row whose label says the same."""
        if None in self.rows + self.columns:
            is_clear = [False, True] not in (answers(self.rows), answers(self.columns))
            straight, crossed = int(is_clear), 0
        else:  # by their words, so that "old right" goes with "new right"
            a, b, x, y = (
                {label, *re.findall(r"[^\W_]+|\S", str(label))}
                for label in self.rows + self.columns
            )
            straight, crossed = len(a & x) + len(b & y), len(a & y) + len(b & x)
        if straight == crossed:
            raise ValueError(
                "the labels do not say which row and which column mean the same result; use True "
                "and False for both systems, as in pandas.crosstab(a == 'correct', b), or pass "
                "[[both right, only the first right], [only the second right, both wrong]]"
            )
        return self if straight > crossed else self.in_order(self.rows, self.columns[::-1])

    def _rows_in_order(self, labels: list[Label]) -> Labelled:
        by_label = dict(zip(self.rows, self.cells))
        if len(by_label) == len(self.rows) == len(labels) and set(labels) == set(by_label):
            return Labelled([by_label[label] for label in labels], labels, self.columns)
        return self


def is_frame(table: object) -> bool:
    return hasattr(table, "itertuples") or hasattr(table, "iter_rows")


def counts_in(frame: Any) -> Labelled:
    """The frame's counts and their labels, in the frame's order and without its totals."""
    return without_totals(_labelled(frame))


def yes_first(table: Labelled) -> Labelled:
    """If both axes say yes or no, the table with yes before no."""
    rows, columns = answers(table.rows), answers(table.columns)
    if not (rows and columns):
        return table
    # A crosstab has no line for an answer that was never given.
    found = {(r, c): n for r, row in zip(rows, table.cells) for c, n in zip(columns, row)}
    cells = [[found.get((r, c), 0) for c in (True, False)] for r in (True, False)]
    return Labelled(cells, ["true", "false"], ["true", "false"])


def answers(labels: Sequence[object]) -> list[bool]:
    """What the labels mean, if they are True and False, yes and no, or 1 and 0; else nothing."""
    texts = [str(label).lower() for label in labels]
    for yes, no in _YES_AND_NO:
        if len(texts) == len({yes, no}.intersection(texts)):
            return [text == yes for text in texts]
    return []


def without_totals(table: Labelled) -> Labelled:
    """Totals are known by their sums together with their labels, since either may be chance."""
    if not all(hasattr(n, "as_integer_ratio") for row in table.cells for n in row):
        return table  # the check of the counts will name the cell
    rows, columns = _sums_of_the_rest(table), _sums_of_the_rest(table.transposed())
    for i, j in ((i, j) for i in rows for j in columns):
        if _are_margins(table, i, j):
            return table.without_row(i).transposed().without_row(j).transposed()
    names = table.rows, table.columns
    return _without_named_total(
        _without_named_total(table, *names).transposed(), *names
    ).transposed()


def _labelled(frame: Any) -> Labelled:
    if hasattr(frame, "iter_rows"):
        cells = list(map(list, frame.rows()))
        columns = [None if x.startswith("column_") else x.lower() for x in frame.columns]
        rows: list[Label] = [None] * len(cells)
    else:
        cells = frame.to_numpy(dtype=object).tolist()
        axes = frame.index, frame.columns
        rows, columns = map(_pandas_labels, axes)
        if not any(rows + columns) and all(answers(x) and not hasattr(x, "step") for x in axes):
            rows, columns = ([UNNAMED[n] for n in x] for x in axes)
    if any(rows) or len(columns) < 2 or not cells or columns[0] is None:
        return Labelled(cells, rows, columns)
    if _starts_with_labels(cells, columns, getattr(frame.columns, "name", None) is not None):
        rows = [str(row[0]).lower() for row in cells]
        return Labelled([row[1:] for row in cells], rows, columns[1:])
    return Labelled(cells, rows, columns)


def _pandas_labels(axis: Any) -> list[Label]:
    if axis.name is None and axis.dtype.kind in "iu":  # a crosstab's axes have names
        return [None] * len(axis)
    parts = [label if isinstance(label, tuple) else (label,) for label in axis]
    # A pivot table adds a level that only names its values.
    levels = [level for level in zip(*parts) if len(set(level)) > 1]
    return [" ".join(map(str, x)).strip().lower() for x in (zip(*levels) if levels else parts)]


def _is_value(label: Label) -> bool:
    return str(label).replace(".", "", 1).isdigit() or bool(answers([label]))


def _names_a_total(label: Label) -> bool:
    is_known = label in _NAMES_OF_TOTALS or label in _NAMES_OF_COUNTS
    return is_known or bool(re.search(_WORD_FOR_TOTAL, str(label)))


def _starts_with_labels(cells: list[list[Any]], columns: list[Label], was_crosstab: bool) -> bool:
    """A pivot in Polars, or a crosstab after ``reset_index``, has its labels in a column."""
    name, firsts = str(columns[0]), [str(row[0]).lower() for row in cells]
    others = [str(x) for x in columns[1:] if not _names_a_total(x) or (x == "n" and "y" in columns)]
    values = [text for text in firsts if text not in _NAMES_OF_TOTALS]
    doubtful = [x for x in columns if re.search(_WORD_FOR_LABEL, str(x))]
    if len(doubtful) > 1:  # such as "group a" and "group b", which hold counts
        doubtful = []
    if len(set(firsts)) == len(firsts):
        if answers(others) and answers(values) and not answers([name]):
            return True
        if all(isinstance(row[0], str | bool) for row in cells):
            return len(columns) > 2
        if len(others) > 1 and not _is_value(name):
            is_named, over_values = name in doubtful, all(map(_is_value, others))
            are_codes = _are_codes(values)
            # A crosstab sorts its columns, so a name that is out of order was put there later.
            is_added = over_values or (name > others[0] and others == sorted(others) and are_codes)
            if (is_named and are_codes) or (was_crosstab and (is_named or is_added)):
                return True
            if over_values or are_codes or was_crosstab:
                doubtful.insert(0, name)
    if _is_long(cells, columns):
        raise ValueError(
            f"this frame seems to list combinations of labels, with their counts in {columns[-1]!r}"
            "; make a table of it with frame.pivot(...), or pass frame.to_numpy() if every column "
            "holds counts"
        )
    if doubtful and not any(isinstance(row[0], str) for row in cells):
        raise ValueError(
            f"the column {doubtful[0]!r} may hold the rows' labels; drop it if it does, and pass "
            "frame.to_numpy() if it holds counts"
        )
    return False


def _are_codes(texts: list[str]) -> bool:
    """Whether different numbers look like years, or like the numbers of classes."""
    codes = sorted(int(x) for text in texts if (x := text.removesuffix(".0")).isdecimal())
    if len(codes) < max(len(texts), 2):
        return False
    is_run = codes[-1] - codes[0] < len(codes) and (codes[0] <= 1 or len(codes) > 2)
    return is_run or 1900 <= codes[0] <= codes[-1] <= 2100


def _is_long(cells: list[list[Any]], columns: list[Label]) -> bool:
    """Whether each row is a combination of labels and its count, as ``group_by`` gives."""
    keys = [tuple(map(str, row[:-1])) for row in cells]
    if len(set(keys)) < len(keys) or answers(columns):
        return False
    if all(row[-1] == sum(n for n in row[:-1] if isinstance(n, int | float)) for row in cells):
        return False
    levels = [len(set(level)) for level in zip(*keys)]
    is_grid = len(levels) > 1 and min(levels) > 1 and prod(levels) == len(keys)
    is_binary = len(keys) > 2 and all(answers([x]) for key in keys for x in key)
    return is_grid or is_binary or columns[-1] in _NAMES_OF_COUNTS


def _sums_of_the_rest(table: Labelled) -> list[int]:
    """The rows that equal the sum of all the others, from the last."""
    sums = list(map(sum, zip(*table.cells)))
    return [i for i, row in enumerate(table.cells) if [2 * n for n in row] == sums][::-1]


def _are_margins(table: Labelled, i: int, j: int) -> bool:
    """Whether a row and a column that hold the sums of the others are labelled as margins are."""
    name, label = table.columns[j], table.rows[i]
    if name is None:
        return label in _NAMES_OF_TOTALS
    if name.isdigit() or answers(table.columns) or label not in (name, None):
        return False
    if len(table.rows) == len(table.columns) == 2:  # four equal counts
        return name in _NAMES_OF_TOTALS and j == 1
    in_sorted_place = table.rows == table.columns == sorted(map(str, table.rows))
    among_words = not all(map(_is_value, table.without_row(i).rows))
    is_last_total = name in _NAMES_OF_TOTALS and i == len(table.rows) - 1
    may_be_word = in_sorted_place and among_words and not is_last_total
    if may_be_word or (label is None and not _names_a_total(name)):
        raise ValueError(
            f"the column {name!r} and row {i + 1} are the sums of the others, so they may be "
            "totals; drop them if they are, and pass frame.to_numpy() if they are counts"
        )
    return True


def _without_named_total(table: Labelled, rows: list[Label], columns: list[Label]) -> Labelled:
    """Without a row of totals, given the labels that the frame had on its two axes."""
    lines, sums = list(zip(*table.cells)), _sums_of_the_rest(table)
    for i, (label, row) in enumerate(zip(table.rows, table.cells)):
        may_be_word = label == "all" or label not in _NAMES_OF_TOTALS
        if i in sums and _names_a_total(label) and (len(table.rows) > 2 or not may_be_word):
            # A crosstab sorts its words, and totals are added at the end.
            is_sorted = table.rows == sorted(map(str, table.rows))
            if i == len(table.rows) - 1 or not (is_sorted or label in ("all", "n")):
                return table.without_row(i)
            if is_sorted and label not in _NAMES_OF_TOTALS:  # such as the tag "n"
                continue
            raise ValueError(
                f"{label!r} is the sum of the others, so it may hold totals; drop it if it does, "
                "and pass frame.to_numpy() if it holds counts"
            )
        if label not in _NAMES_OF_TOTALS:
            continue
        if label in rows and label in columns:  # margins that count distinct items are not sums
            is_doubtful = max(len(lines), len(table.rows)) > 2 and all(
                n == max(line) for n, line in zip(row, lines)
            )
        else:
            is_doubtful = not may_be_word and all(2 * n >= sum(x) for n, x in zip(row, lines))
        if is_doubtful:
            raise ValueError(
                f"{label!r} looks like totals, but is not the sum of the others; drop it if it "
                "holds totals, and pass frame.to_numpy() if it holds counts"
            )
    return table
