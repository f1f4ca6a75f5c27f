"""The exact binomial test, and McNemar's test, which is one."""

from __future__ import annotations

from math import exp, nan
from typing import Literal, SupportsFloat

from ._numerics.binomial import Binomial
from ._numerics.clopper_pearson import proportion_limits
from .checks import (
    ALTERNATIVES,
    Alternative,
    TableLike,
    cells_of,
    check_option,
    count_of,
    finite_number,
    labelled_of,
    proportion,
)
from .frames import UNNAMED
from .result import ConfidenceInterval, Result, result_of

_LARGEST_SIMPLE_DENOMINATOR = 10**6


class BinomialResult(Result[float]):
    """A `Result` of `binomial_test`, with the attributes of SciPy's."""

    k: int  #: The number of successes.
    n: int  #: The number of trials.
    alternative: Alternative  #:

    @property
    def proportion_estimate(self) -> float:
        """Another name for the statistic, k / n."""
        return self.statistic

    def proportion_ci(
        self,
        confidence_level: float = 0.95,
        method: Literal["exact", "wilson", "wilsoncc"] = "exact",
    ) -> ConfidenceInterval:
        """The `low` and `high` limits of the proportion. A one-sided test has a one-sided interval.

        ``"exact"`` is the interval of Clopper and Pearson. ``"wilson"`` is Wilson's score interval,
        and ``"wilsoncc"`` adds a correction for continuity.

        >>> [round(x, 4) for x in binomial_test(7, 50).proportion_ci()]
        [0.0582, 0.2674]
        """
        check_option("method", method, ("exact", "wilson", "wilsoncc"))
        tail = 1 - proportion(confidence_level, "confidence_level")
        tail /= 2 if self.alternative == "two-sided" else 1
        low, high = proportion_limits(self.k, self.n - self.k, tail, method)
        return ConfidenceInterval(
            0.0 if self.alternative == "less" else low,
            1.0 if self.alternative == "greater" else high,
        )


def binomial_test(
    k: int, n: int, p: SupportsFloat = 0.5, alternative: Alternative = "two-sided"
) -> BinomialResult:
    """Whether `k` successes in `n` trials fit the probability `p`.

    The result has the `statistic` k / n, `pvalue`, `log_pvalue` and `proportion_ci`.

    The two-sided test sums every count that is no more probable than `k`. The p-value has the
    accuracy of Fisher's, for `n` up to 10**100. A float stands for its own exact value, except that
    a tie for the simple fraction that it rounds, such as 1/10, counts as a tie.

    >>> round(binomial_test(3, 15, 0.1, "greater").pvalue, 4)
    0.1841
    >>> round(binomial_test(0, 10_000).log_pvalue, 2)
    -6930.78
    """
    from fractions import Fraction

    check_option("alternative", alternative, ALTERNATIVES)
    k, n = count_of(k, "k"), count_of(n, "n")
    if k > n:
        raise ValueError(f"k ({k}) exceeds n ({n})")
    size = finite_number(p, "p")
    exact = Fraction(*p.as_integer_ratio()) if hasattr(p, "as_integer_ratio") else Fraction(size)
    if not 0 <= exact <= 1:
        raise ValueError(f"p must be from 0 to 1, not {p!r}")
    simple = exact.limit_denominator(_LARGEST_SIMPLE_DENOMINATOR)
    distribution = Binomial(n, exact, simple if float(simple) == exact else exact)
    log_pvalue = distribution.log_pvalue(k, alternative)
    result = BinomialResult((k / n if n else nan, exp(log_pvalue)))
    result.log_pvalue, result.k, result.n, result.alternative = log_pvalue, k, n, alternative
    return result


def mcnemar_test(table: TableLike, alternative: Alternative = "two-sided") -> Result[float]:
    """McNemar's exact test, for two systems that are judged on the same items.

    The table is ``[[both right, only the first right], [only the second right, both wrong]]``.
    ``"greater"`` asks whether the first is right more often. The statistic is the smaller of the
    two counts of disagreement.

    A crosstab of the first system's results against the second's is read by its labels: True, yes
    or 1 means right. With other labels, the first row's label means right, and so does the
    column with the same label. If the columns' labels do not match the rows', it is refused.

    >>> round(mcnemar_test([[900, 15], [5, 80]]).pvalue, 4)
    0.0414
    """
    if labelled := labelled_of(table):
        cells_of(labelled.cells, "mcnemar_test")
        if alternative != "two-sided" and labelled.rows[0] == UNNAMED[0]:
            raise ValueError(
                "the frame's axes have no names, so 0 and 1 may be results or only positions; pass "
                "frame.rename_axis(index='a', columns='b') if 1 means right, and frame.to_numpy() "
                "if the first row does"
            )
        table = labelled.paired().cells
    _, first, second, _ = cells_of(table, "mcnemar_test")
    result = binomial_test(first, first + second, 0.5, alternative)
    return result_of(min(first, second), result.log_pvalue)
