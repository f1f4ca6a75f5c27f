"""Counts of single words: in a whole corpus, and in each of its documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..reading.objects import Sentences, check_total, checked_counts, counts_in, source_of
from ..store.batch import Batch, Source
from ..store.ragged import Ints, joined, joined_columns, packed, run_bounds, sums_by, unpacked
from ..store.saving import State, check_format, opened_array, saved_array
from ..store.vocabulary import Vocabulary, VocabularyBuilder
from .shards import Shards
from .tally import added_up, tallied

_PICKLE_FORMAT = 1
_FEWEST_WAITING = 1 << 16


@dataclass(frozen=True, eq=False)
class CountedWords:
    """An entry for each word in each document that has it, document by document."""

    vocabulary: Vocabulary
    documents: Ints
    ids: Ints
    counts: Ints

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def totals(self) -> Ints:
        """The count of each word."""
        return sums_by(self.ids, self.counts, len(self.vocabulary))

    @cached_property
    def bounds(self) -> Ints:
        """Where the entries of each document start. An empty document has none."""
        return run_bounds(self.documents)

    @cached_property
    def lengths(self) -> Ints:
        """The number of tokens in each document that has any."""
        return np.add.reduceat(self.counts, self.bounds[:-1], dtype=np.int64)

    @staticmethod
    def sum_of(parts: Sequence[CountedWords]) -> CountedWords:
        vocabulary = VocabularyBuilder()
        ids = joined([vocabulary.ids_of(x.vocabulary.words)[x.ids] for x in parts])
        entries = joined([np.diff(x.bounds) for x in parts])
        documents = np.arange(len(entries), dtype=np.int32).repeat(entries)
        return CountedWords(vocabulary.build(), documents, ids, joined([x.counts for x in parts]))


def counted_words(given: Sentences | Mapping[Any, int]) -> CountedWords:
    """From sentences, or from counts, which make one document unless they know their own."""
    if isinstance(given, DocumentCounts):
        return given.arrays
    counts = counts_in(given)
    if counts is None:
        return _by_document(source_of(given))
    values = checked_counts(counts)
    ids = np.flatnonzero(values)
    return CountedWords(Vocabulary(counts), np.zeros_like(ids), ids, values[ids])


class _Entries(NamedTuple):
    """Words with their counts, in the order of their documents."""

    documents: Ints
    ids: Ints
    counts: Ints

    def split_before(self, document: int) -> tuple[_Entries, _Entries]:
        at = self.documents.searchsorted(document)
        return _Entries(*(x[:at] for x in self)), _Entries(*(x[at:] for x in self))

    @staticmethod
    def joined(parts: Sequence[_Entries]) -> _Entries:
        return _Entries(*joined_columns(parts, 3))


def _by_document(source: Source) -> CountedWords:
    """Each batch is counted alone. Only the document that it leaves unfinished needs adding up."""
    finished: list[_Entries] = []
    unfinished: list[_Entries] = []
    current, waiting = -1, 0
    for batch in source.batches():
        own, later = _entries_of(batch, len(source.words)).split_before(current + 1)
        unfinished.append(own)
        waiting += len(own.ids)
        if len(later.ids):
            current = int(later.documents[-1])
            whole, last = later.split_before(current)
            finished += [_of_one_document(unfinished), whole]
            unfinished, waiting = [last], 0
        elif waiting > _FEWEST_WAITING + 2 * len(source.words):
            unfinished, waiting = [_of_one_document(unfinished)], 0
    entries = _Entries.joined([*finished, _of_one_document(unfinished)])
    return CountedWords(source.vocabulary, *entries)


def _of_one_document(parts: Sequence[_Entries]) -> _Entries:
    documents, ids, counts = _Entries.joined(parts)
    ids, counts, _ = added_up(ids, counts)
    return _Entries(documents[: len(ids)].copy(), ids, counts)


def _entries_of(batch: Batch, words: int) -> _Entries:
    """By one sort of each token's document and word, in 32 bits where those are enough."""
    first, bits = batch.documents_before - 1, words.bit_length()
    fits = (len(batch.document_starts) + 1) << bits < 2**31
    keys: Ints = (batch.documents() - first).astype(np.int32 if fits else np.int64, copy=False)
    keys <<= bits
    keys |= batch.ids.astype(keys.dtype)
    keys.sort()
    bounds = run_bounds(keys)
    keys = keys.take(bounds[:-1])
    ids = (keys & (1 << bits) - 1).astype(np.int32)
    return _Entries((keys >> bits).astype(np.int32) + first, ids, np.diff(bounds))


def count_words(sentences: Sentences) -> Counter[Any]:
    """How often each word occurs. `keywords` takes the result, as one document.

    >>> count_words([["a", "b"], ["a"]])
    Counter({'a': 2, 'b': 1})
    """
    counted = counted_words(sentences)
    return Counter(dict(zip(counted.vocabulary, counted.totals.tolist())))


class DocumentCounts(Mapping[Any, int]):
    """How often each word occurs in each document: all that `keywords` needs of a corpus.

    As a mapping it gives each word's total. Counts of separate documents pickle, and add up with
    ``+`` or `sum`.

    >>> both = DocumentCounts([["a", "b", "a"]]) + DocumentCounts([["a"]])
    >>> both["a"], both.documents
    (3, 2)
    """

    def __init__(self, sentences: Sentences | Mapping[Any, int] = ()) -> None:
        self._hold(counted_words(sentences))

    def _hold(self, counted: CountedWords) -> None:
        self._shards, self._total = Shards(counted, CountedWords.sum_of), int(counted.counts.sum())

    @property
    def arrays(self) -> CountedWords:
        return self._shards.total()

    @property
    def documents(self) -> int:
        """How many documents have any word."""
        return len(self.arrays.lengths)

    def __getitem__(self, word: Hashable) -> int:
        return int(self.arrays.totals[self.arrays.vocabulary.numbers[word]])

    def __iter__(self) -> Iterator[Any]:
        return iter(self.arrays.vocabulary)

    def __len__(self) -> int:
        return len(self.arrays.vocabulary)

    def __add__(self, other: DocumentCounts) -> DocumentCounts:
        if not isinstance(other, DocumentCounts):
            return NotImplemented
        both = DocumentCounts.__new__(DocumentCounts)
        both._total = self._total + other._total
        check_total(both._total)
        both._shards = self._shards + other._shards
        return both

    def __radd__(self, zero: int) -> DocumentCounts:
        return self if zero == 0 else NotImplemented

    def __getstate__(self) -> State:
        x = self.arrays
        return _PICKLE_FORMAT, x.vocabulary.words, *map(saved_array, (x.documents, x.ids, x.counts))

    def __setstate__(self, state: State) -> None:
        check_format(state, _PICKLE_FORMAT, "these counts were")
        self._hold(CountedWords(Vocabulary(state[1]), *map(opened_array, state[2:])))

    def __repr__(self) -> str:
        return f"<DocumentCounts: {self.documents:,} documents, {self._total:,} tokens>"


DocumentCounts.__module__ = "exactness.corpus"  # the name in users' pickles


def words_at(vocabulary: Vocabulary, ids: Ints, documents: Ints) -> CountedWords:
    """The counts of some tokens, from the word and the document of each."""
    counted = tallied(packed(documents, ids))
    return CountedWords(vocabulary, *unpacked(counted.keys), counted.counts)
