"""The exact (Clopper-Pearson) lower confidence limit of binomial odds.

A binomial distribution is the hypergeometric one whose second column is endless. So its tail
comes from the same kernel, with a second column too large for the difference to show.
"""

from math import inf, log, sqrt

from .arithmetic import Arithmetic, Condition, Number
from .noncentral import odds_ratio_and_limits
from .saddle_point import point_probability
from .tail import tail_beyond

_ENDLESS = 2.0**64
# Newton's method doubles the digits, so the step after one this small is lost to rounding.
_LAST_STEP = 1e-8


def log_lowest_odds(ops: Arithmetic, hits: Number, misses: Number, tail: float) -> Number:
    """The log odds at which `hits` or more has probability `tail`; hits >= 1 and tail <= 1/4."""
    spread = ops.sqrt(1 / hits + 1 / (misses + 1))
    # The search is for how far the limit lies below log(hits / (misses + 1)).
    guess = spread * sqrt(-2 * log(2 * tail))
    found = ops.repeat(_newton_step, _Search(hits, misses, log(tail), guess))
    return ops.log(hits / (misses + 1)) - found.drop


def proportion_limits(hits: int, misses: int, tail: float, method: str) -> tuple[float, float]:
    """The limits that each leave `tail` outside, exactly or by one of Wilson's two methods."""
    if method == "exact":
        scale = int(_ENDLESS) * (hits + misses + 1)
        _, low, high = odds_ratio_and_limits(hits, scale, misses, scale, tail)
        return low / (1 + low), high / (1 + high) if high < inf else 1.0
    from statistics import NormalDist

    z, n = -NormalDist().inv_cdf(tail), hits + misses
    shift = 0.5 if method == "wilsoncc" else 0.0

    def limit(k: float, z: float) -> float:
        return (k + z * z / 2 + z * sqrt(k * (n - k) / n + z * z / 4)) / (n + z * z)

    return limit(hits - shift, -z) if hits else 0.0, limit(hits + shift, z) if misses else 1.0


class _Search:
    def __init__(self, hits: Number, misses: Number, log_tail: float, drop: Number) -> None:
        self.hits, self.misses, self.log_tail, self.drop = hits, misses, log_tail, drop
        self.done: Condition = False


def _newton_step(ops: Arithmetic, search: _Search) -> Condition:
    a, c, drop = search.hits, search.misses, search.drop
    b = _ENDLESS * a
    d = _ENDLESS * (c + 1) * ops.exp(drop)
    det = b * (c * ops.expm1(drop) + ops.exp(drop))
    scale, exponent = point_probability(ops, a, b, c, d, det)
    terms = 1 + tail_beyond(ops, a, b, c, d, det)
    # The log of the tail is concave in the log odds, so the steps cannot oscillate.
    slope = a / terms * (d / (b + d))
    step = (exponent + ops.log(scale * terms) - search.log_tail) / slope
    step = ops.where(search.done, 0.0, step)
    search.drop = ops.maximum(drop + step, 0.0)
    search.done = abs(step) <= _LAST_STEP * (search.drop + terms / a)
    return search.done
