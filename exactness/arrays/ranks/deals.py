"""The null hypothesis for one word in one stratum: the target's units are dealt at random."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arithmetic import Floats, Integers
from ..runs import Ints, Mask

#: K, the score of the first place. More steps gain little power, and cost time as their square.
TOP_SCORE = 8
# With few units, every step of rank lowers the smallest p-value that a word can have.
_FEW_UNITS, _TOP_SCORE_OF_FEW = 64, 32
#: Listing every outcome takes time as the cube of the units: about 0.1 s for this many.
MOST_SWEPT = 512
# Each of several strata needs a sweep of its own.
_MOST_SWEPT_AMONG_SEVERAL = 64
# No outcome is less likely than units**-span, which must stay a normal float.
_DEEPEST_LOG = 600


def top_score(units: Integers, targets: Integers) -> int:
    """K for strata of these sizes. They share it, so that each unit has about the same weight."""
    largest = int(units.max(initial=1))
    if len(units) != 1:
        return min(largest, TOP_SCORE)
    if largest <= MOST_SWEPT and int(targets[0]) in (1, largest - 1):
        return largest  # a lone unit's place is all the evidence that there is
    return min(largest, _TOP_SCORE_OF_FEW) if largest <= _FEW_UNITS else TOP_SCORE


class Deals(NamedTuple):
    """A deal is the four numbers that fix a null distribution. Many words share each deal."""

    units: Integers  # N
    targets: Integers  # how many of them are the target's
    having: Integers  # how many have the word
    top: Integers  # K

    def take(self, chosen: Ints | Mask) -> Deals:
        return Deals(*(column[chosen] for column in self))

    def has_one_score(self) -> Mask:
        """Whether all the units that have the word score K, which makes the test Fisher's."""
        return self.top * (self.having - 1) < self.units

    def spans(self) -> Integers:
        """The range of the number of target units that have the word."""
        units, targets, having, _ = self
        spans: Integers = np.minimum.reduce([targets, units - targets, having, units - having])
        return spans

    def can_be_listed(self, is_alone: bool) -> Mask:
        """Whether `outcomes` can list the distribution, in a lone stratum or in one of several."""
        is_short = self.has_one_score() & (self.spans() * np.log(self.units) < _DEEPEST_LOG)
        return is_short | (self.units <= (MOST_SWEPT if is_alone else _MOST_SWEPT_AMONG_SEVERAL))

    def blocks(self) -> Integers:
        """How many units have each score, with a column for each score from 0."""
        units, _, having, top = (column[:, None] for column in self)
        scores = np.arange(1, int(self.top.max(initial=0)) + 2)
        # The units that score s or more are the first ceil((K + 1 - s) N / K) that have the word.
        at_least = np.clip(-((scores - top - 1) * units // top), 0, having)
        sizes: Integers = -np.diff(at_least, prepend=units)
        return sizes

    def extreme(self, highest: bool) -> tuple[Integers, Floats]:
        """The highest or the lowest total that can be dealt, and the log of its probability."""
        from scipy.special import gammaln

        def log_ways(n: Integers, k: Integers) -> Floats:
            logs: Floats = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
            return logs

        sizes = self.blocks()
        before = sizes.cumsum(1) - sizes
        if highest:
            before = self.units[:, None] - sizes - before
        taken = np.clip(self.targets[:, None] - before, 0, sizes)
        log_share = log_ways(sizes, taken).sum(1) - log_ways(self.units, self.targets)
        return taken @ np.arange(sizes.shape[1]), log_share
