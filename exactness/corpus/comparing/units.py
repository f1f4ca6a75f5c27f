"""From documents to the units that a test deals: pooled by a field, and each text taken once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrays.ranks.hashing import Hashes, hash_sums, mixed
from ...arrays.ranks.totals import Entries
from ...arrays.runs import numbered
from ..counting.words import summed
from ..store.ragged import Counts, Ints, packed, run_bounds, sums_by, unpacked
from .sides import Sides

_NO_UNIT = -1


class DealtUnits(NamedTuple):
    """The units that take part, with their counts."""

    entries: Entries
    groups: Ints
    strata: Ints
    lengths: Ints
    #: A hash of each unit's words, and another of its words and phrases.
    word_fingerprints: Hashes
    fingerprints: Hashes
    #: How many units were just copies of others.
    copies: int
    #: How many documents lie outside the stratum in which their unit has most of its text.
    strays: int

    def sizes(self, groups: int) -> Counts:
        """The number of units in each of so many groups."""
        return np.bincount(self.groups, minlength=groups)


def units_of(sides: Sides, values: Ints | None, keeps_copies: bool) -> DealtUnits:
    """Documents of one group that have the same value are one unit. Without values, each is one."""
    table = sides.table
    documents: Ints = np.flatnonzero(sides.taking_part)
    numbers: Ints = np.arange(len(documents))
    if values is not None:
        documents, numbers = _pooled(sides, documents, values)
    count = int(numbers.max(initial=-1)) + 1
    examples = np.empty(count, np.intp)  # one document of each unit
    examples[numbers] = documents
    groups, strata = sides.groups[examples], sides.strata[examples]
    lengths = sums_by(numbers, table.lengths[documents], count)
    word_fingerprints = hash_sums(numbers, table.word_fingerprints[documents], count)
    fingerprints = hash_sums(numbers, table.fingerprints[documents], count)

    # A copy has the same counts as an earlier unit of the same group and stratum.
    kinds = fingerprints + mixed(packed(groups, strata))
    kept = np.arange(count) if keeps_copies else np.sort(np.unique(kinds, return_index=True)[1])
    entries = table.entries
    if len(kept) < len(table.lengths):
        renumbered, unit_of = np.full(count, _NO_UNIT), np.full(len(table.lengths), _NO_UNIT)
        renumbered[kept] = np.arange(len(kept))
        unit_of[documents] = renumbered[numbers]
        entries = entries._replace(units=unit_of[entries.units])
        entries = entries.take(entries.units != _NO_UNIT)
    elif values is not None:
        entries = entries._replace(units=numbers[entries.units])
    if count < len(documents):
        entries = summed(entries)
    columns = groups[kept], numbered(strata[kept])[1], lengths[kept]
    copies, strays = count - len(kept), int(sides.documents.sum()) - len(documents)
    hashes = word_fingerprints[kept], fingerprints[kept]
    return DealtUnits(entries, *columns, *hashes, copies, strays)


def _pooled(sides: Sides, documents: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The documents that count, and the unit of each.

    A unit's parts in two strata would not be independent, so it keeps only its largest part.
    """
    _, units = numbered(packed(sides.groups[documents], values[documents]))
    keys, parts = numbered(packed(units, sides.strata[documents]))
    owners = unpacked(keys)[0]
    order = np.lexsort((-sums_by(parts, sides.table.lengths[documents], len(keys)), owners))
    largest_parts = order[run_bounds(owners)[:-1]]
    is_kept = largest_parts[units] == parts
    return documents[is_kept], units[is_kept]
