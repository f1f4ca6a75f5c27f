"""The exact conditional test: a Monte Carlo estimate, for tables too large to enumerate."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import exp, inf, log, sqrt
from typing import Literal

from ._numerics import any_shape
from ._numerics.errors import TooMuchWorkError
from .checks import TableLike, check_option, counts_of, whole_number
from .display import format_pvalue
from .result import Result

_STATISTICS: dict[str, Callable[[any_shape.Rows], float]] = {
    "probability": lambda rows: exp(any_shape.log_probability(rows)),
    "g2": any_shape.g2,
    "x2": any_shape.x2,
}
#: Samples times degrees of freedom. A plain draw takes about half a microsecond.
MOST_DRAWS = 10**8
_DEFAULT_SAMPLES = 9999
# Below one hit in so many samples, the default number leaves an error of over a tenth.
_SAMPLES_PER_HIT = 100


class MonteCarloResult(Result[float]):
    """A `Result` whose p-value is an estimate.

    It is ``(hits + 1) / (samples + 1)``, unless under one in a hundred random tables is a hit. Then
    more tables are drawn from further out, and weighted, to estimate the p-value at its true size.
    If that estimate does not settle to within a tenth, the result is an upper bound instead.
    """

    #: The standard error of the p-value. As a float it underflows where the p-value does.
    standard_error: float
    #: How many plain random tables were at least as extreme as the observed one.
    hits: int
    #: How many were drawn.
    samples: int
    #: How many weighted tables the estimate comes from, or 0 if it comes from the hits.
    weighted_samples: int = 0
    #: Whether the p-value is only an upper bound. Its error is then infinite.
    is_upper_bound: bool = False

    @cached_property
    def relative_error(self) -> float:
        """The standard error as a share of the p-value, which never underflows."""
        return self.standard_error / self.pvalue

    def _shown_pvalue(self) -> dict[str, str]:
        if self.is_upper_bound:
            return {"pvalue": f"at most {format_pvalue(self.log_pvalue)}"}
        return super()._shown_pvalue()


def exact_conditional_test(
    table: TableLike,
    statistic: Literal["probability", "g2", "x2"] = "probability",
    samples: int = _DEFAULT_SAMPLES,
    seed: int = 0,
) -> MonteCarloResult:
    """Estimate an exact p-value from random tables with the observed margins.

    Parameters
    ----------
    table
        Any I x J table. The time for a sample hardly grows with the counts.
    statistic
        What makes a table extreme. ``"probability"`` estimates the p-value of `fisher_exact`.
    samples
        How many tables to draw. Times the degrees of freedom, it may be up to 10**8.
        More than the default also give a small p-value more work in which to settle.
    seed
        The same seed gives the same answer.

    Returns
    -------
    MonteCarloResult
        The `statistic`, the `pvalue` and `log_pvalue`, and their `standard_error` and
        `relative_error`. If `is_upper_bound` is true, the true p-value may be far smaller.

    Examples
    --------
    >>> result = exact_conditional_test([[1, 0, 10], [2, 1, 1], [1, 0, 0]])
    >>> abs(result.pvalue - 1 / 78) < 3 * result.standard_error
    True
    >>> f"{exact_conditional_test([[159, 4, 80], [3, 25, 0], [30, 0, 108]]).log_pvalue:.0f}"
    '-108'
    """
    from random import Random

    from ._numerics.sampling.bounds import log_upper_bound
    from ._numerics.sampling.extreme import Extreme
    from ._numerics.sampling.importance import small_log_pvalue
    from ._numerics.sampling.plain import PlainDraws
    from ._numerics.sampling.tables import batch_sizes, filled

    check_option("statistic", statistic, _STATISTICS)
    samples = whole_number(samples, "samples", 1, MOST_DRAWS)
    uniform = Random(whole_number(seed, "seed", 0)).random
    rows = _in_order(any_shape.occupied(counts_of(table)))
    df = any_shape.degrees_of_freedom(rows)
    if samples * df > MOST_DRAWS:
        raise TooMuchWorkError(
            f"{samples:,} samples of a table with {df:,} degrees of freedom pass the limit of "
            f"{MOST_DRAWS:,} draws; the most is samples={MOST_DRAWS // df}"
        )
    hits = samples
    if df:
        extreme, draws, totals = (
            Extreme(rows, statistic),
            PlainDraws(uniform),
            any_shape.margins(rows),
        )
        sizes = batch_sizes(samples, len(extreme.terms))
        hits = sum(extreme.count(filled(*totals, size, draws)) for size in sizes)
    pvalue = (hits + 1) / (samples + 1)
    log_pvalue, standard_error, details = log(pvalue), sqrt(pvalue * (1 - pvalue) / samples), {}
    if hits * _SAMPLES_PER_HIT < samples:
        if estimate := small_log_pvalue(rows, extreme, samples / _DEFAULT_SAMPLES, uniform):
            log_pvalue, error, weighted = estimate
            details = {"weighted_samples": weighted, "relative_error": error}
        else:
            log_pvalue, error = log_upper_bound(rows, statistic, hits, samples), inf
            details = {"is_upper_bound": True, "relative_error": error}
        pvalue = exp(log_pvalue)
        standard_error = pvalue * error if error < inf else inf
    result = MonteCarloResult((_STATISTICS[statistic](rows), pvalue))
    result.log_pvalue, result.standard_error = log_pvalue, standard_error
    result.hits, result.samples = hits, samples
    vars(result).update(details)
    return result


def _in_order(rows: any_shape.Rows) -> any_shape.Rows:
    """The table upright, with its largest margins last, where cells are summed and not drawn."""
    columns = sorted(zip(*sorted(rows, key=sum)), key=sum)
    return list(zip(*columns)) if len(rows) >= len(columns) else columns
