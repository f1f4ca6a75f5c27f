"""A stretch of text as arrays, and the sources that give such batches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .metadata import Columns
from .ragged import Bytes, Ints, Positions, WordIds
from .vocabulary import TextRules, Vocabulary

# What follows a token, from the slightest gap to the widest.
HYPHEN, SPACE, PUNCTUATION, END = range(4)


class Batch(NamedTuple):
    """Whole sentences, laid end to end."""

    ids: WordIds  # each token's number in the vocabulary
    gaps: Bytes  # what follows each token
    document_starts: Positions  # where the documents begin that do so in this batch
    documents_before: int  # how many began in earlier batches
    given_bounds: Positions | None = None  # those of a user's own sentences, which may be empty

    def documents(self) -> Ints:
        """The number of each token's document."""
        lengths = np.diff(self.document_starts, prepend=0, append=len(self.ids))
        first = self.documents_before - 1
        return np.arange(first, first + len(lengths), dtype=np.int32).repeat(lengths)

    def sentence_bounds(self) -> Positions:
        if self.given_bounds is not None:
            return self.given_bounds
        return np.append(0, np.flatnonzero(self.gaps == END) + 1)


class Description(NamedTuple):
    """What is known of some documents, apart from their text."""

    names: Sequence[str] | None = None  # None if they are known by their numbers
    metadata: Columns | None = None


class Source(ABC):
    """One reading of a corpus or a stream. Analyses see all their input in this form."""

    #: The word that has each number. It may grow while the batches are read.
    words: Sequence[Hashable]
    #: Whether there are two documents or more. It is certain once the batches are read.
    has_documents: bool
    #: False if it is known beforehand that there is only one.
    may_have_documents = True
    #: Whether the batches come from array operations, which leave the interpreter free.
    is_read_in_arrays = True
    #: The layer that the words are from, if the source has layers.
    counted_by: str | None = None
    #: The options that the text was read with, unless it came as tokens.
    text_options: TextRules | None = None
    #: Whether it is plain token lists or rows of ids, which a comparison takes one by one.
    rows_are_units = False
    #: Gives the documents' names and metadata, once the batches are read.
    describe: Callable[[], Description] = Description
    #: Gives up to so many sources of whole documents that can be read in its place, if it can.
    shards: Callable[[int], Sequence["Source"]] | None = None

    @abstractmethod
    def batches(self) -> Iterator[Batch]: ...

    @property
    def vocabulary(self) -> Vocabulary:
        """The words, once the batches are read."""
        return Vocabulary(self.words, self.text_options)

    def __iter__(self) -> Iterator[list[Any]]:
        """The sentences."""
        for batch in self.batches():
            tokens = list(map(self.words.__getitem__, batch.ids.tolist()))
            yield from (tokens[i:j] for i, j in pairwise(batch.sentence_bounds().tolist()))
