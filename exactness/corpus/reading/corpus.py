"""The `Corpus`: documents that are read once, and then held for any number of questions."""

from __future__ import annotations

import os
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Set
from types import MappingProxyType
from typing import Any

import numpy as np
from typing_extensions import Unpack

from ..store.contents import Contents
from ..store.metadata import Metadata, as_list, columns_of, matching
from ..store.saving import State, opened_contents, opened_file, save_to_file, saved_contents
from ..text.tokenizer import TextOptions, tokenizer_for
from .frames import column_cells, plain_metadata
from .objects import Held, Sentences, contents_of, contents_of_documents
from .strings import contents_of_texts, texts_of


class Corpus(Held):
    """Documents held as arrays of word numbers. It iterates as sentences, and it never changes.

    Parameters
    ----------
    sentences
        What `read_texts` or `merge_phrases` returns, or spaCy documents. Plain lists of tokens, or
        rows of ids, make one document, in which a comparison takes each row for a unit.
    padding
        A token, or a set of them, to leave out: the filler in an array of token ids. None stands
        for every kind of missing value.

    Examples
    --------
    >>> corpus = Corpus.from_texts(["Strong tea.", "Old ale. Cold ale."], {"year": [1990, 2020]})
    >>> corpus
    <Corpus: 2 documents, 6 tokens, counted by word>
    >>> list(corpus.select(year=2020))
    [['old', 'ale'], ['cold', 'ale']]
    """

    __slots__ = ()

    def __init__(
        self, sentences: Sentences = (), *, padding: Hashable | Set[Hashable] = frozenset()
    ) -> None:
        self._contents = contents_of(sentences, _fillers(padding))

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str | None],
        metadata: Metadata | None = None,
        **options: Unpack[TextOptions],
    ) -> Corpus:
        """Return a corpus with a document for each string of a list or of a data frame's column.

        A missing value is an empty document. `metadata` is a mapping from field to values, a
        pandas, Polars or Arrow frame, or a mapping for each document. A missing cell in a frame
        becomes None. The `options` are the `TextOptions`.

        Examples
        --------
        >>> corpus = Corpus.from_texts(["Strong tea.", None], {"year": [1990, 2020]})
        >>> list(corpus), corpus.documents, corpus.metadata["year"]
        ([['strong', 'tea']], ('0', '1'), (1990, 2020))
        """
        passages = ((text, True) for text in texts_of(column_cells(texts)))
        return cls(_described(contents_of_texts(passages, tokenizer_for(options)), metadata))

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[Sentences | Iterable[Hashable]],
        metadata: Metadata | None = None,
        *,
        padding: Hashable | Set[Hashable] = frozenset(),
        lowercase: bool = True,
    ) -> Corpus:
        """Return a corpus of documents that are already tokenized.

        Each document is a list of sentences, a flat list of tokens, a row of ids or a spaCy
        ``Doc``. `metadata` is as in `from_texts`, and `padding` as in `Corpus`. Plain tokens stay
        as they are. spaCy's are put in lower case, unless `lowercase` is False.

        Examples
        --------
        >>> Corpus.from_documents([["strong", "tea"], [["old", "ale"], ["cold", "ale"]]])
        <Corpus: 2 documents, 6 tokens, counted by word>
        """
        contents = contents_of_documents(documents, _fillers(padding), lowercase)
        return cls(_described(contents, metadata))

    @property
    def documents(self) -> tuple[str, ...]:
        """The name of each document: its file, its id or else its number from 0."""
        documents = self._contents.documents
        return tuple(map(documents.name, range(len(documents.starts) - 1)))

    @property
    def metadata(self) -> Mapping[str, tuple[object, ...]]:
        """For each field, its value in each document."""
        return MappingProxyType(self._contents.documents.metadata or {})

    @property
    def layers(self) -> tuple[str, ...]:
        """The names that `layer` takes."""
        return tuple(self._contents.layers)

    @property
    def size(self) -> int:
        """The number of tokens. ``len(corpus)`` is the number of sentences."""
        return len(self._contents.ids)

    def select(self, mask: Iterable[bool] | None = None, /, **fields: object) -> Corpus:
        """Return a corpus of the documents that meet every condition.

        `mask` has a boolean for each document. A keyword names a field of the metadata, or
        ``document`` for the name, and gives a value, a collection of values, or a function. Case
        and stray space make no difference to a value, except in the name of a document or a file.

        Examples
        --------
        >>> corpus = Corpus.from_texts(["Tea.", "Ale.", "Jam."], {"party": ["Whig", "whig ", None]})
        >>> corpus.select(party="Whig").documents, corpus.select([False, True, True]).documents
        (('0', '1'), ('1', '2'))
        """
        chosen = np.ones(len(self._contents.documents.starts) - 1, bool)
        if mask is not None:
            given = np.array(as_list(column_cells(mask, missing=False)))
            if given.shape != chosen.shape or (given.size and given.dtype != bool):
                raise ValueError(f"select needs True or False for each of {len(chosen)} documents")
            chosen &= given.astype(bool)
        columns = {"document": self.documents if "document" in fields else (), **self.metadata}
        for field, wanted in fields.items():
            chosen &= matching(columns, field, wanted)
        return Corpus(self._contents.of_documents(np.flatnonzero(chosen)))

    def layer(self, name: str) -> Corpus:
        """Return the same corpus, counted by another layer, such as ``"lemma"`` or ``"tag"``.

        Examples
        --------
        >>> from io import StringIO
        >>> from exactness.corpus import read_vertical
        >>> list(read_vertical(StringIO("Teas\\tNOUN\\ttea\\n")).layer("lemma"))
        [['tea']]
        """
        return Corpus(self._contents.by_layer(name))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the corpus to one file, which `open` and every subcommand take.

        The file keeps the layers and relations, the text as it was written, the metadata with its
        types, and the options that the text was read with. It is written whole or not at all, and
        may replace the file that this corpus was opened from. Every later release can open it.

        Tokens and metadata may be strings, numbers, bytes, dates, times, paths, None, and tuples,
        lists, sets and dicts of those. Of a ``tokenizer`` function only the name is kept.

        Examples
        --------
        >>> import tempfile
        >>> folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        >>> Corpus.from_texts(["Strong tea.", "Old ale."]).save(f"{folder.name}/drinks.corpus")
        >>> Corpus.open(f"{folder.name}/drinks.corpus")
        <Corpus: 2 documents, 4 tokens, counted by word>
        >>> folder.cleanup()
        """
        save_to_file(self._contents, os.fspath(path))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Corpus:
        """Return the corpus that `save` wrote to this file.

        The file is mapped into memory and not loaded, so only the parts that are used take room.
        It holds no pickle, and opening it runs no code from it. While the corpus is in use, the
        file may be deleted or saved over, but another program must not write into it.

        Raises
        ------
        ValueError
            If the file is damaged, cut short, from a later release, or not a saved corpus.
        """
        return cls(opened_file(os.fspath(path)))

    def __iter__(self) -> Iterator[list[Any]]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents.sentence_bounds) - 1

    def __repr__(self) -> str:
        documents = len(self._contents.documents.starts) - 1
        return (
            f"<Corpus: {documents:,} document{'s' * (documents != 1)}, {self.size:,} tokens, "
            f"counted by {self._contents.counted_by}>"
        )

    def __getstate__(self) -> State:
        return saved_contents(self._contents)

    def __setstate__(self, state: State) -> None:
        self._contents = opened_contents(state)


Corpus.__module__ = "exactness.corpus"  # the name in users' pickles


def _fillers(padding: Hashable | Set[Hashable]) -> Collection[object]:
    return padding if isinstance(padding, Set | list) else [padding]


def _described(contents: Contents, metadata: Metadata | None) -> Contents:
    starts = contents.documents.starts
    return contents.described(None, columns_of(plain_metadata(metadata), len(starts) - 1))
