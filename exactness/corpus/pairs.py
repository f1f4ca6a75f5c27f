"""Counts of ordered pairs of words. A pair's key is its two word numbers in one int64."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ..arrays.arithmetic import Integers
from ..core.checks import whole_number
from ..core.table import Table
from .tally import Counted, Tally, check_total, checked_counts, in_order, merged
from .vocabulary import Batch, Sentences, Vocabulary

Pair = tuple[Any, Any]
_PICKLE_FORMAT = 1


def packed(first: Any, second: Any) -> Any:
    return np.left_shift(first, 32, dtype=np.int64) | second


def unpacked(keys: Integers) -> tuple[Any, Any]:
    """The two halves of each key, as views."""
    halves = keys.astype("<i8", copy=False).view("<i4")
    return halves[1::2], halves[::2]


def keys_by_distance(batch: Batch, window: int) -> Iterator[Integers]:
    """The pairs at distance 1, then 2, and so on, while there are any."""
    ids, bounds = batch
    continues = np.ones(len(ids) + 1, bool)
    continues[bounds] = False
    seconds = np.flatnonzero(continues)
    for distance in range(1, window + 1):
        if distance > 1:
            seconds += 1
            seconds = seconds[continues.take(seconds)]
        if not len(seconds):
            return
        yield packed(ids.take(seconds - distance), ids.take(seconds))


class PairCounts(Mapping[Pair, int]):
    """How often each ordered pair occurs: a read-only mapping, held in arrays.

    `count_pairs` makes one from sentences. ``PairCounts(pairs)`` makes one from ready-made pairs
    or from a mapping of pair to count. As in a `Counter`, an unseen pair has the count 0. Counts
    pickle, and add up with ``+`` or `sum`.

    >>> objects = PairCounts([("drink", "tea"), ("drink", "tea"), ("pour", "milk")])
    >>> (objects + PairCounts({("pour", "tea"): 5})).table("drink", "tea")
    Table([[2, 0], [5, 1]])
    """

    #: The greatest distance at which pairs were counted; 1 for ready-made pairs.
    window: int
    _words: list[Any]
    _counted: Counted

    def __init__(self, pairs: Mapping[Any, int] | Iterable[Iterable[Hashable]] = ()) -> None:
        self.window = 1
        if not isinstance(pairs, Mapping):
            as_sentences = count_pairs(map(_pair, pairs))
            self._words, self._counted = as_sentences._words, as_sentences._counted
            return
        vocabulary = Vocabulary()
        ids = vocabulary.ids_of(list(chain.from_iterable(map(_pair, pairs))))
        counts = checked_counts(pairs)
        seen = counts > 0
        self._words = vocabulary.words()
        self._counted = in_order(packed(ids[::2], ids[1::2])[seen], counts[seen])

    @classmethod
    def _of(cls, words: list[Any], counted: Counted, window: int) -> PairCounts:
        counts = cls.__new__(cls)
        counts._words, counts._counted, counts.window = words, counted, window
        return counts

    @cached_property
    def total(self) -> int:
        """The number of pairs counted, N."""
        return int(self._counted.counts.sum())

    def table(self, first: Hashable, second: Hashable) -> Table:
        """A pair's table. Its margins count the one word in first place, the other in second."""
        row, column = (
            int(totals[self._ids[word]]) if word in self._ids else 0
            for word, totals in zip((first, second), self._margins)
        )
        return Table.from_marginals(self[first, second], row, column, self.total)

    @cached_property
    def _ids(self) -> dict[Any, int]:
        return {word: i for i, word in enumerate(self._words)}

    @cached_property
    def _margins(self) -> list[Integers]:
        keys, counts = self._counted
        margins = np.zeros((2, len(self._words)), np.int64)
        for margin, ids in zip(margins, unpacked(keys)):
            np.add.at(margin, ids, counts)
        return list(margins)

    def __getitem__(self, pair: Pair) -> int:
        first, second = map(self._ids.get, _pair(pair))
        if first is None or second is None:
            return 0
        return self._counted.count_of(packed(first, second))

    def __contains__(self, pair: object) -> bool:
        return isinstance(pair, tuple) and len(pair) == 2 and self[pair] > 0

    def get(self, pair: Pair, default: Any = None) -> Any:
        return self[pair] or default

    def __iter__(self) -> Iterator[Pair]:
        word = self._words.__getitem__
        return zip(*(map(word, ids.astype(np.intp).data) for ids in unpacked(self._counted.keys)))

    def __len__(self) -> int:
        return len(self._counted.keys)

    def values(self) -> ValuesView[int]:
        return _Values(self)

    def items(self) -> ItemsView[Pair, int]:
        return _Items(self)

    def _beside(self, other: PairCounts) -> tuple[Vocabulary, Counted]:
        """Both sets of words, numbered as here, and the other's counts under those numbers."""
        vocabulary = Vocabulary()
        vocabulary.ids_of(self._words)
        renumbered = vocabulary.ids_of(other._words)
        first, second = unpacked(other._counted.keys)
        keys = packed(renumbered[first], renumbered[second])
        return vocabulary, in_order(keys, other._counted.counts)

    def __add__(self, other: PairCounts) -> PairCounts:
        if not isinstance(other, PairCounts):
            return NotImplemented
        if self and other and self.window != other.window:
            raise ValueError(f"cannot add counts of window {self.window} and {other.window}")
        check_total(self.total + other.total)
        vocabulary, counted = self._beside(other)
        return self._of(
            vocabulary.words(), merged([self._counted, counted]), (self or other).window
        )

    def __radd__(self, zero: int) -> PairCounts:
        return self if zero == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PairCounts):
            return super().__eq__(other)
        return all(map(np.array_equal, self._counted, self._beside(other)[1]))

    # Users keep pickles, so the state is plain data that does not depend on NumPy's version.
    def __getstate__(self) -> tuple[Any, ...]:
        keys, counts = (x.astype("<i8", copy=False).tobytes() for x in self._counted)
        return _PICKLE_FORMAT, self.window, self._words, keys, counts

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_FORMAT:
            raise ValueError("these counts were saved by a later version of exactness")
        _, self.window, self._words, *arrays = state
        keys, counts = (np.frombuffer(x, "<i8").astype(np.int64, copy=False) for x in arrays)
        self._counted = Counted(keys, counts)

    def __repr__(self) -> str:
        return f"<PairCounts: {self.total:,} pairs, {len(self):,} distinct, window {self.window}>"


# The standard views would search for each key in turn.
class _Values(ValuesView[int]):
    _mapping: PairCounts

    def __iter__(self) -> Iterator[int]:
        return iter(self._mapping._counted.counts.data)


class _Items(ItemsView[Pair, int]):
    _mapping: PairCounts

    def __iter__(self) -> Iterator[tuple[Pair, int]]:
        return zip(self._mapping, self._mapping.values())


def _pair(value: Any) -> Pair:
    pair = tuple(value) if isinstance(value, (tuple, list, np.ndarray)) else ()
    if len(pair) != 2:
        raise TypeError(f"a pair is two words, such as ('drink', 'tea'), not {value!r:.60}")
    return pair


def count_pairs(sentences: Sentences | Mapping[Any, int], window: int = 1) -> PairCounts:
    """Count the ordered pairs of tokens at distances 1 to `window`.

    Ready-made pairs are sentences of two tokens. A mapping from pair to count will do too.

    >>> dict(count_pairs([["a", "b", "c"], ["a", "b"]], window=2))
    {('a', 'b'): 2, ('a', 'c'): 1, ('b', 'c'): 1}
    """
    window = whole_number(window, "window", 1)
    if isinstance(sentences, Mapping):
        counts = sentences if isinstance(sentences, PairCounts) else PairCounts(sentences)
        if window != counts.window:
            raise ValueError(f"window is {window!r}, but these counts have window {counts.window}")
        return counts
    vocabulary, tally = Vocabulary(), Tally()
    for batch in vocabulary.batches(sentences):
        for keys in keys_by_distance(batch, window):
            tally.add(keys)
    return PairCounts._of(vocabulary.words(), tally.counted(), window)


def as_pair_counts(source: Sentences | Mapping[Any, int], window: int | None) -> PairCounts:
    """`count_pairs`, where counts that are given no window keep their own."""
    if window is None:
        window = source.window if isinstance(source, PairCounts) else 1
    return count_pairs(source, window)
