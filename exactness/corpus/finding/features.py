"""What a row of a ranking counts. Each kind of feature finds its own occurrences in a corpus."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..store.batch import SPACE
from ..store.contents import Contents
from ..store.metadata import column_of, matching
from ..store.ragged import Ints, ranges
from ..store.vocabulary import VocabularyBuilder
from .matcher import Stretches, matches
from .neighbours import checked_window, having_near, leading_out, windows
from .nodes import Node, occurrences
from .patterns import AfterGap, Among, chained, preceded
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


def _token(contents: Contents, word: Hashable) -> Among:
    """A word of a ranking is a token, and never a pattern."""
    numbers = contents.vocabulary.numbers
    found = np.array([numbers[word]] if word in numbers else [], np.intp)
    return Among(contents.layers[contents.counted_by], found)


@dataclass(frozen=True)
class WordSequence(Feature):
    """One word, or several that stand one after another."""

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        first, *rest = (_token(contents, word) for word in words)
        gap = AfterGap(contents.gaps, SPACE)
        found = matches(contents, chained([first, *(preceded(x, gap) for x in rest)]))
        if not rest:
            return found
        # As in `Contents.goes_on`, it is the word that makes a token punctuation, in any layer.
        vocabulary, ids = contents.layers["word"]
        tokens = ids[found.starts[:, None] + np.arange(len(words))]
        return found.where(~vocabulary.punctuation[tokens].any(axis=1))


@dataclass(frozen=True)
class WindowPair(Feature):
    """Two words that are at most `window` tokens apart."""

    window: int
    in_either_order: bool = False

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        first, second = (matches(contents, _token(contents, x)).starts for x in words)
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
        collocates = matches(contents, _token(contents, words[-1]))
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
        head, dependent = (_token(contents, word) for word in words)
        chosen = head.matches(heads) & dependent.matches(dependents)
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
    chosen &= _token(contents, collocate).matches(pairs.other)
    return _from_one_to_the_other(pairs.own[chosen], pairs.other[chosen])


def _from_one_to_the_other(these: Ints, those: Ints) -> Stretches:
    return Stretches.in_order([Stretches(np.minimum(these, those), np.maximum(these, those) + 1)])


@dataclass(frozen=True)
class NodeInGroup(Feature):
    """A node, in the documents whose `field` has the value that the row gives in `column`."""

    node: Node
    field: str
    column: str

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        found = occurrences(contents, self.node)
        values = {self.field: values_of(contents, self.field)}
        is_wanted = matching(values, self.field, [row[self.column]])
        return found.where(is_wanted[contents.documents.of_tokens(found.starts)])


def values_of(contents: Contents, field: str) -> Sequence[object]:
    """Each document's value of a field. The field ``"document"`` is its name, made distinct."""
    documents = contents.documents
    fields: dict[str, Sequence[object]] = {"document": (), **(documents.metadata or {})}
    if field == "document" and not fields[field]:
        return _told_apart(documents.names or ()) or range(len(documents.starts) - 1)
    return column_of(fields, field)


def _told_apart(names: Sequence[str]) -> Sequence[str]:
    """Documents that share a name are numbered, as in "minutes (1)" and "minutes (2)"."""
    counts, seen, distinct = Counter(names), Counter[str](), []
    for name in names:
        label = name
        while counts[label] > (label == name):
            seen[name] += 1
            label = f"{name} ({seen[name]})"
        distinct.append(label)
    return distinct


@dataclass(frozen=True)
class FormOfLines(Feature):
    """Those lines of a concordance whose node is the row's form, in the layer `form_layer`."""

    find_lines: Callable[[Contents], Stretches]
    form_layer: str

    def find(self, contents: Contents, words: Words, row: RowValues) -> Stretches:
        found = self.find_lines(contents)
        forms, numbers = forms_of(contents.by_layer(self.form_layer), found)
        return found.where(np.array([x == row["form"] for x in forms], bool)[numbers])


def forms_of(contents: Contents, found: Stretches) -> tuple[list[str], Ints]:
    """The distinct sequences of words in some stretches, and which of them each stretch has."""
    words, lengths = contents.vocabulary.spellings, found.stops - found.starts
    numbering, numbers = VocabularyBuilder(), np.zeros(len(lengths), np.intp)
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        ids = contents.ids[found.starts[rows, None] + np.arange(length)]
        keys = ids.view(np.dtype((np.void, ids.itemsize * length))).ravel()
        _, examples, inverse = np.unique(keys, return_index=True, return_inverse=True)
        forms = [" ".join([str(words[x]) for x in row]) for row in ids[examples].tolist()]
        numbers[rows] = numbering.ids_of(forms)[inverse]
    return list(map(str, numbering.build())), numbers
