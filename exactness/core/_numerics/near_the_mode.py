"""A two-sided p that is large: one less the few tables more probable than the observed one.

The observed table lies above the mode. Walking down, the terms rise and then fall for good.
"""

from .arithmetic import LONGEST_WALK, Arithmetic, Condition, Count, Number
from .tail import step_ratios

# Up to this X2, p is about 0.05 or more, so subtracting from 1 loses under five bits.
_LARGEST_X2 = 3.8
# A term's error, in roundings: eight at each step of the longest walk.
_TERM_ERROR = 8 * LONGEST_WALK
# In a larger table the terms are too alike to tell apart.
_EXACT_BELOW = 2.0**53


def is_central(
    ops: Arithmetic, steps: Count, a: Number, b: Number, c: Number, d: Number, det: Number
) -> Condition:
    """Whether to walk so many steps. A longer walk would cost more than integrating both tails."""
    walkable = (steps <= LONGEST_WALK) & (a + b + c + d < _EXACT_BELOW)
    return walkable & has_large_pvalue(a, b, c, d, det)


def has_large_pvalue(a: Number, b: Number, c: Number, d: Number, det: Number) -> Condition:
    row1, row2 = a + b, c + d
    return det / row1 * (det / row2) * (row1 + row2) < _LARGEST_X2 * (a + c) * (b + d)


def likelier_tables(
    ops: Arithmetic, steps: Count, a: Number, b: Number, c: Number, d: Number, det: Number
) -> Number:
    """Their sum, in units of the observed table's probability, if `steps` down is just past them.

    It is 0 if that guess is wrong, or if a table is too close to call.
    """
    likelier, past = ops.products(steps, step_ratios, b + 1.0, a, d, c + 1.0)
    (last_ratio,) = step_ratios([steps - 1.0], b + 1.0, a, d, c + 1.0)
    margin = _TERM_ERROR * ops.epsilon
    return likelier * ((past < 1.0 - margin) & (past > (1.0 + margin) * last_ratio))
