"""Comparing with a corpus of which only the counts are known, such as a frequency list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays.arithmetic import Floats, spans
from ...core._numerics.fisher import quickest_log_pvalue
from ...core.checks import count_of
from ..counting.table import FeatureTable
from ..reading.frequencies import Frequencies
from ..reading.objects import check_total
from ..scoring.tables import Cells
from ..store.ragged import Ints, Mask
from .sides import SIDE_NAMES, TARGET
from .tokens import RowCounts
from .units import DealtUnits

# Any text with so many different words has some that occur once.
_SURE_TO_HAVE_A_HAPAX = 1000
# A chance is averaged over units of so many lengths, evenly spaced in their order.
_LENGTHS = 32
_RATES_AT_A_TIME = 1 << 12
# Fisher's test against so many units is the binomial test, and it gives its p-value as a log.
_COUNTLESS = 10**14


class Size(NamedTuple):
    """The size of one of two corpora, whose counts may list only some of its words."""

    total: int
    listed: int
    #: A frequency list that was cut short hides words that are up to this frequent.
    ceiling: int

    @classmethod
    def of(cls, corpus: object, table: FeatureTable, given: int | None, name: str) -> Size:
        listed, is_list = int(table.lengths.sum()), isinstance(corpus, Frequencies)
        stated = corpus.size if given is None and isinstance(corpus, Frequencies) else given
        total = listed if stated is None else count_of(stated, f"the {name}'s size")
        check_total(total)
        if not total:
            raise ValueError(f"the {name} corpus has no words")
        if total < (needed := max(listed, int(table.entries.counts.max(initial=0)))):
            raise ValueError(f"the {name}'s size is {total:,}, but its counts add up to {needed:,}")
        rarest = int(table.entries.counts.min()) if is_list and len(table) else 0
        if stated is not None:
            return cls(total, listed, min(rarest, total - listed))
        return cls(total, listed, rarest * (rarest > 1 and len(table) >= _SURE_TO_HAVE_A_HAPAX))


def with_sizes(
    rows: RowCounts, sizes: Sequence[Size], table: FeatureTable, parts: Sequence[FeatureTable]
) -> tuple[RowCounts, Mask, list[str]]:
    """Put in the true sizes, and give the words that a list hides the most that they can have.

    It also returns which rows can be judged, and a note for each list that is cut short.
    """
    counts, notes = [rows.counts.copy(), rows.reference_counts.copy()], []
    occurs = rows.counts + rows.reference_counts > 0
    judged = occurs.copy()
    for side, (own, other) in enumerate([sizes, sizes[::-1]]):
        if not own.ceiling:
            continue
        hidden = occurs & (counts[side] == 0)
        listed = map(table.vocabulary.numbers.__getitem__, parts[side].vocabulary)
        hidden[list(listed)] = False  # a word that is listed with 0 is known
        counts[side][hidden] = own.ceiling
        judged &= ~hidden | (counts[1 - side] / other.total > own.ceiling / own.total)
        if hidden.any():
            notes.append(
                f"The {SIDE_NAMES[side]}'s list is cut short. The {hidden.sum():,} words that it "
                f"lacks count as {own.ceiling:,}, the most that they can have, and are left out "
                "unless the other corpus overuses them even so."
            )
    here, there = (x + size.total - size.listed for x, size in zip(rows[6:8], sizes))
    changed = rows._replace(
        counts=counts[0], reference_counts=counts[1], sizes=here, reference_sizes=there
    )
    return changed, judged, notes


class RecurrenceTest:
    """Against counts alone, a word must recur across the units of the corpus that has any.

    A unit exceeds a rate if its count is above what that rate gives for its length. The statistic
    is how many units exceed the rate of both corpora together. Its p-value is a binomial tail, and
    so an approximation. Only overuse can be shown, since a burst in the list looks like underuse.
    """

    def __init__(self, units: DealtUnits, side: int, rows: RowCounts) -> None:
        own, width = units.groups == side, len(rows.counts)
        holders, features, counts = units.entries.take(own[units.entries.units])
        lengths, self._side = units.lengths[holders], side
        self._lengths = np.sort(units.lengths[own])
        size, sums = self._lengths.sum(), np.bincount(features, counts, width)
        theirs, their_size = (
            (rows.reference_counts, rows.reference_sizes)
            if side == TARGET
            else (rows.counts, rows.sizes)
        )
        self._rates = (sums + theirs) / (size + their_size)
        self._exceeding, self._by_themselves = (
            np.bincount(features[counts > rates[features] * lengths], minlength=width)
            for rates in (self._rates, sums / size)
        )

    def log_tails(self, rows: Ints) -> Floats:
        from scipy.special import pdtrc

        units = len(self._lengths)
        lengths = self._lengths[(2 * np.arange(_LENGTHS) + 1) * units // (2 * _LENGTHS)]
        rates, places = np.unique(self._rates[rows], return_inverse=True)
        by_chance = np.empty(len(rates))
        for span in spans(len(rates), _RATES_AT_A_TIME):
            means = np.outer(rates[span], lengths)
            by_chance[span] = pdtrc(np.floor(means), means).mean(1)
        # Where most units exceed even their own side's rate, the list is not what explains it.
        chances = np.maximum(by_chance[places], self._by_themselves[rows] / units)
        others, exceeding = np.ceil(chances * _COUNTLESS).astype(np.int64), self._exceeding[rows]
        cells = Cells(exceeding, units - exceeding, others, _COUNTLESS - others)
        tails = np.zeros((2, len(rows)))
        tails[1 - self._side] = cells.log_pvalues(quickest_log_pvalue, "greater")
        return tails

    def family(self, alternative: str) -> None:
        return None
