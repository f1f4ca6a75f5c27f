"""Nodes: the words, phrases, patterns and queries that a user asks about, and where they occur."""

from collections.abc import Hashable, Iterator, Set

import numpy as np

from ..store.batch import END, SPACE, Source
from ..store.contents import Contents, Documents, Layer
from ..store.ragged import Ints
from ..store.vocabulary import Vocabulary
from ..text.user_words import spelt
from .absence import why_absent
from .cql import QueryReader, is_query
from .expressions import expression_pattern
from .matcher import Stretches, matches
from .patterns import Pattern, chained, either, greatest_length
from .words import WordReader

#: A token; or else a phrase as a string or a tuple, a pattern with ``*``, a query in CQL, a set of
#: nodes, or a compiled regular expression that must match whole words.
Node = Hashable | Set[Hashable] | list[Hashable]

# The reason why a large set was not found is sought in so many of its members.
_MEMBERS_EXPLAINED = 20


def label_of(node: Node, vocabulary: Vocabulary | None = None) -> Hashable:
    """What a row shows for its node. Given a vocabulary, words are spelt as they are there."""
    if _is_expression(node):
        return str(getattr(node, "pattern", node))
    if isinstance(node, Set):
        return "|".join(sorted({str(label_of(x, vocabulary)) for x in node}))
    if isinstance(node, list):
        return " ".join(str(label_of(x, vocabulary)) for x in node)
    if vocabulary is None or not isinstance(node, str) or is_query(node):
        return node
    return " ".join(map(str, spelt(node, vocabulary)))


def occurrences(contents: Contents, node: Node) -> Stretches:
    """Where a node occurs. If it is found nowhere, the error says why."""
    found = matches(contents, _pattern_of(node, contents))
    if not len(found.starts):
        raise _absent(node, contents)
    return found


def words_matching(node: Node, vocabulary: Vocabulary) -> Ints:
    """The numbers of the words that `first` or `second` asks for. There may be none."""
    words = _word_list(vocabulary)
    pattern = _pattern_of(frozenset(node) if isinstance(node, list) else node, words)
    found = matches(words, pattern).starts
    if not len(found) or not isinstance(node, Set | list):
        _check_one_word(node, pattern)
    return found


def absent(node: Node, vocabulary: Vocabulary) -> ValueError:
    """The error for a node that `words_matching` does not find."""
    return _absent(node, _word_list(vocabulary))


def as_words(fixed: dict[int, Node], source: Source) -> dict[int, Node]:
    """The nodes of `first` and `second`, made fit for `words_matching`, which sees no layers.

    A query becomes the set of words that match it in at least half of their occurrences.
    """
    if not isinstance(source, Contents):
        return fixed
    return {
        place: _words_of_query(node, source) if any(map(is_query, _members(node))) else node
        for place, node in fixed.items()
    }


def _words_of_query(node: Node, source: Contents) -> Node:
    node = frozenset(node) if isinstance(node, list) else node
    _check_one_word(node, _pattern_of(node, source))
    ids = source.ids[occurrences(source, node).starts]
    counts = np.bincount(ids, minlength=len(source.words))
    words = source.vocabulary.words_of(np.flatnonzero(2 * counts >= source.counts))
    if not words:
        raise ValueError(f"no word matches {label_of(node)!r} in half of its occurrences or more")
    return frozenset(words)


def _pattern_of(node: Node, contents: Contents) -> Pattern:
    words, numbers = WordReader(contents), contents.vocabulary.numbers

    def pattern(node: Node) -> Pattern:
        if isinstance(node, Set):
            return either(list(map(pattern, node)))
        if isinstance(node, list) or (isinstance(node, tuple) and not _is_token(node, contents)):
            parts = list(map(pattern, node))
            return chained([*parts[:1], *(words.after(SPACE, x) for x in parts[1:])])
        if isinstance(node, str):
            is_cql = node not in numbers and is_query(node)
            return QueryReader(node, contents).read() if is_cql else words.phrase(node)
        if isinstance(source := getattr(node, "pattern", None), str) and _is_expression(node):
            return either([expression_pattern(node, contents), *words.split_alternatives(source)])
        return words.token(node)

    return pattern(node)


def _is_token(node: tuple[object, ...], contents: Contents) -> bool:
    return not any(isinstance(x, set | list) for x in node) and node in contents.vocabulary.numbers


def _is_expression(node: Node) -> bool:
    return hasattr(node, "fullmatch")


def _members(node: Node) -> Iterator[Node]:
    if isinstance(node, Set | list | tuple):
        for member in sorted(node, key=str) if isinstance(node, Set) else node:
            yield from _members(member)
    else:
        yield node


def _check_one_word(node: Node, pattern: Pattern) -> None:
    if greatest_length(pattern) > 1:
        raise ValueError(
            f"first and second each choose one word of a row, but {label_of(node)!r:.200} has "
            "several; collocates and concordance take a phrase as their node"
        )


def _word_list(vocabulary: Vocabulary) -> Contents:
    """A corpus in which each word is a sentence, at the place that has its number."""
    size = len(vocabulary)
    layers = {"word": Layer(vocabulary, np.arange(size))}
    return Contents(layers, np.full(size, END, np.uint8), Documents(np.array([0, size])))


def _absent(node: Node, contents: Contents) -> ValueError:
    def occurs(text: Node) -> bool:
        try:
            return bool(len(matches(contents, _pattern_of(text, contents)).starts))
        except ValueError:  # a guess need not be a valid query
            return False

    members = list(_members(node))[:_MEMBERS_EXPLAINED]
    if not isinstance(node, Set):  # a part of a phrase that does occur is not the reason
        members = [x for x in members if x is node or not occurs(x)]
        if not members and all(isinstance(x, str) for x in _members(node)):
            members = [" ".join(map(str, _members(node)))]
    return ValueError(why_absent(label_of(node, contents.vocabulary), members, contents, occurs))
