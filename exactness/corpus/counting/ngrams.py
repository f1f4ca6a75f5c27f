"""Counting the n-grams that reach a minimum count.

The places of the tokens are sorted by word, then each word's places by the next word, and so on,
as in a suffix array. The places of one n-gram therefore always lie together, and those of an n-gram
that is too rare are not sorted any further. Each block of n-grams is sorted in its own part of the
array, so blocks can be worked on side by side, in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from ..background import side_by_side
from ..store.contents import Contents
from ..store.ragged import (
    Counts,
    Ints,
    Lengthening,
    Positions,
    WordIds,
    offsets_of,
    packed,
    ranges,
    run_bounds,
)

LONGEST_PHRASE = 20
_PLACES_AT_A_TIME = 1 << 17

T = TypeVar("T")


class Places(NamedTuple):
    """The places where each n-gram starts, one n-gram after another."""

    places: Positions
    counts: Counts


@dataclass(frozen=True)
class Nested:
    """The n-grams of one length, each with its two parts among those that are one word shorter."""

    counts: Counts
    prefixes: Ints  # the n-gram without its last word, by its number
    suffixes: Ints  # and without its first


@dataclass(frozen=True)
class Grams(Nested):
    """The n-grams of one length, and where they occur."""

    order: Positions  # the places of all the tokens, sorted
    starts: Ints  # where the places of each n-gram begin in that order

    @property
    def examples(self) -> Ints:
        """One place where each starts."""
        return self.order.take(self.starts, mode="clip")

    def places(self, grams: Ints | slice) -> Places:
        counts = self.counts[grams].astype(np.int64)
        return Places(self.order.take(ranges(self.starts[grams], counts)), counts)

    def in_blocks(self, work: Callable[[Places], T], grams: Ints | None = None) -> Iterator[T]:
        """The results of some work on the places of these n-grams or of all, a block at a time."""

        def of_block(block: slice) -> T:
            places, counts = self.places(block if grams is None else grams[block])
            return work(Places(places.astype(np.intp), counts))

        counts = self.counts if grams is None else self.counts[grams]
        return side_by_side(of_block, _blocks(counts, len(counts) + 1))


def recurring_ngrams(contents: Contents, longest: int, min_count: int) -> dict[int, Grams]:
    """The n-grams of each length up to `longest`. None runs across punctuation.

    Length 1 has every word, however rare, by its number.
    """
    order = _by_word(contents.ids, contents.counts)
    counts, none = contents.counts.astype(order.dtype), np.zeros_like(contents.counts)
    levels = {1: Grams(counts, none, none, order, offsets_of(counts)[:-1])}
    step = _Step(contents, max(min_count, 1))
    for length in range(1, longest):
        levels[length + 1] = step.lengthened(levels[length], length)
    return levels


class _Step:
    """Makes the n-grams of each length from those of the last."""

    def __init__(self, contents: Contents, min_count: int) -> None:
        self._ids, self._goes_on = contents.ids, contents.goes_on(slice(None))
        self._min_count = min_count
        # A number that no word has. It stands for the next word where the phrase ends.
        self._no_word = len(contents.words)
        self._place_bits, self._word_bits = len(self._ids).bit_length(), self._no_word.bit_length()
        self._keys: Ints = np.arange(len(contents.words))  # each n-gram's prefix and last word

    def lengthened(self, level: Grams, length: int) -> Grams:
        def of_block(block: slice) -> list[Ints]:
            starts, counts, prefixes, words = self._sorted(level, block, length)
            suffixes = self._keys.searchsorted(packed(level.suffixes[prefixes], words))
            found = counts, prefixes, suffixes, starts, words
            return [column.astype(level.order.dtype) for column in found]

        blocks = _blocks(level.counts, 1 << 63 - self._place_bits - self._word_bits)
        columns = [Lengthening(level.order.dtype.type) for _ in range(5)]
        for parts in side_by_side(of_block, blocks):
            for column, part in zip(columns, parts):
                column.extend(part)
        counts, prefixes, suffixes, starts, words = (column.finished() for column in columns)
        self._keys = packed(prefixes, words)
        return Grams(counts, prefixes, suffixes, level.order, starts)

    def _sorted(self, level: Grams, block: slice, length: int) -> tuple[Ints, Ints, Ints, Ints]:
        """Sort a block's places by the next word.

        It returns the start, the count, the prefix and the last word of each longer n-gram.
        """
        place_bits, word_bits = self._place_bits, self._word_bits
        old_starts, old_counts = level.starts[block], level.counts[block].astype(np.intp)
        first, last = int(old_starts[0]), int(old_starts[-1] + old_counts[-1])
        is_unbroken = last - first == old_counts.sum()
        at = slice(first, last) if is_unbroken else ranges(old_starts, old_counts)
        places = level.order[at].astype(np.intp)
        words = self._ids[min(length, len(self._ids) - 1) :].take(places, mode="clip")
        words = np.where(self._goes_on[length - 1 :].take(places), words, np.uint32(self._no_word))
        keys = (np.arange(len(old_counts)) << word_bits).repeat(old_counts)
        keys |= words
        keys <<= place_bits
        keys |= places
        keys.sort()
        level.order[at] = np.bitwise_and(keys, (1 << place_bits) - 1, out=places)
        del places, words
        keys >>= place_bits
        bounds = run_bounds(keys)
        counts = np.diff(bounds)
        kept = np.flatnonzero(counts >= self._min_count)
        kept = kept[keys.take(bounds.take(kept)) & (1 << word_bits) - 1 != self._no_word]
        starts = bounds.take(kept)
        grams = keys.take(starts)
        starts = starts + first if isinstance(at, slice) else at.take(starts)
        prefixes, last_words = (grams >> word_bits) + block.start, grams & (1 << word_bits) - 1
        return starts, counts.take(kept), prefixes, last_words


def _blocks(counts: Counts, most_grams: int) -> list[slice]:
    """Runs of n-grams that have about equally many places."""
    bounds = offsets_of(counts)
    marks = np.arange(0, bounds[-1], _PLACES_AT_A_TIME)
    # An n-gram that has more places than a block should is a block of its own.
    around = *bounds.searchsorted(marks).tolist(), *np.flatnonzero(counts > _PLACES_AT_A_TIME)
    cuts = sorted({*map(int, around), *range(0, len(counts), most_grams), len(counts)})
    return [slice(i, j) for i, j in pairwise(cuts) if bounds[j] > bounds[i]]


def _by_word(ids: WordIds, counts: Counts) -> Ints:
    """Sort the places by word, a part at a time, so that no int64 is held for every token."""
    places: Positions = np.empty(len(ids), np.int32 if len(ids) < 2**31 else np.int64)
    free = offsets_of(counts)[:-1].copy()
    bits = (2 * _PLACES_AT_A_TIME).bit_length() - 1

    def sorted_part(start: int) -> tuple[Ints, Ints, Ints]:
        part = ids[start : start + (1 << bits)]
        keys = np.left_shift(part, bits, dtype=np.int64) | np.arange(len(part))
        keys.sort()
        words = keys >> bits
        bounds = run_bounds(words)
        return words.take(bounds[:-1]), np.diff(bounds), (keys & (1 << bits) - 1) + start

    for words, lengths, part in side_by_side(sorted_part, range(0, len(ids), 1 << bits)):
        places[ranges(free[words], lengths)] = part
        free[words] += lengths
    return places
