"""The log p-values of Fisher's test for any 2x2 table.

`share` is how much of the observed table, and of any tied with it, is counted: 1, or 1/2 for
a mid-p. A tail is always summed away from the mode; the other tail is its complement.
"""

from typing import Any

from .arithmetic import Arithmetic, Count, Formula, Number, log_complement, unchanged
from .centre import is_central, likelier_tables
from .cutoff import far_cutoff
from .saddle_point import point_probability
from .sparse import (
    LARGEST_CELL,
    NO_UNDERFLOW_BELOW,
    ONE_TAILED_BELOW,
    SMALLEST_N22,
    sparse_log_greater,
)
from .statistics import has_evidence, zero
from .tail import tail_beyond

# Arrays pay for each n11 as a group of its own, and beyond this one a left tail loses more bits.
_LARGEST_GROUP = 10


def quickest_log_pvalue(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, share: float = 1
) -> Number:
    """By the quickest method that keeps the accuracy of floats."""
    if share != 1:
        return general_log_pvalue(ops, a, b, c, d, alternative, share)
    # The left tail is the complement of the right tail from the next count.
    n11 = (a + 1) * ((b > 0) & (c > 0)) if alternative == "less" else a
    small = (n11 <= _LARGEST_GROUP) & (b + c <= d)
    n11 = n11 * (small & (d >= SMALLEST_N22) & (b + c + d <= LARGEST_CELL))
    if alternative != "greater":
        limit = NO_UNDERFLOW_BELOW if alternative == "less" else ops.lookup(ONE_TAILED_BELOW, n11)
        n11 = n11 * ((a + b) * (a + c) < limit * (d - a))
    return ops.by_value(n11, _sparse_or_general, a, b, c, d, alternative)


def _sparse_or_general(
    ops: Arithmetic, n11: int, a: Count, b: Count, c: Count, d: Count, alternative: str
) -> Number:
    if not n11:
        return general_log_pvalue(ops, a, b, c, d, alternative, 1)
    observed = n11 - 1.0 if alternative == "less" else float(n11)
    log_right = sparse_log_greater(ops, n11, b + observed, c + observed, d - observed)
    return log_complement(ops, log_right) if alternative == "less" else log_right


def general_log_pvalue(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, share: float
) -> Number:
    """By the method that serves every table, at any precision."""
    return ops.choose(has_evidence(a, b, c, d), _METHODS[alternative], zero)(ops, a, b, c, d, share)


def log_greater(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float) -> Number:
    table = a, b, c, d, det = ops.convert(a, b, c, d)
    scale, exponent = point_probability(ops, *table)
    above_mode = det > b + c
    own, *outward = ops.where(above_mode, (share, *table), (1 - share, b, a, d, c, -det))
    log_tail = exponent + ops.log(scale * (own + tail_beyond(ops, *outward)))
    return ops.choose(above_mode, unchanged, log_complement)(ops, log_tail)


def _log_less(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float) -> Number:
    return log_greater(ops, b, a, d, c, share)


def _log_two_sided(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float) -> Number:
    det = ops.determinant(a, b, c, d)
    a, b, c, d = ops.where(det > 0, (a, b, c, d), (b, a, d, c))
    # Positive if one step towards the mean is more probable, zero if the mode is double.
    excess = abs(det) - (b + c + 1)
    return ops.choose(excess > 0, _off_the_mode, _at_the_mode)(ops, a, b, c, d, share, excess)


def _at_the_mode(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float, excess: Count
) -> Number:
    if share == 1:
        return 0.0
    scale, exponent = point_probability(ops, *ops.convert(a, b, c, d))
    return ops.log1p((share - 1) * (1 + (excess == 0)) * scale * ops.exp(exponent))


def _off_the_mode(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float, excess: Count
) -> Number:
    table = ops.convert(a, b, c, d)
    point = point_probability(ops, *table)
    # A symmetric table ties with its mirror image, and needs only one tail.
    lopsided = (a + b != c + d) & (a + c != b + d)
    middle = ops.choose(lopsided & is_central(ops, *table), likelier_tables, zero)(ops, *table)
    method = ops.choose(middle > 0, _all_but_the_middle, _both_tails)
    return method(ops, middle, share, lopsided, a, b, c, d, *point)


def _all_but_the_middle(ops: Arithmetic, middle: Number, share: float, *rest: Any) -> Number:
    *_, scale, exponent = rest
    return ops.log1p((share - 1 - middle) * scale * ops.exp(exponent))


def _both_tails(ops: Arithmetic, middle: Number, share: float, lopsided: Any, *rest: Any) -> Number:
    a, b, c, d, scale, exponent = rest
    near = share + tail_beyond(ops, *ops.convert(a, b, c, d))
    far = ops.choose(lopsided, _far_tail, _mirror_tail)(ops, near, share, *rest)
    return ops.minimum(exponent + ops.log(scale * (near + far)), 0.0)


def _mirror_tail(ops: Arithmetic, near: Number, *_: Any) -> Number:
    return near


def _far_tail(
    ops: Arithmetic, near: Number, share: float, a: Count, b: Count, c: Count, d: Count, *point: Any
) -> Number:
    """The other tail, in units of the observed table's probability."""
    steps, gap, sign = far_cutoff(ops, a, b, c, d, *point)
    first = (sign < 0) + (sign == 0) * share
    rest = tail_beyond(ops, *ops.convert(b + steps, a - steps, d - steps, c + steps))
    return ops.exp(ops.minimum(gap, 0.0)) * (first + rest)


_METHODS: dict[str, Formula] = {
    "two-sided": _log_two_sided,
    "less": _log_less,
    "greater": log_greater,
}
