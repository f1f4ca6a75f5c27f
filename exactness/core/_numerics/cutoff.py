"""Where the far tail of the two-sided test begins.

The observed table lies above the mode. The cut-off is the fewest steps down that reach a table
no more probable than it. The gap, log P(a - steps) - log P(a), is concave in the steps, so
Newton's method finds the cut-off from a good guess in one or two evaluations. When a gap is
smaller than its own rounding error, more digits or exact integers decide.
"""

from math import perm
from typing import Any

from .arithmetic import Arithmetic, Count, Number, State
from .saddle_point import point_probability

# The error of a gap, in tolerances of the exponent: each deviance may lose four bits, to three
# operations, in two tables. With mpmath the bits beyond the tolerance are lost to log factorials.
_GAP_ERROR = 256
# Products of this many 100-digit integers take a few milliseconds.
_MOST_INTEGER_STEPS = 256


def far_cutoff(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, scale: Number, exponent: Number
) -> tuple[Count, Number, Number]:
    """The steps, their gap, and its exact sign: positive if even the last table is likelier."""
    table = a, b, c, d, scale, exponent
    steps, gap, unsure = ops.repeat(_newton_step, 3, (_guess(ops, a, b, c, d), 0.0, False, *table))
    found: tuple[Count, Number, Number] = ops.choose(unsure, _settled, _as_found)(
        ops, steps, gap, *table
    )
    return found


def _guess(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Count:
    """The mirror image about the mode, corrected for skewness."""
    last = ops.minimum(a, d)
    a, b, c, d, det = ops.convert(a, b, c, d)
    total = a + b + c + d
    p, q = (a + b) / total, (a + c) / total
    variance = p * ((c + d) / total) * (q * (b + d))
    skew = (1 - 2 * p) * (1 - 2 * q)
    distance = det / total + skew / 2
    # Far out the cubic term misleads; the limits keep the guess on the other side of the mode.
    shrink = ops.minimum(ops.maximum(1 + skew * distance / (6 * variance), 0.7), 1.8)
    return ops.minimum(ops.maximum(ops.ceil(2 * distance / shrink), 2), last)


def _gap_and_rise(
    ops: Arithmetic, steps: Count, a: Count, b: Count, c: Count, d: Count, *observed: Number
) -> tuple[Number, Number]:
    """The gap, and how much larger it is one step nearer the mode."""
    a, b, c, d, det = ops.convert(a - steps, b + steps, c + steps, d - steps)
    scale, exponent = point_probability(ops, a, b, c, d, det)
    rise = ops.log1p(ops.maximum(-(det + (a + d + 1)) / ((a + 1) * (d + 1)), 0.0))
    return exponent - observed[1] + ops.log(scale / observed[0]), rise


def _newton_step(ops: Arithmetic, state: State) -> tuple[Any, State]:
    steps, table = state[0], state[3:]
    a, _, _, d, _, exponent = table
    gap, rise = _gap_and_rise(ops, steps, *table)
    error = _GAP_ERROR * ops.tolerance * (2 + abs(exponent))
    unsure = (abs(gap) <= error) | (abs(gap + rise) <= error)
    # With no rise, the table is not yet past the mode: take one step.
    move = ops.ceil(gap / ops.where(rise > 0, rise, abs(gap) + error))
    following = ops.where(unsure, steps, ops.minimum(steps + move, ops.minimum(a, d)))
    return following == steps, (following, gap, unsure, *table)


def _as_found(ops: Arithmetic, steps: Count, gap: Number, *_: Any) -> tuple[Number, ...]:
    return steps, gap, gap


def _settled(ops: Arithmetic, steps: Count, gap: Number, *table: Number) -> tuple[Number, ...]:
    steps, sign = ops.each(_exact_cutoff, steps, *table[:4])
    return steps, _gap_and_rise(ops, steps, *table)[0], sign


def _exact_cutoff(steps: int, a: int, b: int, c: int, d: int) -> tuple[int, int]:
    """The cut-off and the sign of its gap, starting from a near miss."""
    if steps > _MOST_INTEGER_STEPS:
        from .precise import precision

        total = a + b + c + d
        # Four free cells can bring a gap down to about total**-4 without closing it.
        for bits in (total.bit_length(), 8 * total.bit_length() + 256):
            with precision(bits, total) as ops:
                table = a, b, c, d, *point_probability(ops, *ops.convert(a, b, c, d))
                steps, gap, unsure = ops.repeat(_newton_step, 3, (steps, 0.0, False, *table))
            if not unsure:
                return steps, 1 if gap > 0 else -1

    def sign(steps: int) -> int:
        gap = perm(a, steps) * perm(d, steps) - perm(b + steps, steps) * perm(c + steps, steps)
        return (gap > 0) - (gap < 0)

    while steps < min(a, d) and sign(steps) > 0:
        steps += 1
    while steps > 1 and sign(steps - 1) <= 0:
        steps -= 1
    return steps, sign(steps)
