"""Random tables with given margins, in a time that does not depend on the counts.

Each cell is a hypergeometric draw given the cells before it. A short range is drawn from its
cumulative probabilities. A long one is drawn by Stadlober's ratio of uniforms, which accepts
within a few tries for any parameters.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import e, floor, lgamma, log, sqrt
from random import Random

from .general import log_probability

# Listing this many probabilities costs about as much as a few draws by rejection.
_LISTED_BELOW = 32
# Up to here a difference of log-gammas is off by under 1e-8, far below any sampling error.
_LGAMMA_BELOW = 10**6


def random_tables(
    row_totals: Sequence[int], column_totals: Sequence[int], seed: int
) -> Iterator[list[int]]:
    """An endless supply of tables, each as its cells row by row."""
    uniform = Random(seed).random

    @lru_cache(maxsize=1 << 15)
    def sampler(marked: int, others: int, draws: int) -> Callable[[], int]:
        low, high = max(0, draws - others), min(marked, draws)
        method = _by_listing if high - low < _LISTED_BELOW else _by_rejection
        return method(uniform, marked, others, draws, low, high)

    total = sum(row_totals)
    while True:
        cells: list[int] = []
        columns, left = column_totals, total
        for draws in row_totals[:-1]:
            others, left = left, left - draws
            remaining = []
            for marked in columns:
                others -= marked
                n = sampler(marked, others, draws)() if others else draws
                draws -= n
                cells.append(n)
                remaining.append(marked - n)
            columns = remaining
        cells += columns
        yield cells


def _by_listing(
    uniform: Callable[[], float], marked: int, others: int, draws: int, low: int, high: int
) -> Callable[[], int]:
    weights = [1.0]
    for n in range(low, high):
        ratio = (marked - n) * (draws - n) / ((n + 1) * (others - draws + n + 1))
        weights.append(weights[-1] * ratio)
        if weights[-1] > 1e100:  # the next ratio may be 1e200
            weights = [weight / weights[-1] for weight in weights]
    *bounds, total = accumulate(weights)
    return lambda: low + bisect(bounds, uniform() * total)


def _by_rejection(
    uniform: Callable[[], float], marked: int, others: int, draws: int, low: int, high: int
) -> Callable[[], int]:
    total = marked + others
    mode = (marked + 1) * (draws + 1) // (total + 2)
    # Offsets from the mode, since a huge count does not fit a float.
    centre = (marked * draws - mode * total) / total + 0.5
    variance = marked * others * draws * (total - draws) / (total * total * (total - 1))
    width = sqrt(8 / e * (variance + 0.5)) + 3 - sqrt(12 / e)

    def log_weight(n: int) -> float:
        a, b, c, d = n, marked - n, draws - n, others - draws + n
        if total < _LGAMMA_BELOW:
            return -(lgamma(a + 1) + lgamma(b + 1) + lgamma(c + 1) + lgamma(d + 1))
        return log_probability(((a, b), (c, d)))

    peak = log_weight(mode)

    def draw() -> int:
        while True:
            u = 1 - uniform()
            n = mode + floor(centre + width * (uniform() - 0.5) / u)
            if low <= n <= high and 2 * log(u) <= log_weight(n) - peak:
                return n

    return draw
