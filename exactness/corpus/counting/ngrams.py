"""Counting the n-grams that reach a minimum count, with the margins of every cut.

The places of the tokens are sorted by word, then each word's places by the next word, and so on,
as in a suffix array. The places of one n-gram therefore always lie together, in the order of the
text, and those of an n-gram that is too rare are dropped before it is made any longer.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..background import in_background
from ..store.contents import Contents
from ..store.ragged import (
    Bytes,
    Ints,
    joined_columns,
    narrowed,
    offsets_of,
    packed,
    ranges,
    run_bounds,
    sums_in_runs,
)

LONGEST_PHRASE = 20
_PLACES_AT_A_TIME = 1 << 17


class Places(NamedTuple):
    """The places where each n-gram starts, one n-gram after another."""

    places: Ints
    counts: Ints


class Grams(NamedTuple):
    """The n-grams of one length."""

    counts: Ints
    examples: Ints  # one place where each starts
    prefixes: Ints  # the shorter n-gram without the last word, by its number
    suffixes: Ints  # and that without the first
    #: For each greater length, how many n-grams of that length begin with this one.
    beginning: dict[int, Ints]
    #: And how many end with it.
    ending: dict[int, Ints]


def room_of(contents: Contents, longest: int) -> tuple[Bytes, Bytes]:
    """How many tokens follow each one before the next break, and how many precede it."""
    goes_on = np.ones(len(contents.ids), bool)
    goes_on[contents.phrase_ends] = False
    after, before = np.zeros((2, len(goes_on)), np.uint8)
    unbroken = goes_on
    for distance in range(1, longest):
        after[: len(unbroken)] += unbroken
        before[distance:] += unbroken[: max(len(before) - distance, 0)]
        unbroken = unbroken[:-1] & goes_on[distance:]
    return after, before


class NGrams:
    """Iterate to count each length in turn, from 1. `levels[n]` then has the n-grams."""

    def __init__(self, contents: Contents, longest: int, min_count: int) -> None:
        self._contents, self._longest, self._min_count = contents, longest, max(min_count, 1)
        self._after, self._before = room_of(contents, longest)
        self.levels: dict[int, Grams] = {}
        #: The number of all n-grams of each length, however rare.
        self.totals = {
            n: int(np.count_nonzero(self._after >= n - 1)) for n in range(2, longest + 1)
        }

    def __iter__(self) -> Iterator[tuple[int, Places]]:
        ids = self._contents.ids
        found = _by_word(ids, self._contents.counts)
        words: Ints = np.arange(len(found.counts))
        keys = packed(0, words)
        prefixes = suffixes = np.zeros_like(words)
        for length in range(1, self._longest + 1):
            examples = found.places.take(offsets_of(found.counts)[:-1], mode="clip")
            level = Grams(found.counts, examples, prefixes, suffixes, {}, {})
            self.levels[length] = level
            yield length, found
            if length < self._longest:
                found, prefixes, words = self._lengthened(found, length)
                suffixes = keys.searchsorted(packed(level.suffixes[prefixes], words))
                keys = packed(prefixes, words)

    def _lengthened(self, found: Places, length: int) -> tuple[Places, Ints, Ints]:
        """The places of the next length, with each new n-gram's prefix and last word."""
        bounds, level = offsets_of(found.counts), self.levels[length]
        spare_bits = (
            63 - len(self._contents.ids).bit_length() - len(self._contents.words).bit_length()
        )
        even = bounds.searchsorted(np.arange(0, bounds[-1], _PLACES_AT_A_TIME))
        cuts = sorted({*even.tolist(), *range(0, len(bounds), 1 << spare_bits), len(bounds) - 1})

        def part(span: tuple[int, int]) -> list[Ints]:
            first, last = span
            places = found.places[bounds[first] : bounds[last]].astype(np.intp)
            return self._lengthen_part(places, found.counts[first:last], first, length)

        parts = list(in_background(part, pairwise(cuts), threads=2))
        places, counts, prefixes, words, *margins = joined_columns(
            parts, 4 + 2 * (self._longest - length)
        )
        for n, beginning, ending in zip(
            range(length + 1, LONGEST_PHRASE + 1), margins[::2], margins[1::2]
        ):
            level.beginning[n], level.ending[n] = beginning, ending
        return Places(places, counts), prefixes, words

    def _lengthen_part(self, places: Ints, counts: Ints, first: int, length: int) -> list[Ints]:
        ids = self._contents.ids
        after, before = self._after.take(places), self._before.take(places)
        margins = [
            sums_in_runs(room, counts)
            for n in range(length + 1, self._longest + 1)
            for room in (after >= n - 1, before >= n - length)
        ]
        place_bits, word_bits = len(ids).bit_length(), len(self._contents.words).bit_length()
        keys = (np.arange(len(counts)) << word_bits).repeat(counts)
        keys |= ids[length:].take(places, mode="clip") if length < len(ids) else 0
        keys <<= place_bits
        keys |= places
        keys = keys[after >= length]
        keys.sort()
        bounds = run_bounds(keys >> place_bits)
        counts = np.diff(bounds)
        frequent = counts >= self._min_count
        grams = keys.take(bounds[:-1][frequent]) >> place_bits
        places = narrowed(keys[frequent.repeat(counts)] & (1 << place_bits) - 1, len(ids))
        prefixes, words = (grams >> word_bits) + first, grams & (1 << word_bits) - 1
        return [places, counts[frequent], prefixes, words, *margins]

    def margins(self, length: int, grams: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The row and column totals of these n-grams, for each cut from left to right."""
        lefts, rights = {length: grams}, {length: grams}
        for n in range(length, 1, -1):
            lefts[n - 1] = self.levels[n].prefixes[lefts[n]]
            rights[n - 1] = self.levels[n].suffixes[rights[n]]
        for n in range(1, length):
            row = self.levels[n].beginning[length][lefts[n]]
            yield row, self.levels[length - n].ending[length][rights[length - n]]


def _by_word(ids: Ints, counts: Ints) -> Places:
    """A counting sort, a part at a time, so that no int64 is held for every token."""
    places = np.empty(len(ids), narrowed(ids[:0], len(ids)).dtype)
    free = offsets_of(counts)[:-1].copy()
    bits = (4 * _PLACES_AT_A_TIME).bit_length() - 1

    def sorted_part(start: int) -> tuple[Ints, Ints, Ints]:
        part = ids[start : start + (1 << bits)]
        keys = np.left_shift(part, bits, dtype=np.int64) | np.arange(len(part))
        keys.sort()
        words = keys >> bits
        bounds = run_bounds(words)
        return words.take(bounds[:-1]), np.diff(bounds), (keys & (1 << bits) - 1) + start

    for words, lengths, part in in_background(sorted_part, range(0, len(ids), 1 << bits)):
        places[ranges(free[words], lengths)] = part
        free[words] += lengths
    return Places(places, counts)
