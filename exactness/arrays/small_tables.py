"""Fisher's test for many tables with small totals, where NumPy's calls are the whole cost.

The sums are those of the core. But here log factorials are listed as integers, whose sums do not
round, so a probability or a tie takes a few look-ups. And each walk's length is known beforehand,
so all the walks of a batch go together with no checks on the way.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core._numerics.arithmetic import Arithmetic
from ..core._numerics.cutoff import exact_cutoff, guess_cutoff
from ..core._numerics.factorials import listed_factorials
from ..core._numerics.near_the_mode import has_large_pvalue
from .arithmetic import ARRAYS
from .series import small_products

#: Single floats hold these counts, and a * d and b * c, exactly. They only plan the walks.
Counts = NDArray[np.float32]

#: Below this total no log probability passes 2**13, so it fits 64 bits in units of 2**-50.
TOTALS_BELOW = 8192
_UNIT = 2.0**-50
_LOG_2_UNITS, _LOG_2_REST = 780_414_346_020_669, 0.9011101459167  # log 2 in units, and the fraction
_TIE = 8  # units: the errors of eight log factorials, each under one
# Up to this total, two probabilities that differ do so by over 100 units.
_NO_NEAR_TIES_UP_TO = 46
_DEPTH = 33.0  # a tail is followed until it has fallen by exp(-_DEPTH), which is 5e-15


@cache
def _log_factorials() -> Any:
    """They wrap around at 64 bits, which leaves any sum that fits as it is."""
    mantissas, powers = map(np.array, zip(*listed_factorials(TOTALS_BELOW)))
    rest = np.rint(np.log(mantissas) / _UNIT + powers * _LOG_2_REST)
    return powers.astype(np.int64) * _LOG_2_UNITS + rest.astype(np.int64)


def _log_product(first: Any, *counts: Any) -> Any:
    """The log of the product of the counts' factorials, in units."""
    look_up = _log_factorials().take
    total = look_up(first, mode="clip")
    for count in counts:
        total += look_up(count, mode="clip")
    return total


def small_log_pvalues(ops: Arithmetic, a: Any, b: Any, c: Any, d: Any, alternative: str) -> Any:
    cells = (b, a, d, c) if alternative == "less" else (a, b, c, d)
    method = _two_sided if alternative == "two-sided" else _greater
    return method(*(x.astype(np.float32) for x in cells))


def _turned(turn: Any, a: Counts, b: Counts, c: Counts, d: Counts) -> list[Counts]:
    """With the columns exchanged in some rows. Sums are quicker than `where`, which branches."""
    turn = turn.astype(np.float32)
    upper, lower = (b - a) * turn, (d - c) * turn
    return [a + upper, b - upper, c + lower, d - lower]


def _log_probability(log_cells: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    row1, row2 = a + b, c + d
    return (_log_product(row1, row2, a + c, b + d) - _log_product(row1 + row2) - log_cells) * _UNIT


def _tail_length(a: Counts, b: Counts, c: Counts, d: Counts) -> Any:
    """Enough steps for the tail beyond a table that is at or above the mode.

    The log of the first ratio is -slope, and each later one is less by `bend` or more. For the
    cells that grow, that is Bernstein's inequality, with `most` as a first bound on the steps.
    """
    a, d = a + 1.0, d + 1.0
    most = np.minimum(np.minimum(b, c), np.sqrt(2 * _DEPTH * np.minimum(a, d)) + _DEPTH * 2 / 3)
    product, third = b * c, most * (1 / 3)
    bend = (b + c) / product + 1.0 / (a + third) + 1.0 / (d + third)
    slope = np.log(a * d / np.maximum(product, 1.0)) - 0.5 * bend
    return np.fmin((np.sqrt(slope * slope + 2 * _DEPTH * bend) - slope) / bend, most) + 1.0


def _greater(a: Counts, b: Counts, c: Counts, d: Counts) -> Any:
    """The right tail is summed if the table is above the mode, and else is one less the left."""
    below = a * d - b * c <= b + c
    cells = _turned(below, a, b, c, d)
    counts = [x.astype(np.intp) for x in cells]
    log_point = _log_probability(_log_product(*counts), *counts)
    beyond = np.add(*small_products(_tail_length(*cells), *cells))
    values, low, high = np.empty(len(a)), below.nonzero()[0], (~below).nonzero()[0]
    values[low] = np.log1p(0.0 - np.exp(log_point[low]) * beyond[low])
    values[high] = log_point[high] + np.log(1.0 + beyond[high])
    return values


def _two_sided(a: Counts, b: Counts, c: Counts, d: Counts) -> Any:
    """A large p is one less the likelier tables. A small one is the sum of its two tails."""
    det = a * d - b * c
    a, b, c, d = _turned(det < 0, a, b, c, d)
    numbers: list[Any] = [a, b, c, d, np.abs(det)]
    counts = [x.astype(np.intp) for x in (a, b, c, d)]
    log_cells = _log_product(*counts)
    log_point = _log_probability(log_cells, *counts)
    steps, gaps = _cutoffs(guess_cutoff(ARRAYS, *numbers), log_cells, *counts)
    steps = steps.astype(np.float32)

    large: Any = has_large_pvalue(*numbers) | (steps == 1)
    middle, outer = large.nonzero()[0], (~large).nonzero()[0]
    near = [x[outer] for x in (a, b, c, d)]
    last = np.minimum(near[0], near[3])
    down = np.minimum(steps[outer], last)
    far = near[1] + down, near[0] - down, near[3] - down, near[2] + down
    starts = [np.concatenate([x[middle], *tails]) for x, *tails in zip((b, a, d, c), near, far)]
    lengths = np.append(steps[middle], _tail_length(*(x[len(middle) :] for x in starts)))
    sums, ends = small_products(lengths, *starts)

    values = np.empty(len(a))
    values[middle] = np.log1p(0.0 - np.exp(log_point[middle]) * sums[: len(middle)])
    near_tail, far_tail = (1.0 + sums[len(middle) :] + ends[len(middle) :]).reshape(2, -1)
    far_tail *= np.exp(np.minimum(gaps[outer] * _UNIT, 0.0))
    far_tail *= steps[outer] <= last
    values[outer] = np.minimum(log_point[outer] + np.log(near_tail + far_tail), 0.0)
    return values


def _cutoffs(guess: Any, log_cells: Any, a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any]:
    """The fewest steps down to a table that is no more probable, and its gap, as in `cutoff`.

    If there is no such table, the steps go one past the last.
    """
    last = np.minimum(a, d)
    steps = np.fmin(guess, last).astype(np.intp)
    gaps = _search(steps, last, log_cells, a, b, c, d)
    close = (np.abs(gaps) <= _TIE).nonzero()[0]
    w, x, y, z = a[close], b[close], c[close], d[close]
    mirrored = (w + x == y + z) | (w + y == x + z)
    unsure = close[~mirrored & (steps[close] > 1) & (w + x + y + z > _NO_NEAR_TIES_UP_TO)]
    past = (gaps > _TIE) | (last == 0)
    for row in unsure.tolist():
        w, x, y, z = int(a[row]), int(b[row]), int(c[row]), int(d[row])
        n, sign = exact_cutoff(int(steps[row]), w, x, y, z)
        if n != steps[row]:
            gaps[row] = (log_cells[row] - _log_product([w - n], [x + n], [y + n], [z - n]))[0]
        steps[row], past[row] = n, sign > 0
    return steps + past, gaps


def _search(steps: Any, last: Any, log_cells: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Newton's method, which moves the steps in place and returns their gaps."""
    w, x, y, z = a - steps, b + steps, c + steps, d - steps
    gaps = log_cells - _log_product(w, x, y, z)
    before = log_cells - _log_product(w + 1, x - 1, y - 1, z + 1)
    wrong = (((gaps > _TIE) & (steps < last)) | ((before <= _TIE) & (steps > 1))).nonzero()[0]
    if len(wrong):
        excess, rise = gaps[wrong] - _TIE, before[wrong] - gaps[wrong]
        move = np.where(rise > 0, -(-excess // np.maximum(rise, 1)), 1)
        moved = np.maximum(np.minimum(steps[wrong] + move, last[wrong]), 1)
        gaps[wrong] = _search(moved, *(x[wrong] for x in (last, log_cells, a, b, c, d)))
        steps[wrong] = moved
    return gaps
