"""Telling what a user's object is: a corpus, sentences, counts, or something to refuse."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from numbers import Real
from typing import Any

import numpy as np

from ...core.checks import count_of, is_sequence
from ..store.batch import Source
from ..store.contents import Contents
from ..store.ragged import Ints
from .frames import column_rows, is_frame
from .spacy_objects import contents_of_spacy, spacy_kind
from .token_lists import (
    NEW_DOCUMENT,
    TokenLists,
    check_flat_documents,
    check_not_counts,
    is_missing,
    wrong_type,
)

#: A `Corpus`, what `read_texts` returns, or any iterable of sequences of tokens.
Sentences = Iterable[Iterable[Hashable]]
#: Floats hold every margin exactly up to here.
LARGEST_CORPUS = 10**15
_LOOKED_AT = 50  # items, to tell what they are


class Readable(ABC):
    """Our own streams, which give their word numbers directly and so keep their documents."""

    __slots__ = ()
    #: Whether iterating gives the sentences of its documents, and not a row for each unit.
    rows_are_sentences = True

    @abstractmethod
    def source(self) -> Source: ...

    def contents(self) -> Contents:
        return Contents.of(self.source())


class Held:
    """The base of `Corpus`, whose contents are for the library alone."""

    __slots__ = ("_contents",)
    _contents: Contents


def source_of(sentences: Sentences, padding: Collection[object] = ()) -> Source:
    """Start reading any input as batches of word numbers, without holding it in memory."""
    if isinstance(sentences, Source):
        return sentences
    if isinstance(sentences, Held):
        return sentences._contents
    if isinstance(sentences, Readable):
        return sentences.source()
    if spacy_kind(sentences):
        return contents_of_spacy([sentences])
    first, items = peeked(items_of(sentences))
    if holds_spacy(first):
        return contents_of_spacy([list(items)] if spacy_kind(first[0]) == "Token" else items)
    check_not_counts(first)
    source = TokenLists(chain([NEW_DOCUMENT], items), padding)
    source.may_have_documents, source.rows_are_units = False, True
    return source


def contents_of(sentences: Sentences, padding: Collection[object] = ()) -> Contents:
    """Read any input into memory, with its documents and metadata."""
    if padding and isinstance(sentences, Held | Readable):
        raise ValueError("padding is for arrays and lists of tokens")
    if isinstance(sentences, Readable):
        return sentences.contents()
    return Contents.of(source_of(sentences, padding))


def has_sentences_for_rows(sentences: object) -> bool:
    """Whether it is one of our own objects, whose rows are known not to be documents."""
    if isinstance(sentences, Held):
        return not sentences._contents.rows_are_units
    return isinstance(sentences, Readable) and sentences.rows_are_sentences


def contents_of_documents(
    documents: Iterable[Any], padding: Collection[object], lowercase: bool
) -> Contents:
    """Read documents into memory. Each is some sentences, or a flat sequence of tokens."""
    if has_sentences_for_rows(documents):
        raise TypeError(
            "each sentence would become a document; pass Corpus(sentences), which keeps the "
            "documents that they have, or else list(sentences) if that is what you want"
        )
    first, items = peeked(items_of([documents] if spacy_kind(documents) else documents))
    if holds_spacy(first) or any(holds_spacy(x[:1]) for x in first if type(x) is list):
        return contents_of_spacy(items, each_a_document=True, lowercase=lowercase)
    check_flat_documents(first)
    parts = (chain([NEW_DOCUMENT], _sentences_of(document)) for document in items)
    return Contents.of(TokenLists(chain.from_iterable(parts), padding))


def _sentences_of(document: Any) -> Iterable[Any]:
    """A document whose first item is a token is one sentence, and a missing value is none."""
    if type(document) is list:
        is_flat = document and (type(document[0]) is str or not is_sequence(document[0]))
        return [document] if is_flat else document
    if getattr(document, "ndim", 0) == 1 and not hasattr(document, "iloc"):  # an array or a tensor
        return _sentences_of(list(document)) if document.dtype == object else [document]
    if is_missing(document):
        return ()
    if not isinstance(document, Iterable) or isinstance(document, str | bytes):
        raise wrong_type(document, "a document", "a sequence of tokens or of sentences")
    items = iter(items_of(document))
    first = list(islice(items, 1))
    whole = chain(first, items)
    return [list(whole)] if first and not is_sequence(first[0]) else whole


def items_of(sentences: Any) -> Iterable[Any]:
    """The rows of a list, an array or a column. A missing cell of a column is an empty row."""
    kind = type(sentences).__name__
    if hasattr(sentences, "tocoo"):
        raise TypeError(
            "a sparse matrix holds counts, not sentences; pass DocumentCounts.from_matrix(matrix, "
            "words) for documents, PairCounts.from_matrix(matrix, rows, columns) for pairs, or "
            "dict(zip(words, totals)) for words"
        )
    if is_frame(sentences) or isinstance(sentences, np.matrix):
        raise TypeError(
            f"a {kind} is not sentences; pass Corpus.from_texts(frame['text']) for texts, a "
            "column of token lists, dict(zip(frame['word'], frame['count'])) for counts, or "
            "zip(frame['word1'], frame['word2']) for pairs"
        )
    if counts_in(sentences) is not None:
        raise TypeError(f"this needs sentences, but the {kind} holds only counts")
    if not is_sequence(sentences) and not isinstance(sentences, Set):
        raise wrong_type(sentences, "the corpus", "an iterable of sentences")
    items: Iterable[Any] = column_rows(sentences)
    return items


def peeked(items: Iterable[Any]) -> tuple[list[Any], Iterator[Any]]:
    """The first few items, and all of them."""
    rest = iter(items)
    # A reader may hand out one list again and again, or an iterator that the next one spoils.
    first = [list(x) if isinstance(x, list | Iterator) else x for x in islice(rest, _LOOKED_AT)]
    return first, chain(first, rest)


def holds_spacy(items: list[Any]) -> bool:
    inner = (x[0] for x in items if isinstance(x, list | tuple) and x)
    return any(map(spacy_kind, chain(items, inner)))


def counts_in(value: Any) -> Mapping[Any, Any] | None:
    """The counts in a mapping or in a pandas Series, or None if the value is neither."""
    if isinstance(value, Mapping):
        return value
    if not hasattr(value, "iloc") or value.ndim != 1 or not len(value):
        return None
    if not isinstance(value.iloc[0], Real):
        return None
    if type(value.index).__name__ == "RangeIndex":
        raise TypeError(
            "this column of numbers has no words; pass frame.set_index('word')['count'] for "
            "counts, or [column] for one sentence of token ids"
        )
    counts: dict[Hashable, int] = {}
    for key, n in value.items():
        counts[key] = counts.get(key, 0) + count_of(n, f"the count of {key!r}")
    return counts


def checked_counts(counts: Mapping[Any, Any]) -> Ints:
    """The values of a user's mapping, once they are known to be counts."""
    values = list(counts.values())
    if set(map(type, values)) != {int} or min(values) < 0:
        values = [count_of(n, f"the count of {key!r}") for key, n in counts.items()]
    check_total(sum(values))
    return np.fromiter(values, np.int64, len(values))


def check_total(total: int) -> None:
    if total > LARGEST_CORPUS:
        raise ValueError("the counts add up to more than the limit for a corpus, 10**15")
