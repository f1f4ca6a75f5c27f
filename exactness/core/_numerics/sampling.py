"""Random tables with given margins, in a time that does not depend on the counts.

Each cell is a hypergeometric draw given the cells before it. Small urns recur, so they are drawn
from their listed probabilities. Others are drawn by Stadlober's ratio of uniforms, which accepts
within a few tries for any parameters.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import comb, e, floor, lgamma, log, sqrt
from random import Random

from .general import log_probability

# Larger urns are too many for their lists to be kept.
_LISTED_BELOW = 128
# Up to here a difference of log-gammas is off by under 1e-6, far below any sampling error.
_LGAMMA_BELOW = 10**8
_WIDTH_PER_SIGMA, _LEAST_WIDTH = sqrt(8 / e), 3 - sqrt(12 / e)


def random_tables(
    row_totals: Sequence[int], column_totals: Sequence[int], seed: int
) -> Iterator[list[int]]:
    """An endless supply of tables, each as its cells row by row."""
    uniform = Random(seed).random
    listed = lru_cache(maxsize=1 << 16)(_cumulative)
    total = sum(row_totals)
    while True:
        cells: list[int] = []
        columns, left = column_totals, total
        for draws in row_totals[:-1]:
            others, left = left, left - draws
            remaining = []
            for marked in columns:
                others -= marked
                if not (others and marked and draws):
                    n = min(marked, draws)
                elif marked + others < _LISTED_BELOW:
                    n = bisect(listed(marked, others, draws), uniform())
                else:
                    n = _by_rejection(uniform, marked, others, draws)
                draws -= n
                cells.append(n)
                remaining.append(marked - n)
            columns = remaining
        cells += columns
        yield cells


def _cumulative(marked: int, others: int, draws: int) -> list[float]:
    """P(X <= n), for each n from 0 short of the last."""
    ways = (comb(marked, n) * comb(others, draws - n) for n in range(min(marked, draws)))
    total = comb(marked + others, draws)
    return [x / total for x in accumulate(ways)]


def _by_rejection(uniform: Callable[[], float], marked: int, others: int, draws: int) -> int:
    total = marked + others
    a = (marked + 1) * (draws + 1) // (total + 2)
    b, c, d = marked - a, draws - a, others - draws + a
    # The draw is an offset t from the mode a, since a huge count does not fit a float.
    centre = (b * c - a * d) / total + 0.5
    variance = marked / total * others / total * draws * (total - draws) / (total - 1)
    width = _WIDTH_PER_SIGMA * sqrt(variance + 0.5) + _LEAST_WIDTH
    log_weight = _by_lgamma if total < _LGAMMA_BELOW else _by_saddle_point
    while True:
        u = 1 - uniform()
        t = floor(centre + width * (uniform() - 0.5) / u)
        if not t:
            return a
        if -a <= t <= b and -d <= t <= c:
            fall = log_weight(a + t, b - t, c - t, d + t) - log_weight(a, b, c, d)
            if 2 * log(u) <= fall:
                return a + t


def _by_lgamma(a: int, b: int, c: int, d: int) -> float:
    return -(lgamma(a + 1) + lgamma(b + 1) + lgamma(c + 1) + lgamma(d + 1))


def _by_saddle_point(a: int, b: int, c: int, d: int) -> float:
    return log_probability(((a, b), (c, d)))
