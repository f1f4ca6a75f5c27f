"""Patterns of tokens. Every node, query and tag pattern is turned into one of these."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_, or_

import numpy as np

from ..store.contents import Layer
from ..store.ragged import Bytes, Ints, Mask, joined

#: The positions of some tokens in a corpus.
Places = Ints | slice

# Comparing each token with this many labels in turn is quicker than looking it up.
_FEW_LABELS = 6


class Token(ABC):
    """A pattern of exactly one token."""

    @abstractmethod
    def matches(self, places: Places) -> Mask: ...


@dataclass(frozen=True, eq=False)
class Among(Token):
    """A token whose word, or other label, has one of these numbers."""

    layer: Layer
    numbers: Ints

    def matches(self, places: Places) -> Mask:
        ids = self.layer.ids[places]
        if 0 < len(self.numbers) <= _FEW_LABELS:
            found: Mask = reduce(or_, (ids == number for number in self.numbers.tolist()))
            return found
        return self._is_wanted.take(ids)

    @cached_property
    def _is_wanted(self) -> Mask:
        is_wanted = np.zeros(len(self.layer.vocabulary), bool)
        is_wanted[self.numbers] = True
        return is_wanted


@dataclass(frozen=True, eq=False)
class AfterGap(Token):
    """A token that follows a gap no wider than `widest`, such as a hyphen or a space."""

    gaps: Bytes
    widest: int

    def matches(self, places: Places) -> Mask:
        return self.gaps[_listed(places) - 1] <= self.widest


@dataclass(frozen=True, eq=False)
class At(Token):
    """A token at one of these places, which are in order. There is at least one."""

    places: Ints

    def matches(self, places: Places) -> Mask:
        places = _listed(places)
        found: Mask = self.places.take(self.places.searchsorted(places), mode="clip") == places
        return found


@dataclass(frozen=True, eq=False)
class Not(Token):
    token: Token

    def matches(self, places: Places) -> Mask:
        return ~self.token.matches(places)


@dataclass(frozen=True, eq=False)
class AllOf(Token):
    """A token that meets every condition. With no conditions, that is any token."""

    conditions: Sequence[Token] = ()

    def matches(self, places: Places) -> Mask:
        size = places.stop - places.start if isinstance(places, slice) else len(places)
        return reduce(and_, (x.matches(places) for x in self.conditions), np.ones(size, bool))


@dataclass(frozen=True, eq=False)
class AnyOf(Token):
    conditions: Sequence[Token]

    def matches(self, places: Places) -> Mask:
        return reduce(or_, (x.matches(places) for x in self.conditions))


@dataclass(frozen=True, eq=False)
class Chain:
    """Patterns that follow one another."""

    parts: Sequence[Pattern]


@dataclass(frozen=True, eq=False)
class Either:
    options: Sequence[Pattern]


@dataclass(frozen=True, eq=False)
class Repeated:
    part: Pattern
    least: int
    most: float  # infinite for * and +


Pattern = Token | Chain | Either | Repeated
ANY_TOKEN = AllOf()
NO_TOKEN = Not(ANY_TOKEN)


def chained(parts: Sequence[Pattern]) -> Pattern:
    """The parts one after another, with no chain inside a chain."""
    flat = [x for part in parts for x in (part.parts if isinstance(part, Chain) else [part])]
    return flat[0] if len(flat) == 1 else Chain(flat) if flat else NO_TOKEN


def any_token_of(tokens: Sequence[Token]) -> Token:
    """A token that matches any of these. Labels of one layer are pooled, and so tested at once."""
    if len(tokens) == 1:
        return tokens[0]
    by_layer: dict[int, list[Among]] = {}
    for token in tokens:
        if isinstance(token, Among):
            by_layer.setdefault(id(token.layer), []).append(token)
    pooled = [Among(x[0].layer, joined([y.numbers for y in x])) for x in by_layer.values()]
    conditions = [*pooled, *(x for x in tokens if not isinstance(x, Among) and x is not NO_TOKEN)]
    return conditions[0] if len(conditions) == 1 else AnyOf(conditions) if conditions else NO_TOKEN


def either(options: Sequence[Pattern]) -> Pattern:
    """Any of the options. Those of one token become one `Token`."""
    flat = [x for y in options for x in (y.options if isinstance(y, Either) else [y])]
    token = any_token_of([x for x in flat if isinstance(x, Token)])
    longer = [x for x in flat if not isinstance(x, Token)]
    kept = longer if longer and token is NO_TOKEN else [token, *longer]
    return kept[0] if len(kept) == 1 else Either(kept)


def preceded(pattern: Pattern, gap: AfterGap) -> Pattern:
    """The pattern, where it starts after such a gap. A repetition may start after any gap."""
    match pattern:
        case Token():
            return AllOf([pattern, gap])
        case Chain(parts):
            return chained([preceded(parts[0], gap), *parts[1:]])
        case Either(options):
            return Either([preceded(x, gap) for x in options])
    return pattern


def greatest_length(pattern: Pattern) -> float:
    """The most tokens that a match can have, which may be infinite."""
    match pattern:
        case Chain(parts):
            return sum(map(greatest_length, parts))
        case Either(options):
            return max(map(greatest_length, options))
        case Repeated(part, _, most):
            length = greatest_length(part)
            return float(most) * length if most and length else 0
    return 1


def _listed(places: Places) -> Ints:
    return np.arange(places.start, places.stop) if isinstance(places, slice) else places
