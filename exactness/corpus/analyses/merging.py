"""Joining the words of phrases into single tokens, for topic models and embeddings."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..counting.ngrams import LONGEST_PHRASE
from ..reading.objects import Sentences, source_of
from ..results.ranking import Ranking
from ..store.batch import PUNCTUATION, Batch
from ..store.ragged import Growing, Ints, Mask, find, joined_columns, offsets_of, packed, ranges
from ..store.vocabulary import VocabularyBuilder


def merge_phrases(
    sentences: Sentences,
    found: Ranking | Iterable[Sequence[Hashable]],
    delimiter: str = "_",
    *,
    by_document: bool = False,
) -> Iterable[list[Any]]:
    """The sentences with each phrase as one token, streamed.

    `found` is a ranking of phrases or pairs, from this corpus or another, or else tuples of words,
    best first. Of two phrases that overlap, one that contains the other wins, and otherwise the
    better ranked. No phrase is merged across punctuation, where the corpus knows it.

    There is a list for each sentence, even an empty one, or with `by_document` for each document.
    The result can be iterated as often as the sentences can.

    >>> found = [("new", "york"), ("york", "city"), ("new", "york", "times")]
    >>> list(merge_phrases([["new", "york", "city"], ["the", "new", "york", "times"]], found))
    [['new_york', 'city'], ['the', 'new_york_times']]
    """
    if not isinstance(delimiter, str):
        raise TypeError(f"delimiter must be a string, not {delimiter!r}")
    return _Merged(sentences, _Trie(_phrases_of(found), delimiter), by_document)


def _phrases_of(found: Any) -> list[tuple[Hashable, ...]]:
    if isinstance(found, Ranking) and len(found.words.ids) > 1:
        return list(found.words.tuples())
    phrases = [getattr(phrase, "words", phrase) for phrase in found]
    for phrase in phrases:
        if not isinstance(phrase, tuple | list) or not 2 <= len(phrase) <= LONGEST_PHRASE:
            raise TypeError(
                f"a phrase is 2 to {LONGEST_PHRASE} words, such as ('new', 'york'), "
                f"not {phrase!r:.60}"
            )
    return list(dict.fromkeys(map(tuple, phrases)))


class _Matches(NamedTuple):
    starts: Ints
    stops: Ints
    ranks: Ints

    def where(self, kept: Mask | Ints) -> _Matches:
        return _Matches(*(column[kept] for column in self))


class _Trie:
    """The phrases by their first 2 words, their first 3, and so on."""

    def __init__(self, phrases: list[tuple[Hashable, ...]], delimiter: str) -> None:
        self.tokens = [delimiter.join(map(str, phrase)) for phrase in phrases]
        words = VocabularyBuilder()
        ids = words.ids_of(list(chain.from_iterable(phrases)))
        self.numbers = words.build().numbers
        lengths = np.array(list(map(len, phrases)), np.int64)
        ranks, firsts = np.arange(len(phrases)), offsets_of(lengths)[:-1]
        nodes = ids[firsts]
        self._can_start = np.zeros(len(self.numbers) + 1, bool)  # the last is for -1
        self._can_start[nodes] = True
        # For each length, the keys of those beginnings, and the rank of any that is a whole phrase.
        self._levels: list[tuple[Ints, Ints]] = []
        for length in range(2, lengths.max(initial=0) + 1):
            keys, nodes = np.unique(
                packed(nodes, ids[firsts[ranks] + length - 1]), return_inverse=True
            )
            whole, ends_here = np.full(len(keys), -1), lengths[ranks] == length
            whole[nodes[ends_here]] = ranks[ends_here]
            self._levels.append((keys, whole))
            ranks, nodes = ranks[~ends_here], nodes[~ends_here]

    def matches(self, ids: Ints, goes_on: Mask) -> _Matches:
        """Every occurrence of every phrase, among words that are -1 if no phrase has them."""
        goes_on = goes_on & np.append(ids[1:] >= 0, False)
        starts = np.flatnonzero(self._can_start.take(ids))
        nodes, found = ids[starts], []
        for length, (keys, whole) in enumerate(self._levels, 2):
            longer = goes_on[starts + (length - 2)]
            starts = starts[longer]
            nodes, known = find(keys, packed(nodes[longer], ids[starts + (length - 1)]))
            starts, nodes = starts[known], nodes[known]
            found.append(_Matches(starts, starts + length, whole[nodes]).where(whole[nodes] >= 0))
        return _Matches(*joined_columns(found, 3))


def _winners(matches: _Matches, size: int) -> _Matches:
    """Take the best of those that no other contains, then try again in the room that is left."""
    matches = matches.where(np.lexsort((-matches.stops, matches.starts)))
    taken, won = bytearray(size), []
    while len(matches.starts):
        reach = np.maximum.accumulate(matches.stops)
        outer = matches.where(matches.stops > np.append(0, reach[:-1]))
        overlaps = outer.starts[1:] < outer.stops[:-1]
        wins = ~(np.append(overlaps, False) | np.append(False, overlaps))
        rivals = np.flatnonzero(~wins)
        rivals = rivals[outer.ranks[rivals].argsort(kind="stable")]
        for i, start, stop in zip(*(x.tolist() for x in (rivals, *outer.where(rivals)[:2]))):
            if taken.find(1, start, stop) < 0:
                taken[start:stop], wins[i] = b"\1" * (stop - start), True
        won.append(outer := outer.where(wins))
        after = outer.stops.searchsorted(matches.starts, "right")
        matches = matches.where(np.append(outer.starts, size)[after] >= matches.stops)
    return _Matches(*joined_columns(won, 3))


class _Merged:
    def __init__(self, sentences: Sentences, trie: _Trie, by_document: bool) -> None:
        self._sentences, self._trie, self._by_document = sentences, trie, by_document
        self._was_read = False

    def __iter__(self) -> Iterator[list[Any]]:
        if self._was_read and isinstance(self._sentences, Iterator):
            raise ValueError("the sentences can be read only once; pass a list or a Corpus")
        self._was_read = True
        source = source_of(self._sentences)
        # The merged tokens come first, and then the source's own words.
        tokens, numbers = Growing(object), Growing(np.int32)
        tokens.extend(np.array(self._trie.tokens, object))
        document: list[Any] | None = None
        for batch in source.batches():
            new = source.words[len(numbers.values) :]
            tokens.extend(np.fromiter(new, object, len(new)))
            numbers.extend(np.array([self._trie.numbers.get(word, -1) for word in new]))
            ids, places = self._merged(batch, numbers.values)
            merged = tokens.values.take(ids).tolist()
            if not self._by_document:
                bounds = places[batch.sentence_bounds()]
                yield from (merged[i:j] for i, j in pairwise(bounds.tolist()))
                continue
            first, *rest = pairwise([0, *places[batch.document_starts].tolist(), len(merged)])
            if document is not None:
                document += merged[slice(*first)]
            for start, stop in rest:
                if document is not None:
                    yield document
                document = merged[start:stop]
        if document is not None:
            yield document

    def _merged(self, batch: Batch, numbers: Ints) -> tuple[Ints, Ints]:
        """The numbers of the new tokens, and the new place of each old one."""
        matches = self._trie.matches(numbers.take(batch.ids), batch.gaps < PUNCTUATION)
        starts, stops, ranks = _winners(matches, len(batch.ids))
        ids = batch.ids.astype(np.int64) + len(self._trie.tokens)
        ids[starts] = ranks
        kept = np.ones(len(ids), bool)
        kept[ranges(starts + 1, stops - starts - 1)] = False
        return ids[kept], np.append(0, kept.cumsum())
