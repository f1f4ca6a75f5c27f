"""A short way to the right tail of a table with a small n11 and a large n22: most word pairs.

It starts from P(n11 = 0), which has a closed form, and walks up to n11. Here r and k are the row
and column totals of n11, and `rest` is N - r - k.
"""

from collections.abc import Callable

from .arithmetic import Arithmetic, Condition, Count, Number, log_complement
from .tail import step_ratios

# With n12 + n21 <= n22, `_log_none` cancels little, and the walk ends between N**-n11 and about
# k**n11, which these limits keep within 2**+-1010.
_LARGEST_N11 = 24
_LARGEST_N22 = 2**40 - 1
# `_log_none` omits 0.03 / rest**4 of its value: 1e-16 here.
_SMALLEST_N22 = 4096 + _LARGEST_N11
# Subtracting from 1 may magnify errors by this over n11. A small n11 can afford more, as its p
# is then small and the error counts relative to log p. It stays within about 2e-14.
_LARGEST_LOSS = 400.0
# A left tail is the complement of a sparse right tail, which loses more bits beyond this n11.
_LARGEST_LEFT_N11 = 9
# P(0) is at least exp(-r k / rest), so below this ratio the left tail is a normal float.
_NO_UNDERFLOW_BELOW = 600.0


def is_sparse(a: Count, b: Count, c: Count, d: Count, alternative: object) -> Condition:
    """Whether this method gives the table's p-value, with the promised accuracy.

    The two-sided p is the right tail if every smaller n11 is more probable. P(n11) / P(0) is at
    most (r k / rest)**n11 / n11!. The n11-th root of n11! starts at 1 and rises by more than 1/e at
    each step, so it is always above the line here.
    """
    if alternative == "less":  # the complement of the right tail from the next count
        fits = (a <= _LARGEST_LEFT_N11) & (b * c > 0)
        fits &= (a + b) * (a + c) < _NO_UNDERFLOW_BELOW * (d - a)
        return fits & is_sparse(a + 1, b - 1, c - 1, d + 1, "greater")
    fits = (a > 0) & (a <= _LARGEST_N11) & (d >= _SMALLEST_N22) & (d <= _LARGEST_N22) & (b + c <= d)
    if alternative == "two-sided" and fits is not False:  # an int may be too large for a float
        return fits & ((a + b) * (a + c) < (0.367 * a + 0.632) * (d - a))
    return fits


def log_at_least_one(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The right tail where n11 is 1."""
    return log_complement(ops, _log_none(ops.log1p, b + 1.0, c + 1.0, d - 1.0))


def log_at_least_several(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
    """The right tail from 2 on: one less the smaller counts if that is stable, else its own sum."""
    n11 = ops.number(a)
    r, k, rest = b + n11, c + n11, d - n11
    log_none = _log_none(ops.log1p, r, k, rest)
    # Both are in units of P(0).
    between, observed = ops.products(a, step_ratios, 1.0, r, k, rest + 1.0)
    log_below = log_none + ops.log1p(between)
    stable = log_below * (_LARGEST_LOSS / n11) < log_none
    method = ops.choose(stable, _from_below, _from_above)
    return method(ops, n11, r, k, rest, log_below, log_none, observed)


def _from_below(
    ops: Arithmetic,
    n11: Number,
    r: Number,
    k: Number,
    rest: Number,
    log_below: Number,
    log_none: Number,
    observed: Number,
) -> Number:
    return log_complement(ops, log_below)


def _from_above(
    ops: Arithmetic,
    n11: Number,
    r: Number,
    k: Number,
    rest: Number,
    log_below: Number,
    log_none: Number,
    observed: Number,
) -> Number:
    beyond = ops.series(step_ratios, n11 + 1.0, r - n11, k - n11, rest + (n11 + 1.0))
    return log_none + ops.log(observed + observed * beyond)


def _log_none(log1p: Callable[[Number], Number], r: Number, k: Number, rest: Number) -> Number:
    """log P(X = 0) = log((N - r)! (N - k)! / (N! rest!)), to full relative accuracy.

    Each log n! is h log h - h - 1/(24 h) + constant with h = n + 1/2, and the four are combined
    so that only terms of the result's own size remain.
    """
    low = rest + 0.5
    not_r, not_k = low + k, low + r
    high = not_r + r
    u = r * k / (high * low)
    return (
        low * log1p(u)
        - (r * log1p(k / not_k) + k * log1p(r / not_r))
        + u * (high + low) / (not_r * not_k * 24.0)
    )
