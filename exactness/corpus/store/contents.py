"""All that a `Corpus` holds, as arrays with one entry for each token."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays.arithmetic import spans
from .batch import END, PUNCTUATION, Batch, Description, Source
from .container import release
from .metadata import Columns
from .ragged import (
    Bytes,
    Counts,
    Ints,
    Lengthening,
    Mask,
    Positions,
    WordIds,
    joined,
    narrowed,
    offsets_of,
)
from .spelling import Spelling
from .vocabulary import Vocabulary

_TOKENS_AT_A_TIME = 1 << 18


class Layer(NamedTuple):
    """One kind of label, such as the word or its lemma, for every token."""

    vocabulary: Vocabulary
    ids: WordIds

    @classmethod
    def of(cls, vocabulary: Vocabulary, ids: WordIds) -> Layer:
        return cls(vocabulary, narrowed(ids, len(vocabulary)))

    def of_tokens(self, tokens: Positions | Mask) -> Layer:
        """The layer of these tokens alone, with no word that they lack."""
        ids = self.ids[tokens]
        used = np.zeros(len(self.vocabulary), bool)
        used[ids] = True
        words = self.vocabulary.words_of(np.flatnonzero(used))
        vocabulary = Vocabulary(words, self.vocabulary.text_options)
        return Layer(vocabulary, narrowed(used.cumsum() - used, len(vocabulary))[ids])


class Syntax(NamedTuple):
    """Each token's relation to its head, and how far away that is: 0 if it has none."""

    relations: Layer
    to_head: Ints


class Documents(NamedTuple):
    """Where each document lies among the tokens, and what is known of it."""

    starts: Positions  # the first token of each, and last of all the number of tokens
    names: Sequence[str] | None = None  # None if they are known by their numbers
    metadata: Columns | None = None

    def name(self, document: int) -> str:
        return str(document) if self.names is None else self.names[document]

    def of_tokens(self, tokens: Positions) -> Ints:
        return self.starts.searchsorted(tokens, "right") - 1


@dataclass(eq=False, repr=False)
class Contents(Source):
    """A corpus in memory, or mapped from a file."""

    layers: dict[str, Layer]
    gaps: Bytes
    documents: Documents
    spelling: Spelling | None = None
    syntax: Syntax | None = None
    counted_by: str = "word"
    rows_are_units: bool = False
    #: The `counts` of those layers that have been counted so far.
    counts_by_layer: dict[str, Counts] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.ids = self.layers[self.counted_by].ids
        self.has_documents = self.may_have_documents = len(self.documents.starts) > 2
        self.text_options = self.vocabulary.text_options
        self.describe = partial(Description, self.documents.names, self.documents.metadata)

    @classmethod
    def of(cls, source: Source) -> Contents:
        """Read a source into memory."""
        if isinstance(source, Contents):
            return source
        ids, gaps, starts = Lengthening(np.uint8), Lengthening(np.uint8), []
        for batch in source.batches():
            starts.append(batch.document_starts + len(ids))
            ids.extend(narrowed(batch.ids, len(source.words)))
            gaps.extend(batch.gaps)
        layers = {"word": Layer.of(source.vocabulary, ids.finished())}
        documents = Documents(joined([*starts, np.array([len(ids)])]), *source.describe())
        return cls(layers, gaps.finished(), documents, rows_are_units=source.rows_are_units)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.layers[self.counted_by].vocabulary

    @cached_property
    def words(self) -> Sequence[Hashable]:  # type: ignore[override]
        return self.vocabulary.words

    @property
    def counts(self) -> Counts:
        """How often each word occurs."""
        if self.counted_by not in self.counts_by_layer:
            counts = np.zeros(len(self.vocabulary), np.int64)
            for span in spans(len(self.ids), max(_TOKENS_AT_A_TIME, len(counts))):
                counts += np.bincount(self.ids[span], minlength=len(counts))
            self.counts_by_layer[self.counted_by] = counts
        return self.counts_by_layer[self.counted_by]

    @cached_property
    def sentence_bounds(self) -> Positions:
        blocks = self.passing(spans(len(self.gaps), _TOKENS_AT_A_TIME))
        ends = (np.flatnonzero(self.gaps[block] == END) + (block.start + 1) for block in blocks)
        return joined([np.zeros(1, np.int64), *ends])

    def passing(self, blocks: Iterable[slice]) -> Iterator[slice]:
        """Each block of tokens in turn. A mapped file leaves memory again as it is passed."""
        for block in blocks:
            yield block
            for values in self.gaps, *(layer.ids for layer in self.layers.values()):
                release(values[block])

    def goes_on(self, span: slice) -> Mask:
        """For each token of a span, whether a phrase may run on from it to the next."""
        goes_on: Mask = self.gaps[span] < PUNCTUATION
        vocabulary, ids = self.layers["word"]
        if vocabulary.punctuation.any():
            start = span.start or 0
            is_word = ~vocabulary.punctuation[ids[start : start + len(goes_on) + 1]]
            goes_on &= is_word[: len(goes_on)]
            goes_on[: len(is_word) - 1] &= is_word[1:]
        return goes_on

    def batches(self) -> Iterator[Batch]:
        bounds, starts = self.sentence_bounds, self.documents.starts[:-1]
        marks = np.arange(_TOKENS_AT_A_TIME, len(self.ids), _TOKENS_AT_A_TIME)
        inner = bounds[bounds.searchsorted(marks)]  # a batch ends where a sentence does
        cuts = [0, *sorted(set(inner.tolist()) - {len(self.ids)}), len(self.ids)]
        begun = [0, *starts.searchsorted(cuts[1:-1]).tolist(), len(starts)]
        for (i, j), (first, last) in zip(pairwise(cuts), pairwise(begun)):
            yield Batch(self.ids[i:j], self.gaps[i:j], starts[first:last] - i, first)

    def described(self, names: Sequence[str] | None, metadata: Columns | None) -> Contents:
        """The same tokens, with these names and this metadata for their documents."""
        return replace(self, documents=Documents(self.documents.starts, names, metadata))

    def by_layer(self, name: str | None) -> Contents:
        """The same corpus, counted by this layer. None leaves it as it is."""
        if name is None or name == self.counted_by:
            return self
        if name not in self.layers:
            raise ValueError(f"the corpus has no layer {name!r}; it has {', '.join(self.layers)}")
        return replace(self, counted_by=name)

    def of_documents(self, chosen: Ints) -> Contents:
        """A corpus of these documents, whose numbers must ascend."""
        old, numbers = self.documents, chosen.tolist()
        lengths = np.diff(old.starts)[chosen]
        inside = np.zeros(len(old.starts) - 1, bool)
        inside[chosen] = True
        assert np.array_equal(np.flatnonzero(inside), chosen)
        tokens = inside.repeat(np.diff(old.starts))
        metadata = {k: tuple(x[i] for i in numbers) for k, x in (old.metadata or {}).items()}
        syntax = self.syntax
        return Contents(
            {name: layer.of_tokens(tokens) for name, layer in self.layers.items()},
            self.gaps[tokens],
            Documents(offsets_of(lengths), tuple(map(old.name, numbers)), metadata),
            self.spelling and self.spelling.of_documents(inside),
            syntax and Syntax(syntax.relations.of_tokens(tokens), syntax.to_head[tokens]),
            self.counted_by,
            self.rows_are_units,
        )
