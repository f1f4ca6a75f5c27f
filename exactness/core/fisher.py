"""Fisher's exact test."""

from __future__ import annotations

from math import exp, inf, log2
from typing import Any, overload

from ._numerics import general
from ._numerics.arithmetic import FLOATS
from ._numerics.fisher import general_log_pvalue, quickest_log_pvalue
from ._numerics.sparse import (
    LARGEST_CELL,
    LARGEST_N11,
    ONE_TAILED_BELOW,
    SMALLEST_N22,
    sparse_log_greater,
)
from ._numerics.statistics import sample_odds_ratio
from .checks import (
    ALTERNATIVES,
    Alternative,
    Counts,
    TableLike,
    check_option,
    counts_of,
    whole_number,
)
from .result import Result, result_of

# The dearest 2x2 table takes under half a second at this many, and the cost grows as their cube.
MOST_DIGITS = 100


@overload
def fisher_exact(
    table: TableLike, alternative: Alternative = ..., *, midp: bool = ..., digits: None = ...
) -> Result[float]: ...
@overload
def fisher_exact(
    table: TableLike, alternative: Alternative = ..., *, midp: bool = ..., digits: int
) -> Result[Any]: ...
def fisher_exact(
    table: TableLike,
    alternative: Alternative = "two-sided",
    *,
    midp: bool = False,
    digits: int | None = None,
) -> Result[Any]:
    """Fisher's exact test of independence, given the table's margins.

    Parameters
    ----------
    table
        A `Table`, or any rows of counts. One larger than 2x2 takes no options.
    alternative
        ``"greater"`` is the right tail, the evidence that n11 is more than chance would give;
        ``"less"`` is the left. ``"two-sided"`` sums every table that is no more probable than
        the observed one, with ties decided exactly.
    midp
        Count the observed table half, and in the two-sided test every table tied with it.
    digits
        Return mpmath numbers correct to this many digits, up to 100.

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
    # A typical call takes a microsecond, so plain small ints are checked here, without a call.
    match table:
        case [[a, b], [c, d]] if (
            type(a) is type(b) is type(c) is type(d) is int and 0 <= a | b | c | d <= LARGEST_CELL
        ):
            pass
        case _:
            counts = counts_of(table)
            if len(counts) > 2 or len(counts[0]) > 2:
                return _larger_table(counts, alternative, midp, digits)
            (a, b), (c, d) = counts
            if a | b | c | d > LARGEST_CELL:
                return _two_by_two(a, b, c, d, alternative, midp, digits)
    if 0 < a <= LARGEST_N11 and d >= SMALLEST_N22 and b + c <= d and not midp and digits is None:
        r, k, rest = float(a + b), float(a + c), float(d - a)
        if alternative == "greater" or (
            alternative == "two-sided" and r * k < ONE_TAILED_BELOW[a] * rest
        ):
            log_pvalue = sparse_log_greater(FLOATS, a, r, k, rest)
            result = Result((a * d / (b * c) if b and c else inf, exp(log_pvalue)))
            result.log_pvalue = log_pvalue
            return result
    return _two_by_two(a, b, c, d, alternative, midp, digits)


def _two_by_two(
    a: int, b: int, c: int, d: int, alternative: str, midp: bool, digits: int | None
) -> Result[Any]:
    check_option("alternative", alternative, ALTERNATIVES)
    share = 0.5 if midp else 1
    if digits is None:
        # The sparse method has been tried already, except for the left tail.
        method = quickest_log_pvalue if alternative == "less" else general_log_pvalue
        log_pvalue = method(FLOATS, a, b, c, d, alternative, share)
        return result_of(sample_odds_ratio(FLOATS, a, b, c, d), log_pvalue)

    from ._numerics.precise import exported, precision

    total = a + b + c + d
    bits = int(whole_number(digits, "digits", 1, MOST_DIGITS) * log2(10))
    if alternative == "two-sided":
        # p can be as near to 1 as 1/sigma, and its log must still have all the digits.
        bits += min(a + b, a + c, b + d, c + d).bit_length() // 2
    with precision(bits, total) as ops:
        log_pvalue = general_log_pvalue(ops, a, b, c, d, alternative, share)
        statistic = sample_odds_ratio(ops, ops.number(a), b, c, d)
        result = Result((exported(statistic), exported(ops.exp(log_pvalue))))
        result.log_pvalue = exported(log_pvalue)
    return result


def _larger_table(
    counts: Counts, alternative: str, midp: bool, digits: int | None
) -> Result[float]:
    check_option("alternative", alternative, ALTERNATIVES)
    if alternative != "two-sided" or midp or digits is not None:
        raise ValueError(
            "a one-sided alternative, midp and digits need a 2x2 table, "
            f"but this one is {len(counts)}x{len(counts[0])}"
        )
    rows = general.occupied(counts)
    df = general.degrees_of_freedom(rows)
    if df > 1:
        from ._numerics.enumeration import enumerated_log_pvalue

        log_pvalue = enumerated_log_pvalue(rows)
    else:
        log_pvalue = fisher_exact(rows).log_pvalue if df else 0.0
    return result_of(exp(general.log_probability(counts)), log_pvalue)
