"""From whatever a user gives to the table of documents by words and phrases."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from ...arrays.ranks.totals import Entries
from ..store.batch import END, HYPHEN
from ..store.contents import Contents, Documents, Layer
from ..store.ragged import (
    Bytes,
    Mask,
    Positions,
    joined,
    joined_columns,
    narrowed,
    offsets_of,
    sums_by,
)
from ..store.vocabulary import VocabularyBuilder
from .ngrams import Places, recurring_ngrams
from .table import NO_WORD, FeatureTable, distinct_columns, shared_vocabulary
from .words import entries_at, summed


def with_phrases_of(
    words: FeatureTable, corpora: Sequence[Contents], max_length: int, min_count: int
) -> FeatureTable:
    """Add to these corpora's table of `words` the phrases that occur `min_count` times in all."""
    contents = _joined(corpora)
    document_of = np.arange(len(words.lengths), dtype=np.int32).repeat(words.lengths)
    entries, width = [words.entries], len(words.vocabulary)
    phrases, cuts = [np.empty((max_length, 0), np.int32)], []
    for length, level in recurring_ngrams(contents, max_length, min_count).items():
        if length == 1:
            continue
        ids = np.full((max_length, len(level.counts)), NO_WORD, np.int32)
        ids[:length] = contents.ids[level.examples + np.arange(length)[:, None]]
        phrases.append(ids)

        def of_block(found: Places, length: int = length) -> tuple[Entries, Entries, int]:
            grams = np.arange(len(found.counts)).repeat(found.counts)
            documents = document_of.take(found.places)
            is_cut = cuts_a_word(contents.gaps, found.places, length)
            cut = entries_at(documents[is_cut], grams[is_cut])
            return entries_at(documents, grams), cut, len(found.counts)

        for block, cut, grams in level.in_blocks(of_block):
            entries.append(block._replace(words=block.words + width))
            cuts.append(cut._replace(words=cut.words + width))
            width += grams
    table, cut = (Entries(*joined_columns(x, 3)) for x in (entries, cuts))
    return replace(words, entries=table, phrases=np.hstack(phrases), cuts=cut)


def cuts_a_word(gaps: Bytes, places: Positions, length: int) -> Mask:
    """Whether the n-gram at each place begins or ends inside a word such as *rule-based*."""
    is_cut: Mask = (gaps.take(places - 1) == HYPHEN) | (gaps[length - 1 :].take(places) == HYPHEN)
    return is_cut


def _joined(corpora: Sequence[Contents]) -> Contents:
    """The words of one corpus after another, with all that ends a phrase."""
    if len(corpora) == 1:
        return corpora[0]
    vocabulary, numbers = shared_vocabulary([x.vocabulary for x in corpora])
    ids = joined([narrowed(new, len(vocabulary))[x.ids] for x, new in zip(corpora, numbers)])
    gaps = np.concatenate([np.where(x.goes_on(slice(None)), x.gaps, END) for x in corpora])
    whole = Documents(np.array([0, len(ids)]))
    return Contents({"word": Layer(vocabulary, ids)}, gaps.astype(np.uint8, copy=False), whole)


def table_of_counts(
    features: Sequence[tuple[Hashable, ...]], entries: Entries, documents: int
) -> FeatureTable:
    """Make a table from counts that were made elsewhere. Each feature is a tuple of words."""
    builder = VocabularyBuilder()
    words = builder.ids_of([word for feature in features for word in feature])
    lengths = np.fromiter(map(len, features), np.int64, len(features))
    places = np.arange(lengths.max(initial=1))[:, None]
    starts, vocabulary = offsets_of(lengths)[:-1], builder.build()
    ids = np.where(places < lengths, words.take(starts + places, mode="clip"), np.int32(NO_WORD))
    phrases, numbers = distinct_columns(ids[:, lengths > 1])
    renumbered = ids[0].copy()
    renumbered[lengths > 1] = numbers + len(vocabulary)
    entries = summed(entries._replace(words=renumbered[entries.words]))
    is_word = entries.words < len(vocabulary)
    sizes = sums_by(entries.units[is_word], entries.counts[is_word], documents)
    return FeatureTable(vocabulary, entries, sizes, phrases=phrases)
