"""Whether a table is at least as extreme as the observed one.

Given the margins, the three statistics grow with the sums of log n!, n log n and n**2 / m over the
cells. In a large table each term is measured from its expected count m, so that they stay small.
Floats settle nearly every table, and integers the rest, so that rounding breaks no tie.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from math import lcm, lgamma, log, tau
from operator import getitem, mul

from ..any_shape import Rows, margins
from ..arithmetic import FLOATS
from ..fixed_point import FixedLogs
from ..memo import Memo
from ..saddle_point import deviance
from .tables import Cell

_CENTRED_FROM = 10**6
_ERROR_PER_CELL = 1e-14  # of a sum, relative to its size
# Large counts seldom repeat, so their terms are not all kept.
_MOST_KEPT = 1 << 18


class Extreme:
    def __init__(self, rows: Rows, statistic: str) -> None:
        self._rows, self._statistic = rows, statistic
        self._observed = [n for row in rows for n in row]
        row_totals, column_totals = margins(rows)
        self._products = [r * c for r in row_totals for c in column_totals]
        total = sum(row_totals)
        self._memos: Memo[int, Memo[int, float]]
        self._memos = Memo(lambda product: Memo(_term(statistic, product, total)))
        by_cell = statistic == "x2" or total >= _CENTRED_FROM
        keys = self._products if by_cell else [0] * len(self._products)
        #: For each cell, what each count adds to the sum.
        self.terms = [self._memos[key] for key in keys]
        least = sum(map(getitem, self.terms, self._observed))
        error = _ERROR_PER_CELL * (len(keys) + 4) * (abs(least) + 1)
        self._surely_not, self._surely = least - error, least + error

    def sums(self, cells: Sequence[Cell]) -> list[float]:
        """Each table's sum over these cells, which are its first."""
        if sum(map(len, self._memos.values())) > _MOST_KEPT:
            for memo in self._memos.values():
                memo.clear()
        return list(map(sum, zip(*(map(x.__getitem__, n) for x, n in zip(self.terms, cells)))))

    def count(self, cells: Sequence[Cell]) -> int:
        """How many of a batch are extreme."""
        low, high = self._surely_not, self._surely
        perhaps = [(i, total) for i, total in enumerate(self.sums(cells)) if total >= low]
        close = [[cell[i] for cell in cells] for i, total in perhaps if total <= high]
        return len(perhaps) - len(close) + sum(map(self._exactly, close))

    def which(self, cells: Sequence[Cell]) -> Iterator[bool]:
        """Whether each of a batch is."""
        for total, table in zip(self.sums(cells), zip(*cells)):
            yield self.holds(total, partial(tuple, table))

    def holds(self, total: float, table: Callable[[], Sequence[int]]) -> bool:
        """Whether one table is, from its sum, or from its cells if that is too close to call."""
        return total > self._surely or (total >= self._surely_not and self._exactly(table()))

    @cached_property
    def _exactly(self) -> Callable[[Sequence[int]], bool]:
        observed = self._observed
        if self._statistic == "x2":
            row_totals, column_totals = margins(self._rows)
            common = lcm(*row_totals) * lcm(*column_totals)
            weights = [common // product for product in self._products]
            least = sum(map(mul, weights, map(mul, observed, observed)))
            return lambda cells: sum(map(mul, weights, map(mul, cells, cells))) >= least
        logs = FixedLogs(sum(observed))
        by_probability = self._statistic == "probability"
        term = (
            logs.log_factorial if by_probability else Memo(lambda n: n * logs.log[n])
        ).__getitem__
        least = sum(map(term, observed)) - logs.rounding
        return lambda cells: sum(map(term, cells)) >= least


def _term(statistic: str, product: int, total: int) -> Callable[[int], float]:
    """What a count adds, where `product` is that of its margins, or 0 if they are not needed."""
    if statistic == "x2":
        return lambda n: (n * total - product) ** 2 / (product * total)
    if not product:
        return (
            (lambda n: lgamma(n + 1)) if statistic == "probability" else lambda n: n * log(n or 1)
        )
    return centred_term(statistic, product, total)


def centred_term(statistic: str, product: int, total: int) -> Callable[[int], float]:
    """A count's deviance from its expected value, or minus the log of its Poisson probability."""

    def centred(n: int) -> float:
        term = deviance(FLOATS, float(n), product / total, (n * total - product) / total)
        if statistic == "probability" and n:
            term += log(tau * n) / 2 + FLOATS.stirling_error(float(n))
        return float(term)

    return centred
