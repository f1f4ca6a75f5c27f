"""The one matcher, which finds a pattern of tokens in a corpus.

It takes a block of sentences at a time. First it finds the rarest run of tokens that a match must
hold, and keeps only the tokens within reach of those. Then it works through the pattern from its
end to its start, noting for each token how far the longest match from there would go. So nothing
is tried twice, and the time is linear in the text.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...arrays.runs import distinct
from ..store.batch import END
from ..store.contents import Contents
from ..store.ragged import Bytes, Ints, Mask, joined, joined_columns, ranges
from .patterns import (
    ANY_TOKEN,
    AllOf,
    Chain,
    Either,
    Pattern,
    Places,
    Repeated,
    Token,
    greatest_length,
)

_TOKENS_AT_A_TIME = 1 << 18
#: How often, in all, the groups of a pattern may have to be repeated over one block.
MOST_REPEATS = 2000
# How rare a token is, is judged from so many stretches of so many tokens.
_SAMPLES, _SAMPLE_LENGTH = 32, 256
# In a row of places, this stands after each stretch that a match must stay within.
_BREAK = -1


class Stretches(NamedTuple):
    """Stretches of tokens, in the order of the text."""

    starts: Ints
    stops: Ints

    def where(self, kept: Mask | Ints | slice) -> Stretches:
        return Stretches(self.starts[kept], self.stops[kept])

    @staticmethod
    def in_order(parts: Sequence[Stretches]) -> Stretches:
        """Those of all the parts, each once."""
        return Stretches(*np.unique(joined_columns(parts, 2), axis=1))


def matches(contents: Contents, pattern: Pattern) -> Stretches:
    """The longest match from each token, within its sentence, unless it lies inside another."""
    if not len(contents.ids):
        return Stretches(joined([]), joined([]))
    anchors = _anchors(pattern, _sample(len(contents.ids)))[1]
    reach = int(min(greatest_length(pattern), len(contents.ids)))
    found = []
    for block in contents.passing(_blocks(contents.gaps)) if reach else ():
        places = [anchor.places_in(block) for anchor in anchors]
        centres = places[0] if len(places) == 1 else distinct(joined(places))
        if isinstance(pattern, Token):
            found.append(Stretches(centres, centres + 1))
        elif len(centres):
            near = _within_reach(contents.gaps, block, centres, reach)
            found.append(_outermost(near, _Slots(near).longest(pattern)))
    return Stretches(*joined_columns(found, 2))


def match_whole(pattern: Pattern, starts: Ints, length: int) -> Mask:
    """Whether the pattern matches exactly so many tokens from each start."""
    places = starts[:, None] + np.arange(length + 1)
    places[:, -1] = _BREAK
    firsts = np.arange(len(starts)) * (length + 1)
    found: Mask = _Slots(places.ravel()).longest(pattern)[firsts] == firsts + length
    return found


class _Anchor(NamedTuple):
    """Conditions on tokens at fixed distances from the first one listed, which is the rarest."""

    conditions: list[tuple[Token, int]]

    def places_in(self, block: slice) -> Ints:
        places: Ints = np.flatnonzero(self.conditions[0][0].matches(block)) + block.start
        for token, distance in self.conditions[1:]:
            if not len(places):
                break
            places = places[
                slice(*places.searchsorted(np.array([block.start, block.stop]) - distance))
            ]
            places = places[token.matches(places + distance)]
        return places


#: Every match that is not empty holds one of the anchors. The number says how common they are.
_Anchors = tuple[float, list[_Anchor]]
_ANYWHERE: _Anchors = np.inf, [_Anchor([(ANY_TOKEN, 0)])]


def _anchors(pattern: Pattern, sample: Places) -> _Anchors:
    match pattern:
        case Token():
            return _anchor_of_run([pattern], sample)
        case Repeated(part, least, _) if least:
            return _anchors(part, sample)
        case Either(options):
            costs, anchors = zip(*(_anchors(x, sample) for x in options))
            return _ANYWHERE if np.inf in costs else (sum(costs), [x for y in anchors for x in y])
        case Chain(parts):
            choices = []
            for is_run, group in groupby(parts, lambda part: isinstance(part, Token)):
                if is_run:
                    choices.append(
                        _anchor_of_run([x for x in group if isinstance(x, Token)], sample)
                    )
                else:
                    choices += [_anchors(x, sample) for x in group]
            return min(choices, key=lambda choice: choice[0])
    return _ANYWHERE


def _anchor_of_run(tokens: list[Token], sample: Places) -> _Anchors:
    conditions = [(x, place) for place, token in enumerate(tokens) for x in _conditions(token)]
    counts = [np.count_nonzero(token.matches(sample)) for token, _ in conditions]
    conditions = [conditions[i] for i in np.argsort(counts, kind="stable")]
    centre = conditions[0][1]
    return float(min(counts)), [_Anchor([(token, place - centre) for token, place in conditions])]


def _conditions(token: Token) -> list[Token]:
    if isinstance(token, AllOf) and token.conditions:
        return [x for condition in token.conditions for x in _conditions(condition)]
    return [token]


def _sample(size: int) -> Places:
    if size <= _SAMPLES * _SAMPLE_LENGTH:
        return slice(0, size)
    return ranges(np.arange(_SAMPLES) * (size // _SAMPLES), np.full(_SAMPLES, _SAMPLE_LENGTH))


def _blocks(gaps: Bytes) -> Iterator[slice]:
    """Whole sentences. Only the gaps near each cut are read, as the rest may still be on disk."""
    start = 0
    while start < len(gaps):
        last, step = start + _TOKENS_AT_A_TIME - 1, 64
        while last < len(gaps) and not (gaps[last : last + step] == END).any():
            last, step = last + step, 2 * step
        if last < len(gaps):
            last += int((gaps[last : last + step] == END).argmax())
        yield slice(start, min(last + 1, len(gaps)))
        start = last + 1


def _within_reach(gaps: Bytes, block: slice, centres: Ints, reach: int) -> Ints:
    """The places that a match could share with a centre, and a break after each stretch of them."""
    bounds = np.append(0, np.flatnonzero(gaps[block] == END) + 1) + block.start
    sentences = bounds.searchsorted(centres, "right")
    starts = np.maximum(centres - reach + 1, bounds[sentences - 1])
    stops = np.minimum(centres + reach, bounds[sentences])
    apart = starts[1:] >= stops[:-1]
    starts, stops = starts[np.append(True, apart)], stops[np.append(apart, True)]
    places = ranges(starts, stops - starts + 1)
    places[(stops - starts + 1).cumsum() - 1] = _BREAK
    return places


def _outermost(places: Ints, ends: Ints) -> Stretches:
    firsts = np.flatnonzero(ends > np.arange(len(ends)))
    ends = ends[firsts]
    kept = np.diff(np.maximum.accumulate(ends), prepend=0) > 0
    return Stretches(places[firsts[kept]], places[ends[kept] - 1] + 1)


class _Slots:
    """A row of places and breaks to match in.

    An array of `ends` has a number for each slot: the furthest slot at which what is left of the
    pattern can end if it starts there, or 0 if it cannot match.
    """

    def __init__(self, places: Ints) -> None:
        self._places, self._is_token, self._repeats = places, places != _BREAK, 0
        self._numbers = np.arange(len(places), dtype=np.min_scalar_type(len(places)))

    def longest(self, pattern: Pattern) -> Ints:
        return self._before(pattern, self._numbers)

    def _before(self, pattern: Pattern, ends: Ints) -> Ints:
        """The ends for this pattern followed by whatever had the given ends."""
        match pattern:
            case Token():
                return _moved(ends, 1, self._fit(pattern))
            case Chain(parts):
                for part in reversed(parts):
                    ends = self._before(part, ends)
                return ends
            case Either(options):
                furthest = np.zeros_like(ends)
                for option in options:
                    np.maximum(furthest, self._before(option, ends), out=furthest)
                return furthest
            case Repeated(Token() as token, least, most):
                return self._before_run(token, least, most, ends)
        return self._before_repeats(pattern, ends)

    def _fit(self, token: Token) -> Mask:
        fits: Mask = token.matches(self._places) & self._is_token
        return fits

    def _before_run(self, token: Token, least: int, most: float, ends: Ints) -> Ints:
        """Each step doubles the number of repeats that have been tried."""
        misfits = np.where(self._fit(token), len(ends) - 1, self._numbers)
        runs = np.minimum.accumulate(misfits[::-1])[::-1] - self._numbers
        longest = int(runs.max(initial=0))
        if least > longest:
            return np.zeros_like(ends)
        tried, optional = 0, int(min(most, longest)) - least
        while tried < optional:
            step = min(tried + 1, optional - tried)
            ends, tried = np.maximum(ends, _moved(ends, step, runs >= step)), tried + step
        return _moved(ends, least, runs >= least)

    def _before_repeats(self, pattern: Repeated, ends: Ints) -> Ints:
        """A group is repeated until one more repeat changes nothing."""
        for is_optional, times in (True, pattern.most - pattern.least), (False, pattern.least):
            while times > 0:
                self._repeats, times = self._repeats + 1, times - 1
                if self._repeats > MOST_REPEATS:
                    raise ValueError(
                        f"the groups in this pattern repeat more than {MOST_REPEATS:,} times, "
                        "which is the limit; give them a bound, as in (...){1,20}"
                    )
                previous, ends = ends, self._before(pattern.part, ends)
                if is_optional:
                    ends = np.maximum(ends, previous)
                if np.array_equal(ends, previous):
                    break
        return ends


def _moved(ends: Ints, step: int, fits: Mask) -> Ints:
    """The ends of the slots that lie so many tokens further on, where those tokens fit."""
    moved, kept = np.zeros_like(ends), slice(len(ends) - step)
    np.multiply(ends[step:], fits[kept], out=moved[kept])
    return moved
