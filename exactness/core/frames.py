"""Reading a pandas or Polars frame as a table: its labels say what is a count and what is first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

_NAMES_OF_TOTALS = {"all", "total", "totals", "sum", "grand total", "overall", "margin"}
_ANSWERS = dict.fromkeys(("true", "yes", "1", "1.0"), True)
_ANSWERS |= dict.fromkeys(("false", "no", "0", "0.0"), False)

#: A label in lower case, or None where the frame only numbers its rows or columns.
Label = str | None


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

    def _rows_in_order(self, labels: list[Label]) -> Labelled:
        by_label = dict(zip(self.rows, self.cells))
        if len(by_label) == len(self.rows) == len(labels) and set(labels) == set(by_label):
            return Labelled([by_label[label] for label in labels], labels, self.columns)
        return self


def is_frame(table: object) -> bool:
    return hasattr(table, "itertuples") or hasattr(table, "iter_rows")


def counts_in(frame: Any) -> Labelled:
    """The frame without its totals. If both axes say yes or no, yes comes first."""
    table = without_totals(frame)
    rows, columns = answers(table.rows), answers(table.columns)
    if not (rows and columns):
        return table
    # A crosstab has no line for an answer that was never given.
    found = {(r, c): n for r, row in zip(rows, table.cells) for c, n in zip(columns, row)}
    cells = [[found.get((r, c), 0) for c in (True, False)] for r in (True, False)]
    return Labelled(cells, ["true", "false"], ["true", "false"])


def answers(labels: Sequence[object]) -> list[bool]:
    """What the labels mean, if they are True and False, yes and no, or 1 and 0; else nothing."""
    meanings = [_ANSWERS[text] for x in labels if (text := str(x).lower()) in _ANSWERS]
    return meanings if len(set(meanings)) == len(labels) else []


def without_totals(frame: Any) -> Labelled:
    """Totals are known by their sums together with their labels, since either may be chance."""
    table = _labelled(frame)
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
        rows, columns = _pandas_labels(frame.index), _pandas_labels(frame.columns)
    if any(rows) or not _starts_with_labels(cells, columns):
        return Labelled(cells, rows, columns)
    return Labelled([row[1:] for row in cells], [str(row[0]).lower() for row in cells], columns[1:])


def _pandas_labels(axis: Any) -> list[Label]:
    if axis.name is None and axis.dtype.kind in "iu":  # a crosstab's axes always have names
        return [None] * len(axis)
    parts = [label if isinstance(label, tuple) else (label,) for label in axis]
    # A pivot table adds a level that only names its values.
    levels = [level for level in zip(*parts) if len(set(level)) > 1]
    return [" ".join(map(str, x)).strip().lower() for x in (zip(*levels) if levels else parts)]


def _is_value(label: Label) -> bool:
    return str(label).isdigit() or label in _ANSWERS


def _starts_with_labels(cells: list[list[Any]], columns: list[Label]) -> bool:
    """A pivot in Polars, or a crosstab after ``reset_index``, has its labels in a column."""
    if len(columns) < 2 or not cells or columns[0] is None:
        return False
    firsts = [str(row[0]).lower() for row in cells]
    others = [name for name in columns[1:] if name not in _NAMES_OF_TOTALS]
    if len(set(firsts)) < len(firsts):
        return False
    values = [text for text in firsts if text not in _NAMES_OF_TOTALS]
    if answers(others) and answers(values) and columns[0] not in _ANSWERS:
        return True
    if all(isinstance(row[0], str | bool) for row in cells):
        return len(columns) > 2
    if len(others) > 1 and not _is_value(columns[0]) and all(map(_is_value, others)):
        raise ValueError(
            f"the column {columns[0]!r} may hold the rows' labels; drop it if it does, and pass "
            "frame.to_numpy() if it holds counts"
        )
    return False


def _sums_of_the_rest(table: Labelled) -> list[int]:
    """The rows that equal the sum of all the others, from the last."""
    sums = list(map(sum, zip(*table.cells)))
    return [i for i, row in enumerate(table.cells) if [2 * n for n in row] == sums][::-1]


def _are_margins(table: Labelled, i: int, j: int) -> bool:
    """Whether a row and a column that hold the sums of the others are labelled as margins are."""
    name, label = table.columns[j], table.rows[i]
    if name is None or name.isdigit() or label not in (name, None):
        return False
    in_sorted_place = table.rows == table.columns == sorted(map(str, table.rows))
    among_words = not all(map(_is_value, table.without_row(i).rows))
    if name not in _NAMES_OF_TOTALS and (label is None or (in_sorted_place and among_words)):
        raise ValueError(
            f"the column {name!r} and row {i + 1} are the sums of the others, so they may be "
            "totals; drop them if they are, and pass frame.to_numpy() if they are counts"
        )
    return True


def _without_named_total(table: Labelled, rows: list[Label], columns: list[Label]) -> Labelled:
    """Without a row of totals, given the labels that the frame had on its two axes."""
    sums = list(map(sum, zip(*table.cells)))
    for i, (label, row) in enumerate(zip(table.rows, table.cells)):
        if label in _NAMES_OF_TOTALS and all(2 * n >= total for n, total in zip(row, sums)):
            if i in _sums_of_the_rest(table):
                return table.without_row(i)
            if label != "all" or (label in rows and label in columns):  # "all" may be an answer
                raise ValueError(
                    f"{label!r} looks like the totals of a larger table; drop it if it is, and "
                    "pass frame.to_numpy() if it holds counts"
                )
    return table
