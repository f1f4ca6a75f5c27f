"""Turning what a user passes into checked counts and options, or into an error that says why."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Set
from math import inf, isfinite, log10
from typing import Any, Literal, get_args

from .frames import Label, Labelled, answers, counts_in, is_frame, yes_first

LARGEST_TOTAL = 10**100

Alternative = Literal["two-sided", "less", "greater"]
Correction = Literal["bh", "by", "holm", "bonferroni"]
ALTERNATIVES = get_args(Alternative)
CORRECTIONS = get_args(Correction)

Counts = tuple[tuple[int, ...], ...]


class Checked:
    """Counts that need no second check: the base of `Table`."""

    __slots__ = ("_counts", "_labels")
    _counts: Counts
    _labels: tuple[list[Label], list[Label]]  # only from a frame, and in the frame's order


TableLike = Checked | Iterable[Any]


def count_of(value: Any, name: str) -> int:
    """A whole number from 0, as a Python int. It is never rounded."""
    if type(value) is not int:
        if hasattr(value, "dtype") and getattr(value, "ndim", None) == 0:
            value = value.tolist()
        if isinstance(value, bool) or not hasattr(value, "as_integer_ratio"):
            raise TypeError(f"{name} is {value!r}, but a count must be a number")
        if value != value or value in (inf, -inf):
            raise ValueError(f"{name} is {value}, but a count must be finite")
    if not -LARGEST_TOTAL <= value <= LARGEST_TOTAL:
        raise ValueError(f"{name} is beyond the limit: counts run from 0 to a total of 10**100")
    if value < 0:
        raise ValueError(f"{name} is {value}, but a count cannot be negative")
    count = int(value)
    if count != value:
        raise ValueError(f"{name} is {value}, but a count must be a whole number")
    return count


def counts_of(table: TableLike, narrowest: int = 2) -> Counts:
    """The rows of a `Table`, of nested sequences, of an array or of a data frame."""
    if isinstance(table, Checked):
        return table._counts
    rows = rows_of(table, narrowest)
    counts = tuple(map(tuple, rows))
    total = 0
    for row in counts:
        for value in row:
            if type(value) is not int or value < 0:
                return counts_of(_converted(rows), narrowest)
            total += value
    if total > LARGEST_TOTAL:
        raise ValueError("the table's total is above the limit of 10**100")
    return counts


def labelled_of(table: TableLike) -> Labelled | None:
    """The counts with their labels, if the table is a frame or was made from one."""
    if not (isinstance(table, Checked) and hasattr(table, "_labels")):
        return yes_first(counts_in(table)) if is_frame(table) else None
    rows, columns = table._labels
    if answers(rows) and answers(columns):
        rows = columns = ["true", "false"]
    return Labelled(list(map(list, table._counts)), rows, columns)


def _converted(rows: list[list[Any]]) -> list[list[int]]:
    comma = "," if max(len(rows), len(rows[0])) > 9 else ""
    return [
        [
            count_of(value, f"cell n{i}{comma}{j} (table[{i - 1}][{j - 1}])")
            for j, value in enumerate(row, 1)
        ]
        for i, row in enumerate(rows, 1)
    ]


def rows_of(table: Any, narrowest: int = 2) -> list[list[Any]]:
    """A rectangle of values, with at least `narrowest` rows and columns."""
    if hasattr(table, "tolist"):
        table = table.tolist()
    elif type(table) is not list and is_frame(table):
        table = yes_first(counts_in(table)).cells
    if type(table) is not list and not is_sequence(table):
        raise TypeError(
            f"a table is rows of counts, such as [[8, 2], [1, 5]], not {type(table).__name__}"
        )
    rows: list[list[Any]] = []
    for row in table:
        if type(row) is not list:
            if not is_sequence(row):
                raise TypeError(
                    "a table has two dimensions, such as [[8, 2], [1, 5]], "
                    f"but row {len(rows) + 1} is {row!r}"
                )
            row = list(row)
        rows.append(row)
        if len(row) != len(rows[0]):
            raise ValueError(
                f"the rows are ragged: row 1 has length {len(rows[0])} "
                f"and row {len(rows)} has length {len(row)}"
            )
    if len(rows) < narrowest or len(rows[0]) < narrowest:
        shape = f"{len(rows)}x{len(rows[0]) if rows else 0}"
        raise ValueError(f"a table needs at least two rows and two columns, but this is {shape}")
    return rows


def is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(
        value, str | bytes | bytearray | Mapping | Set
    )


def cells_of(table: TableLike, user: str) -> tuple[int, int, int, int]:
    """The four cells of a table that has to be 2x2 for `user`."""
    counts = counts_of(table)
    match counts:
        case [[a, b], [c, d]]:
            return a, b, c, d
    raise ValueError(f"{user} needs a 2x2 table, but this one is {len(counts)}x{len(counts[0])}")


def check_option(name: str, value: object, valid: Collection[str]) -> None:
    if not isinstance(value, str) or value not in valid:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(map(repr, valid))}")


def whole_number(value: Any, name: str, least: int, most: int | None = None) -> int:
    """An integer option within its limits."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if value < least or (most is not None and value > most):
        limits = f"at least {least}" if most is None else f"from {least} to {_short(most)}"
        raise ValueError(f"{name} must be {limits}, not {_short(int(value))}")
    return int(value)


def _short(n: int) -> str:
    return f"{n:,}" if abs(n) < 10**15 else f"{'-' * (n < 0)}10**{log10(abs(n)):.4g}"


def finite_number(value: Any, name: str) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not isfinite(value):
        raise ValueError(f"{name} must be finite, not {value!r}")
    return float(value)


def proportion(value: Any, name: str) -> float:
    number = finite_number(value, name)
    if not 0 < number < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}")
    return number
