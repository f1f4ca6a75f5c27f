"""Fisher's exact test."""

from __future__ import annotations

from math import exp, inf, log2
from typing import Any, Protocol, overload

from ._numerics import any_shape
from ._numerics.arithmetic import FLOATS
from ._numerics.fisher import general_log_pvalue, quickest_log_pvalue
from ._numerics.sparse import is_sparse, log_at_least_one, log_at_least_several
from ._numerics.statistics import sample_odds_ratio
from .checks import (
    ALTERNATIVES,
    LARGEST_TOTAL,
    Alternative,
    Counts,
    TableLike,
    check_option,
    counts_of,
    whole_number,
)
from .monte_carlo import exact_conditional_test
from .result import Result, result_of

# The dearest 2x2 table takes under half a second at this many, and the cost grows as their cube.
MOST_DIGITS = 100


class ResamplingMethod(Protocol):
    """SciPy's ``MonteCarloMethod`` or ``PermutationMethod``."""

    n_resamples: int


@overload
def fisher_exact(
    table: TableLike,
    alternative: Alternative | None = ...,
    *,
    midp: bool = ...,
    digits: None = ...,
    method: ResamplingMethod | None = ...,
) -> Result[float]: ...
@overload
def fisher_exact(
    table: TableLike, alternative: Alternative | None = ..., *, midp: bool = ..., digits: int
) -> Result[Any]: ...
def fisher_exact(
    table: TableLike,
    alternative: Alternative | None = "two-sided",
    *,
    midp: bool = False,
    digits: int | None = None,
    method: ResamplingMethod | None = None,
) -> Result[Any]:
    """Fisher's exact test of independence, given the table's margins.

    Parameters
    ----------
    table
        A `Table`, or any rows of counts. One larger than 2x2 is tested two-sided, in floats.
        A single row or column has p = 1.
    alternative
        ``"greater"`` is the right tail, the evidence that n11 is more than chance would give;
        ``"less"`` is the left. ``"two-sided"``, or None, sums every table that is no more probable
        than the observed one, with ties decided exactly.
    midp
        Count the observed table half, and in the two-sided test every table tied with it.
    digits
        Return mpmath numbers correct to this many digits, up to 100.
    method
        One of SciPy's resampling methods, to have a table larger than 2x2 estimated by
        `exact_conditional_test` with its number of samples. A 2x2 table is still exact.

    Returns
    -------
    Result
        The statistic is the sample odds ratio of a 2x2 table, else the table's probability.

    Raises
    ------
    TooMuchWorkError
        If a table larger than 2x2 passes the limit of work; see `exact_conditional_test`.

    Examples
    --------
    >>> odds, p = fisher_exact([[3, 1], [1, 3]], "greater")
    >>> odds, round(p, 4)
    (9.0, 0.2429)
    >>> round(fisher_exact([[1000, 0], [0, 1000]]).log_pvalue, 3)
    -1381.575
    """
    if method is not None and not hasattr(method, "n_resamples"):
        raise TypeError(f"method must be None or one of SciPy's resampling methods, not {method!r}")
    # A typical call takes a microsecond, so plain ints are checked here, without a call.
    match table:
        case [[a, b], [c, d]] if type(a) is type(b) is type(c) is type(d) is int and b >= 0 <= c:
            plain = digits is None and alternative in ("greater", "two-sided")
            if plain and not midp and is_sparse(a, b, c, d, alternative):
                right_tail = log_at_least_one if a == 1 else log_at_least_several
                log_pvalue: Any = right_tail(FLOATS, a, b, c, d)
                result = Result((a * d / (b * c) if b and c else inf, exp(log_pvalue)))
                result.log_pvalue = log_pvalue
                return result
            counts: Counts = (a, b), (c, d)
            if a < 0 or d < 0 or a + b + c + d > LARGEST_TOTAL:
                counts_of(table)  # says what is wrong
            if plain and alternative is not None:
                log_pvalue = general_log_pvalue(FLOATS, a, b, c, d, alternative, 0.5 if midp else 1)
                return result_of(sample_odds_ratio(FLOATS, a, b, c, d), log_pvalue)
        case _:
            counts = counts_of(table, narrowest=1)
    alternative = "two-sided" if alternative is None else alternative
    check_option("alternative", alternative, ALTERNATIVES)
    match counts:
        case [[a, b], [c, d]]:
            if digits is not None:
                return _with_digits(a, b, c, d, alternative, midp, digits)
            log_pvalue = quickest_log_pvalue(FLOATS, a, b, c, d, alternative, 0.5 if midp else 1)
            return result_of(sample_odds_ratio(FLOATS, a, b, c, d), log_pvalue)
    return _other_shape(counts, alternative, midp, digits, method)


def _with_digits(
    a: int, b: int, c: int, d: int, alternative: str, midp: bool, digits: int
) -> Result[Any]:
    from ._numerics.precise import exported, precision

    bits = int(whole_number(digits, "digits", 1, MOST_DIGITS) * log2(10))
    if alternative == "two-sided":
        # p can be as near to 1 as 1/sigma, and its log must still have all the digits.
        bits += min(a + b, a + c, b + d, c + d).bit_length() // 2
    with precision(bits, a + b + c + d) as ops:
        log_pvalue = general_log_pvalue(ops, a, b, c, d, alternative, 0.5 if midp else 1)
        statistic = sample_odds_ratio(ops, ops.number(a), b, c, d)
        result = Result((exported(statistic), exported(ops.exp(log_pvalue))))
        result.log_pvalue = exported(log_pvalue)
    return result


def _other_shape(
    counts: Counts,
    alternative: str,
    midp: bool,
    digits: int | None,
    method: ResamplingMethod | None,
) -> Result[float]:
    if min(len(counts), len(counts[0])) == 1 and digits is None:
        return result_of(1.0, 0.0)
    if alternative != "two-sided" or digits is not None:
        raise ValueError(
            "a one-sided alternative and digits need a 2x2 table, "
            f"but this one is {len(counts)}x{len(counts[0])}"
        )
    if method is not None and method.n_resamples != inf:
        if midp:
            raise ValueError("midp is for the exact test; leave out method")
        return exact_conditional_test(counts, samples=method.n_resamples, seed=_seed_of(method))
    rows = any_shape.occupied(counts)
    df = any_shape.degrees_of_freedom(rows)
    if df > 1:
        from ._numerics.enumeration import enumerated_log_pvalue

        log_pvalue = enumerated_log_pvalue(rows, midp)
    else:
        log_pvalue = fisher_exact(rows, midp=midp).log_pvalue if df else 0.0
    return result_of(exp(any_shape.log_probability(counts)), log_pvalue)


def _seed_of(method: ResamplingMethod) -> int:
    """SciPy's methods hold a seed, a NumPy generator or nothing."""
    generator = getattr(method, "rng", None) or getattr(method, "random_state", None) or 0
    return int.from_bytes(generator.bytes(8), "big") if hasattr(generator, "bytes") else generator
