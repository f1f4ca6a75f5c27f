"""From each word's total to its p-value, by the quickest way that is exact."""

from __future__ import annotations

from functools import cached_property
from math import log

import numpy as np

from ...core._numerics.fisher import quickest_log_pvalue
from ..arithmetic import Floats
from ..evaluation import evaluate_unchecked
from ..runs import Ints
from .family import Family
from .inversion import Inversion
from .outcomes import outcomes_of
from .totals import Totals


def log_pvalues_from(log_tails: Floats, alternative: str) -> Floats:
    """Choose from the two tails. ``"observed"`` is the smaller, and ``"two-sided"`` twice it."""
    sides = {"less": slice(1), "greater": slice(1, 2)}.get(alternative, slice(2))
    doubling = log(2) if alternative == "two-sided" else 0.0
    logs: Floats = np.minimum(log_tails[sides].min(0) + doubling, 0.0)
    return logs


class RankNull:
    """The null distributions of some words' totals."""

    def __init__(self, totals: Totals) -> None:
        self._totals, self._deals, words = totals, totals.deals, len(totals.observed)
        self._is_listed = totals.deals.can_be_listed(is_alone=not totals.is_stratified)
        self._outcomes = outcomes_of(totals.deals, np.flatnonzero(self._is_listed))
        self._strata = np.bincount(totals.part_words, minlength=words)
        # The deal of a word that occurs in one stratum alone, and else -1.
        self._deal = np.full(words, -1)
        self._deal[totals.part_words] = totals.part_deals
        self._deal[self._strata != 1] = -1
        self._log_tails = np.where(self._strata > 0, np.nan, np.zeros((2, 1)))

    def log_tails(self, words: Ints) -> Floats:
        """log P(T <= observed) and log P(T >= observed). Each is computed when first asked for."""
        new = words[np.isnan(self._log_tails[0, words])]
        deals = self._deal[new]
        is_listed = np.append(self._is_listed, False)[deals]  # the False is for a deal of -1
        is_fishers = np.append(self._deals.has_one_score(), False)[deals] & ~is_listed
        ways = self._looked_up, self._by_fisher, self._inverted
        for way, chosen in zip(ways, (is_listed, is_fishers, ~is_listed & ~is_fishers)):
            if chosen.any():
                self._log_tails[:, new[chosen]] = way(new[chosen])
        return self._log_tails[:, words]

    def _looked_up(self, words: Ints) -> Floats:
        at = self._outcomes.find(self._deal[words], self._totals.observed[words])
        return np.log([self._outcomes.at_most[at], self._outcomes.at_least[at]])

    def _by_fisher(self, words: Ints) -> Floats:
        units, targets, having, top = self._deals.take(self._deal[words])
        a = self._totals.observed[words] // top
        b, c, d = targets - a, having - a, units - targets - having + a
        # The left tail is the right tail of the table with its columns swapped.
        both = [np.append(x, y) for x, y in zip((b, a, d, c), (a, b, c, d))]
        logs = evaluate_unchecked(lambda *x: quickest_log_pvalue(*x, "greater"), both)  # type: ignore[call-arg]
        return logs.reshape(2, -1)

    def _inverted(self, words: Ints) -> Floats:
        lowest, _, highest, _ = self._extremes
        inversion = Inversion(self._totals, self._outcomes, self._is_listed)
        with np.errstate(under="ignore", over="ignore"):
            return inversion.log_tails(words, (highest - lowest)[words])

    @cached_property
    def _extremes(self) -> Floats:
        """Each word's lowest total and its log probability, then those of its highest."""
        words, deals = self._totals.part_words, self._totals.part_deals
        of_deals = *self._deals.extreme(highest=False), *self._deals.extreme(highest=True)
        return np.array([np.bincount(words, x[deals], len(self._deal)) for x in of_deals], float)

    def family(self, alternative: str) -> Family:
        """What the words' p-values could have been."""
        outcomes = self._outcomes
        log_pvalues = log_pvalues_from(np.log([outcomes.at_most, outcomes.at_least]), alternative)
        deals = np.where(np.append(self._is_listed, False)[self._deal], self._deal, -1)
        floors = np.full(len(deals), np.inf)
        if (unlisted := (deals < 0) & (self._strata > 0)).any():
            smallest_tails = self._extremes[1::2, unlisted]
            floors[unlisted] = log_pvalues_from(smallest_tails, alternative)
        chances = 2 if alternative == "observed" else 1
        listed = outcomes.deals, log_pvalues, outcomes.probabilities
        return Family(deals, *listed, floors, self._totals.copies, chances)
