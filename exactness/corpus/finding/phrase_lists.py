"""Finding the phrases of a ranked list in a text, and choosing among those that overlap.

`_winners` makes the choice. The matches that it chooses from are looked up in a dict for one list
of tokens, and in arrays for a batch of word numbers.
"""

from collections.abc import Hashable, Sequence
from itertools import chain, compress, count, pairwise

import numpy as np

from ..store.ragged import Ints, Mask, find, joined_columns, offsets_of, packed
from ..store.vocabulary import VocabularyBuilder

Phrase = tuple[Hashable, ...]
#: A phrase's rank, and where one occurrence of it starts and stops.
Match = tuple[int, int, int]

_ONLY_A_BEGINNING = -1  # in place of a rank
_PAIR_SLOTS, _SPREAD = 1 << 18, 40503  # a table that fits the cache, and an odd multiplier


def _winners(matches: list[Match], size: int) -> list[Match]:
    """Take the best of those that no other contains, then try again in the room that is left.

    The matches must be in the order of their starts, with the longest first.
    """
    taken, won = bytearray(size), []
    while matches:
        outer, inner, reach = [], [], 0
        for match in matches:
            if match[2] > reach:
                reach = match[2]
                outer.append(match)
            else:
                inner.append(match)
        for match in sorted(outer):
            _, start, stop = match
            if taken.find(1, start, stop) < 0:
                taken[start:stop] = b"\1" * (stop - start)
                won.append(match)
        matches = [match for match in inner if taken.find(1, match[1], match[2]) < 0]
    return won


class PhrasesInTokens:
    """For one short list of tokens, where calls to NumPy would cost more than the work."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        beginnings = (phrase[:n] for phrase in phrases for n in range(2, len(phrase)))
        self._ranks = dict.fromkeys(beginnings, _ONLY_A_BEGINNING) | dict(zip(phrases, count()))

    def winners(self, tokens: Phrase) -> list[Match]:
        ranks, size = self._ranks, len(tokens)
        matches: list[Match] = []
        for start in compress(count(), map(ranks.__contains__, pairwise(tokens))):
            stop, place = start + 2, len(matches)
            while stop <= size and (rank := ranks.get(tokens[start:stop])) is not None:
                if rank != _ONLY_A_BEGINNING:
                    matches.insert(place, (rank, start, stop))
                stop += 1
        return _winners(matches, size) if len(matches) > 1 else matches


class PhrasesInBatches:
    """For batches of word numbers. It holds the phrases by their first 2 words, 3, and so on."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        words = VocabularyBuilder()
        ids = words.ids_of(list(chain.from_iterable(phrases)))
        #: The number of each word that some phrase has.
        self.numbers = words.build().numbers
        lengths = np.array(list(map(len, phrases)), np.int64)
        ranks, firsts = np.arange(len(phrases)), offsets_of(lengths)[:-1]
        nodes = ids[firsts]
        self._may_begin = np.zeros(_PAIR_SLOTS, bool)
        self._may_begin[_slots(nodes, ids[firsts + 1])] = True
        # For each length, the keys of those beginnings, and the rank of any that is a whole phrase.
        self._levels: list[tuple[Ints, Ints]] = []
        for length in range(2, lengths.max(initial=0) + 1):
            last_words = ids[firsts[ranks] + length - 1]
            keys, nodes = np.unique(packed(nodes, last_words), return_inverse=True)
            whole, ends_here = np.full(len(keys), _ONLY_A_BEGINNING), lengths[ranks] == length
            whole[nodes[ends_here]] = ranks[ends_here]
            self._levels.append((keys, whole))
            ranks, nodes = ranks[~ends_here], nodes[~ends_here]

    def winners(self, ids: Ints, goes_on: Mask) -> Ints:
        """A column for each `Match`, among words whose number is -1 if no phrase has them."""
        matches = self._matches(ids, goes_on)
        _, starts, stops = matches
        overlaps_last = starts[1:] < np.maximum.accumulate(stops[:-1])
        contested = np.zeros(len(starts), bool)
        contested[1:] = overlaps_last
        contested[:-1] |= overlaps_last
        won = _winners(list(zip(*matches[:, contested].tolist())), len(ids))
        columns = np.fromiter(chain.from_iterable(won), np.int64, 3 * len(won)).reshape(-1, 3).T
        return np.concatenate([matches[:, ~contested], columns], axis=1)

    def _matches(self, ids: Ints, goes_on: Mask) -> Ints:
        starts = np.flatnonzero(self._may_begin.take(_slots(ids[:-1], ids[1:])))
        nodes, found = ids[starts], []
        for length, (keys, whole) in enumerate(self._levels, 2):
            longer = goes_on[starts + (length - 2)]
            starts = starts[longer]
            nodes, known = find(keys, packed(nodes[longer], ids[starts + (length - 1)]))
            starts, nodes = starts[known], nodes[known]
            found.append((whole[nodes], starts, starts + length))
            if not len(starts):
                break
        matches = np.array(joined_columns(found[::-1], 3))
        matches = matches[:, matches[0] != _ONLY_A_BEGINNING]
        return matches[:, matches[1].argsort(kind="stable")]


def _slots(firsts: Ints, seconds: Ints) -> Ints:
    """A hash of each pair of words, by which most pairs are ruled out at a glance."""
    return firsts * _SPREAD + seconds & _PAIR_SLOTS - 1
