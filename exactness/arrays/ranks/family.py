"""Corrections that know how small each word's p-value could have been.

A correction multiplies p by the size of the family, which bounds how many words reach p by chance.
Most words are too rare to reach a small p at all (Tarone 1990), and the rest can reach only certain
values. So the sum of each word's own chance of reaching p takes the place of that product.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.checks import Correction
from ..arithmetic import Floats
from ..corrections import adjusted_in_order
from ..runs import Ints, offsets_of

# An outcome this close to a p-value in its log counts as reaching it, whatever the rounding.
_TIED_WITHIN = 1e-7


class Family(NamedTuple):
    """The p-values that each of some words could have had."""

    #: For each word, the deal whose outcomes are listed for it, or -1.
    deals: Ints
    #: For each listed outcome: its deal, the log p-value that it would give, and its probability.
    outcome_deals: Ints
    outcome_logs: Floats
    probabilities: Floats
    #: For each other word, the smallest log p-value that it could have, and else infinity.
    floors: Floats
    #: How many words each stands for.
    copies: Ints
    #: 2 if either tail may give the p-value without being doubled, and else 1.
    chances: int

    def smallest_log_pvalue(self, adjusted: bool) -> float:
        """The smallest log p that any word could have, before or after Bonferroni's correction."""
        used = np.isin(self.outcome_deals, self.deals)
        logs = np.array([min(self.outcome_logs[used].min(initial=0), self.floors.min(initial=0))])
        if adjusted:
            logs = self.adjusted(logs, np.zeros(1, np.intp), "bonferroni")
        return float(logs[0])

    def adjusted(self, log_pvalues: Floats, words: Ints, correction: Correction) -> Floats:
        """Adjust these words' log p-values. The other words count as tests that found nothing."""
        order = np.flatnonzero(log_pvalues < 0)
        order = order[log_pvalues[order].argsort()]
        logs = log_pvalues[order]
        # Holm's method drops each word from the family once it has passed.
        passed = words[order] if correction == "holm" else words[:0]
        sizes = self._listed_sizes(logs, passed) + self._other_sizes(logs, passed)
        adjusted = np.zeros(len(words))
        family = int(self.copies.sum()) * self.chances
        adjusted[order] = adjusted_in_order(logs, np.maximum(sizes, 1), correction, family)
        return np.maximum(adjusted, log_pvalues)

    def _listed_sizes(self, logs: Floats, passed: Ints) -> Floats:
        """How many words with listed outcomes should reach each p by chance, divided by that p."""
        reached = np.flatnonzero(self.outcome_logs - _TIED_WITHIN <= logs.max(initial=-np.inf))
        steps = logs.searchsorted(self.outcome_logs[reached] - _TIED_WITHIN)
        deals = self.outcome_deals[reached].astype(np.int64)
        words = np.bincount(self.deals + 1, self.copies, int(deals.max(initial=0)) + 2)[deals + 1]
        if len(passed):
            # An outcome counts for the words that remain when it is first reached, to be safe.
            gone = np.sort((self.deals[passed] << 32) + np.arange(len(passed)))
            firsts = gone.searchsorted(np.arange(deals.max(initial=0) + 1) << 32)
            words -= gone.searchsorted((deals << 32) + steps) - firsts[deals]
        expected = np.bincount(steps, self.probabilities[reached] * words, len(logs)).cumsum()
        with np.errstate(divide="ignore", under="ignore"):
            sizes: Floats = np.exp(np.log(expected) - logs)
        return sizes

    def _other_sizes(self, logs: Floats, passed: Ints) -> Ints:
        """How many of the other words could reach each p."""
        order = self.floors.argsort()
        reaching = self.floors[order].searchsorted(logs + _TIED_WITHIN, "right")
        sizes = offsets_of(self.copies[order])[reaching]
        if len(passed):
            is_other = np.isfinite(self.floors[passed])
            sizes -= is_other.cumsum() - is_other
        return sizes * self.chances
