"""The rows of a comparison, each with its counts on the two sides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays.ranks.totals import Entries
from ..scoring.tables import Cells
from ..store.ragged import Counts, Ints, Rows, joined_columns, sums_by
from .sides import Sides


class RowCounts(NamedTuple):
    """A row is a feature in one tested group. The rows of each group lie together."""

    groups: Ints
    features: Ints
    counts: Counts
    reference_counts: Counts
    documents: Counts
    reference_documents: Counts
    sizes: Counts
    reference_sizes: Counts
    #: The words that move from the reference's size to the target's when the strata are weighted.
    shifts: Ints

    def cells(self, rows: Rows) -> Cells:
        here, there, shifts = self.counts[rows], self.reference_counts[rows], self.shifts[rows]
        size, reference_size = self.sizes[rows] + shifts, self.reference_sizes[rows] - shifts
        return Cells(here, size - here, there, reference_size - there)


def row_counts(sides: Sides) -> RowCounts:
    """A target has a row for every feature. One of several groups has one for each that it uses."""
    return RowCounts(*joined_columns(list(_of_each_group(sides)), len(RowCounts._fields)))


def _of_each_group(sides: Sides) -> Iterator[RowCounts]:
    """A group is compared with the rest of the strata in which it has any text."""
    strata, width = sides.strata, sides.table.width
    entries, lengths = sides.table.entries, sides.table.lengths
    stratum_sizes = sums_by(strata, lengths, int(strata.max(initial=0)) + 1)
    groups, everywhere = sides.groups[entries.units], _sums(entries, width)
    for group in range(sides.tested):
        own, both = _sums(entries.take(groups == group), width), everywhere
        own_sizes = sums_by(strata, lengths * (sides.groups == group), len(stratum_sizes))
        size, total = int(own_sizes.sum()), int(stratum_sizes[own_sizes > 0].sum())
        features = np.arange(width) if sides.tested == 1 else np.flatnonzero(own[0])
        counts, documents = own[:, features]
        shifts = np.zeros(len(features), np.int64)
        if len(stratum_sizes) > 1:
            # The group's share of the words is taken where each feature occurs, so that the
            # expected count is that of the strata, and their mix cannot reverse a direction.
            shares = (own_sizes / np.maximum(stratum_sizes, 1))[strata][entries.units]
            both = _sums(entries.take(shares > 0), width)
            expected = np.bincount(entries.words, entries.counts * shares, width)[features]
            in_all = both[0, features]
            weighted_size = np.rint(total * expected / np.maximum(in_all, 1)).astype(np.int64)
            shifts = np.clip(weighted_size, counts, total - (in_all - counts)) - size
        others, other_documents = both[:, features] - (counts, documents)
        number, *sizes = (np.full(len(features), x) for x in (group, size, total - size))
        columns = number, features, counts, others, documents, other_documents, *sizes, shifts
        yield RowCounts(*columns)


def _sums(entries: Entries, width: int) -> Ints:
    """The count of each feature, and the number of documents that have it."""
    features = entries.words.astype(np.intp)
    documents = np.bincount(features, minlength=width)
    return np.array([sums_by(features, entries.counts, width), documents])
