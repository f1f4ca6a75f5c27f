"""Putting rows in an order that does not depend on rounding."""

from itertools import pairwise

import numpy as np

from ...arrays.arithmetic import Floats
from ..store.ragged import Counts, Ints, Rows, ranges, run_bounds
from .words import RowWords

# Scores that agree as closely as two with the promised accuracy would are taken for a true tie.
_TIED_WITHIN = 2e-13


def places_by(scores: Floats) -> Ints:
    """0 for the highest score, 1 for the next, and so on. Ties share a place, and NaN is last."""
    order = np.argsort(-scores)
    higher, lower = scores[order[:-1]], scores[order[1:]]
    with np.errstate(invalid="ignore", over="ignore"):
        close = higher - lower <= _TIED_WITHIN * np.minimum(abs(higher), abs(lower))
    tied = (close & np.isfinite(higher)) | (higher == lower) | np.isnan(higher)
    places = np.zeros(len(scores), np.int64)
    places[order[1:]] = np.cumsum(~tied)
    return places


def mean_ranks(scores: Floats) -> Floats:
    """Rank 1 for the highest score. Tied rows share their mean rank."""
    places = places_by(scores)
    sizes = np.bincount(places)
    ranks: Floats = (sizes.cumsum() - (sizes - 1) / 2)[places]
    return ranks


def nth_largest(values: Floats | Ints, n: int) -> float:
    falling = -values  # so that NaN still sorts last
    falling.partition(n - 1)
    return -float(falling[n - 1])


def within_reach(scores: Floats, top: int | None) -> Rows:
    """The rows that may be among the best so many, however their ties are broken."""
    if top is None or top >= len(scores):
        return np.arange(len(scores))
    floor = nth_largest(scores, max(top, 1))
    slack = 1e3 * _TIED_WITHIN  # since ties may form a chain
    return np.flatnonzero(~(scores < min(floor * (1 - slack), floor * (1 + slack))))


def members_of(groups: Ints) -> list[Ints]:
    """For each group that occurs, in ascending order, the places of its members."""
    order = groups.argsort(kind="stable")
    return [order[start:stop] for start, stop in pairwise(run_bounds(groups[order]).tolist())]


def first_in_each(groups: Ints, top: int) -> Ints:
    """The places of the first so many rows of each group, one group after another."""
    order = groups.argsort(kind="stable")
    bounds = run_bounds(groups[order])
    return order[ranges(bounds[:-1], np.minimum(np.diff(bounds), top))]


def best_first(places: list[Ints], counts: Counts, words: RowWords) -> Ints:
    """The order by each kind of place in turn, then by falling count, then by the words."""
    spellings = words.alphabetical()
    order = np.lexsort(spellings[::-1]) if len(spellings) > 1 else spellings[0].argsort()
    keys = [-counts.astype(np.int64), *places[::-1]]
    return order[np.lexsort([key[order] for key in keys])]
