"""`DocumentCounts`, the table of documents by features as users hold it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.matrices import SparseMatrix, stored_counts
from ..arrays.ranks.totals import Entries
from ..core.checks import count_of, whole_number
from .counting.features import table_of_counts, with_phrases_of
from .counting.ngrams import LONGEST_PHRASE
from .counting.shards import Shards
from .counting.table import FeatureTable
from .counting.words import word_table
from .reading.frequencies import Frequencies
from .reading.objects import Sentences, check_total, checked_counts, counts_in, source_of
from .scoring.words import PhraseWords
from .store.batch import Description
from .store.contents import Contents
from .store.metadata import Metadata, as_list, columns_of
from .store.ragged import Ints, sums_by
from .store.saving import State, check_format, opened_array, saved_array
from .store.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: A corpus, any sentences, `DocumentCounts`, or a mapping from word to count.
Countable = Sentences | Mapping[Any, int]
_PICKLE_FORMAT = 2


class DocumentCounts(Mapping[Any, int]):
    """How often each word or phrase occurs in each document.

    It is all that `keywords` and `word_list` need of a corpus. As a mapping it gives the total of
    each word, and of each phrase as a tuple of words. Counts of separate documents pickle, and add
    up with ``+`` or `sum`, so shards of a corpus can be counted on different machines.

    Parameters
    ----------
    corpus
        A `Corpus` or what a reader returns; token lists, each of which is a document; or a mapping
        from word to count, which is one document.
    max_length
        Also count every phrase of up to this many words.

    Examples
    --------
    >>> both = DocumentCounts([["a", "b", "a"]]) + DocumentCounts([["a"]])
    >>> both["a"], both.documents
    (3, 2)
    >>> DocumentCounts([["a", "b", "a", "b"]], max_length=2)["a", "b"]
    2
    """

    def __init__(self, corpus: Countable = (), *, max_length: int = 1) -> None:
        if isinstance(corpus, Frequencies) and (corpus.size or 0) > corpus.total():
            raise ValueError("this frequency list is cut short, so give it to keywords as it is")
        self._hold(table_of([corpus], checked_lengths(1, max_length)[-1])[0])

    def _hold(self, table: FeatureTable) -> DocumentCounts:
        self._shards, self._size = Shards(table, FeatureTable.sum_of), int(table.lengths.sum())
        self._max_length = table.max_length
        return self

    @classmethod
    def from_matrix(
        cls,
        matrix: SparseMatrix,
        features: Iterable[Hashable] | None = None,
        metadata: Metadata | None = None,
        *,
        lengths: ArrayLike | None = None,
    ) -> DocumentCounts:
        """Take the counts in a sparse matrix, with a row for each document.

        `features` has the word of each column, and they are numbers by default. A tuple of words
        that each have a column of their own is a phrase. `metadata` is as in `Corpus.from_texts`.
        Give the documents' true `lengths` if the columns are only some of their words.

        >>> from scipy.sparse import csr_array
        >>> dict(DocumentCounts.from_matrix(csr_array([[2, 0], [1, 4]]), ["tea", "ale"]))
        {'tea': 3, 'ale': 4}
        """
        rows, columns, counts, (height, width) = stored_counts(matrix)
        if isinstance(features, Mapping):
            raise TypeError("give the features in the order of the columns, not as a mapping")
        given = list(range(width)) if features is None else as_list(features)
        if len(given) != width:
            raise ValueError(f"there are {len(given):,} features for {width:,} columns")
        check_total(int(counts.sum(dtype=np.float64)))
        known = set(given)
        spelt = [
            x if type(x) is tuple and len(x) > 1 and known.issuperset(x) else (x,) for x in given
        ]
        table = table_of_counts(spelt, Entries(rows, columns, counts), height)
        sizes = table.lengths if lengths is None else _true_lengths(lengths, table.lengths)
        description = Description(None, columns_of(metadata, height))
        return cls()._hold(replace(table, lengths=sizes, description=description))

    def to_matrix(self) -> tuple[csr_array, list[Any]]:
        """A sparse matrix with a row for each document, and the word or phrase of each column."""
        from scipy.sparse import csr_array

        table = self._shards.total()
        documents, features, counts = table.entries
        shape = len(table.lengths), table.width
        return csr_array((counts, (documents, features)), shape), list(self)

    @property
    def documents(self) -> int:
        """How many documents have any word."""
        return int(np.count_nonzero(self.lengths))

    @property
    def lengths(self) -> Ints:
        """The number of words in each document, empty ones included."""
        return self._shards.total().lengths.copy()

    @property
    def metadata(self) -> Mapping[str, tuple[object, ...]]:
        """For each field, its value in each document."""
        return MappingProxyType(self._shards.total().description.metadata or {})

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        table = self._shards.total()
        phrases = PhraseWords(table.vocabulary, tuple(table.phrases), ()).tuples()
        return dict(zip([*table.vocabulary, *phrases], range(table.width)))

    def __getitem__(self, feature: Hashable) -> int:
        return int(self._shards.total().totals[self._numbers[feature]])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return self._shards.total().width

    def __add__(self, other: DocumentCounts) -> DocumentCounts:
        if not isinstance(other, DocumentCounts):
            return NotImplemented
        if self._max_length != other._max_length:
            if not (self and other):
                return self or other
            raise ValueError(
                f"cannot add counts of max_length {self._max_length} and {other._max_length}"
            )
        both = DocumentCounts.__new__(DocumentCounts)
        both._size, both._max_length = self._size + other._size, self._max_length
        check_total(both._size)
        both._shards = self._shards + other._shards
        return both

    def __radd__(self, zero: int) -> DocumentCounts:
        return self if zero == 0 else NotImplemented

    def __getstate__(self) -> State:
        table = self._shards.total()
        (names, metadata), vocabulary = table.description, table.vocabulary
        arrays = *table.entries, *table.cuts, table.lengths, table.phrases
        known = names and tuple(names), metadata, table.max_length, table.layer
        # A user's own tokenizer may not pickle.
        options = vocabulary.text_options and {**vocabulary.text_options, "tokenizer": None}
        return _PICKLE_FORMAT, vocabulary.words, options, known, *map(saved_array, arrays)

    def __setstate__(self, state: State) -> None:
        check_format(state, _PICKLE_FORMAT, "these counts were")
        if state[0] == 1:
            entries = Entries(*map(opened_array, state[2:]))
            lengths = sums_by(entries.units, entries.counts, int(entries.units.max(initial=-1)) + 1)
            self._hold(FeatureTable(Vocabulary(state[1]), entries, lengths))
            return
        _, words, options, (names, metadata, max_length, layer), *arrays = state
        *columns, lengths, phrases = map(opened_array, arrays)
        entries, cuts = Entries(*columns[:3]), Entries(*columns[3:])
        phrases = phrases.reshape(max_length, len(phrases) // max_length)
        vocabulary, description = Vocabulary(words, options), Description(names, metadata)
        self._hold(FeatureTable(vocabulary, entries, lengths, description, phrases, cuts, layer))

    def __repr__(self) -> str:
        return f"<DocumentCounts: {self.documents:,} documents, {self._size:,} tokens>"


DocumentCounts.__module__ = "exactness.corpus"  # the name in users' pickles


def _true_lengths(given: ArrayLike, counted: Ints) -> Ints:
    lengths = np.array([count_of(x, "a length") for x in np.ravel(given).tolist()], np.int64)
    if lengths.shape != counted.shape or (lengths < counted).any():
        raise ValueError(
            "lengths needs a number for each row, at least the sum of its words' counts"
        )
    check_total(sum(lengths.tolist()))
    return lengths


def checked_lengths(min_length: int, max_length: int) -> range:
    longest = whole_number(max_length, "max_length", 1, LONGEST_PHRASE)
    shortest = whole_number(min_length, "min_length", 1, LONGEST_PHRASE)
    if shortest > longest:
        raise ValueError(f"min_length is {shortest}, so give a max_length of at least that")
    return range(shortest, longest + 1)


def table_of(
    corpora: Sequence[Countable], max_length: int, min_count: int = 1, rows_are_units: bool = True
) -> tuple[FeatureTable, list[FeatureTable]]:
    """Return one table of all the corpora's documents, and a table for each corpus.

    The first has the phrases that occur `min_count` times in all the corpora together. The others
    may have words alone.
    """
    if max_length > 1 and all(counts_in(corpus) is None for corpus in corpora):
        # Rare phrases are most of all, and they need never be listed if the text is at hand.
        texts = [Contents.of(source_of(corpus)) for corpus in corpora]
        parts = [word_table(contents, rows_are_units) for contents in texts]
        return with_phrases_of(_sum(parts), texts, max_length, min_count), parts
    parts = [_table(corpus, max_length, rows_are_units) for corpus in corpora]
    return _sum(parts).with_phrases(max_length, min_count), parts


def _sum(parts: list[FeatureTable]) -> FeatureTable:
    return parts[0] if len(parts) == 1 else FeatureTable.sum_of(parts)


def _table(corpus: Countable, max_length: int, rows_are_units: bool) -> FeatureTable:
    if isinstance(corpus, DocumentCounts):
        table = corpus._shards.total()
        remedy = f"count them with DocumentCounts(corpus, max_length={max_length})"
    elif (counts := counts_in(corpus)) is not None:
        table = _of_mapping(counts, max_length)
        remedy = "give the corpus itself, or counts whose keys include phrases such as 'of course'"
    elif max_length > 1:
        return table_of([corpus], max_length, rows_are_units=rows_are_units)[0]
    else:
        return word_table(source_of(corpus), rows_are_units)
    if table.max_length < max_length:
        raise ValueError(f"these counts have no phrases of {max_length} words; {remedy}")
    return table.with_phrases(max_length, 0)


def _of_mapping(counts: Mapping[Any, int], max_length: int) -> FeatureTable:
    values = checked_counts(counts)
    entries = Entries(np.zeros(len(values), np.int32), np.arange(len(values)), values)
    entries = entries.take(values > 0)
    if max_length == 1:
        return FeatureTable(Vocabulary(counts), entries, values.sum(keepdims=True))
    return table_of_counts(list(map(_words_of, counts)), entries, 1)


def _words_of(key: Hashable) -> tuple[Hashable, ...]:
    words = key.split() if isinstance(key, str) else key if type(key) is tuple else ()
    return tuple(words) or (key,)
