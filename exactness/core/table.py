"""The contingency table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import exp, fsum
from typing import Any, overload

from ._numerics import any_shape
from .asymptotic import chi2_test, g_test, t_test
from .checks import (
    Alternative,
    Checked,
    Counts,
    TableLike,
    cells_of,
    count_of,
    counts_of,
    finite_number,
    rows_of,
)
from .fisher import fisher_exact
from .frames import answers, counts_in, is_frame, yes_first
from .report import Report
from .result import Result

# How far from 1 the probabilities of a multinomial model may sum, for rounding.
_SUM_TOLERANCE = 1e-9


class Table(Checked):
    """An immutable table of counts, 2x2 or larger, with a total up to 10**100.

    For a pair of words::

                     industry   not industry
        oil            n11          n12
        not oil        n21          n22

    `counts` is any rows of counts. A pandas or Polars frame is read by its labels, here and in
    every function that takes a table. Its totals are left out. If both its rows and its columns
    are True and False, yes and no, or 1 and 0, then n11 counts the items that are true in both.
    The table remembers the frame's labels, and so do its copies and pickles.

    >>> oil = Table([[17, 229], [935, 1381647]])
    >>> oil.row_totals, oil.column_totals, oil.total
    ((246, 1382582), (952, 1381876), 1382828)
    """

    __slots__ = ()

    def __init__(self, counts: TableLike) -> None:
        if is_frame(counts):
            given = counts_in(counts)
            self._labels = given.rows, given.columns
            counts = yes_first(given).cells
        elif isinstance(counts, Checked) and hasattr(counts, "_labels"):
            self._labels = counts._labels
        self._counts = counts_of(counts)

    @classmethod
    def of_checked(cls, counts: Counts) -> Table:
        # For the package's own tables, which are valid by construction.
        table = cls.__new__(cls)
        table._counts = counts
        return table

    @classmethod
    def from_marginals(cls, n11: int, row_total: int, column_total: int, total: int) -> Table:
        """The 2x2 table with this n11, first row total, first column total and total."""
        n11, total = count_of(n11, "n11"), count_of(total, "total")
        row, column = count_of(row_total, "row_total"), count_of(column_total, "column_total")
        for name, margin in ("row_total", row), ("column_total", column):
            if n11 > margin:
                raise ValueError(f"n11 ({n11}) exceeds {name} ({margin})")
        if row + column - n11 > total:
            raise ValueError(
                f"row_total ({row}) + column_total ({column}) - n11 ({n11}) exceeds total ({total})"
            )
        return cls.of_checked(((n11, row - n11), (column - n11, total - row - column + n11)))

    @classmethod
    def from_corpora(cls, count1: int, size1: int, count2: int, size2: int) -> Table:
        """A word's counts in two corpora, one corpus to a row."""
        rows = []
        for i, count, size in (1, count1, size1), (2, count2, size2):
            count, size = count_of(count, f"count{i}"), count_of(size, f"size{i}")
            if count > size:
                raise ValueError(f"count{i} ({count}) exceeds size{i} ({size})")
            rows.append([count, size - count])
        return cls(rows)

    @property
    def counts(self) -> Counts:
        """The rows, as tuples of Python ints."""
        return self._counts

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self._counts), len(self._counts[0])

    @property
    def row_totals(self) -> tuple[int, ...]:
        """The sum of each row."""
        return any_shape.margins(self._counts)[0]

    @property
    def column_totals(self) -> tuple[int, ...]:
        """The sum of each column."""
        return any_shape.margins(self._counts)[1]

    @property
    def total(self) -> int:
        """The sample size, N."""
        return sum(map(sum, self._counts))

    @property
    def expected(self) -> tuple[tuple[float, ...], ...]:
        """The counts that independence predicts, row total * column total / N."""
        return any_shape.expected(self._counts)

    @property
    def adjusted_residuals(self) -> tuple[tuple[float, ...], ...]:
        """(n - m) / sqrt(m (1 - row total / N) (1 - column total / N)) for each cell.

        Under independence each is about standard normal, so one beyond 2 or 3 shows where an
        association lies. It is NaN where a row or column holds nothing, or everything.

        >>> [round(x, 2) for x in Table([[10, 20, 30], [30, 20, 10]]).adjusted_residuals[0]]
        [-3.87, 0.0, 3.87]
        """
        return any_shape.adjusted_residuals(self._counts)

    def log_probability(self) -> float:
        """The natural log of `probability`. It does not underflow."""
        return any_shape.log_probability(self._counts)

    def probability(self) -> float:
        """The hypergeometric probability of this table, given its margins."""
        return exp(self.log_probability())

    def log_multinomial_probability(self, probabilities: Iterable[Any] | None = None) -> float:
        """The log probability of this table when only N is fixed (Pedersen's equation 2).

        `probabilities` has a value for each cell. The default is independence: ``expected / N``.
        """
        if probabilities is None:
            shares = [r * c for r in self.row_totals for c in self.column_totals]
        else:
            rows = rows_of(probabilities)
            if (len(rows), len(rows[0])) != self.shape:
                raise ValueError(f"probabilities must have the table's shape, {self.shape}")
            values = [finite_number(p, "a probability") for row in rows for p in row]
            if min(values) < 0 or abs(fsum(values) - 1) > _SUM_TOLERANCE:
                raise ValueError(f"probabilities must be at least 0 and sum to 1, not {values}")
            # Every float is a whole multiple of 2**-1074.
            shares = [(p << 1074) // q for p, q in map(float.as_integer_ratio, values)]
        return any_shape.log_multinomial([n for row in self._counts for n in row], shares)

    def distribution(self) -> Iterator[tuple[int, float]]:
        """Each n11 that the margins of a 2x2 table allow, with its probability, lazily.

        >>> [(n11, round(p, 3)) for n11, p in Table([[3, 1], [1, 3]]).distribution()]
        [(0, 0.014), (1, 0.229), (2, 0.514), (3, 0.229), (4, 0.014)]
        """
        a, b, c, d = cells_of(self, "distribution")
        return (
            (a + t, exp(any_shape.log_probability(((a + t, b - t), (c - t, d + t)))))
            for t in range(-min(a, d), min(b, c) + 1)
        )

    def report(
        self,
        row_labels: Iterable[object] | None = None,
        column_labels: Iterable[object] | None = None,
    ) -> Report:
        """Every cell's figures and every test, as a `Report`.

        If the table was made from a frame, give the labels in the frame's order.

        >>> round(Table([[3, 1], [1, 3]]).report(["milk", "tea"]).fisher_right.pvalue, 3)
        0.243
        """
        rows, columns = map(answers, getattr(self, "_labels", ([], [])))
        if rows and columns:
            row_labels = _yes_first(row_labels, rows)
            column_labels = _yes_first(column_labels, columns)
        return Report(self._counts, row_labels, column_labels)

    @overload
    def fisher_exact(
        self, alternative: Alternative = ..., *, midp: bool = ..., digits: None = ...
    ) -> Result[float]: ...
    @overload
    def fisher_exact(
        self, alternative: Alternative = ..., *, midp: bool = ..., digits: int
    ) -> Result[Any]: ...
    def fisher_exact(
        self,
        alternative: Alternative = "two-sided",
        *,
        midp: bool = False,
        digits: int | None = None,
    ) -> Result[Any]:
        """See `exactness.fisher_exact`."""
        return fisher_exact(self._counts, alternative, midp=midp, digits=digits)

    def g_test(self) -> Result[float]:
        """See `exactness.g_test`."""
        return g_test(self)

    def chi2_test(self, *, correction: bool = False) -> Result[float]:
        """See `exactness.chi2_test`."""
        return chi2_test(self, correction=correction)

    def t_test(self, alternative: Alternative = "two-sided") -> Result[float]:
        """See `exactness.t_test`."""
        return t_test(self, alternative)

    def __eq__(self, other: object) -> bool:
        return self._counts == other._counts if isinstance(other, Table) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._counts)

    def __reduce__(self) -> tuple[object, ...]:
        slots = (None, {"_labels": self._labels}) if hasattr(self, "_labels") else None
        return type(self), (self._counts,), slots

    def __repr__(self) -> str:
        return f"Table({list(map(list, self._counts))})"


def _yes_first(labels: Iterable[object] | None, in_frame: list[bool]) -> Iterable[object] | None:
    """Labels follow their counts, which are turned where a frame had no before yes."""
    if labels is None or isinstance(labels, str):
        return labels or ("True", "False")
    labels = list(labels)
    return labels if (answers(labels) or in_frame)[0] else labels[::-1]
