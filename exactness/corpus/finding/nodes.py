"""Nodes: the words, phrases and patterns that a user asks about, and where they occur."""

import re
from collections.abc import Hashable, Sequence, Set
from fnmatch import translate
from typing import NamedTuple

import numpy as np

from ...arrays.arithmetic import spans
from ..store.contents import Contents
from ..store.ragged import Ints, Mask, joined, joined_columns, ranges
from ..store.vocabulary import Vocabulary

#: A token; or else a phrase as a string or a tuple, a pattern with ``*``, a set of nodes, or a
#: compiled regular expression that must match a whole word.
Node = Hashable | Set[Hashable] | list[Hashable]

_TOKENS_AT_A_TIME = 1 << 18
# Comparing each token with this many words in turn is quicker than looking it up.
_FEW_WORDS = 6


class Stretches(NamedTuple):
    """Stretches of tokens, in the order of the text."""

    starts: Ints
    stops: Ints

    def where(self, kept: Mask | Ints | slice) -> "Stretches":
        return Stretches(self.starts[kept], self.stops[kept])

    @staticmethod
    def in_order(parts: "Sequence[Stretches]") -> "Stretches":
        """Those of all the parts, each once."""
        return Stretches(*np.unique(joined_columns(parts, 2), axis=1))


def label_of(node: Node) -> Hashable:
    """What a row shows for its node."""
    if isinstance(node, re.Pattern):
        return str(node.pattern)
    if isinstance(node, Set):
        return "|".join(sorted(str(label_of(x)) for x in node))
    return " ".join(str(label_of(x)) for x in node) if isinstance(node, list) else node


def words_matching(word: Node, vocabulary: Vocabulary, exactly: bool = False) -> Ints:
    """The numbers of the words that one place of a node stands for. There may be none.

    With `exactly`, the word is a token from a ranking, and never a pattern.
    """
    if not isinstance(word, set | list) and word in vocabulary.numbers:
        return np.array([vocabulary.numbers[word]])
    if exactly:
        return np.empty(0, np.int64)
    if isinstance(word, Set | list):
        return np.unique(joined([words_matching(x, vocabulary) for x in word]))
    if isinstance(word, str) and "*" in word:
        word = re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", word)))
    if match := getattr(word, "fullmatch", None):
        return np.flatnonzero(vocabulary.where(lambda x: isinstance(x, str) and match(x)))
    if vocabulary.spellings is vocabulary.words:
        return np.empty(0, np.int64)
    return np.flatnonzero(vocabulary.where(lambda x: x == word))


def absent(node: Node, vocabulary: Vocabulary) -> ValueError:
    """The error for a word that was asked for by name, with what may have been meant."""
    hint = ""
    if isinstance(node, str):
        for guess in node.lower(), " ".join(re.findall(r"[\w'*]+", node.lower())):
            parts = guess.split()
            if guess != node and parts and all(len(words_matching(x, vocabulary)) for x in parts):
                hint = f"; {guess!r} does" if len(parts) == 1 else f"; try {guess!r}"
                break
    return ValueError(f"{label_of(node)!r} does not occur in the corpus{hint}")


def occurrences(contents: Contents, node: Node) -> Stretches:
    """Where a node occurs, which it must do. A phrase does not run across punctuation."""
    found = _occurrences(contents, node)
    if not len(found.starts):
        raise absent(node, contents.vocabulary)
    return found


def _occurrences(contents: Contents, node: Node) -> Stretches:
    vocabulary = contents.vocabulary
    parts = _parts(node, vocabulary)
    if isinstance(node, Set) and any(len(_parts(x, vocabulary)) > 1 for x in node):
        found = Stretches.in_order([_occurrences(contents, x) for x in node])
        return found.where(np.diff(found.starts, append=-1) != 0)  # the longest from each place
    return sequences(contents, [words_matching(part, vocabulary) for part in parts])


def _parts(node: Node, vocabulary: Vocabulary) -> Sequence[Node]:
    if isinstance(node, list):
        return node or [""]
    if isinstance(node, str | tuple) and node not in vocabulary.numbers:
        return (node.split() if isinstance(node, str) else node) or [""]
    return [node]


def sequences(contents: Contents, choices: Sequence[Ints]) -> Stretches:
    """Where one word from each choice stands after another. The search starts from the rarest."""
    length = len(choices)
    rarest = int(np.argmin([contents.counts[x].sum() for x in choices])) if length > 1 else 0
    starts = places_of(contents.ids, choices[rarest]) - rarest
    if length > 1:
        ends = contents.phrase_ends
        starts = starts[starts >= 0]
        starts = starts[ends[ends.searchsorted(starts)] >= starts + length - 1]
        for place, words in enumerate(choices):
            starts = starts[np.isin(contents.ids[starts + place], words)]
    return Stretches(starts, starts + length)


def places_of(ids: Ints, words: Ints) -> Ints:
    """Where any of these words stands."""
    places = []
    for span in spans(len(ids) if len(words) else 0, _TOKENS_AT_A_TIME):
        if len(words) > _FEW_WORDS:
            found = np.isin(ids[span], words, kind="table")
        else:
            first, *others = words.tolist()
            found = ids[span] == first
            for word in others:
                found |= ids[span] == word
        places.append(np.flatnonzero(found) + span.start)
    return joined(places)


def windows(contents: Contents, nodes: Stretches, left: int, right: int) -> Stretches:
    """Each node with its window, as far as its sentence goes."""
    bounds, size = contents.sentence_bounds, len(contents.ids)
    sentences = bounds.searchsorted(nodes.starts, "right")
    starts = np.maximum(nodes.starts - min(left, size), bounds[sentences - 1])
    return Stretches(starts, np.minimum(nodes.stops + min(right, size), bounds[sentences]))


class Surroundings(NamedTuple):
    """The places of the tokens to the left of a node, to its right, and of its own."""

    left: Ints
    right: Ints
    own: Ints


def surroundings(contents: Contents, nodes: Stretches, left: int, right: int) -> Surroundings:
    """Each token once, however the windows overlap. It belongs to the nearest node that has it."""
    starts, stops = nodes.starts, np.maximum.accumulate(nodes.stops)
    first, last = windows(contents, Stretches(starts, stops), left, right)
    # What lies between two nodes is shared out at the middle, if both windows reach that far.
    before, after = stops[:-1], np.maximum(starts[1:], stops[:-1])
    reached, covered = np.minimum(last[:-1], after), np.maximum(first[1:], before)
    middle = np.minimum(np.maximum((before + after) // 2, covered), reached)
    last[:-1], first[1:] = middle, np.maximum(middle, covered)
    starts = np.append(starts[0], after)
    return Surroundings(
        ranges(first, starts - first), ranges(stops, last - stops), ranges(starts, stops - starts)
    )


def having_near(
    contents: Contents, nodes: Stretches, others: Stretches, left: int, right: int
) -> Stretches:
    """The nodes that have one of the others in their window."""
    first, last = windows(contents, nodes, left, right)
    stops = np.sort(others.stops)
    before = stops.searchsorted(nodes.starts, "right") > stops.searchsorted(first, "right")
    after = others.starts.searchsorted(last) > others.starts.searchsorted(nodes.stops)
    return nodes.where(before | after)
