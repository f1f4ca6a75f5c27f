"""From tables to a ranking: filter, score, correct, and put in order."""

from math import ceil, log10
from typing import Any

import numpy as np

from .. import measures
from ..arrays.arithmetic import Floats, Integers
from ..core.measure import Measure, function_of, name_of
from .options import Request
from .ranking import Ranking
from .tables import Tables

# Scoring this many of the commonest rows for each one wanted gives a good floor for the rest.
_SAMPLE_PER_ROW = 8


def ranked(
    tables: Tables, request: Request, measure: Measure, word_names: tuple[str, ...], effect: str
) -> Ranking:
    """`effect` is the effect size to show unless the request names its own columns."""
    tables = request.filtered(tables)
    if request.correction or request.alpha:
        tables, values = _significant(tables, request, measure)
    else:
        if request.top and function_of(measure) is measures.fisher:
            tables = _contenders(tables, request.top)
        values = {"score": tables.score(measure)}
    best = best_first(tables, values["score"], request.top)
    tables, values = tables[best], {name: x[best] for name, x in values.items()}
    if request.is_test and "log_pvalue" not in values:
        values["log_pvalue"] = tables.log_pvalues(measure, values["score"])
    default: list[tuple[str, Measure]] = [] if name_of(measure) == effect else [(effect, effect)]
    extra = default if request.extra is None else request.extra
    return Ranking(tables, word_names, values, extra)


def _contenders(tables: Tables, top: int) -> Tables:
    """Drop the rows too rare to reach the top: Fisher's right tail is at least N**-n11."""
    sample = _SAMPLE_PER_ROW * top
    if len(tables) <= _SAMPLE_PER_ROW * sample:
        return tables
    commonest = tables[np.flatnonzero(tables.counts >= _nth_largest(tables.counts, sample))]
    floor = _nth_largest(commonest.score(measures.fisher), top)
    # An overused keyword's two-sided p is larger still. The 1 leaves room for rounding.
    fewest = ceil((floor - 1) / log10(tables.total))
    return tables[np.flatnonzero(tables.counts >= fewest)] if fewest > 1 else tables


def _significant(
    tables: Tables, request: Request, measure: Measure
) -> tuple[Tables, dict[str, Floats]]:
    scores = tables.score(measure)
    log_pvalues = tables.log_pvalues(measure, scores)
    adjusted = request.adjusted(log_pvalues, tables)
    values = {"score": scores, "log_pvalue": log_pvalues}
    if request.correction:
        values["log_adjusted_pvalue"] = adjusted
    kept = request.significant(adjusted)
    return tables[kept], {name: x[kept] for name, x in values.items()}


def best_first(tables: Tables, scores: Floats, top: int | None) -> Integers:
    """The rows by falling score, NaN last. Ties go by falling count, then by their words."""
    floor = -np.inf if top is None or top >= len(scores) else _nth_largest(scores, max(top, 1))
    rows = np.flatnonzero(~(scores < floor))
    rows = rows[_alphabetical(tables[rows]).argsort()]
    return rows[np.lexsort((-tables.counts[rows], -scores[rows]))[:top]]


def _nth_largest(values: Any, n: int) -> Any:
    falling = -values  # so that NaN still sorts last
    falling.partition(n - 1)
    return -falling[n - 1]


def _alphabetical(tables: Tables) -> Integers:
    """A key for each row that does not depend on the order in which words were met."""
    used = np.zeros(len(tables.vocabulary), bool)
    for ids in tables.ids:
        used[ids] = True
    present = np.flatnonzero(used)
    spellings = list(map(str, map(tables.vocabulary.__getitem__, present.tolist())))
    places = np.empty(len(used), np.int64)
    places[present[sorted(range(len(present)), key=spellings.__getitem__)]] = range(len(present))
    return places[tables.ids[0]] * len(present) + places[tables.ids[-1]]
