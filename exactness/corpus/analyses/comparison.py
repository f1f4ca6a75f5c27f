"""Pedersen's (1996) Figure 8 on any corpus: four tests side by side."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations
from math import log
from typing import Any

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...core._numerics.arithmetic import without_signed_zero
from ...core.measure import BY_NAME, Definition
from ...core.report import SMALL_EXPECTED
from ..reading.objects import Sentences
from ..results.ranking import Ranking
from ..scoring.options import Options, Request, Tail
from ..scoring.order import mean_ranks
from ..scoring.pipeline import ranked
from ..scoring.tables import Figures
from ..store.ragged import Rows
from .collocations import PairTables, window_pairs


class Comparison(Ranking):
    """What `compare_tests` returns: a `Ranking` with the four tests side by side.

    For each of ``fisher``, ``g2``, ``x2`` and ``t`` a row has a two-sided p-value and a rank, as
    in `g2_pvalue`, `log_g2_pvalue` and `g2_rank`. Rank 1 is the smallest p, and tied rows share
    their mean rank. `unsafe` marks a table with an expected count under 5.
    """

    #: Spearman's correlation of each two tests' ranks, by keys such as ``("fisher", "g2")``.
    correlations: dict[tuple[str, str], float]


def compare_tests(
    corpus: Sentences | Mapping[Any, int],
    *,
    min_count: int = 1,
    top: int | None = None,
    window: int | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """The paper's Figure 8: pairs by their two-sided Fisher p, beside G2, X2 and t.

    The parameters are those of `collocations`, with its `Options`: ``stop_words``,
    ``min_documents``, ``predicate``, ``first``, ``second``, ``extra``, ``alternative``,
    ``correction``, ``family`` and ``alpha``. The paper's rows are ``second="industry"``.
    Ranks and correlations cover every row that passes the filters, whatever `top` is. With a
    correction the p-values shown are adjusted ones, and `alpha` applies to Fisher's.

    Returns
    -------
    Comparison
        The columns of `collocations` up to ``score``, then a p-value and a rank for each test, and
        ``unsafe``, which marks a table with an expected count under 5.

    Examples
    --------
    >>> row = compare_tests([["strong", "tea"]] * 3 + [["weak", "ale"], ["old", "ale"]])[0]
    >>> row.words, round(row.fisher_pvalue, 3), round(row.g2_pvalue, 3), row.unsafe
    (('strong', 'tea'), 0.1, 0.009, True)
    """
    request = Request.checked("fisher", min_count, top, options)
    unbounded = request.measure._replace(bound=None)  # a rare pair may repel strongly
    request = request._replace(measure=unbounded, extra=request.extra or [])
    pairs, request = window_pairs(corpus, window, request)
    tables = _ComparisonTables(*pairs)
    comparison = Comparison(ranked(tables, request))
    for name in "pvalue", "log_pvalue", "adjusted_pvalue", "log_adjusted_pvalue":
        comparison.figures.pop(name, None)  # these are the columns of Fisher's test
    comparison.correlations = tables.correlations
    shown = ", ".join(f"{x}/{y} {rho:.3f}" for (x, y), rho in tables.correlations.items())
    comparison.notes = (f"Rank correlations: {shown}",)
    return comparison


class _ComparisonTables(PairTables):
    two_sided = True

    def scores_from(
        self, log_pvalues: Floats, measure: Definition, rows: Rows, tail: Tail
    ) -> Floats:
        return without_signed_zero(log_pvalues / (log(10) if tail == "less" else -log(10)))

    def further_columns(self, rows: Rows, filtered: Rows, request: Request) -> Figures:
        columns: Figures = {}
        ranks, shown = {}, filtered.searchsorted(rows)
        for name, measure in BY_NAME.items():
            if measure.test:
                logs = self.log_pvalues(measure, filtered, self.tail_for(request))
                # A table of one pair has no degree of freedom for t.
                ranks[name] = mean_ranks(-np.nan_to_num(logs))
                if request.correction:
                    logs = self.adjusted(logs, filtered, request.correction, request)
                columns |= {f"log_{name}_pvalue": logs[shown], f"{name}_rank": ranks[name][shown]}
        self.correlations = {
            (x, y): _correlation(ranks[x], ranks[y]) for x, y in combinations(ranks, 2)
        }
        a, b, c, d = self.cells(rows, request.measure)
        smallest = np.minimum(a + b, c + d).astype(np.float64) * np.minimum(a + c, b + d)
        return columns | {"unsafe": smallest < SMALL_EXPECTED * self.largest_total}


def _correlation(x: Floats, y: Floats) -> float:
    varied = len(x) and np.ptp(x) and np.ptp(y)
    return float(np.corrcoef(x, y)[0, 1] if varied else np.nan)
