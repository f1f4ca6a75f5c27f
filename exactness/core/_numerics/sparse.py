"""A short way to the right tail of a table with a small n11 and a large n22: most word pairs.

It starts from P(n11 = 0), which has a closed form, and walks up to n11. Here n11 is a plain int
even beside arrays, r and k are its row and column totals, and `rest` is N - r - k.
"""

from math import factorial
from typing import Any

from .arithmetic import Arithmetic, Number, log_complement
from .tail import summed_tail

# Each step of the walk is between 2**-57 and 2**92 for totals below 2**53: ten stay in range.
LARGEST_N11 = 10
LARGEST_CELL = 2**51 - 1
# `_log_none` omits 0.03 / rest**4 of its value: 1e-16 here.
SMALLEST_N22 = 4096 + LARGEST_N11
# Subtracting from 1 may lose six bits. Then |log p| is over 2, so its error stays near 1e-14.
_LARGEST_LOSS = 64.0
# P(n11) / P(0) is at most (r k / rest)**n11 / n11!. So while r k < ONE_TAILED_BELOW[n11] * rest,
# every smaller count is more probable, and the two-sided p is the right tail.
ONE_TAILED_BELOW = [0.0] + [factorial(n) ** (1 / n) - 1e-12 for n in range(1, LARGEST_N11 + 1)]


def sparse_log_greater(ops: Arithmetic, n11: int, r: Number, k: Number, rest: Number) -> Number:
    """log P(X >= n11), for n11 from 1."""
    log_none = _log_none(ops.log1p, r, k, rest)
    if n11 == 1:
        return log_complement(ops, log_none)
    a, b, c, d = 1.0, r - 1.0, k - 1.0, rest + 1.0
    term = r * k / d
    between: Number = 0.0
    while a < n11:
        between = between + term
        a += 1.0
        d += 1.0
        term *= b * c / (a * d)
        b -= 1.0
        c -= 1.0
    log_below = log_none + ops.log1p(between)
    stable = log_below * _LARGEST_LOSS < log_none
    return ops.choose(stable, _from_below, _from_above)(ops, log_below, log_none, term, a, b, c, d)


def _from_below(ops: Arithmetic, log_below: Number, *_: Any) -> Number:
    return log_complement(ops, log_below)


def _from_above(
    ops: Arithmetic, log_below: Number, log_none: Number, term: Number, *cells: Number
) -> Number:
    return log_none + ops.log(term + term * summed_tail(ops, *cells))


def _log_none(log1p: Any, r: Number, k: Number, rest: Number) -> Number:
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
