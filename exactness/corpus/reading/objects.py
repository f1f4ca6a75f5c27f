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
from ..store.metadata import as_list
from ..store.ragged import Ints
from .spacy_objects import contents_of_spacy, spacy_kind
from .token_lists import NEW_DOCUMENT, TokenLists, check_not_counts, wrong_type

#: A `Corpus`, what `read_texts` returns, or any iterable of sequences of tokens.
Sentences = Iterable[Iterable[Hashable]]
#: Floats hold every margin exactly up to here.
LARGEST_CORPUS = 10**15
_LOOKED_AT = 50  # items, to tell what they are


class Readable(ABC):
    """Sentences that can give their word numbers directly."""

    __slots__ = ()

    @abstractmethod
    def source(self) -> Source: ...

    def contents(self) -> Contents:
        return Contents.of(self.source())


def source_of(sentences: Sentences, padding: Collection[object] = ()) -> Source:
    """One reading of whatever may stand for sentences."""
    if isinstance(sentences, Source):
        return sentences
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
    """The same, held whole, with all that is known of it."""
    if isinstance(sentences, Readable):
        if padding:
            raise ValueError("padding is for arrays and lists of tokens")
        return sentences.contents()
    return Contents.of(source_of(sentences, padding))


def contents_of_documents(documents: Iterable[Sentences], lowercase: bool = True) -> Contents:
    first, items = peeked(items_of([documents] if spacy_kind(documents) else documents))
    if holds_spacy(first) or any(holds_spacy(x[:1]) for x in first if type(x) is list):
        return contents_of_spacy(items, each_a_document=True, lowercase=lowercase)
    parts = (chain([NEW_DOCUMENT], items_of(document)) for document in items)
    return Contents.of(TokenLists(chain.from_iterable(parts)))


def items_of(sentences: Any) -> Iterable[Any]:
    kind = type(sentences).__name__
    if hasattr(sentences, "tocoo"):
        raise TypeError(
            "a sparse matrix holds counts, not sentences; pass PairCounts.from_matrix(matrix, "
            "rows, columns) for pairs, or dict(zip(words, totals)) for words"
        )
    if hasattr(type(sentences), "columns") or isinstance(sentences, np.matrix):
        raise TypeError(
            f"a {kind} is not sentences; pass Corpus.from_texts(frame['text']) for texts, a "
            "column of token lists, dict(zip(frame['word'], frame['count'])) for counts, or "
            "zip(frame['word1'], frame['word2']) for pairs"
        )
    if counts_in(sentences) is not None:
        raise TypeError(f"this needs sentences, but the {kind} holds only counts")
    if not is_sequence(sentences) and not isinstance(sentences, Set):
        raise wrong_type(sentences, "the corpus", "an iterable of sentences")
    is_column = hasattr(sentences, "to_list") or hasattr(sentences, "to_pylist")
    items: Iterable[Any] = as_list(sentences) if is_column else sentences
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
    """A mapping, or a pandas Series of counts as one; None for anything else."""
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
    """The values of a user's mapping."""
    values = list(counts.values())
    if set(map(type, values)) != {int} or min(values) < 0:
        values = [count_of(n, f"the count of {key!r}") for key, n in counts.items()]
    check_total(sum(values))
    return np.fromiter(values, np.int64, len(values))


def check_total(total: int) -> None:
    if total > LARGEST_CORPUS:
        raise ValueError("the counts add up to more than the limit for a corpus, 10**15")
