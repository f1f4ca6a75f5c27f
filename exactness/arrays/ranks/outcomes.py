"""Null distributions that are listed in full.

The scores depend only on the place. So one sweep that adds a unit at a time gives the distribution
for every number of units that may have a word. It only adds positive numbers, so nothing cancels.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...core._numerics.tail import step_ratios
from ..arithmetic import Floats, Integers
from ..runs import Ints, offsets_of
from .deals import Deals


class Outcomes(NamedTuple):
    """Every total that each deal can give, in ascending order, one deal after another."""

    deals: Ints
    totals: Integers
    probabilities: Floats
    at_most: Floats
    at_least: Floats

    def find(self, deals: Ints, totals: Integers) -> Ints:
        """Where these outcomes are listed."""
        return ((self.deals << 32) + self.totals).searchsorted((deals << 32) + totals)

    def bounds(self, deals: int) -> Ints:
        """Where the outcomes of each of so many deals start, and last of all where they end."""
        return offsets_of(np.bincount(self.deals, minlength=deals))


def outcomes_of(deals: Deals, listed: Ints) -> Outcomes:
    """The outcomes of the deals with these numbers."""
    parts = []
    for numbers, lowest, step, shares in _distributions(deals, listed):
        rows, columns = possible = shares.nonzero()
        tails = shares.cumsum(1)[possible], shares[:, ::-1].cumsum(1)[:, ::-1][possible]
        totals = (lowest[rows] + columns) * step[rows]
        parts.append((numbers[rows], totals, shares[possible], *tails))
    joined = list(map(np.concatenate, zip(*parts)))
    order = joined[0].argsort(kind="stable")
    return Outcomes(*(column[order] for column in joined))


def _distributions(deals: Deals, listed: Ints) -> Iterator[tuple[Ints, Integers, Integers, Floats]]:
    """Yield the numbers of some deals, and a `lowest`, a `step` and a row of chances for each.

    The chance in a column is that of the total (lowest + column) * step.
    """
    one_score = deals.has_one_score()[listed]
    numbers = listed[one_score]
    yield numbers, *_hypergeometric(deals.take(numbers))
    others = listed[~one_score]
    shapes = np.column_stack([deals.units, deals.targets, deals.top])[others]
    for units, targets, top in set(map(tuple, shapes.tolist())):
        numbers = others[(shapes == (units, targets, top)).all(1)]
        having = deals.having[numbers]
        shares = _swept(units, targets, top, int(having.max()))[having]
        yield numbers, np.zeros_like(having), np.ones_like(having), shares


def _hypergeometric(deals: Deals) -> tuple[Integers, Integers, Floats]:
    units, targets, having, top = deals
    lowest, spans = np.maximum(having - (units - targets), 0), deals.spans()
    steps: Any = np.arange(spans.max(initial=0), dtype=np.float64)
    neither = units - targets - having + lowest
    cells: Any = lowest + 1, targets - lowest, having - lowest, neither + 1
    ratios: Any = next(step_ratios([steps], *(x[:, None] for x in cells)))
    weights = np.ones((len(units), len(steps) + 1))
    np.cumprod(np.maximum(ratios, 0), axis=1, out=weights[:, 1:])
    return lowest, top, weights / weights.sum(1, keepdims=True)


@lru_cache(maxsize=2)  # a study asks about the same numbers of documents again and again
def _swept(units: int, targets: int, top: int, most_having: int) -> Floats:
    """Row m has the chance of each total for a word in m units."""
    scores = top - top * np.arange(units) // units
    highest = offsets_of(scores).tolist()
    # choices[n, k] is the number of ways to deal the target its other units from n, if it has k.
    choices = np.zeros((units + 1, targets + 1))
    choices[:, targets] = 1
    for k in range(targets - 1, -1, -1):
        np.cumsum(choices[:-1, k + 1], out=choices[1:, k])
    # ways[k, t] is the number of ways to choose k of the places so far, with the total t.
    ways = np.zeros((targets + 1, highest[targets] + top + 1))
    ways[0, 0] = 1
    shares = np.zeros((most_having + 1, ways.shape[1]))
    for m, score in enumerate(scores[:most_having].tolist(), 1):
        fewest, most = max(targets - (units - m), 0), min(m, targets)
        first = max(fewest, 1)
        low, high = (first - 1) * score, highest[most - 1] + 1
        ways[first : most + 1, low + score : high + score] += ways[first - 1 : most, low:high]
        rows, totals = slice(fewest, most + 1), slice(fewest * score, highest[most] + 1)
        shares[m, totals] = choices[units - m, rows] @ ways[rows, totals]
    shares /= choices[units, 0]
    return shares
