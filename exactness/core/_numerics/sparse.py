"""A short way to the right tail of a table with a small n11 and a large n22: most word pairs.

It starts from P(n11 = 0), which has a closed form, and walks up to n11. Here n11 is a plain int
even beside arrays, r and k are its row and column totals, and `rest` is N - r - k.
"""

from math import factorial
from typing import Any

from .arithmetic import Arithmetic, Number, log_complement
from .tail import summed_tail

# The method also needs n12 + n21 <= n22. Then `_log_none` cancels little, and the walk ends
# between N**-n11 and about k**n11, which these limits keep within 2**+-1010.
LARGEST_N11 = 24
LARGEST_CELL = 2**40 - 1
# `_log_none` omits 0.03 / rest**4 of its value: 1e-16 here.
SMALLEST_N22 = 4096 + LARGEST_N11
# Subtracting from 1 may magnify errors by this over n11. A small n11 can afford more, as its p
# is then small and the error counts relative to log p. It stays within about 2e-14.
_LARGEST_LOSS = 400.0
# P(n11) / P(0) is at most (r k / rest)**n11 / n11!. So while r k < ONE_TAILED_BELOW[n11] * rest,
# every smaller count is more probable, and the two-sided p is the right tail.
ONE_TAILED_BELOW = [0.0] + [factorial(n) ** (1 / n) - 1e-12 for n in range(1, LARGEST_N11 + 1)]
# P(0) is at least exp(-r k / rest), so below this ratio the left tail is a normal float.
NO_UNDERFLOW_BELOW = 600.0
_STEPS_TO = [[float(n) for n in range(2, n11 + 1)] for n11 in range(LARGEST_N11 + 1)]


def sparse_log_greater(ops: Arithmetic, n11: int, r: Number, k: Number, rest: Number) -> Number:
    """log P(X >= n11), for n11 from 1."""
    log_none = _log_none(ops.log1p, r, k, rest)
    if n11 == 1:
        return log_complement(ops, log_none)
    b, c, d = r - 1.0, k - 1.0, rest + 1.0
    term = r * k / d
    between: Number = 0.0
    for a in _STEPS_TO[n11]:
        between = between + term
        d += 1.0
        term *= b * c / (a * d)
        b -= 1.0
        c -= 1.0
    log_below = log_none + ops.log1p(between)
    stable = log_below * (_LARGEST_LOSS / a) < log_none
    method = ops.choose(stable, _from_below, _from_above)
    return method(ops, log_below, log_none, term, a, b, c, d)


def _from_below(ops: Arithmetic, log_below: Number, *_: Any) -> Number:
    return log_complement(ops, log_below)


def _from_above(
    ops: Arithmetic, _: Number, log_none: Number, term: Number, a: float, b: Any, c: Any, d: Any
) -> Number:
    return log_none + ops.log(term + term * summed_tail(ops, a, b, c, d))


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
