"""Counts of single words: in a corpus, and around a node."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays.arithmetic import Integers
from .tally import Counted, Tally, checked_counts, in_order
from .vocabulary import Batch, Sentences, Vocabulary


def count_words(sentences: Sentences) -> Counter[Any]:
    """How often each word occurs. `keywords` takes the result in place of the sentences.

    >>> count_words([["a", "b"], ["a"]])
    Counter({'a': 2, 'b': 1})
    """
    vocabulary = Vocabulary()
    counts = word_counts(sentences, vocabulary).counts
    return Counter(dict(zip(vocabulary.ids, counts.tolist())))


def word_counts(source: Sentences | Mapping[Any, int], vocabulary: Vocabulary) -> Counted:
    if isinstance(source, Mapping):
        ids, counts = vocabulary.ids_of(list(source)), checked_counts(source)
        return in_order(ids, counts)
    tally = Tally()
    for batch in vocabulary.batches(source):
        tally.add(batch.ids)
    return tally.counted()


def around(batch: Batch, node: int, left: int, right: int) -> Integers:
    """The tokens in the windows of the node, each once, however the windows overlap."""
    ids, bounds = batch
    at = np.flatnonzero(ids == node)
    sentence = bounds.searchsorted(at, "right")
    starts = np.maximum(at - min(left, len(ids)), bounds[sentence - 1])
    stops = np.minimum(at + min(right, len(ids)) + 1, bounds[sentence])
    starts[1:] = np.maximum(starts[1:], stops[:-1])
    lengths = stops - starts
    inside: Integers = np.repeat(stops - lengths.cumsum(), lengths) + np.arange(lengths.sum())
    return ids[inside]
