"""Evening out the lengths of two sides.

A short document lacks more words than a long one by chance alone. So where the sides differ in
length, each side's units are put in order of length within their stratum, and each is thinned to
the length at the same place on the other side, if that is shorter. The draws follow from the text
alone, so the result is the same on every run.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...arrays.arithmetic import Floats
from ...arrays.ranks.hashing import Hashes, mixed
from ...arrays.ranks.totals import Entries
from ..store.ragged import Counts, Ints, Mask, offsets_of, run_bounds
from .units import DealtUnits

# The two-sided 5% point of the normal distribution.
_DIFFERENT = 1.96
# Above this variance, a normal curve with a correction for skew stands in for the binomial.
_NEARLY_NORMAL = 9
# A stretch of text is burstier than a random sample of its tokens. Thinned token by token, whole
# addresses seemed to overuse words against excerpts twelve times as often as to underuse them. The
# two errors were even with clumps of 1.5 tokens, and text that has no bursts needs clumps of 1.
_CLUMP = 4 / 3


class Thinning:
    """The units in order of stratum and length, which serves for any choice of the target."""

    def __init__(self, units: DealtUnits, precedence: Ints, feature_hashes: Hashes) -> None:
        self._units, self._feature_hashes = units, feature_hashes
        self._order = np.lexsort((precedence, units.lengths, units.strata))
        self._strata, self._lengths = units.strata[self._order], units.lengths[self._order]
        self._sizes = np.bincount(self._strata)
        starts, sizes = offsets_of(self._sizes)[self._strata], self._sizes[self._strata]
        # Units of equal length share their mean rank, which is centred and scaled in its stratum.
        ties = np.union1d(run_bounds(self._strata), run_bounds(self._lengths))
        middles = ((ties[:-1] + ties[1:]) / 2).repeat(np.diff(ties))
        ranks = (middles - starts - sizes / 2) / (sizes + 1)
        # One side may be longer, or else it may have both the longest and the shortest units.
        self._scores = [
            x - (np.bincount(self._strata, x) / self._sizes)[self._strata]
            for x in (ranks, abs(ranks))
        ]
        self._squares = [np.bincount(self._strata, x * x) for x in self._scores]

    def lengths_differ(self, is_target: Mask) -> bool:
        """Whether a rank-sum test within strata finds a difference in length, or in its spread."""
        chosen = np.flatnonzero(is_target[self._order])
        targets, sizes = np.bincount(self._strata[chosen], minlength=len(self._sizes)), self._sizes
        weights = targets * (sizes - targets) / np.maximum(sizes * (sizes - 1), 1)
        return any(
            abs(scores[chosen].sum()) > _DIFFERENT * np.sqrt(weights @ squares) + 1e-9
            for scores, squares in zip(self._scores, self._squares)
        )

    def evened(self, is_target: Mask) -> tuple[Entries, Ints]:
        """The thinned counts, and the lengths that they were thinned to."""
        lengths, is_target = self._units.lengths.copy(), is_target[self._order]
        members = [np.flatnonzero(is_target), np.flatnonzero(~is_target)]
        sizes = [np.bincount(self._strata[x], minlength=len(self._sizes)) for x in members]
        starts = list(map(offsets_of, sizes))
        for side, other in (0, 1), (1, 0):
            own, strata = members[side], self._strata[members[side]]
            places, theirs = np.arange(len(own)) - starts[side][strata], sizes[other][strata]
            # A unit's match is the one that is as far through the other side's order.
            matches = starts[other][strata] + (2 * places + 1) * theirs // (2 * sizes[side][strata])
            own, matches = own[theirs > 0], members[other][matches[theirs > 0]]
            lengths[self._order[own]] = np.minimum(self._lengths[own], self._lengths[matches])
        entries = self._units.entries
        shares = lengths / self._units.lengths
        counts = (self._draws < shares.take(entries.units)).astype(entries.counts.dtype)
        several, holders, times = self._repeated
        counts[several] = times
        cut = np.flatnonzero((shares < 1).take(holders))
        at = several.take(cut)
        counts[at] = _thinned(times.take(cut), shares[holders.take(cut)], self._draws.take(at))
        return entries._replace(counts=counts).take(counts > 0), lengths

    @cached_property
    def _draws(self) -> Floats:
        """A number between 0 and 1 for each entry."""
        units, features, _ = self._units.entries
        keys = mixed(self._units.word_fingerprints).take(units)
        keys ^= self._feature_hashes.take(features)
        draws = (mixed(keys) >> np.uint64(12)).view(np.int64).astype(np.float64)
        draws += 0.5
        draws /= 2**52
        return draws

    @cached_property
    def _repeated(self) -> tuple[Ints, Ints, Counts]:
        """The entries whose count is above 1, with their units and counts."""
        units, _, counts = self._units.entries
        several = np.flatnonzero(counts > 1)
        return several, units.take(several).astype(np.intp), counts.take(several)


def _thinned(counts: Counts, shares: Floats, draws: Floats) -> Ints:
    """How many tokens stay. They stay or go in clumps, and on average the given share stays."""
    # The later digits of a draw serve as two more draws, which round at random.
    first, second = (x - np.floor(x) for x in (draws * 2**20, draws * 2**32))
    clumps = 1 + ((counts - 1) / _CLUMP + first).astype(np.int64)
    kept: Ints = (_binomial(clumps, shares, draws) * (counts / clumps) + second).astype(np.int64)
    return kept


def _binomial(counts: Counts, shares: Floats, draws: Floats) -> Ints:
    """How many of so many tokens stay, if each does with this chance. A lower draw keeps more."""
    from scipy.special import ndtri

    # What is drawn is the number that stay or the number that go, whichever should be smaller.
    most_stay = shares > 0.5
    chances, draws = np.where(most_stay, 1 - shares, shares), np.where(most_stay, draws, 1 - draws)
    variances, drawn = counts * chances * (1 - chances), np.zeros(len(counts), np.int64)
    rows = np.flatnonzero(variances > _NEARLY_NORMAL)
    z, p = ndtri(draws[rows]), chances[rows]
    skew = (z * z - 1) * (1 - 2 * p) / 6
    drawn[rows] = np.rint(counts[rows] * p + z * np.sqrt(variances[rows]) + skew)

    # For the others, the chances of 0, 1, 2 and so on are taken off the draw until none is left.
    rows = np.flatnonzero((variances <= _NEARLY_NORMAL) & (chances > 0))
    n, p, left, k = counts[rows], chances[rows], draws[rows], 0
    term, odds = np.exp(n * np.log1p(-p)), p / (1 - p)
    while len(going := np.flatnonzero((left > term) & (term > 0))):
        rows, n, odds, term, left = rows[going], n[going], odds[going], term[going], left[going]
        left, term, k = left - term, term * odds * (n - k) / (k + 1), k + 1
        drawn[rows] = k
    drawn = np.clip(drawn, 0, counts)
    return np.where(most_stay, counts - drawn, drawn)
