"""Comparing with a corpus of which only the counts are known, such as a frequency list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays.arithmetic import Floats
from ...core._numerics.fisher import quickest_log_pvalue
from ...core.checks import count_of
from ..counting.table import FeatureTable
from ..documents import DocumentCounts
from ..reading.frequencies import Frequencies
from ..reading.objects import check_total, counts_in
from ..scoring.tables import Cells
from ..store.ragged import Mask, Rows, offsets_of
from .sides import REFERENCE, SIDE_NAMES, TARGET
from .tokens import RowCounts
from .units import DealtUnits

# Any text with so many different words has some that occur once. A list with none is cut short.
_SURE_TO_HAVE_A_HAPAX = 1000
# Caps from 1.5 to 3 times the expected count find about as much.
_CAP = 2
# This slack keeps the order in which scores are added from changing how their sum is rounded.
_ROUNDING = 1e-7


class Size(NamedTuple):
    """The size of one of two corpora, whose counts may list only some of its words."""

    total: int
    #: The sum of the counts.
    listed: int
    #: A frequency list that was cut short hides words that are up to this frequent.
    ceiling: int
    #: Whether it is only counts, with no documents to test.
    is_list: bool

    @classmethod
    def of(cls, corpus: object, table: FeatureTable, given: int | None, name: str) -> Size:
        listed = int(table.lengths.sum())
        is_list = counts_in(corpus) is not None and not isinstance(corpus, DocumentCounts)
        stated = corpus.size if given is None and isinstance(corpus, Frequencies) else given
        total = listed if stated is None else count_of(stated, f"the {name}'s size")
        check_total(total)
        if not total:
            raise ValueError(f"the {name} corpus has no words")
        if total < (needed := max(listed, int(table.entries.counts.max(initial=0)))):
            raise ValueError(f"the {name}'s size is {total:,}, but its counts add up to {needed:,}")
        if total > listed and not is_list and np.count_nonzero(table.lengths) > 1:
            raise ValueError(
                f"the {name} has documents of {listed:,} words, so its size cannot be {total:,}; "
                "give None for it in sizes, or - in --sizes"
            )
        rarest = int(table.entries.counts.min()) if is_list and len(table) else 0
        if stated is not None:
            return cls(total, listed, min(rarest, total - listed), is_list or total > listed)
        is_cut = rarest > 1 and len(table) >= _SURE_TO_HAVE_A_HAPAX
        return cls(total, listed, rarest * is_cut, is_list)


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
    unlisted = [size.total - size.listed for size in sizes]
    here, there = rows.sizes + unlisted[TARGET], rows.reference_sizes + unlisted[REFERENCE]
    changed = rows._replace(
        counts=counts[0], reference_counts=counts[1], sizes=here, reference_sizes=there
    )
    return changed, judged, notes


class RecurrenceTest:
    """Against counts alone, a word must recur across the units of the corpus that has any.

    A unit scores its count over a cap, and at most 1. The cap is twice the count that the rate of
    both corpora gives for its length, and at least 1. The list stands for units of the same
    lengths, and gets the highest score that its count allows, that of a word with no bursts.
    Fisher's test compares the two scores as if they were counts of units, which is an
    approximation. Only overuse can be shown, since a burst in the list looks like underuse.
    """

    def __init__(self, units: DealtUnits, side: int, rows: RowCounts) -> None:
        own, width, self._side = units.groups == side, len(rows.counts), side
        holders, features, counts = units.entries.take(own[units.entries.units])
        lengths = np.sort(units.lengths[own])
        size, sums = int(lengths.sum()), np.bincount(features, counts, width)
        theirs = rows.reference_counts if side == TARGET else rows.counts
        their_size = rows.reference_sizes if side == TARGET else rows.sizes
        # For each word, the length of a unit up to which its cap is 1.
        spans = (size + their_size) / (_CAP * np.maximum(sums + theirs, 1))
        caps = np.maximum(units.lengths[holders] / spans[features], 1)
        scores = np.bincount(features, np.minimum(counts / caps, 1), width)
        # The mean score of a token of the list: 1 in a short unit, and 1 / cap in a longer one.
        short = lengths.searchsorted(spans)
        weights = (offsets_of(lengths)[short] + spans * (len(lengths) - short)) / size
        their_units = np.maximum(np.rint(len(lengths) * (their_size / size)), 1)
        their_scores = np.minimum(np.ceil(theirs * weights - _ROUNDING), their_units)
        a, c = np.rint(scores + _ROUNDING).astype(np.int64), their_scores.astype(np.int64)
        self._cells = Cells(a, len(lengths) - a, c, their_units.astype(np.int64) - c)

    def log_tails(self, rows: Rows) -> Floats:
        tails = np.zeros((2, len(rows)))
        tails[1 - self._side] = self._cells.take(rows).log_pvalues(quickest_log_pvalue, "greater")
        return tails

    def family(self, alternative: str) -> None:
        return None
