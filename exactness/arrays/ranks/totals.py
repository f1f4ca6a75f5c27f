"""From counts to ranks, and from ranks to the target's total for each word."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arithmetic import Floats, Integers
from ..runs import Ints, Mask, numbered, offsets_of, run_bounds
from .deals import Deals, top_score
from .hashing import Hashes, mixed


class Entries(NamedTuple):
    """A sparse table of units by words. A cell is listed once, or not at all if it is 0."""

    units: Ints
    words: Ints
    counts: Ints

    def take(self, chosen: Ints | Mask) -> Entries:
        rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Entries(*(column.take(rows) for column in self))


class Units(NamedTuple):
    """What the test knows of each unit."""

    is_target: Mask
    strata: Ints  # numbered from 0
    lengths: Ints | Floats  # a count over this is a rate
    precedence: Ints  # which of two units comes first, where their rates are equal


class Totals(NamedTuple):
    """Each word's total, with a part for each stratum in which it occurs."""

    observed: Integers
    deals: Deals
    part_words: Ints  # the word that each part belongs to
    part_deals: Ints  # and the number of its deal
    is_stratified: bool
    copies: Ints  # how many words each stands for

    def starting_with(self, chosen: Ints) -> Totals:
        """Put these ascending words first. The others are kept only to make up their family.

        Others that have the same single deal become one word, with copies.
        """
        if len(chosen) == len(self.observed):
            return self
        strata = np.bincount(self.part_words, minlength=len(self.observed))
        strata[chosen] = 0
        kept = np.append(chosen, np.flatnonzero(strata > 1))
        numbers = np.full(len(strata), -1)
        numbers[kept] = np.arange(len(kept))
        is_kept = numbers[self.part_words] >= 0
        deals, copies = np.unique(self.part_deals[~is_kept], return_counts=True)
        merged = len(kept) + np.arange(len(deals))
        return self._replace(
            observed=np.append(self.observed[kept], np.zeros_like(deals)),
            part_words=np.append(numbers[self.part_words[is_kept]], merged),
            part_deals=np.append(self.part_deals[is_kept], deals),
            copies=np.append(np.ones_like(kept), copies),
        )

    @staticmethod
    def joined(tests: Sequence[Totals]) -> Totals:
        """The words of several tests, one test after another."""
        if len(tests) == 1:
            return tests[0]
        words = offsets_of(np.array([len(x.observed) for x in tests]))
        deals = offsets_of(np.array([len(x.deals.units) for x in tests]))
        return Totals(
            np.concatenate([x.observed for x in tests]),
            Deals(*map(np.concatenate, zip(*(x.deals for x in tests)))),
            np.concatenate([x.part_words + first for x, first in zip(tests, words)]),
            np.concatenate([x.part_deals + first for x, first in zip(tests, deals)]),
            any(x.is_stratified for x in tests),
            np.concatenate([x.copies for x in tests]),
        )


def precedence_of(contents: Hashes, labels: Ints | Mask) -> Ints:
    """An order of the units that follows from a hash of their contents, not from their labels.

    Units with the same contents are shuffled in a way that does not depend on their given order.
    """
    kinds = mixed(contents) + labels.astype(np.uint64)
    order = kinds.argsort()
    bounds = run_bounds(kinds[order])
    copy_numbers = np.arange(len(order)) - bounds[:-1].repeat(np.diff(bounds))
    shuffled = mixed(mixed(kinds[order]) + copy_numbers.astype(np.uint64))
    precedence = np.empty(len(order), np.intp)
    precedence[order[np.lexsort((shuffled, contents[order]))]] = np.arange(len(order))
    return precedence


def rank_totals(entries: Entries, units: Units, words: int) -> Totals:
    """The totals of so many words. A stratum that lacks one of the two sides adds nothing."""
    sizes = np.bincount(units.strata)
    targets = np.bincount(units.strata[units.is_target], minlength=len(sizes))
    is_mixed = (targets > 0) & (targets < sizes)
    if not is_mixed.all():
        entries = entries.take(is_mixed[units.strata][entries.units])
    top = top_score(sizes[is_mixed], targets[is_mixed])

    parts = []
    if len(sizes) == 1 and sizes[0] > 2 * top:
        # All the units that have a rare word score the same, so they need no order.
        having = np.bincount(entries.words, minlength=words)
        is_common = top * (having - 1) >= sizes[0]
        rare = np.flatnonzero((having > 0) & ~is_common)
        own = entries.words.compress(units.is_target.take(entries.units))
        scores = top * np.bincount(own, minlength=words)[rare]
        parts.append(_Parts(rare, np.zeros_like(rare), having[rare], scores))
        entries = entries.take(is_common.take(entries.words))
    parts.append(_ranked_parts(entries, units, words, top))
    ids, strata, having, scores = map(np.concatenate, zip(*parts))
    observed = np.bincount(ids, scores, words).astype(np.int64)

    # Strata of the same shape share their deals.
    base = int(sizes.max(initial=0)) + 1
    shapes, shape_of = np.unique(sizes * base + targets, return_inverse=True)
    kept = np.flatnonzero(having)
    keys, part_deals = numbered(shape_of[strata[kept]] * base + having[kept])
    shape_numbers, holding = np.divmod(keys.astype(np.int64), base)
    deals = Deals(*np.divmod(shapes[shape_numbers], base), holding, np.full(len(keys), top))
    is_stratified, copies = int(is_mixed.sum()) > 1, np.ones(words, np.intp)
    return Totals(observed, deals, ids[kept], part_deals, is_stratified, copies)


class _Parts(NamedTuple):
    """Each word in each stratum: how many units have it, and what the target's units score."""

    words: Ints
    strata: Ints
    having: Ints
    scores: Ints


def _ranked_parts(entries: Entries, units: Units, words: int, top: int) -> _Parts:
    """Score the target's units by their places among those that have each word."""
    sizes = np.bincount(units.strata)
    ids, holders, rates = _in_order(entries, units, words)
    many = len(sizes) > 1
    bounds = run_bounds(ids.astype(np.int64) * len(sizes) + units.strata[holders] if many else ids)
    starts, having = bounds[:-1], np.diff(bounds)
    strata, is_scored = units.strata[holders[starts]], units.is_target.take(holders)
    if rates is not None:
        # In a pair only the higher rate scores, and a tie says nothing: that is the sign test.
        pairs = np.flatnonzero((having == 2) & (sizes[strata] == 2))
        firsts = starts[pairs]
        having[pairs] = differ = rates[firsts] != rates[firsts + 1]
        is_scored[firsts + 1] = is_scored[firsts[~differ]] = False
    scored = np.flatnonzero(is_scored)
    parts = np.arange(len(starts)).repeat(np.diff(scored.searchsorted(bounds)))
    scores = top - top * (scored - starts[parts]) // sizes[strata][parts]
    totals = np.bincount(parts, scores, len(starts)).astype(np.int64)
    return _Parts(ids[starts], strata, having, totals)


def _in_order(entries: Entries, units: Units, words: int) -> tuple[Ints, Ints, Floats | None]:
    """The entries' words and units, by word, then by stratum, then by falling rate.

    Few pairs of a unit and a count are distinct. Those levels are ranked first, and then one sort
    of plain integers orders all the entries. Their rates come too if any stratum is a pair.
    """
    # Each unit gets a slot for every count up to its highest. A level is a slot that is used.
    most = np.zeros(len(units.strata), entries.counts.dtype)
    np.maximum.at(most, entries.units, entries.counts)
    firsts = offsets_of(most)
    slots, level_of = numbered((firsts - 1).take(entries.units) + entries.counts)
    holders = np.arange(len(most)).repeat(np.diff(slots.searchsorted(firsts)))
    rates = (slots + 1 - firsts[holders]) / units.lengths[holders]
    places = np.unique(-rates, return_inverse=True)[1]
    order = (places * len(units.strata) + units.precedence[holders]).argsort()
    if units.strata.any():
        order = order[units.strata[holders[order]].argsort(kind="stable")]

    bits = len(order).bit_length()
    kind = np.int32 if words << bits < 2**31 else np.int64
    ranks: Ints = np.empty(len(order), kind)
    ranks[order] = np.arange(len(order))
    keys = np.left_shift(entries.words, bits, dtype=kind)
    keys |= ranks.take(level_of)
    keys.sort()
    levels = (keys & (1 << bits) - 1).astype(np.intp)
    has_pairs = (np.bincount(units.strata) == 2).any()
    return keys >> bits, holders[order].take(levels), rates[order][levels] if has_pairs else None
