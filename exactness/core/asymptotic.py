"""The asymptotic tests, G2, X2 and t, and their critical values."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, log, sqrt
from sys import float_info

from ._numerics import any_shape, statistics
from ._numerics.arithmetic import FLOATS, Arithmetic, Number
from ._numerics.chi_squared import chi_squared_log_tail
from ._numerics.student import student_log_pvalue
from .checks import (
    ALTERNATIVES,
    Alternative,
    TableLike,
    cells_of,
    check_option,
    count_of,
    counts_of,
    finite_number,
    proportion,
    whole_number,
)
from .result import Result, result_of

# A chi-squared tail near its centre sums about 6 sqrt(df) terms.
_MOST_CHI2_DF = 10**9


def g_test(table: TableLike) -> Result[float]:
    """The likelihood-ratio test: G2 = 2 sum n log(n/m), against chi-squared.

    For a 2x2 table this is also Dunning's -2 log lambda. The result has the `statistic` G2,
    `pvalue`, `log_pvalue` and `df`.

    >>> round(g_test([[17, 229], [935, 1381647]]).statistic, 6)
    124.522403
    """
    return _against_chi_squared(table, statistics.g2, any_shape.g2)


def chi2_test(table: TableLike, *, correction: bool = False) -> Result[float]:
    """Pearson's test: X2 = sum (n - m)**2 / m, against chi-squared.

    `correction` is Yates's, for 2x2 tables. It moves each count half a unit towards its
    expected value, but never past it. The result has the `statistic` X2, `pvalue`, `log_pvalue`
    and `df`.

    >>> round(chi2_test([[8, 4667], [15820, 14287173]]).statistic, 4)
    1.5489
    """
    if not correction:
        return _against_chi_squared(table, statistics.x2, any_shape.x2)
    cells = cells_of(table, "Yates's correction")
    return chi_squared_result(
        statistics.yates_x2(FLOATS, *cells), 1 if statistics.has_evidence(*cells) else 0
    )


def _against_chi_squared(
    table: TableLike,
    two_by_two: Callable[[Arithmetic, Number, Number, Number, Number, Number], Number],
    larger: Callable[[any_shape.Rows], float],
) -> Result[float]:
    counts = counts_of(table)
    match counts:
        case [[a, b], [c, d]]:
            statistic = two_by_two(FLOATS, *FLOATS.convert(a, b, c, d))
            return chi_squared_result(statistic, 1 if statistics.has_evidence(a, b, c, d) else 0)
    return chi_squared_result(larger(counts), any_shape.degrees_of_freedom(counts))


def chi_squared_result(statistic: Number, df: int) -> Result[float]:
    return result_of(statistic, chi_squared_log_tail(float(statistic), df), df)


def t_test(table: TableLike, alternative: Alternative = "two-sided") -> Result[float]:
    """The t-test of Church and others: (n11 - m11) / sqrt(n11), with N - 1 degrees of freedom.

    The result has the `statistic` t, `pvalue`, `log_pvalue` and `df`. With n11 = 0 the estimate of
    the variance is 0, and the statistic and p are NaN.

    >>> round(t_test([[8, 15820], [4667, 14287173]]).statistic, 6)
    0.999932
    """
    check_option("alternative", alternative, ALTERNATIVES)
    cells = cells_of(table, "t_test")
    t, log_pvalue = statistics.t_and_log_pvalue(FLOATS, *cells, alternative)
    return result_of(t, log_pvalue, max(sum(cells) - 1, 0))


def one_sample_t_test(
    mean: float, variance: float, size: int, mu: float, alternative: Alternative = "two-sided"
) -> Result[float]:
    """Whether a sample of this `mean`, sample `variance` and `size` has the population mean `mu`.

    The result has the `statistic` t, `pvalue`, `log_pvalue` and `df`.

    >>> round(one_sample_t_test(169, 2600, 200, 158).statistic, 4)
    3.0509
    """
    check_option("alternative", alternative, ALTERNATIVES)
    size = whole_number(count_of(size, "size"), "size", 2)
    variance = finite_number(variance, "variance")
    if variance <= 0:
        raise ValueError(f"variance must be positive, not {variance!r}")
    t = (finite_number(mean, "mean") - finite_number(mu, "mu")) / sqrt(variance) * sqrt(size)
    t = finite_number(t, "t")
    return result_of(t, student_log_pvalue(FLOATS, t, float(size - 1), alternative), size - 1)


def t_critical_value(alpha: float, df: int, alternative: Alternative = "two-sided") -> float:
    """The t beyond which a test is significant at level `alpha`; for two sides, the size of t.

    >>> round(t_critical_value(0.005, 199), 4)
    2.8387
    """
    check_option("alternative", alternative, ALTERNATIVES)
    alpha = proportion(alpha, "alpha")
    freedom = float(whole_number(count_of(df, "df"), "df", 1))
    sign = -1 if alternative == "less" else 1
    if alternative != "two-sided":
        if alpha == 0.5:
            return 0.0
        sign, alpha = (sign, 2 * alpha) if alpha < 0.5 else (-sign, 2 * (1 - alpha))
    return sign * _invert(lambda t: student_log_pvalue(FLOATS, t, freedom, "two-sided"), alpha)


def chi2_critical_value(alpha: float, df: int = 1) -> float:
    """The G2 or X2 beyond which a test is significant at level `alpha`, for df up to 10**9.

    >>> round(chi2_critical_value(0.05), 4)
    3.8415
    """
    df = whole_number(count_of(df, "df"), "df", 1, _MOST_CHI2_DF)
    return _invert(lambda x: chi_squared_log_tail(x, df), proportion(alpha, "alpha"))


def _invert(log_tail: Callable[[float], Number], alpha: float) -> float:
    """Bisect on a logarithmic scale until no float is left between the ends."""
    low, high, goal = float_info.min, float_info.max, log(alpha)
    while low < (middle := sqrt(low) * sqrt(high)) < high:
        low, high = (middle, high) if log_tail(middle) > goal else (low, middle)
    return high if high < float_info.max else inf
