"""Gathering annotated tokens, from a treebank or a tagger, into the contents of a corpus."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np

from .batch import END, SPACE
from .contents import Contents, Documents, Layer, Syntax
from .metadata import columns_of_records
from .ragged import Ints, joined, offsets_of
from .spelling import Spelling
from .vocabulary import TOKENS_AT_A_TIME, TextRules, VocabularyBuilder

#: The first token, the name and the metadata of a document.
Document = tuple[int, str, Mapping[str, object]]

#: The most words in a sentence. The longest real one is text8, with 17 million and no full stop.
LONGEST_SENTENCE = 20_000_000
# What annotators write where they have no label, and what R and pandas write.
_MISSING = frozenset({"", "_", "<unknown>", "NA", "NaN"})


def check_sentence_length(words: int) -> None:
    if words > LONGEST_SENTENCE:
        raise ValueError(
            f"a sentence has more than {LONGEST_SENTENCE:,} words, which is the limit; if the text "
            'has no full stops or blank lines, end a sentence at each line with breaks="line" or '
            "--breaks line"
        )


class Speller(Protocol):
    """A tokenizer, as far as it spells tokens from elsewhere as it would its own."""

    options: TextRules

    def cleaned(self, token: str) -> str: ...


class _Column:
    """Labels that are numbered a batch at a time, so that few strings are alive at once."""

    def __init__(self) -> None:
        self.waiting: list[Hashable] = []
        self._vocabulary = VocabularyBuilder()
        self._ids: list[Ints] = []

    def flush(self) -> None:
        self._ids.append(self._vocabulary.ids_of(self.waiting))
        self.waiting.clear()

    def layer(self) -> Layer:
        self.flush()
        return Layer.of(self._vocabulary.build(), joined(self._ids))


class ContentsBuilder:
    """Takes columns of labels for a sentence at a time. A column called "relation" is syntax."""

    def __init__(self, names: Sequence[str]) -> None:
        self.size = 0  # in tokens
        #: Where sentences end. Those of documents are added by `build`.
        self.ends: list[int] = []
        self.documents: list[Document] = []
        self._columns = {name: _Column() for name in names}
        self._written, self._to_head = _Column(), _Column()
        self._flushed_at = 0

    def add(
        self,
        columns: Sequence[Sequence[Hashable]],
        written: Iterable[str],
        to_head: Iterable[int] = (),
        is_whole: bool = True,
    ) -> None:
        """Add a sentence, or part of one. What is `written` of a token has any space after it."""
        for column, labels in zip(self._columns.values(), columns):
            column.waiting += labels
        self._written.waiting += written
        self._to_head.waiting += to_head
        self.size += len(columns[0])
        if is_whole:
            self.ends.append(self.size)
        if self.size >= self._flushed_at + TOKENS_AT_A_TIME:
            self._flushed_at = self.size
            for column in (*self._columns.values(), self._written, self._to_head):
                column.flush()

    def build(self, speller: Speller | None) -> Contents:
        layers = {name: column.layer() for name, column in self._columns.items()}
        distances, ids = self._to_head.layer()
        to_head = np.array(distances.words, np.int32)[ids]
        ends = np.array(self.ends, np.int64)
        return assembled(layers, to_head, self._written.layer(), ends, self.documents, speller)


def assembled(
    layers: dict[str, Layer],
    to_head: Ints,
    written: Layer,
    ends: Ints,
    documents: Sequence[Document],
    speller: Speller | None,
) -> Contents:
    """Put layers, heads and documents together. The `speller` respells the words and the lemmas.

    The labels of `written` are the pieces of the text as it was written. Each is a string, or a
    string and its number of tokens if that may not be one, as for German *im*.
    """
    size = len(layers["word"].ids)
    layers = {
        name: layer
        for name, layer in layers.items()
        if name == "word" or not size or not _MISSING.issuperset(layer.vocabulary)
    }
    if "lemma" in layers:
        layers["lemma"] = _with_words_for_gaps(layers["lemma"], layers["word"])
    if speller:
        layers |= {x: _relabelled(layers[x], speller) for x in ("word", "lemma") if x in layers}
    relations = layers.pop("relation", None)
    starts = np.array([*(start for start, _, _ in documents), size], np.int64)
    names = tuple(name for _, name, _ in documents)
    described = Documents(starts, names, columns_of_records([x for _, _, x in documents]))
    gaps = np.full(size + 1, SPACE, np.uint8)
    gaps[ends] = gaps[starts] = END
    if size > LONGEST_SENTENCE:
        check_sentence_length(int(np.diff(np.flatnonzero(gaps == END)).max()))
    syntax = relations and Syntax(relations, to_head)
    return Contents(layers, gaps[1:], described, _spelling(written, starts), syntax)


def _spelling(written: Layer, starts: Ints) -> Spelling:
    pieces = [x if isinstance(x, tuple) else (x, 1) for x in written.vocabulary]
    texts = [text.encode(errors="replace") for text, _ in pieces]
    lengths = np.array(list(map(len, texts)), np.int64)
    sizes = np.array([size for _, size in pieces], np.int64)
    first_chunks = offsets_of(sizes[written.ids]).searchsorted(starts)
    text = np.frombuffer(b"".join(texts).replace(b"\n", b" "), np.uint8)
    return Spelling(written.ids, text, lengths, sizes, first_chunks)


def _relabelled(layer: Layer, speller: Speller) -> Layer:
    merged = VocabularyBuilder()
    numbers = merged.ids_of(
        [speller.cleaned(x) if isinstance(x, str) else x for x in layer.vocabulary]
    )
    return Layer.of(merged.build(speller.options), numbers[layer.ids])


def _with_words_for_gaps(lemmas: Layer, words: Layer) -> Layer:
    """A word that has no lemma stands for itself, or all such words would count as one."""
    is_missing = lemmas.vocabulary.where(_MISSING.__contains__)
    missing = is_missing[lemmas.ids]
    if not missing.any():
        return lemmas
    lacking, both = words.of_tokens(np.flatnonzero(missing)), VocabularyBuilder()
    kept = [word for word in lemmas.vocabulary if word not in _MISSING]
    numbers = np.zeros(len(lemmas.vocabulary), np.int32)
    numbers[~is_missing] = both.ids_of(kept)
    ids = numbers[lemmas.ids]
    ids[missing] = both.ids_of(lacking.vocabulary.words)[lacking.ids]
    return Layer.of(both.build(), ids)
