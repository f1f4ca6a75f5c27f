"""The log p-values of Fisher's test for any 2x2 table.

`share` is how much of the observed table, and of any tied with it, is counted: 1, or 1/2 for
a mid-p. A tail is always summed away from the mode; the other tail is its complement.
"""

from .arithmetic import (
    Arithmetic,
    Condition,
    Count,
    Formula,
    Number,
    log_complement,
    unchanged,
    without_signed_zero,
)
from .cutoff import Observed, far_cutoff, guess_cutoff
from .near_the_mode import is_central, likelier_tables
from .saddle_point import point_probability
from .sparse import is_sparse, log_at_least_one, log_at_least_several
from .statistics import has_evidence
from .tail import tail_beyond

_Cells = tuple[Count, Count, Count, Count]


def quickest_log_pvalue(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, share: float = 1
) -> Number:
    """Fisher's log p, by the quickest method that keeps the accuracy of floats."""
    if share != 1:
        return general_log_pvalue(ops, a, b, c, d, alternative, share)
    sparse = is_sparse(a, b, c, d, alternative)
    # Most word pairs take the first branch, so arrays pick those rows out first.
    first = sparse & (a == (0 if alternative == "less" else 1))
    return ops.choose(first, _by_none, _by_walk_or_in_general)(ops, a, b, c, d, alternative, sparse)


def _by_none(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, sparse: Condition
) -> Number:
    return _sparse_tail(log_at_least_one, ops, a, b, c, d, alternative)


def _by_walk_or_in_general(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, sparse: Condition
) -> Number:
    return ops.choose(sparse, _by_walk, general_log_pvalue)(ops, a, b, c, d, alternative, 1)


def _by_walk(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, share: float
) -> Number:
    return _sparse_tail(log_at_least_several, ops, a, b, c, d, alternative)


def _sparse_tail(
    right_tail: Formula, ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str
) -> Number:
    """The left tail is the complement of the right tail from the next count."""
    if alternative == "less":
        return log_complement(ops, right_tail(ops, a + 1, b - 1, c - 1, d + 1))
    return right_tail(ops, a, b, c, d)


def general_log_pvalue(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, share: float
) -> Number:
    """Fisher's log p, by the method that serves every table at any precision."""
    if alternative == "two-sided":
        return _log_two_sided(ops, a, b, c, d, share)
    a, b, c, d = (a, b, c, d) if alternative == "greater" else (b, a, d, c)
    return ops.only_where(has_evidence(a, b, c, d), log_greater)(ops, a, b, c, d, share)


def log_greater(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float) -> Number:
    """The right tail: summed if the table is above the mode, and else one less the left tail."""
    a, b, c, d, det = ops.convert(a, b, c, d)
    scale, exponent = point_probability(ops, a, b, c, d, det)
    above_mode = det > b + c
    own, a, b, c, d, det = ops.where(
        above_mode, (share, a, b, c, d, det), (1 - share, b, a, d, c, -det)
    )
    log_tail = exponent + ops.log(scale * (own + tail_beyond(ops, a, b, c, d, det)))
    return ops.choose(above_mode, unchanged, log_complement)(ops, log_tail)


def _log_two_sided(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float) -> Number:
    """The sum over every table that is no more probable, once the table is turned to lie high."""
    det = ops.determinant(a, b, c, d)
    a, b, c, d = ops.where(det > 0, (a, b, c, d), (b, a, d, c))
    # Positive if one step towards the mean is more probable, zero if the mode is double.
    excess = abs(det) - (b + c + 1)
    return ops.choose(excess > 0, _off_the_mode, _at_the_mode)(ops, a, b, c, d, share, excess)


def _at_the_mode(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float, excess: Count
) -> Number:
    """1, less what a mid-p leaves out of the one or two most probable tables."""
    if share == 1:
        return 0.0
    probability = ops.only_where(has_evidence(a, b, c, d), _probability)(ops, a, b, c, d)
    return without_signed_zero(ops.log1p((share - 1) * (1 + (excess == 0)) * probability))


def _probability(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    scale, exponent = point_probability(ops, *ops.convert(a, b, c, d))
    return scale * ops.exp(exponent)


def _off_the_mode(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, share: float, excess: Count
) -> Number:
    numbers = ops.convert(a, b, c, d)
    scale, exponent = point_probability(ops, *numbers)
    guess = ops.minimum(guess_cutoff(ops, *numbers), ops.minimum(a, d))
    middle = ops.only_where(is_central(ops, guess, *numbers), likelier_tables)(ops, guess, *numbers)
    method = ops.choose(middle > 0.0, _all_but_the_middle, _both_tails)
    return method(ops, (a, b, c, d), scale, exponent, share, middle, guess)


def _all_but_the_middle(
    ops: Arithmetic,
    cells: _Cells,
    scale: Number,
    exponent: Number,
    share: float,
    middle: Number,
    guess: Count,
) -> Number:
    return ops.log1p((share - 1 - middle) * scale * ops.exp(exponent))


def _both_tails(
    ops: Arithmetic,
    cells: _Cells,
    scale: Number,
    exponent: Number,
    share: float,
    middle: Number,
    guess: Count,
) -> Number:
    a, b, c, d = cells
    lopsided = (a + b != c + d) & (a + c != b + d)
    observed = Observed(a, b, c, d, scale, exponent)
    tails = ops.choose(lopsided, _near_and_far, _twice_the_near)(ops, observed, share, guess)
    return ops.minimum(exponent + ops.log(scale * tails), 0.0)


def _near_and_far(ops: Arithmetic, observed: Observed, share: float, guess: Count) -> Number:
    """The two tails, in units of the observed table's probability."""
    steps, gap, sign = far_cutoff(ops, observed, guess)
    a, b, c, d, _, _ = observed
    cutoff = ops.convert(b + steps, a - steps, d - steps, c + steps)
    near, far = ops.for_each(tail_beyond, *zip(ops.convert(a, b, c, d), cutoff))
    first = ops.where(sign < 0, 1.0, (sign == 0) * share)
    return share + near + ops.exp(ops.minimum(gap, 0.0)) * (first + far)


def _twice_the_near(ops: Arithmetic, observed: Observed, share: float, guess: Count) -> Number:
    """A symmetric table ties with its mirror image."""
    a, b, c, d, _, _ = observed
    return 2.0 * (share + tail_beyond(ops, *ops.convert(a, b, c, d)))
