"""Copying the promising tables of a batch in place of the others, and finding their ancestors."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from math import exp, log
from operator import mul

from .tables import Cell


def resampled(
    log_weights: list[float], uniform: Callable[[], float]
) -> tuple[float, list[int] | None]:
    """The log of the mean weight and, if the weights are uneven, tables chosen in proportion."""
    top, size = max(log_weights), len(log_weights)
    weights = [exp(x - top) for x in log_weights]
    *cumulative, total = accumulate(weights)
    log_mean, start = top + log(total / size), uniform()
    if 2 * total**2 > size * sum(map(mul, weights, weights)):
        return log_mean, None
    return log_mean, [bisect(cumulative, (k + start) * total / size) for k in range(size)]


def traced(
    history: list[tuple[list[Cell], list[int] | None]], size: int
) -> tuple[list[Cell], list[int]]:
    """The cells of the tables that survived, and their founders."""
    cells: list[Cell] = []
    line = list(range(size))
    while history:
        row, parents = history.pop()
        line = [parents[k] for k in line] if parents else line
        cells += [list(map(counts.__getitem__, line)) for counts in reversed(row)]
    return cells[::-1], line
