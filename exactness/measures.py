"""Association measures. Each takes a 2x2 table; higher means stronger attraction.

::

                   word 2    other
        word 1      n11       n12      R1
        other       n21       n22      R2
                    C1        C2       N        m11 = R1 C1 / N

Where a formula has an infinite limit the value is infinite, and where it is 0/0 the value is NaN.
Only `log_ratio` replaces a zero, because its author defines it so.

>>> oil = [[17, 229], [935, 1381647]]
>>> round(fisher(oil), 2), round(pmi(oil), 2), round(log_dice(oil), 2)
(28.03, 6.65, 8.86)
"""

# A formula's cells are a, b, c, d for n11, n12, n21, n22. `measure` turns it into the function of
# a table, and makes its name known to the arrays, the rankings, the command and the manual.

from functools import partial
from math import inf, log, log10

from .core._numerics import statistics
from .core._numerics.arithmetic import Arithmetic, Count, Number, without_signed_zero
from .core._numerics.clopper_pearson import log_lowest_odds
from .core._numerics.fisher import quickest_log_pvalue
from .core.checks import finite_number, whole_number
from .core.measure import BY_NAME, measure

_BITS = 1 / log(2)
# Below this, the odds that the search for a confidence limit tries could overflow.
_SMALLEST_ALPHA = 1e-50


def _log_quotient(ops: Arithmetic, top: Count, bottom: Count, difference: Count) -> Number:
    """log(top / bottom) from their exact difference, so that it keeps its digits near 0."""
    size = ops.log1p(ops.divide(abs(difference), ops.minimum(top, bottom)))
    return ops.copysign(size, difference)


def _log_observed_over_expected(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    row = a + b
    return _log_quotient(ops, a * (row + c + d), row * (a + c), ops.determinant(a, b, c, d))


def _dice(ops: Arithmetic, a: Count, b: Count, c: Count) -> Number:
    twice = a + a
    return ops.divide(twice, twice + b + c)


def _least_n11(score: float, total: int) -> float:
    """Fisher's right tail is at least N**-n11, and the two-sided p is larger still."""
    return score / log10(total)


@measure(test=quickest_log_pvalue, scores_by_pvalue=True, bound=_least_n11, groups_rows=True)
def fisher(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """-log10 of the right tail of Fisher's exact test (Pedersen 1996).

    Never negative, always finite, and 0 if n11 = 0.
    """
    return without_signed_zero(quickest_log_pvalue(ops, a, b, c, d, "greater") / -log(10))


@measure(test=statistics.g2_log_pvalue)
def g2(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The log-likelihood ratio G2 (Dunning 1993), negative if n11 < m11.

    Finite with zero cells, and 0 with an empty row or column.
    """
    a, b, c, d, det = ops.convert(a, b, c, d)
    return ops.copysign(statistics.g2(ops, a, b, c, d, det), det)


@measure(test=statistics.x2_log_pvalue)
def x2(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """Pearson's X2 with no continuity correction, negative if n11 < m11.

    Finite with zero cells, and 0 with an empty row or column.
    """
    a, b, c, d, det = ops.convert(a, b, c, d)
    return ops.copysign(statistics.x2(ops, a, b, c, d, det), det)


@measure(test=statistics.t_log_pvalue)
def t(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The t-score, (n11 - m11) / sqrt(n11) (Church and others 1991).

    Negative if n11 < m11, and NaN if n11 = 0.
    """
    return statistics.t(ops, *ops.convert(a, b, c, d))


@measure()
def z(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The z-score, (n11 - m11) / sqrt(m11).

    Negative if n11 < m11, and NaN if m11 = 0.
    """
    row = a + b
    return ops.divide(ops.determinant(a, b, c, d), ops.sqrt(row * (a + c) * (row + c + d)))


@measure()
def frequency(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The count itself, n11. Never negative."""
    return a


@measure()
def pmi(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """Pointwise mutual information, log2(n11 / m11).

    Negative if n11 < m11, -inf if n11 = 0, and NaN if m11 = 0 too.
    """
    return _log_observed_over_expected(ops, a, b, c, d) * _BITS


@measure()
def npmi(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """PMI divided by -log2(n11 / N), so that it runs from -1 to 1 (Bouma 2009).

    Negative if n11 < m11, -1 if n11 = 0, and NaN if m11 = 0 or n11 = N.
    """
    information = _log_observed_over_expected(ops, a, b, c, d)
    share = ops.divide(information, ops.log1p(ops.divide(b + c + d, a)))
    return ops.where(information == -inf, -1.0, ops.minimum(share, 1.0))


@measure()
def local_mi(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """Local mutual information, n11 log2(n11 / m11).

    Negative if n11 < m11, and 0 if n11 = 0.
    """
    return ops.where(a > 0, a * _log_observed_over_expected(ops, a, b, c, d) * _BITS, 0.0)


@measure()
def mi3(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """log2(n11**3 / m11) (Daille 1994).

    Its sign does not mark independence. -inf if n11 = 0, and NaN if m11 = 0 too.
    """
    return (_log_observed_over_expected(ops, a, b, c, d) + 2 * ops.log(a)) * _BITS


@measure()
def poisson_stirling(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The Poisson-Stirling measure, n11 (ln(n11 / m11) - 1).

    Negative if n11 < e * m11, and 0 if n11 = 0.
    """
    return ops.where(a > 0, a * (_log_observed_over_expected(ops, a, b, c, d) - 1), 0.0)


@measure(is_overlap=True)
def dice(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """2 n11 / (R1 + C1), from 0 to 1.

    0 if n11 = 0, and NaN if neither word occurs.
    """
    return _dice(ops, a, b, c)


@measure(is_overlap=True)
def log_dice(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """14 + log2(Dice), at most 14 (Rychlý 2008).

    Its sign does not mark independence. -inf if n11 = 0, and NaN if neither word occurs.
    """
    return 14 + ops.log(_dice(ops, a, b, c)) * _BITS


@measure(is_overlap=True)
def jaccard(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """n11 / (n11 + n12 + n21), from 0 to 1.

    0 if n11 = 0, and NaN if neither word occurs.
    """
    return ops.divide(a, a + b + c)


@measure(is_overlap=True)
def minimum_sensitivity(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """n11 / max(R1, C1), from 0 to 1.

    0 if n11 = 0, and NaN if neither word occurs.
    """
    return ops.divide(a, a + ops.maximum(b, c))


@measure()
def phi(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The correlation coefficient, the signed root of X2 / N, from -1 to 1.

    Negative if n11 < m11, finite with zero cells, and 0 with an empty row or column.
    """
    return statistics.phi(ops, *ops.convert(a, b, c, d))


@measure()
def delta_p(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """How well word 1 predicts word 2: n11/R1 - n21/R2, from -1 to 1.

    Negative if n11 < m11, and NaN with an empty row.
    """
    return ops.divide(ops.determinant(a, b, c, d), (a + b) * (c + d))


@measure()
def delta_p_reverse(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """How well word 2 predicts word 1: n11/C1 - n12/C2, from -1 to 1.

    Negative if n11 < m11, and NaN with an empty column.
    """
    return ops.divide(ops.determinant(a, b, c, d), (a + c) * (b + d))


@measure()
def log_odds_ratio(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """ln(n11 n22 / (n12 n21)).

    Negative if n11 < m11, infinite with a zero cell, and NaN with an empty row or column.
    """
    return _log_quotient(ops, a * d, b * c, ops.determinant(a, b, c, d))


@measure()
def log_ratio(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The binary log of the relative risk, log2((n11/R1) / (n21/R2)) (Hardie 2014).

    An n11 or n21 of 0 counts as a half, and the sign is then that of the half. Otherwise it is
    negative if n11 < m11. NaN if both are 0 or a row is empty.
    """
    # Everything is doubled, so that a half is whole and the difference stays exact.
    twice_a = ops.where(b * c > 0, ops.maximum(a + a, 1), a + a)
    twice_c = ops.where(a * d > 0, ops.maximum(c + c, 1), c + c)
    top, bottom = twice_a * (c + d), twice_c * (a + b)
    difference = ops.where(a * c > 0, 2 * ops.determinant(a, b, c, d), top - bottom)
    return _log_quotient(ops, top, bottom, difference) * _BITS


@measure(groups_rows=True, is_confidence_limit=True)
def conservative_log_ratio(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, *, alpha: float = 0.05, tests: int = 1
) -> Number:
    """LRC: the end nearest to 0 of the exact confidence interval of `log_ratio` (Evert 2022).

    Takes the options ``alpha=0.05`` and ``tests=1``; the interval's level is ``alpha / tests``,
    from 1e-50 to 0.5. In a ranking, ``tests`` is the size of the family unless you give it.
    Negative if n11 < m11, and finite with zero cells. 0 if the interval includes 0, as it does
    with an empty row, and for a keyword that fails the test on documents.
    """
    level = finite_number(alpha, "alpha") / whole_number(tests, "tests", 1)
    if not _SMALLEST_ALPHA <= level <= 0.5:
        raise ValueError(f"alpha / tests must be from {_SMALLEST_ALPHA} to 0.5, not {level!r}")
    a, b, c, d, det = ops.convert(a, b, c, d)
    rows = ops.where(det > 0, (a, c, a + b, c + d), (c, a, c + d, a + b))
    size = ops.only_where(det != 0, _lowest_log_ratio)(ops, *rows, level / 2)
    return without_signed_zero(ops.copysign(size, det))


def _lowest_log_ratio(
    ops: Arithmetic, more: Number, fewer: Number, own_size: Number, other_size: Number, tail: float
) -> Number:
    lowest = ops.distinct(partial(log_lowest_odds, tail=tail), more, fewer)
    lowest += ops.log(other_size / own_size)
    return ops.maximum(lowest, 0.0) * _BITS


#: The names that `arrays.score` and ``measure=`` take.
NAMES = tuple(BY_NAME)
