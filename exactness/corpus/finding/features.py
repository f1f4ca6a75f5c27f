"""What a row of a ranking counts. Each kind of feature finds its own occurrences in a corpus."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from ..store.contents import Contents
from ..store.ragged import Ints, ranges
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
from .relations import INVERSE, Relation, related_stretches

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
    """A word in the window of any of these nodes. The stretches are those of the nodes."""

    nodes: tuple[Node, ...]
    left: int
    right: int

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        collocates = sequences(contents, _numbers(contents, words[-1:]))
        return Stretches.in_order(
            [
                having_near(contents, occurrences(contents, x), collocates, self.left, self.right)
                for x in self.nodes
            ]
        )


@dataclass(frozen=True)
class RelatedPair(Feature):
    """A head and its dependent."""

    relation: Relation

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        return related_stretches(contents, self.relation, *_numbers(contents, words))


@dataclass(frozen=True)
class RelatedToNode(Feature):
    """A word that has the row's relation to a node."""

    node: Node

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        relation = str(row["relation"])
        own, (other,) = (
            words_matching(self.node, contents.vocabulary),
            _numbers(contents, words[1:]),
        )
        heads, dependents = (other, own) if relation.endswith(INVERSE) else (own, other)
        return related_stretches(contents, relation.removesuffix(INVERSE), heads, dependents)
