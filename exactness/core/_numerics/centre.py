"""A two-sided p that is large: one less the few tables more probable than the observed one.

The observed table lies above the mode. Walking down, the terms rise and then fall for good.
"""

from typing import Any

from .arithmetic import Arithmetic, Number, State
from .statistics import x2

# Up to this X2, p is about 0.1 or more, so subtracting from 1 loses under four bits.
_LARGEST_X2 = 2.7
# A longer walk would cost more than integrating both tails.
_LONGEST_WALK = 128
# A term's error, in roundings: eight at each step of the longest walk.
_TERM_ERROR = 8 * _LONGEST_WALK
# In a larger table, a step may not change a cell, and the terms are too alike to tell apart.
_EXACT_BELOW = 2.0**53
_TERMS_PER_CHECK = range(2)


def is_central(ops: Arithmetic, a: Number, b: Number, c: Number, d: Number, det: Number) -> Any:
    total = a + b + c + d
    short = (det < _LONGEST_WALK / 2 * total) & (total < _EXACT_BELOW)
    return short & (x2(ops, a, b, c, d, det) < _LARGEST_X2)


def likelier_tables(ops: Arithmetic, a: Number, b: Number, c: Number, d: Number, *_: Any) -> Number:
    """Their sum, in units of the observed table's probability; 0 if one is too close to call."""
    margin = _TERM_ERROR * ops.epsilon
    b, c = b + 1.0, c + 1.0
    term = a * d / (b * c)
    state = 0.0, 0.0, term, a - 1.0, b + 1.0, c + 1.0, d - 1.0, 1 + margin, 1 - margin
    surely, perhaps = ops.repeat(_add_terms, 2, state)
    return surely * (surely == perhaps)


def _add_terms(ops: Arithmetic, state: State) -> tuple[Any, State]:
    surely, perhaps, term, a, b, c, d, above, below = state
    for _ in _TERMS_PER_CHECK:
        surely += term * (term > above)
        perhaps += term * (term > below)
        term *= a * d / (b * c)
        a -= 1.0
        b += 1.0
        c += 1.0
        d -= 1.0
    return term <= below, (surely, perhaps, term, a, b, c, d, above, below)
