"""The tail beyond a table, in units of that table's probability.

A step takes [[a, b], [c, d]] to [[a + 1, b - 1], [c - 1, d + 1]] and multiplies the probability
by bc / ((a + 1)(d + 1)). Away from the mode these ratios only shrink, so the terms are summed
until they stop mattering. A tail that would take too many terms is integrated instead.
"""

from typing import Any

from .arithmetic import Arithmetic, Number, State
from .quadrature import SHORTEST_SPAN, integrated_tail

_TERMS_PER_CHECK = range(4)
# -log(1 - decay) is under 1.1 * decay for any decay up to 1 / SHORTEST_SPAN.
_FALL_PER_DECAY = 1.1


def tail_beyond(ops: Arithmetic, a: Number, b: Number, c: Number, d: Number, det: Number) -> Number:
    """P(n11 > a) / P(n11 = a), for a table at or above the mode."""
    ha, hd = a + 0.5, d + 0.5
    decay = (det + ((a + d) - (b + c)) / 2) / (ha * hd)
    curvature = 1 / ha + 1 / (b + 0.5) + 1 / (c + 0.5) + 1 / hd
    # How far the log of a term has fallen after SHORTEST_SPAN * depth steps, over depth.
    fallen = (
        SHORTEST_SPAN * _FALL_PER_DECAY * abs(decay) + SHORTEST_SPAN**2 * ops.depth / 2 * curvature
    )
    return ops.choose(fallen < 1, integrated_tail, summed_tail)(ops, a, b, c, d, decay, curvature)


def summed_tail(ops: Arithmetic, a: Number, b: Number, c: Number, d: Number, *_: Any) -> Number:
    """The same, term by term."""
    a, d = a + 1.0, d + 1.0
    term = b * c / (a * d)
    return ops.repeat(_add_terms, 1, (term + 0.0, term, 0.0, a, b, c, d))[0]


def _add_terms(ops: Arithmetic, state: State) -> tuple[Any, State]:
    total, term, t, a, b, c, d = state
    for _ in _TERMS_PER_CHECK:
        t += 1.0  # not the cells themselves, since adding 1 leaves a float past 2**53 as it is
        term *= (b - t) * (c - t) / ((a + t) * (d + t))
        total += term
    return term <= total * ops.tolerance, (total, term, t, a, b, c, d)
