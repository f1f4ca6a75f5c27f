"""The words of each row, as numbers. A row may have any number of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..counting.table import NO_WORD, FeatureTable
from ..store.ragged import Ints, Rows, WordIds
from ..store.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class RowWords:
    """A column of numbers for each word of a row."""

    vocabulary: Vocabulary
    ids: tuple[WordIds, ...]
    names: tuple[str, ...]
    node: tuple[Hashable, ...] = ()  # what every row has before those words

    def __getitem__(self, rows: Rows | slice) -> RowWords:
        return replace(self, ids=tuple(column[rows] for column in self.ids))

    def tuples(self) -> Iterator[tuple[Hashable, ...]]:
        return zip(*self.columns().values())

    def columns(self) -> dict[str, list[Hashable]]:
        nodes = [[node] * len(self.ids[0]) for node in self.node]
        return dict(zip(self.names, [*nodes, *map(self.vocabulary.words_of, self.ids)]))

    def outer(self) -> Iterator[tuple[Ints, Ints | int]]:
        """The words that may not be stop words, each with its place in the row."""
        return ((ids, place) for place, ids in enumerate(self.ids, len(self.node)))

    def alphabetical(self) -> list[Ints]:
        """Keys to sort the rows by, which do not depend on the order in which words were met."""
        used = np.zeros(len(self.vocabulary) + 1, bool)
        for ids in self.ids:
            used[ids] = True
        present = np.flatnonzero(used[:-1])
        spellings = list(map(str, self.vocabulary.words_of(present)))
        places = np.zeros(len(used), np.int64)  # NO_WORD comes first
        order = sorted(range(len(present)), key=spellings.__getitem__)
        places[present[order]] = np.arange(1, len(present) + 1)
        keys: list[Ints] = [places[ids] for ids in self.ids]
        two_by_two: list[Ints] = [x * len(used) + y for x, y in zip(keys[::2], keys[1::2])]
        return two_by_two + keys[2 * len(two_by_two) :]


class PhraseWords(RowWords):
    """Rows of different lengths, shown as one column."""

    def lengths(self) -> Ints:
        lengths: Ints = np.count_nonzero(np.array(self.ids) != NO_WORD, axis=0)
        return lengths

    def tuples(self) -> Iterator[tuple[Hashable, ...]]:
        rows = zip(*map(self.vocabulary.words_of, self.ids))
        return (words[:length] for words, length in zip(rows, self.lengths().tolist()))

    def columns(self) -> dict[str, list[Hashable]]:
        return {self.names[0]: [" ".join(map(str, words)) for words in self.tuples()]}

    def outer(self) -> Iterator[tuple[Ints, Ints | int]]:
        last = self.lengths() - 1
        yield self.ids[0], 0
        yield np.array(self.ids)[last, np.arange(len(last))], last


def words_of_features(table: FeatureTable) -> RowWords:
    """A row for each feature of the table."""
    if table.max_length == 1:
        return RowWords(table.vocabulary, tuple(table.ids), ("word",))
    return PhraseWords(table.vocabulary, tuple(table.ids), ("phrase",))
