"""The rows of a comparison, each with its counts on the two sides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays.ranks.totals import Entries
from ..scoring.tables import Cells
from ..store.ragged import Ints, joined_columns, sums_by
from .sides import Sides


class RowCounts(NamedTuple):
    """A row is a feature in one tested group. The rows of each group lie together."""

    groups: Ints
    features: Ints
    counts: Ints
    reference_counts: Ints
    documents: Ints
    reference_documents: Ints
    sizes: Ints
    reference_sizes: Ints
    #: How many words the strata would have to move to the target to be alike for this feature.
    shifts: Ints

    def cells(self, rows: Ints) -> Cells:
        here, there, shifts = self.counts[rows], self.reference_counts[rows], self.shifts[rows]
        rest = self.sizes[rows] + shifts - here, self.reference_sizes[rows] - shifts - there
        return Cells(here, rest[0], there, rest[1])


def row_counts(sides: Sides) -> RowCounts:
    """A target has a row for every feature. One of several groups has one for each that it uses."""
    return RowCounts(*joined_columns(list(_of_each_group(sides)), len(RowCounts._fields)))


def _of_each_group(sides: Sides) -> Iterator[RowCounts]:
    table, strata, width = sides.table, sides.strata, sides.table.width
    entries, lengths = table.entries, table.lengths
    stratum_sizes = sums_by(strata, lengths, int(strata.max(initial=0)) + 1)
    groups, everywhere = sides.groups[entries.units], _sums(entries, width)
    for group in range(sides.tested):
        own = _sums(entries.take(np.flatnonzero(groups == group)), width)
        own_sizes = sums_by(strata, lengths * (sides.groups == group), len(stratum_sizes))
        size, total, both = (
            int(own_sizes.sum()),
            int(stratum_sizes[own_sizes > 0].sum()),
            everywhere,
        )
        features = np.arange(width) if sides.tested == 1 else np.flatnonzero(own[0])
        shifts = np.zeros(len(features), np.int64)
        if len(stratum_sizes) > 1:
            # The group's share of the words is taken where each feature occurs, so that the
            # expected count is that of the strata, and their mix cannot reverse a direction.
            shares = (own_sizes / np.maximum(stratum_sizes, 1))[strata][entries.units]
            both = _sums(entries.take(np.flatnonzero(shares)), width)
            expected = np.bincount(entries.words, entries.counts * shares, width)[features]
            here, counts = own[0, features], both[0, features]
            weighted = np.rint(total * expected / np.maximum(counts, 1)).astype(np.int64)
            shifts = np.clip(weighted, here, total - (counts - here)) - size
        (counts, documents), (others, other_documents) = (
            own[:, features],
            both[:, features] - own[:, features],
        )
        same = (np.full(len(features), x) for x in (group, size, total - size))
        number, sizes, other_sizes = same
        yield RowCounts(
            number, features, counts, others, documents, other_documents, sizes, other_sizes, shifts
        )


def _sums(entries: Entries, width: int) -> Ints:
    """The count of each feature, and the number of documents that have it."""
    features = entries.words.astype(np.intp)
    return np.array(
        [sums_by(features, entries.counts, width), np.bincount(features, minlength=width)]
    )
