"""Pedersen's (1996) experiment on any corpus: how skewed the counts are, and what that does."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations
from math import log
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.measure import name_of
from ..core.report import SMALL_EXPECTED
from .options import Options, Request
from .ordering import best_first
from .pairs import as_pair_counts, keys_by_distance
from .ranking import PAIR, Ranking
from .tables import TESTS, Tables
from .tally import Tally
from .vocabulary import Sentences, Vocabulary

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Comparison(Ranking):
    """What `compare_tests` returns: a `Ranking` with the four tests side by side.

    For each of ``fisher``, ``g2``, ``x2`` and ``t`` a row has a two-sided p-value and a rank, as
    in `g2_pvalue`, `log_g2_pvalue` and `g2_rank`. Rank 1 is the smallest p, and tied rows share
    their mean rank. `unsafe` marks a table with an expected count under 5.
    """

    #: Spearman's correlation of each two tests' ranks, by keys such as ``("fisher", "g2")``.
    correlations: dict[tuple[str, str], float]

    def _notes(self, rows: int) -> list[str]:
        shown = ", ".join(f"{x}/{y} {rho:.3f}" for (x, y), rho in self.correlations.items())
        return [*super()._notes(rows), f"Rank correlations: {shown}"]


def compare_tests(
    sentences_or_counts: Sentences | Mapping[Any, int],
    *,
    min_count: int = 1,
    top: int | None = None,
    window: int | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """The paper's Figure 8: pairs by their two-sided Fisher p, beside G2, X2 and t.

    The parameters are those of `collocations`; the paper's rows are ``second="industry"``.
    Ranks and correlations cover every row that passes the filters, whatever `top` is. With a
    correction the p-values shown are adjusted ones, and `alpha` applies to Fisher's.
    """
    from scipy.stats import rankdata

    request = Request("fisher", min_count, top, options)
    tables = request.filtered(Tables.of_pairs(as_pair_counts(sentences_or_counts, window)))
    cells = tables.cells()
    logs = {name_of(measure): test(*cells).log_pvalue for measure, test in TESTS.items()}
    # A table of one pair has no degree of freedom for t.
    ranks = {name: rankdata(np.nan_to_num(x)) for name, x in logs.items()}
    values = {"score": 0.0 - logs["fisher"] / log(10)}
    for name in logs:
        values[f"log_{name}_pvalue"] = request.adjusted(logs[name], tables)
        values[f"{name}_rank"] = ranks[name]
    row, column = (np.minimum(x, tables.total - x) for x in tables.margins())
    values["unsafe"] = row.astype(np.float64) * column < SMALL_EXPECTED * tables.total

    rows = request.significant(values["log_fisher_pvalue"])
    rows = rows[best_first(tables[rows], values["score"][rows], request.top)]
    values = {name: x[rows] for name, x in values.items()}
    comparison = Comparison(tables[rows], PAIR, values, request.extra or ())
    comparison.correlations = {
        (x, y): _correlation(ranks[x], ranks[y]) for x, y in combinations(ranks, 2)
    }
    return comparison


def _correlation(x: Any, y: Any) -> float:
    varied = len(x) and np.ptp(x) and np.ptp(y)
    return float(np.corrcoef(x, y)[0, 1] if varied else np.nan)


class Spectrum(NamedTuple):
    """For each frequency, in rising order, how many distinct words or adjacent pairs have it."""

    words: dict[int, int]
    pairs: dict[int, int]


def frequency_spectrum(sentences: Sentences) -> Spectrum:
    """The paper's Figures 1 and 2.

    >>> frequency_spectrum([["a", "b", "a", "b", "c"]])
    Spectrum(words={1: 1, 2: 2}, pairs={1: 2, 2: 1})
    """
    words, pairs = Tally(), Tally()
    for batch in Vocabulary().batches(sentences):
        words.add(batch.ids)
        for keys in keys_by_distance(batch, 1):
            pairs.add(keys)
    spectra = (np.unique(tally.counted().counts, return_counts=True) for tally in (words, pairs))
    return Spectrum(*(dict(zip(x.tolist(), n.tolist())) for x, n in spectra))
