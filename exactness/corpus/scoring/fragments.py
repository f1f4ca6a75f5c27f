"""Hiding the phrases that are mostly a part of something longer. There are three rules.

1. A longer phrase in the list holds three quarters of its occurrences: *bill of* is hidden by
   *bill of rights*.
2. It is a piece of a repeated stretch that is too long to be listed, and a better piece is shown.
3. Three quarters of its occurrences cut a hyphenated word: *based policy* in *rule-based policy*.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..counting.ngrams import Nested
from ..store.numbering import IntegerNumbers
from ..store.ragged import Counts, Ints, Mask, Rows, WordIds, packed, sums_by, unpacked

#: The share of its occurrences that makes a phrase a fragment.
MOST = 0.75
#: In place of the number of a stretch.
NO_STRETCH = -1


def without_fragments(
    ids: Sequence[WordIds], counts: Counts, ranked: Rows, max_length: int
) -> Rows:
    """The `ranked` rows that the first two rules leave, in their order.

    `ids` and `counts` are a table of distinct n-grams: a column for each word, with a negative
    number after the end of a shorter one. `ranked` lists the rows that might be shown, best first.

    The table's other rows are evidence. If it has n-grams that are one word longer than
    `max_length`, they show which pieces belong to one stretch. Otherwise that is deduced from the
    counts, which misses two pieces whose overlap is common elsewhere.

    >>> ids = np.array([[1, 2, 3], [2, 3, 4], [2, 3, -1], [7, 8, -1]]).T
    >>> without_fragments(ids, np.array([9, 9, 10, 5]), np.array([1, 0, 2, 3]), max_length=3)
    array([1, 3])
    """
    if max_length < 2 or not len(ranked):
        return ranked
    levels, lengths, numbers = _nested(ids[: max_length + 1], counts)
    if len(levels) == max_length:
        levels.append(_deduced_joins(*levels[-2:]))
    levels += [Nested(*np.empty((3, 0), np.int64))] * (max_length + 1 - len(levels))
    at = [np.flatnonzero(lengths[ranked] == n) for n in range(1, max_length + 1)]
    kept, stretches = np.zeros(len(ranked), bool), np.zeros(len(ranked), np.int64)
    for i, is_whole, stretch in judged(levels, lambda i: numbers[ranked[at[i]]]):
        kept[at[i]], stretches[at[i]] = is_whole, stretch
    ranked, stretches = ranked[kept], stretches[kept]
    return ranked[first_of_each(stretches)]


def judged(
    levels: Sequence[Nested], listed: Callable[[int], Ints]
) -> Iterator[tuple[int, Mask, Ints]]:
    """For each level, which listed n-grams the first rule leaves, and the stretch of each.

    The levels are of consecutive lengths, and the last is too long to be listed. `listed` gives
    the numbers of those that are, for the index of a level.
    """
    # For each n-gram, the count of the commonest listed one that contains it.
    held = np.zeros_like(levels[-2].counts)
    pieces = _chained(*levels[-2:])
    for i in reversed(range(len(levels) - 1)):
        level, grams = levels[i], listed(i)
        counts = level.counts[grams]
        stretches = np.full(len(held), NO_STRETCH, pieces.stretches.dtype)
        stretches[pieces.grams] = pieces.stretches
        yield i, ~is_mostly(held[grams], counts), stretches[grams]
        if i:
            held[grams] = np.maximum(held[grams], counts)
            holding, held = held, np.zeros_like(levels[i - 1].counts)
            for parts in level.prefixes, level.suffixes:
                np.maximum.at(held, parts, holding)
            pieces = _shortened(pieces, level, levels[i - 1])


def first_of_each(stretches: Ints) -> Mask:
    """Which rows are the first of their stretch, or belong to none."""
    kept: Mask = stretches == NO_STRETCH
    kept[np.unique(stretches, return_index=True)[1]] = True
    return kept


def is_mostly(parts: Ints, counts: Counts) -> Mask:
    """Whether so many of each n-gram's occurrences are enough to make it a fragment."""
    return parts >= MOST * counts


class _Pieces(NamedTuple):
    """The n-grams of one length that lie mostly inside a repeated stretch."""

    grams: Ints
    stretches: Ints
    inside: Ints  # the count of the longest piece that each is part of


def _chained(longest: Nested, joins: Nested) -> _Pieces:
    """Two n-grams are of one stretch if their join holds most of the occurrences of both."""
    larger = np.maximum(longest.counts[joins.prefixes], longest.counts[joins.suffixes])
    firm = (joins.counts > 1) & is_mostly(joins.counts, larger)
    firsts, seconds = joins.prefixes[firm], joins.suffixes[firm]
    numbers = np.zeros_like(longest.counts)
    numbers[firsts] = numbers[seconds] = 1
    grams = np.flatnonzero(numbers)
    numbers[grams] = ahead = lowest = np.arange(len(grams), dtype=numbers.dtype)
    ahead = ahead.copy()
    ahead[numbers[firsts]] = numbers[seconds]
    # Each round looks twice as far. A chain gets the number of its end, and a loop its lowest.
    for _ in range(len(grams).bit_length()):
        lowest, ahead = np.minimum(lowest, lowest[ahead]), ahead[ahead]
    return _Pieces(grams, lowest[ahead], longest.counts[grams])


def _shortened(pieces: _Pieces, level: Nested, shorter: Nested) -> _Pieces:
    """The pieces that are one word shorter."""
    sources = np.full_like(shorter.counts, -1)
    for parts in level.prefixes[pieces.grams], level.suffixes[pieces.grams]:
        mostly = np.flatnonzero(is_mostly(pieces.inside, shorter.counts[parts]))
        sources[parts[mostly]] = mostly
    grams = np.flatnonzero(sources >= 0)
    return _Pieces(grams, pieces.stretches[sources[grams]], pieces.inside[sources[grams]])


def _nested(ids: Sequence[WordIds], counts: Counts) -> tuple[list[Nested], Ints, Ints]:
    """The levels of a table and of its rows' parts, with each row's length and number in its level.

    A part that the table lacks is given the least count that its longer n-grams allow.
    """
    keys: Ints = np.array(ids, np.int64).clip(-1) + 1
    lengths: Ints = np.count_nonzero(keys, axis=0)
    rows, numbers = np.arange(len(counts)), np.zeros(len(counts), np.int64)
    levels: list[Nested] = []
    for length in range(1, len(ids) + 1):
        table, present = IntegerNumbers(), np.arange(len(keys))[:, None] + length <= lengths[rows]
        parts = np.zeros_like(keys)  # the number of the part that starts at each word of each row
        parts[present] = table.numbers(keys[present])
        level = Nested(np.zeros(len(table.keys), np.int64), *unpacked(table.keys))
        whole = lengths[rows] == length
        numbers[rows[whole]] = parts[0, whole]
        level.counts[parts[0, whole]] = counts[rows[whole]]
        levels.append(level)
        rows, keys = rows[~whole], packed(parts[:-1, ~whole], parts[1:, ~whole])
    for shorter, level in zip(levels[-2::-1], levels[::-1]):
        for part in level.prefixes, level.suffixes:
            least = sums_by(part, level.counts, len(shorter.counts))
            np.maximum(shorter.counts, least, out=shorter.counts)
    return levels, lengths, numbers


def _deduced_joins(overlaps: Nested, longest: Nested) -> Nested:
    """Two n-grams that each hold most of their overlap must often occur together."""
    sides = np.zeros((2, len(overlaps.counts)), np.int64)
    for side, parts in zip(sides, (longest.suffixes, longest.prefixes)):
        grams = np.flatnonzero(2 * longest.counts > overlaps.counts[parts])
        side[parts[grams]] = grams
    shared = np.flatnonzero(sides.all(0))
    firsts, seconds = sides[:, shared]
    least = longest.counts[firsts] + longest.counts[seconds] - overlaps.counts[shared]
    return Nested(least, firsts, seconds)
