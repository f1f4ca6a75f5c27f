"""The exact conditional test: a Monte Carlo estimate, for tables too large to enumerate."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from math import exp, lcm, log, sqrt
from operator import mul
from typing import Literal

from ._numerics import general
from .checks import TableLike, check_option, counts_of, whole_number
from .result import Result

_STATISTICS: dict[str, Callable[[general.Rows], float]] = {
    "probability": lambda rows: exp(general.log_probability(rows)),
    "g2": general.g2,
    "x2": general.x2,
}
_MOST_SAMPLES = 10**8
# Large counts seldom repeat, so their logarithms are not all kept.
_SAMPLES_PER_CACHE = 20_000


class MonteCarloResult(Result[float]):
    """A `Result` whose p-value is an estimate: ``(hits + 1) / (samples + 1)``."""

    #: The standard error of the p-value.
    standard_error: float
    #: How many random tables were at least as extreme as the observed one.
    hits: int
    #: How many were drawn.
    samples: int


def exact_conditional_test(
    table: TableLike,
    statistic: Literal["probability", "g2", "x2"] = "probability",
    samples: int = 9999,
    seed: int = 0,
) -> MonteCarloResult:
    """Estimate an exact p-value from random tables with the observed margins.

    Parameters
    ----------
    table
        Any I x J table. The time for a sample does not grow with the counts.
    statistic
        What makes a table extreme. ``"probability"`` estimates the p-value of `fisher_exact`.
    samples
        How many tables to draw, up to 10**8. The p-value is never below 1 / (samples + 1).
    seed
        The same seed gives the same answer.

    Examples
    --------
    >>> result = exact_conditional_test([[1, 0, 10], [2, 1, 1], [1, 0, 0]])
    >>> abs(result.pvalue - 1 / 78) < 3 * result.standard_error
    True
    """
    from ._numerics.sampling import random_tables

    check_option("statistic", statistic, _STATISTICS)
    samples = whole_number(samples, "samples", 1, _MOST_SAMPLES)
    seed = whole_number(seed, "seed", 0)
    rows = general.occupied(counts_of(table))
    hits = samples
    if general.degrees_of_freedom(rows):
        tables = islice(random_tables(*general.margins(rows), seed), samples)
        hits = sum(
            sum(map(_as_extreme_as(rows, statistic), islice(tables, _SAMPLES_PER_CACHE)))
            for _ in range(0, samples, _SAMPLES_PER_CACHE)
        )
    pvalue = (hits + 1) / (samples + 1)
    result = MonteCarloResult((_STATISTICS[statistic](rows), pvalue))
    result.log_pvalue = log(pvalue)
    result.standard_error = sqrt(pvalue * (1 - pvalue) / samples)
    result.hits, result.samples = hits, samples
    return result


def _as_extreme_as(rows: general.Rows, statistic: str) -> Callable[[list[int]], bool]:
    """A test on a table's cells, in integers so that rounding cannot break a tie.

    Given the margins, the statistics grow with the sums of log n!, n log n and n**2 / m.
    """
    observed = [n for row in rows for n in row]
    if statistic == "x2":
        row_totals, column_totals = general.margins(rows)
        common = lcm(*row_totals) * lcm(*column_totals)
        weights = [common // (r * c) for r in row_totals for c in column_totals]
        least = sum(map(mul, weights, map(mul, observed, observed)))
        return lambda cells: sum(map(mul, weights, map(mul, cells, cells))) >= least

    from ._numerics.fixed_point import FixedLogs, Memo

    logs = FixedLogs(sum(observed))
    terms = logs.log_factorial if statistic == "probability" else Memo(lambda n: n * logs.log[n])
    term = terms.__getitem__
    least = sum(map(term, observed)) - logs.rounding
    return lambda cells: sum(map(term, cells)) >= least
