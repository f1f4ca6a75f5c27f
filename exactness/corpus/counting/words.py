"""Counting single words: in each document of a corpus, and in all of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays.ranks.totals import Entries
from ..reading.objects import Sentences, checked_counts, counts_in, source_of
from ..store.batch import Batch, Description, Source
from ..store.contents import Contents
from ..store.ragged import Growing, Ints, joined_columns, packed, run_bounds, sums_by, unpacked
from .shards import over_shards
from .table import FeatureTable
from .tally import added_up, tallied

_WAITING_AT_A_TIME = 1 << 16
# A corpus keeps its table for the next question, unless that would take more than 32 MB.
_MOST_ENTRIES_KEPT = 2_000_000
_KNOWN: WeakKeyDictionary[Contents, dict[bool, FeatureTable]] = WeakKeyDictionary()


def word_table(source: Source, rows_are_units: bool = True) -> FeatureTable:
    """Count each word in each document. Plain token lists are documents if `rows_are_units`."""
    known = _KNOWN.setdefault(source, {}) if isinstance(source, Contents) else {}
    if (table := known.get(rows_are_units)) is None:
        count = partial(_table, rows_are_units=rows_are_units)
        table = over_shards(source, count, FeatureTable.sum_of)
        if len(table) <= _MOST_ENTRIES_KEPT:
            known[rows_are_units] = table
    return table


def _table(source: Source, rows_are_units: bool) -> FeatureTable:
    """Each batch is counted alone. Only the document that it leaves unfinished needs adding up."""
    by_rows = rows_are_units and source.rows_are_units
    finished: list[Entries] = []
    unfinished: list[Entries] = []
    current, waiting, documents = -1, 0, 0
    for batch in _with_rows_as_documents(source) if by_rows else source.batches():
        documents = batch.documents_before + len(batch.document_starts)
        own, later = _split_before(_entries_of(batch, len(source.words)), current + 1)
        unfinished.append(own)
        waiting += len(own.words)
        if len(later.words):
            current = int(later.units[-1])
            whole, last = _split_before(later, current)
            finished += [_of_one_document(unfinished), whole]
            unfinished, waiting = [last], 0
        elif waiting > _WAITING_AT_A_TIME + 2 * len(source.words):
            unfinished, waiting = [_of_one_document(unfinished)], 0
    entries = Entries(*joined_columns([*finished, _of_one_document(unfinished)], 3))
    lengths = sums_by(entries.units, entries.counts, documents)
    description = Description() if by_rows else source.describe()
    has_layers = isinstance(source, Contents) and source.layers.keys() - {"word"}
    layer = source.counted_by if has_layers else None
    return FeatureTable(source.vocabulary, entries, lengths, description, layer=layer)


def _with_rows_as_documents(source: Source) -> Iterator[Batch]:
    rows = 0
    for batch in source.batches():
        starts = batch.sentence_bounds()[:-1]
        yield batch._replace(document_starts=starts, documents_before=rows)
        rows += len(starts)


def _split_before(entries: Entries, document: int) -> tuple[Entries, Entries]:
    at = entries.units.searchsorted(document)
    return Entries(*(x[:at] for x in entries)), Entries(*(x[at:] for x in entries))


def _of_one_document(parts: Sequence[Entries]) -> Entries:
    if len(parts) == 1:
        return parts[0]
    documents, ids, counts = joined_columns(parts, 3)
    ids, counts, _ = added_up(ids, counts)
    return Entries(documents[: len(ids)].copy(), ids, counts)


def _entries_of(batch: Batch, words: int) -> Entries:
    """Count a batch by sorting its (document, word) keys, in 32 bits where those are enough."""
    first, bits = batch.documents_before - 1, words.bit_length()
    fits = (len(batch.document_starts) + 1) << bits < 2**31
    keys: Ints = (batch.documents() - first).astype(np.int32 if fits else np.int64, copy=False)
    keys <<= bits
    keys |= batch.ids.astype(keys.dtype)
    keys.sort()
    bounds = run_bounds(keys)
    keys = keys.take(bounds[:-1])
    ids = (keys & (1 << bits) - 1).astype(np.int32)
    return Entries((keys >> bits).astype(np.int32) + first, ids, np.diff(bounds))


def entries_at(documents: Ints, features: Ints) -> Entries:
    """The entries for some occurrences, from the document and the feature of each."""
    counted = tallied(packed(documents, features))
    return Entries(*unpacked(counted.keys), counted.counts)


def summed(entries: Entries) -> Entries:
    """Add up the entries that are for the same document and feature."""
    keys, counts, _ = added_up(packed(entries.units, entries.words), entries.counts)
    return Entries(*unpacked(keys), counts)


def count_words(corpus: Sentences) -> Counter[Any]:
    """Count how often each word occurs.

    Returns
    -------
    collections.Counter
        The count of each word. It knows nothing of documents, so give `keywords` the corpus itself
        or its `DocumentCounts` where you can.

    Examples
    --------
    >>> count_words([["a", "b"], ["a"]])
    Counter({'a': 2, 'b': 1})
    """
    if (given := counts_in(corpus)) is not None:
        return Counter(dict(zip(given, checked_counts(given).tolist())))
    source, counts = source_of(corpus), Growing(np.int64)
    for batch in source.batches():
        counts.extend(np.zeros(len(source.words) - len(counts.values)))
        np.add.at(counts.values, batch.ids, 1)
    return Counter(dict(zip(source.words, counts.values.tolist())))
