"""The one table of documents by features, which every comparison and word list is made from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from ...arrays.ranks.hashing import Hashes, hash_sums, mixed
from ...arrays.ranks.totals import Entries
from ..store.batch import Description
from ..store.metadata import Columns
from ..store.ragged import Counts, Ints, Mask, WordIds, joined, offsets_of, packed, ranges, sums_by
from ..store.vocabulary import Vocabulary, VocabularyBuilder

#: In place of a word, after the end of a shorter phrase.
NO_WORD = -1


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """How often each feature occurs in each document.

    The features are the words of the vocabulary, by their numbers, and after them any phrases.
    """

    vocabulary: Vocabulary
    entries: Entries
    #: The number of words in each document.
    lengths: Ints
    description: Description = field(default_factory=Description)
    #: A column for each phrase, and a row for each place in the longest that was looked for.
    phrases: Ints = field(default_factory=lambda: np.empty((1, 0), np.int32))
    #: The occurrences of phrases that begin or end in the middle of a hyphenated word.
    cuts: Entries = field(default_factory=lambda: Entries(*np.empty((3, 0), np.int32)))
    #: The layer that the words are from, if the corpus has several.
    layer: str | None = None
    #: The fingerprints of the whole documents, if the entries count only parts of them.
    given_fingerprints: Hashes | None = None

    def __len__(self) -> int:
        return len(self.entries.counts)

    @property
    def width(self) -> int:
        """The number of features."""
        return len(self.vocabulary) + len(self.phrases[0])

    @property
    def max_length(self) -> int:
        return len(self.phrases)

    @cached_property
    def ids(self) -> Ints:
        """The words of every feature, laid out as `phrases` is."""
        words = np.full((self.max_length, len(self.vocabulary)), NO_WORD, np.int32)
        words[0] = np.arange(len(self.vocabulary))
        return np.hstack([words, self.phrases])

    @cached_property
    def feature_lengths(self) -> Ints:
        lengths: Ints = np.count_nonzero(self.ids != NO_WORD, axis=0)
        return lengths

    @cached_property
    def totals(self) -> Counts:
        """The count of each feature."""
        return sums_by(self.entries.words, self.entries.counts, self.width)

    @cached_property
    def feature_hashes(self) -> Hashes:
        """A hash of each feature's spelling, which does not depend on the order of the files."""
        spellings = list(map(str, self.vocabulary))
        sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
        letters = np.frombuffer("".join(spellings).encode("utf-32-le", "surrogatepass"), "<u4")
        owners = np.arange(len(sizes)).repeat(sizes)
        placed = mixed(packed(ranges(np.zeros_like(sizes), sizes), letters))
        words = np.append(mixed(hash_sums(owners, placed, len(sizes))), np.uint64(0))
        phrases = np.zeros(self.phrases.shape[1], np.uint64)
        for ids in self.phrases[::-1]:
            phrases = np.where(ids == NO_WORD, phrases, mixed(phrases + words[ids]))
        return np.append(words[:-1], phrases)

    @cached_property
    def fingerprints(self) -> Hashes:
        """A hash of each document's counts. That of several documents is the sum of theirs."""
        return self.word_fingerprints if self.max_length == 1 else self._hashed(self.entries)

    @cached_property
    def word_fingerprints(self) -> Hashes:
        """A hash of each document's words alone, which is the same whatever phrases are counted."""
        if self.given_fingerprints is not None:
            return self.given_fingerprints
        is_word = self.entries.words < len(self.vocabulary)
        return self._hashed(self.entries if is_word.all() else self.entries.take(is_word))

    def _hashed(self, entries: Entries) -> Hashes:
        hashes = self.feature_hashes.take(entries.words)
        hashes *= entries.counts.astype(np.uint64)
        return hash_sums(entries.units, hashes, len(self.lengths)) + self.lengths.astype(np.uint64)

    @property
    def names(self) -> Sequence[str]:
        names = self.description.names
        return tuple(map(str, range(len(self.lengths)))) if names is None else names

    def only_in(self, documents: Mask) -> FeatureTable:
        """The table in which all the other documents are empty."""
        if not self.lengths[~documents].any():
            return self
        entries, cuts = (x.take(documents[x.units]) for x in (self.entries, self.cuts))
        return replace(self, entries=entries, cuts=cuts, lengths=self.lengths * documents)

    def with_phrases(self, max_length: int, min_count: int) -> FeatureTable:
        """Keep all the words, and the phrases up to `max_length` that occur `min_count` times."""
        if self.max_length == 1:
            return self
        kept = (self.feature_lengths <= max_length) & (self.totals >= min_count)
        kept[: len(self.vocabulary)] = True
        if kept.all() and max_length == self.max_length:
            return self
        numbers = kept.cumsum(dtype=np.int32) - 1
        entries, cuts = (
            x._replace(words=numbers[x.words]).take(kept[x.words])
            for x in (self.entries, self.cuts)
        )
        phrases = self.phrases[:max_length, kept[len(self.vocabulary) :]]
        return replace(self, entries=entries, phrases=phrases, cuts=cuts)

    @staticmethod
    def sum_of(parts: Sequence[FeatureTable]) -> FeatureTable:
        """The documents of one table after another. All have the same `max_length`."""
        vocabulary, words = shared_vocabulary([part.vocabulary for part in parts])
        spelt = [np.append(ids, np.int32(NO_WORD))[part.phrases] for part, ids in zip(parts, words)]
        phrases, numbers = distinct_columns(np.hstack(spelt).astype(np.int32))
        own = np.split(numbers + len(vocabulary), np.cumsum([x.shape[1] for x in spelt]))
        features = [np.append(*both).astype(np.int32) for both in zip(words, own)]
        firsts = offsets_of(np.array([len(part.lengths) for part in parts])).tolist()

        def stacked(each: list[Entries]) -> Entries:
            return Entries(
                joined([own.units + first for own, first in zip(each, firsts)]),
                joined([ids.take(own.words) for own, ids in zip(each, features)]),
                joined([own.counts for own in each]),
            )

        return FeatureTable(
            vocabulary,
            stacked([part.entries for part in parts]),
            joined([part.lengths for part in parts]),
            _joined_descriptions(parts),
            phrases,
            stacked([part.cuts for part in parts]),
            _common_layer(parts),
        )


def shared_vocabulary(vocabularies: Sequence[Vocabulary]) -> tuple[Vocabulary, list[Ints]]:
    """All their words, and the new numbers of the words of each."""
    builder = VocabularyBuilder(vocabularies[0].words)
    numbers = [
        np.arange(len(vocabularies[0])),
        *(builder.ids_of(x.words) for x in vocabularies[1:]),
    ]
    options = (x.text_options for x in vocabularies if x.text_options is not None)
    return builder.build(next(options, None)), numbers


def distinct_columns(ids: WordIds) -> tuple[Ints, Ints]:
    """The distinct phrases among these, and the place of each phrase among them."""
    numbers: Ints = np.zeros(ids.shape[1], np.int64)
    for words in ids:
        distinct, numbers = np.unique(packed(numbers, words - NO_WORD), return_inverse=True)
    phrases = np.empty((len(ids), len(distinct)), ids.dtype)
    phrases[:, numbers] = ids
    return phrases, numbers


def _joined_descriptions(parts: Sequence[FeatureTable]) -> Description:
    """A field that a part lacks has no value in that part's documents."""
    metadata = [(part.description.metadata or {}, (None,) * len(part.lengths)) for part in parts]
    columns: Columns = {
        name: tuple(chain.from_iterable(own.get(name, blank) for own, blank in metadata))
        for name in dict.fromkeys(name for own, _ in metadata for name in own)
    }
    if all(part.description.names is None for part in parts):
        return Description(None, columns)
    return Description(tuple(chain.from_iterable(part.names for part in parts)), columns)


def _common_layer(parts: Sequence[FeatureTable]) -> str | None:
    layers = list(dict.fromkeys(part.layer for part in parts if part.layer))
    if len(layers) > 1:
        raise ValueError(f"the first corpus is counted by {layers[0]}, but another by {layers[1]}")
    return layers[0] if layers else None
