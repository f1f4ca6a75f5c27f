"""Counting pairs of numbers by sorting, in memory that follows the distinct pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays.arithmetic import spans
from ..store.ragged import Ints, find, offsets_of, packed, run_bounds, unpacked

_PENDING_AT_A_TIME = 1 << 20
_MERGED_AT_A_TIME = 1 << 16
_FEWEST_BITS = 20


class Counted(NamedTuple):
    """Distinct keys in ascending order, with the count of each."""

    keys: Ints
    counts: Ints
    documents: Ints | None = None  # in how many each occurs, if that was counted

    def count_of(self, key: Ints) -> int:
        at, there = find(self.keys, key)
        return int(self.counts[at]) if there else 0


def added_up(keys: Ints, counts: Ints) -> Counted:
    """From keys in any order, which may repeat."""
    return merged([Counted(keys, counts.astype(np.int64, copy=False))])


def merged(parts: Sequence[Counted]) -> Counted:
    """Add up the counts of each key, and its numbers of documents if every part has those."""
    all_keys, *columns = (np.concatenate(x) for x in zip(*parts) if not any(y is None for y in x))
    firsts, seconds = unpacked(all_keys)
    bits = int(max(firsts.max(initial=0), seconds.max(initial=0))).bit_length()
    place_bits = len(all_keys).bit_length()
    if 2 * bits + place_bits < 64:
        # Sorting plain numbers that carry their places is three times as quick as argsort.
        order = np.left_shift(firsts, bits, dtype=np.int64)
        order |= seconds
        order <<= place_bits
        order |= np.arange(len(order))
        order.sort()
        order &= (1 << place_bits) - 1
    else:
        order = all_keys.argsort()
    keys = all_keys.take(order)
    bounds = run_bounds(keys)
    sums = (
        np.diff(offsets_of(x.take(order)).take(bounds)).astype(x.dtype, copy=False) for x in columns
    )
    return Counted(keys.take(bounds[:-1]), *sums)


def tallied(keys: Ints) -> Counted:
    """The same, where each key stands for one occurrence."""
    return Counted(*np.unique(keys, return_counts=True))


class Tally:
    """Takes pairs in batches, and merges them in ever larger lots so that the time stays linear.

    A pair waits as one int64 that holds its two numbers and then its document's. One sort then
    shows both how often it occurs and in how many documents.
    """

    def __init__(self, by_document: bool = False) -> None:
        self._by_document = by_document
        # The keys and counts; and by document, in how many each occurs and which was the last.
        types = (np.int64, np.int64, np.int32, np.int32)[: 4 if by_document else 2]
        self._columns: list[Ints] = [np.empty(0, dtype) for dtype in types]
        self._pending = bytearray()  # it grows in place, where joining arrays would copy
        self._bits = _FEWEST_BITS if by_document else 32  # of each of a pair's two numbers
        self._first_document = 0

    @property
    def _document_bits(self) -> int:
        return 63 - 2 * self._bits if self._by_document else 0

    def add(self, first: Ints, second: Ints, documents: Ints | None = None) -> None:
        """Count these pairs. Documents come in ascending order, from one call to the next too."""
        if not len(first):
            return
        if documents is None:
            self._pending += packed(first, second).data
        else:
            bits = int(max(first.max(), second.max())).bit_length()
            span = int(documents[-1]) - self._first_document
            if bits > self._bits or span >> self._document_bits:
                self._merge_pending()
                self._bits, self._first_document = max(bits, self._bits), int(documents[0])
                if int(documents[-1] - documents[0]) >> self._document_bits:
                    for half in spans(len(first), (len(first) + 1) // 2):
                        self.add(first[half], second[half], documents[half])
                    return
            keys = np.left_shift(first, self._bits, dtype=np.int64)
            keys |= second
            keys <<= self._document_bits
            keys |= documents - self._first_document
            self._pending += keys.data
        if len(self._pending) >= 8 * max(_PENDING_AT_A_TIME, len(self._columns[0]) // 2):
            self._merge_pending()

    def counted(self) -> Counted:
        self._merge_pending()
        return Counted(*self._columns[:3])

    def _merge_pending(self) -> None:
        if not self._pending:
            return
        new, first_documents = self._count_pending()
        columns = self._columns
        if not len(columns[0]):
            self._columns = new
            return
        at, known = find(columns[0], new[0])
        old, fresh = np.flatnonzero(known), np.flatnonzero(~known)
        places = at.take(old)
        np.add.at(columns[1], places, new[1].take(old))
        if self._by_document:
            carried_on = columns[3].take(places) == first_documents.take(old)
            np.add.at(columns[2], places, new[2].take(old) - carried_on)
            columns[3][places] = new[3].take(old)
        new = [new.pop(0).take(fresh) for _ in columns]
        places = at.take(fresh) + np.arange(len(fresh))
        del at, old, fresh, first_documents
        for i in range(len(columns)):  # one at a time, so that only one is ever held twice
            columns[i] = _with_inserted(columns[i], places, new.pop(0))

    def _count_pending(self) -> tuple[list[Ints], Ints]:
        """The columns of the pending pairs alone, and the first document of each."""
        keys: Ints = np.frombuffer(self._pending, np.int64)
        self._pending = bytearray()
        keys.sort()
        bounds = run_bounds(keys)
        keys = keys.take(bounds[:-1])
        if not self._by_document:
            return [keys, np.diff(bounds)], keys[:0]
        documents = (keys & min((1 << self._document_bits) - 1, 2**31 - 1)).astype(np.int32)
        documents += self._first_document
        keys >>= self._document_bits
        runs = run_bounds(keys)
        keys = keys.take(runs[:-1])
        keys = packed(keys >> self._bits, keys & ((1 << self._bits) - 1))
        counts, spread = np.diff(bounds.take(runs)), np.diff(runs).astype(np.int32)
        return [keys, counts, spread, documents.take(runs[1:] - 1)], documents.take(runs[:-1])


def _with_inserted(old: Ints, places: Ints, values: Ints) -> Ints:
    """The values at these ascending places of the result, and the old ones between them."""
    merged = np.empty(len(old) + len(places), old.dtype)
    for span in spans(len(merged), _MERGED_AT_A_TIME):
        part, (i, j) = merged[span], places.searchsorted([span.start, span.stop])
        own, is_old = places[i:j] - span.start, np.ones(len(part), bool)
        part[own], is_old[own] = values[i:j], False
        part[np.flatnonzero(is_old)] = old[span.start - i : span.start - j + len(part)]
    return merged
