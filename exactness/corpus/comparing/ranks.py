"""The test that a row must pass on units, as well as on tokens: the exact rank test."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ...arrays.arithmetic import Floats
from ...arrays.ranks.family import Family
from ...arrays.ranks.hashing import mixed
from ...arrays.ranks.null import RankNull
from ...arrays.ranks.totals import Totals, Units, precedence_of, rank_totals
from ..background import side_by_side
from ..store.ragged import Ints, Rows, offsets_of
from .sides import Sides
from .thinning import Thinning
from .tokens import RowCounts
from .units import DealtUnits


class UnitTest(Protocol):
    def log_tails(self, rows: Rows) -> Floats:
        """Each row's log p-value for underuse, and that for overuse."""

    def family(self, alternative: str) -> tuple[Family, Ints] | None:
        """What the p-values could have been, with each row's place in it, if that is known."""


class RankTest:
    """The rank test of each tested group against the rest. All the groups are one family."""

    def __init__(
        self, sides: Sides, units: DealtUnits, rows: RowCounts, equal_lengths: bool
    ) -> None:
        labels = units.fingerprints + mixed(units.groups)
        precedence = precedence_of(units.word_fingerprints, labels)
        thinning = Thinning(units, precedence, sides.table.feature_hashes)
        bounds = rows.groups.searchsorted(np.arange(sides.tested + 1))
        is_evened = [
            equal_lengths and thinning.lengths_differ(units.groups == x)
            for x in range(sides.tested)
        ]
        #: For how many groups the lengths were evened.
        self.evened = sum(is_evened)

        def totals_of(group: int) -> Totals:
            is_target, entries, lengths = units.groups == group, units.entries, units.lengths
            if is_evened[group]:
                entries, lengths = thinning.evened(is_target)
            dealt = Units(is_target, units.strata, lengths, precedence)
            totals = rank_totals(entries, dealt, sides.table.width)
            return totals.starting_with(rows.features[bounds[group] : bounds[group + 1]])

        tests = list(side_by_side(totals_of, range(sides.tested)))
        firsts = offsets_of(np.array([len(totals.observed) for totals in tests]))
        # Each row's place among the words of all the tests.
        self._words = np.arange(len(rows.groups)) + (firsts - bounds)[rows.groups]
        self._null = RankNull(Totals.joined(tests))

    def log_tails(self, rows: Rows) -> Floats:
        return self._null.log_tails(self._words[rows])

    def family(self, alternative: str) -> tuple[Family, Ints]:
        return self._null.family(alternative), self._words
