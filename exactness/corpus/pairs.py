"""`PairCounts`. Users' pickles name this module, so it stays here."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays.matrices import SparseMatrix, stored_counts
from ..core.checks import whole_number
from ..core.table import Table
from .counting.links import CountedPairs, counted_in_windows
from .counting.shards import Shards
from .counting.tally import Counted, added_up
from .reading.objects import (
    Sentences,
    check_total,
    checked_counts,
    counts_in,
    items_of,
    peeked,
    source_of,
)
from .reading.token_lists import check_not_counts
from .store.metadata import as_list
from .store.ragged import packed, unpacked
from .store.saving import State, check_format
from .store.vocabulary import Vocabulary, VocabularyBuilder

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Pair = tuple[Any, Any]
_PICKLE_FORMAT = 2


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
    #: The number of pairs counted, N.
    total: int

    def __init__(self, pairs: Mapping[Any, int] | Iterable[Iterable[Hashable]] = ()) -> None:
        counts = counts_in(pairs)
        if counts is None:
            first, items = peeked(items_of(pairs))
            check_not_counts(first)
            self._hold(replace(_counted(map(list, map(_pair, items)), 1), tokens=None), 1)
            return
        vocabulary = VocabularyBuilder()
        ids = vocabulary.ids_of(list(chain.from_iterable(map(_pair, counts))))
        values = checked_counts(counts)
        counted = added_up(packed(ids[::2], ids[1::2])[values > 0], values[values > 0])
        self._hold(CountedPairs(vocabulary.build(), counted), 1)

    def _hold(self, pairs: CountedPairs, window: int) -> PairCounts:
        self._shards = Shards(pairs, CountedPairs.sum_of)
        self.window, self.total = window, int(pairs.counted.counts.sum())
        return self

    @property
    def arrays(self) -> CountedPairs:
        return self._shards.total()

    @classmethod
    def from_matrix(
        cls,
        matrix: SparseMatrix,
        rows: Iterable[Hashable] | None = None,
        columns: Iterable[Hashable] | None = None,
    ) -> PairCounts:
        """The counts in a sparse matrix, whose `rows` are first words and `columns` second words.

        The words are numbers by default. A square matrix needs only its `rows`.
        """
        first, second, counts, shape = stored_counts(matrix)
        labels = [list(range(shape[0])) if rows is None else as_list(rows)]
        usual = labels[0] if shape[0] == shape[1] else list(range(shape[1]))
        labels.append(usual if columns is None else as_list(columns))
        if isinstance(rows, Mapping) or isinstance(columns, Mapping):
            raise TypeError("give the words in the order of the matrix, not as a mapping")
        if tuple(map(len, labels)) != shape:
            given = " and ".join(f"{len(words):,}" for words in labels)
            raise ValueError(f"the matrix is {shape}, but there are {given} words for its sides")
        check_total(int(counts.sum(dtype=np.float64)))
        vocabulary = VocabularyBuilder()
        keys = packed(vocabulary.ids_of(labels[0])[first], vocabulary.ids_of(labels[1])[second])
        return cls()._hold(CountedPairs(vocabulary.build(), added_up(keys, counts)), 1)

    def to_matrix(self) -> tuple[csr_array, list[Any]]:
        """A square sparse matrix of the counts, and the word of each row and column."""
        from scipy.sparse import csr_array

        words, (keys, counts, _) = list(self.arrays.vocabulary), self.arrays.counted
        return csr_array((counts, unpacked(keys)), (len(words), len(words))), words

    def table(self, first: Hashable, second: Hashable) -> Table:
        """A pair's table. Its margins count the one word in first place, the other in second."""
        numbers = self.arrays.vocabulary.numbers
        row, column = (
            int(totals[numbers[word]]) if word in numbers else 0
            for word, totals in zip((first, second), self.arrays.margins)
        )
        return Table.from_marginals(self[first, second], row, column, self.total)

    def __getitem__(self, pair: Pair) -> int:
        first, second = map(self.arrays.vocabulary.numbers.get, _pair(pair))
        if first is None or second is None:
            return 0
        return self.arrays.counted.count_of(packed(first, second))

    def __contains__(self, pair: object) -> bool:
        return isinstance(pair, tuple) and len(pair) == 2 and self[pair] > 0

    def get(self, pair: Pair, default: Any = None) -> Any:
        return self[pair] or default

    def __iter__(self) -> Iterator[Pair]:
        word, halves = self.arrays.vocabulary.words.__getitem__, unpacked(self.arrays.counted.keys)
        return zip(*(map(word, ids.astype(np.intp).data) for ids in halves))

    def __len__(self) -> int:
        return len(self.arrays)

    def values(self) -> ValuesView[int]:
        return _Values(self)

    def items(self) -> ItemsView[Pair, int]:
        return _Items(self)

    def __add__(self, other: PairCounts) -> PairCounts:
        if not isinstance(other, PairCounts):
            return NotImplemented
        if self.total and other.total and self.window != other.window:
            raise ValueError(f"cannot add counts of window {self.window} and {other.window}")
        both = PairCounts.__new__(PairCounts)
        both.window, both.total = (self if self.total else other).window, self.total + other.total
        check_total(both.total)
        both._shards = self._shards + other._shards
        return both

    def __radd__(self, zero: int) -> PairCounts:
        return self if zero == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PairCounts):
            return super().__eq__(other)
        # The sum keeps these words' numbers, so it doubles these counts just if the others match.
        mine, both = self.arrays.counted, CountedPairs.sum_of([self.arrays, other.arrays]).counted
        return np.array_equal(mine.keys, both.keys) and np.array_equal(2 * mine.counts, both.counts)

    def __getstate__(self) -> State:
        pairs = self.arrays
        columns = pairs.counted.keys, pairs.counted.counts
        keys, counts = (x.astype("<i8", copy=False).tobytes() for x in columns)
        return _PICKLE_FORMAT, self.window, list(pairs.vocabulary), keys, counts, pairs.tokens

    def __setstate__(self, state: State) -> None:
        check_format(state, _PICKLE_FORMAT, "these counts were")
        _, window, words, *arrays = state
        tokens = arrays.pop() if state[0] > 1 else None
        keys, counts = (np.frombuffer(x, "<i8").astype(np.int64, copy=False) for x in arrays)
        self._hold(CountedPairs(Vocabulary(words), Counted(keys, counts), tokens), window)

    def __repr__(self) -> str:
        return f"<PairCounts: {self.total:,} pairs, {len(self):,} distinct, window {self.window}>"


# The standard views would search for each key in turn.
class _Values(ValuesView[int]):
    _mapping: PairCounts

    def __iter__(self) -> Iterator[int]:
        return iter(self._mapping.arrays.counted.counts.data)


class _Items(ItemsView[Pair, int]):
    _mapping: PairCounts

    def __iter__(self) -> Iterator[tuple[Pair, int]]:
        return zip(self._mapping, self._mapping.values())


def _pair(value: Any) -> Pair:
    pair = tuple(value) if isinstance(value, (tuple, list, np.ndarray)) else ()
    if len(pair) != 2:
        raise TypeError(f"a pair is two words, such as ('drink', 'tea'), not {value!r:.60}")
    return pair


def _counted(sentences: Sentences, window: int) -> CountedPairs:
    return counted_in_windows(source_of(sentences), window, by_document=False)


def count_pairs(corpus: Sentences | Mapping[Any, int], window: int = 1) -> PairCounts:
    """Count the ordered pairs of tokens at distances 1 to `window`.

    Ready-made pairs are sentences of two tokens. A mapping from pair to count will do too.

    Returns
    -------
    PairCounts
        A mapping from each pair to its count, which `collocations` takes in place of the corpus.

    Examples
    --------
    >>> dict(count_pairs([["a", "b", "c"], ["a", "b"]], window=2))
    {('a', 'b'): 2, ('a', 'c'): 1, ('b', 'c'): 1}
    """
    window = whole_number(window, "window", 1)
    given = counts_in(corpus)
    if given is None:
        return PairCounts()._hold(_counted(corpus, window), window)
    counts = given if isinstance(given, PairCounts) else PairCounts(given)
    if window != counts.window:
        raise ValueError(f"window is {window!r}, but these counts have window {counts.window}")
    return counts
