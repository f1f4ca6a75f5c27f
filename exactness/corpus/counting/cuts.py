"""The margins of the table for each cut of an n-gram.

Cut an n-gram after k words. The row total is the number of the left part's occurrences that have
n - 1 tokens after their first, before the next break. The column total is the number of the right
part's that have k tokens before it. A part's occurrences lie together in the sorted places, so each
total is a count of flags in a range, and nothing need be stored for each n-gram.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays.arithmetic import spans
from ..background import side_by_side
from ..store.contents import Contents
from ..store.ragged import Counts, Ints, Positions
from .ngrams import Grams

_WORDS_OF_FLAGS_AT_A_TIME = 1 << 12
_FLAGS_IN_A_WORD = 64


class Cuts:
    """The margins for n-grams of up to `longest` words."""

    def __init__(self, contents: Contents, levels: dict[int, Grams], longest: int) -> None:
        self._levels, order = levels, levels[1].order
        flags = _room_flags(contents, order, longest)
        self._after, self._before = ([_Flags(x, order.dtype) for x in side] for side in flags)
        #: The number of all n-grams of each length, however rare.
        self.totals = {n: after.total for n, after in enumerate(self._after, 2)}

    def beginning(self, length: int, part_length: int, parts: Ints | slice) -> Counts:
        """How many n-grams of this length begin with each of these shorter ones."""
        return self._after[length - 2].among(self._levels[part_length], parts)

    def ending(self, length: int, part_length: int, parts: Ints | slice) -> Counts:
        """How many n-grams of this length end with each of these shorter ones."""
        return self._before[length - part_length - 1].among(self._levels[part_length], parts)

    def margins(self, length: int, grams: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The row and column totals of these n-grams, for each cut from left to right."""
        lefts, rights = {length: grams}, {length: grams}
        for n in range(length, 1, -1):
            lefts[n - 1] = self._levels[n].prefixes.take(lefts[n])
            rights[n - 1] = self._levels[n].suffixes.take(rights[n])
        for n in range(1, length):
            row = self.beginning(length, n, lefts[n])
            yield row, self.ending(length, length - n, rights[length - n])


class _Flags:
    """A bit for each sorted place, with running totals, so that any range is counted at once."""

    def __init__(self, words: Ints, dtype: np.dtype[np.integer]) -> None:
        self._words, self._before = words, np.zeros(len(words) + 1, dtype)
        np.cumsum(_set_bits(words), out=self._before[1:])
        self.total = int(self._before[-1])

    def among(self, level: Grams, grams: Ints | slice) -> Ints:
        starts = level.starts[grams].astype(np.intp)
        return self._up_to(starts + level.counts[grams]) - self._up_to(starts)

    def _up_to(self, places: Ints) -> Ints:
        at, bit = places >> 6, (places & 63).astype(np.uint64)
        lower = self._words.take(at) & (np.uint64(1) << bit) - np.uint64(1)
        return self._before.take(at) + _set_bits(lower)


def _set_bits(words: Ints) -> Ints:
    """What `np.bitwise_count` does from NumPy 2 on: add up neighbouring bits, pairs, and so on."""
    u = np.uint64
    words = words - (words >> u(1) & u(0x5555555555555555))
    words = (words & u(0x3333333333333333)) + (words >> u(2) & u(0x3333333333333333))
    words = words + (words >> u(4)) & u(0x0F0F0F0F0F0F0F0F)
    return (words * u(0x0101010101010101) >> u(56)).view(np.int64)


def _room_flags(contents: Contents, order: Positions, longest: int) -> Ints:
    """For each d from 1, a bit for each sorted place: whether d tokens follow it, or precede it."""
    rooms, bits = _rooms(contents, longest)
    flags = np.zeros((2, longest - 1, len(order) // _FLAGS_IN_A_WORD + 1), "<u8")
    distances = np.arange(1, longest, dtype=rooms.dtype)[:, None]

    def set_flags(span: slice) -> None:
        room = rooms.take(order[span])
        for side, tokens in zip(flags.view(np.uint8), (room >> bits, room & (1 << bits) - 1)):
            octets = np.packbits(tokens >= distances, axis=1, bitorder="little")
            side[:, span.start // 8 :][:, : octets.shape[1]] = octets

    blocks = spans(len(order), _WORDS_OF_FLAGS_AT_A_TIME * _FLAGS_IN_A_WORD)
    for _ in side_by_side(set_flags, blocks):
        pass
    return flags


def _rooms(contents: Contents, longest: int) -> tuple[Ints, int]:
    """For each token, how many follow it before the next break, above how many precede it.

    Neither is counted beyond `longest` - 1. The second result is the bits that each takes.
    """
    bits, size = (longest - 1).bit_length(), len(contents.ids)
    rooms: Ints = np.empty(size, np.min_scalar_type((1 << 2 * bits) - 1))
    for span in spans(size, _WORDS_OF_FLAGS_AT_A_TIME * _FLAGS_IN_A_WORD):
        first = max(span.start - longest, 0)
        unbroken = goes_on = contents.goes_on(slice(first, span.stop + longest))
        after, before = (np.zeros_like(rooms, shape=len(goes_on)) for _ in range(2))
        for distance in range(1, longest):
            after[: len(unbroken)] += unbroken
            before[distance:] += unbroken[: max(len(before) - distance, 0)]
            unbroken = unbroken[:-1] & goes_on[distance:]
        rooms[span] = (after << bits | before)[span.start - first : span.stop - first]
    return rooms, bits
