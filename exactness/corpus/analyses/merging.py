"""Joining the words of phrases into single tokens, for topic models and embeddings."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays.runs import distinct
from ..finding.phrase_lists import Phrase, PhrasesInBatches
from ..finding.words import WordReader
from ..reading.corpus import Corpus
from ..reading.objects import Readable, Sentences, has_sentences_for_rows, source_of
from ..store.batch import PUNCTUATION, Batch, Source
from ..store.contents import Contents
from ..store.ragged import Growing, Ints, offsets_of, packed, ranges
from ..store.vocabulary import Merges, VocabularyBuilder
from .merger import (
    Found,
    PhraseMerger,
    bridges_in,
    checked_delimiter,
    listed,
    merged_tokens,
    merges_in,
    options_of,
    phrases_of,
    with_spellings,
)


def merge_phrases(
    sentences: Sentences,
    found: Found | PhraseMerger | Callable[[Corpus], Found],
    delimiter: str | None = None,
    *,
    by_document: bool = False,
) -> Iterable[list[Any]]:
    """Join the words of each phrase into one token, throughout a corpus.

    Of two phrases that overlap, one that contains the other wins, and otherwise the better ranked.
    No phrase is merged across punctuation, where the corpus knows it, except for that inside one
    of its own words, such as *AT&T*. If the phrases are from a merged text and these sentences are
    not yet merged, that merging is done first.

    Parameters
    ----------
    sentences
        A `Corpus`, what `read_texts` returns, or any sentences.
    found
        A ranking of phrases or pairs from this corpus or another, a `PhraseMerger`, or tuples of
        words with the best first. The words are spelt as the text is, so ``("New", "York")`` is
        found in text that was put in lower case. It may also be a function that finds phrases in a
        corpus, such as ``partial(phrases, min_count=5)``: the sentences are then read only once.
    delimiter
        What stands between the words of a merged token. The default is ``"_"``, or a merger's own.
    by_document
        Give a list for each document. Plain token lists and rows of ids stay a list for each row.

    Returns
    -------
    iterable of lists
        A list of tokens for each sentence, even an empty one. It is streamed, and can be iterated
        as often as the sentences can. `Corpus` and every analysis take it, and find in it the same
        documents and metadata as in `sentences`.

    See Also
    --------
    PhraseMerger : The same for one text at a time.

    Examples
    --------
    >>> found = [("new", "york"), ("york", "city"), ("new", "york", "times")]
    >>> list(merge_phrases([["new", "york", "city"], ["the", "new", "york", "times"]], found))
    [['new_york', 'city'], ['the', 'new_york_times']]
    """
    if delimiter is None:
        delimiter = found.delimiter if isinstance(found, PhraseMerger) else "_"
    checked_delimiter(delimiter)
    if callable(found) and not isinstance(found, PhraseMerger):
        sentences = _Reread(source_of(sentences))
        found = found(Corpus(sentences))
    given = found if isinstance(found, PhraseMerger) else listed(found)
    phrases = phrases_of(given.phrases if isinstance(given, PhraseMerger) else given)
    options = options_of(given)
    last = _Pass(phrases, delimiter, is_handwritten=not options)
    return _MergedSentences(sentences, merges_in(options), last, by_document)


class _Pass(NamedTuple):
    """One merging of a text."""

    phrases: Sequence[Phrase]
    delimiter: str
    #: A ranking's words are tokens, while a user's may be a treebank's multiword tokens.
    is_handwritten: bool = False


class _Derived(Source):
    """A source that has the same documents as another."""

    def __init__(self, source: Source) -> None:
        self._source, self.has_documents = source, source.has_documents
        self.may_have_documents = source.may_have_documents
        self.rows_are_units = source.rows_are_units
        self.text_options, self.describe = source.text_options, source.describe


class _Reread(_Derived):
    """A source that is kept, to be read again. Unlike a `Corpus`, it keeps empty rows."""

    def __init__(self, source: Source) -> None:
        self._batches, self.words = list(source.batches()), source.words
        super().__init__(source)

    def batches(self) -> Iterator[Batch]:
        return iter(self._batches)


class _Merging(_Derived):
    """One reading, in which a token's number is a phrase's rank, or beyond those its own word's."""

    def __init__(self, source: Source, own: _Pass) -> None:
        super().__init__(source)
        self._phrases, self._delimiter, self._is_handwritten = own
        if options := source.text_options:
            of_text = tuple(x for x in own.phrases if all(map(isinstance, x, repeat(str))))
            self.text_options = {
                **options,
                "merges": (*merges_in(options), (of_text, own.delimiter)),
            }
        self.is_read_in_arrays = False
        self.words: list[Hashable] = []
        #: The token that has each number.
        self.tokens = Growing(object)

    def merged(self) -> Iterator[Batch]:
        source, batches = self._source, self._source.batches()
        first = next(batches, None)
        if first is None:
            return
        # A stream shows how it spells its words by its first batch.
        vocabulary, treebank = source.vocabulary, None
        if self._is_handwritten and isinstance(source, Contents) and len(source.layers) > 1:
            treebank = WordReader(source)
        phrases = with_spellings(self._phrases, vocabulary, treebank)
        finder, numbers = PhrasesInBatches(phrases), Growing(np.int32)
        pairs = [[finder.numbers.get(x, -1) for x in y] for y in bridges_in(phrases, vocabulary)]
        bridges = packed(*np.array(pairs, np.int64).reshape(-1, 2).T)
        self.tokens.extend(np.array(merged_tokens(phrases, self._delimiter), object))
        for batch in chain([first], batches):
            new = source.words[len(numbers.values) :]
            self.tokens.extend(np.fromiter(new, object, len(new)))
            numbers.extend(np.fromiter(map(finder.numbers.get, new, repeat(-1)), np.int32))
            ids, goes_on = numbers.values.take(batch.ids), batch.gaps < PUNCTUATION
            if pairs:
                marks = np.flatnonzero(batch.gaps[:-1] == PUNCTUATION)
                goes_on[marks] = np.isin(packed(ids[marks], ids[marks + 1]), bridges)
            yield _joined(batch, finder.winners(ids, goes_on), len(phrases))
        self.has_documents = source.has_documents

    def batches(self) -> Iterator[Batch]:
        """The batches with a number for each distinct token that occurs, and for no other."""
        vocabulary, numbers = VocabularyBuilder(), Growing(np.int32)
        for batch in self.merged():
            numbers.extend(np.full(len(self.tokens.values) - len(numbers.values), -1))
            new = distinct(batch.ids[numbers.values.take(batch.ids) < 0])
            numbers.values[new] = vocabulary.ids_of(self.tokens.values.take(new).tolist())
            self.words += vocabulary.words_since(len(self.words))
            yield batch._replace(ids=numbers.values.take(batch.ids))


def _joined(batch: Batch, winners: Ints, phrases: int) -> Batch:
    """The batch with each winner's last token standing for the whole phrase."""
    ranks, starts, stops = winners
    ids = np.add(batch.ids, phrases, dtype=np.int64)
    ids[stops - 1] = ranks
    kept = np.ones(len(ids), bool)
    kept[ranges(starts, stops - starts - 1)] = False
    places = offsets_of(kept.view(np.uint8))
    document_starts, bounds = places[batch.document_starts], places[batch.sentence_bounds()]
    return Batch(ids[kept], batch.gaps[kept], document_starts, batch.documents_before, bounds)


class _MergedSentences(Readable):
    """What `merge_phrases` returns."""

    def __init__(
        self,
        sentences: Sentences,
        earlier: Merges,
        last: _Pass,
        by_document: bool,
    ) -> None:
        self._sentences, self._earlier, self._last = sentences, earlier, last
        self._by_document, self._was_read = by_document, False
        self.rows_are_sentences = not by_document and has_sentences_for_rows(sentences)

    def source(self) -> _Merging:
        if self._was_read and isinstance(self._sentences, Iterator):
            raise ValueError("the sentences can be read only once; pass a list or a Corpus")
        self._was_read = True
        source = source_of(self._sentences)
        for phrases, delimiter in self._earlier[len(merges_in(source.text_options)) :]:
            source = _Merging(source, _Pass(list(map(tuple, phrases)), delimiter))
        return _Merging(source, self._last)

    def __iter__(self) -> Iterator[list[Any]]:
        source = self.source()
        parts = ((x, source.tokens.values.take(x.ids)) for x in source.merged())
        if self._by_document and not source.rows_are_units:
            return _documents(parts)
        return chain.from_iterable(
            [tokens[i:j].tolist() for i, j in pairwise(batch.sentence_bounds().tolist())]
            for batch, tokens in parts
        )


def _documents(parts: Iterable[tuple[Batch, NDArray[np.object_]]]) -> Iterator[list[Any]]:
    """The tokens of each document, from each batch with its tokens."""
    document: list[Any] | None = None
    for batch, tokens in parts:
        first, *rest = pairwise([0, *batch.document_starts.tolist(), len(tokens)])
        if document is not None:
            document += tokens[slice(*first)].tolist()
        for start, stop in rest:
            if document is not None:
                yield document
            document = tokens[start:stop].tolist()
    if document is not None:
        yield document
