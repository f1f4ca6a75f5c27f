"""Functions of a count, known on a grid of a few dozen points however large the count is."""

from bisect import bisect
from collections.abc import Callable
from itertools import pairwise
from math import log
from typing import NamedTuple

from ..memo import Memo

_BINS = 32
_GROWTH = 5  # near an end, a bin's distance from it is this many times its width

Curve = Callable[[int], float]


class Grid(NamedTuple):
    edges: list[int]
    middles: list[int]
    log_widths: list[float]


def grid_between(bounds: tuple[int, int, int, int]) -> Grid:
    """Even bins from `start` to `stop`, finer next to `low` and `high`, and wide ones beyond."""
    low, start, stop, high = bounds
    step = -(-(stop - start) // _BINS)
    cuts = {
        *range(start, stop, step),
        stop,
        low,
        high,
        start - (start - low) // 6,
        stop + (high - stop) // 6,
    }
    distance = 1
    while step > 1 and distance < _GROWTH * step:
        cuts.update([low + distance] * (start == low), [high - distance] * (stop == high))
        distance += max(distance // _GROWTH, 1)
    edges = sorted(cuts)
    middles = [(i + j - 1) // 2 for i, j in pairwise(edges)]
    return Grid(edges, middles, [log(j - i) for i, j in pairwise(edges)])


def interpolated(knots: list[int], values: list[float]) -> Curve:
    """Straight lines between the knots, and level beyond them."""

    def curve(n: int) -> float:
        k = bisect(knots, n)
        if k in (0, len(knots)):
            return values[-1 if k else 0]
        share = (n - knots[k - 1]) / (knots[k] - knots[k - 1])
        return values[k - 1] + share * (values[k] - values[k - 1])

    return Memo(curve).__getitem__


def level(n: int) -> float:
    return 0.0


def added(one: Curve, other: Curve) -> Curve:
    return lambda n: one(n) + other(n)
