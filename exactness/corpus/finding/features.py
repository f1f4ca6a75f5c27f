"""What a row of a ranking counts. Each kind of feature finds its own occurrences in a corpus."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from ..store.contents import Contents
from ..store.ragged import Ints, ranges
from .neighbours import checked_window, leading_out
from .nodes import (
    Node,
    Stretches,
    having_near,
    occurrences,
    places_of,
    sequences,
    windows,
    words_matching,
)
from .relations import RelatedPairs, Relation, pairs_under, related_places, sketch_pairs

Words = tuple[Hashable, ...]
#: The values of a row, by the names of their columns.
RowValues = Mapping[str, object]


@dataclass(frozen=True)
class Feature(ABC):
    #: The layer that the words are from, or None for whichever the corpus is counted by.
    layer: str | None

    def occurrences(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        """The stretches of text that a row with these words stands for."""
        return self.find(contents.by_layer(self.layer), words, row)

    @abstractmethod
    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        """Look for them in a corpus that is already counted by the right layer."""


def _numbers(contents: Contents, words: Words) -> list[Ints]:
    return [words_matching(word, contents.vocabulary, exactly=True) for word in words]


@dataclass(frozen=True)
class WordSequence(Feature):
    """One word, or several that stand one after another."""

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        return sequences(contents, _numbers(contents, words))


@dataclass(frozen=True)
class WindowPair(Feature):
    """Two words that are at most `window` tokens apart."""

    window: int
    in_either_order: bool = False

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        first, second = (places_of(contents.ids, x) for x in _numbers(contents, words))
        orders = [(first, second), (second, first)] if self.in_either_order else [(first, second)]
        return Stretches.in_order([self._followed(contents, *order) for order in orders])

    def _followed(self, contents: Contents, firsts: Ints, seconds: Ints) -> Stretches:
        stops = windows(contents, Stretches(firsts, firsts + 1), 0, self.window).stops
        low, high = seconds.searchsorted(firsts + 1), seconds.searchsorted(stops)
        return Stretches(firsts.repeat(high - low), seconds[ranges(low, high - low)] + 1)


@dataclass(frozen=True)
class NearNode(Feature):
    """A word in the window of any of these nodes, or else under a relation to one.

    In a window, the stretches are those of the nodes.
    """

    nodes: tuple[Node, ...]
    left: int | None
    right: int | None
    relation: Relation | None = None

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        if self.relation is not None:
            pairs = pairs_under(contents, self.relation)
            return Stretches.in_order([_linked(contents, x, pairs, words[-1]) for x in self.nodes])
        collocates = sequences(contents, _numbers(contents, words[-1:]))
        window = checked_window(self.left, self.right)
        return Stretches.in_order(
            [
                having_near(contents, occurrences(contents, x), collocates, *window)
                for x in self.nodes
            ]
        )


@dataclass(frozen=True)
class RelatedPair(Feature):
    """A head and its dependent."""

    relation: Relation

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        heads, dependents = related_places(contents, self.relation)
        head, dependent = _numbers(contents, words)
        chosen = np.isin(contents.ids[heads], head) & np.isin(contents.ids[dependents], dependent)
        return _from_one_to_the_other(heads[chosen], dependents[chosen])


@dataclass(frozen=True)
class RelatedToNode(Feature):
    """A word that has the row's relation to a node."""

    node: Node
    #: Whether the relations are those of a word sketch, which sets prepositions apart.
    is_sketch: bool = False

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        name = str(row["relation"])
        pairs = sketch_pairs(contents) if self.is_sketch else pairs_under(contents, name)
        chosen = np.array([x == name for x in pairs.names], bool)[pairs.kinds]
        pairs = RelatedPairs(
            pairs.own[chosen], pairs.other[chosen], pairs.kinds[chosen], pairs.names
        )
        return _linked(contents, self.node, pairs, words[-1])


def _linked(contents: Contents, node: Node, pairs: RelatedPairs, collocate: Hashable) -> Stretches:
    """The pairs that lead from a node to this collocate."""
    chosen = leading_out(occurrences(contents, node), pairs)
    chosen &= np.isin(contents.ids[pairs.other], _numbers(contents, (collocate,))[0])
    return _from_one_to_the_other(pairs.own[chosen], pairs.other[chosen])


def _from_one_to_the_other(these: Ints, those: Ints) -> Stretches:
    return Stretches.in_order([Stretches(np.minimum(these, those), np.maximum(these, those) + 1)])
