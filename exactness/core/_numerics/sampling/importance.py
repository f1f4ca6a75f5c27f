"""A small p-value, by importance sampling.

Pilot runs find the tilt at which a third of the tables are extreme. Each table is then weighted by
its true probability over its chance of being drawn, so the estimate is unbiased.

The last 2x2 block of each table is not left to chance. Its extreme counts are two tails, whose
probability is known, and so every table that comes near contributes.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from math import asinh, exp, fsum, inf, log, sinh, sqrt
from typing import NamedTuple

from ..any_shape import Rows, degrees_of_freedom, g2, log_probability
from ..arithmetic import log_sum
from ..searching import first_true
from ..urns import log_at_least
from .extreme import Extreme
from .tilted import OutOfWorkError, TiltedTables

_EXTREME_SHARE = 1 / 3
_BISECTIONS, _PILOT_SIZE, _PILOT_SHARE = 8, 100, 0.25
# The power is near df / G2 in a dense table. It is sought within so many times that, and above
# the power at which the mildest burst, a count of 2, outweighs thousands of other tables.
_WIDEST_SEARCH, _LOWEST_POWER = 50, -12
# Tables are drawn until the relative error is good. If the usual work does not get it there, a few
# times that may be spent to make it fair. An error that is not even settled cannot be trusted.
_GOOD, _FAIR, _SETTLED = 0.05, 0.075, 0.1
_PATIENCE, _FASTEST_GROWTH = 4, 8
#: The work for the default number of samples, in the steps of `TiltedTables`.
STEPS = 20_000_000
_STEPS_PER_TABLE, _STEPS_PER_PILOT_CELL = 150, 5_000
_FIRST_SIZE, _CELLS_AT_A_TIME = 1000, 2_000_000
_LONGEST_SEARCH = 2**40
_ROUNDING = 1e-13


class Estimate(NamedTuple):
    log_pvalue: float
    relative_error: float
    samples: int


def small_log_pvalue(
    rows: Rows, extreme: Extreme, effort: float, uniform: Callable[[], float]
) -> Estimate | None:
    """The estimate, or None if it does not settle within `effort` times the usual work."""
    steps = STEPS * max(effort, 1)
    if _STEPS_PER_PILOT_CELL * degrees_of_freedom(rows) > steps:
        return None
    estimate = Estimate(-inf, inf, 0)
    with suppress(OutOfWorkError):
        tables = TiltedTables(rows, _power(rows, extreme, steps, uniform), _PATIENCE * steps)
        size, log_weights = _FIRST_SIZE, []
        while size:
            size = max(min(size, _CELLS_AT_A_TIME // len(extreme.terms)), _PILOT_SIZE)
            log_weights += _log_weights(tables, extreme, size, len(rows[0]), uniform)
            estimate = _estimate(log_weights)
            size = _more(estimate, _GOOD / sqrt(max(effort, 1)), tables.steps / steps)
    # The observed table is itself extreme, so an estimate well below its probability is wrong.
    plausible = estimate.log_pvalue > log_probability(rows) * (1 + _ROUNDING) - log(2)
    return estimate if plausible and estimate.relative_error <= _SETTLED else None


def _more(estimate: Estimate, goal: float, spent: float) -> int:
    """How many more tables to draw, once this share of the usual work is spent."""
    error, most = estimate.relative_error, 1.0
    if spent >= 1 and error * sqrt(spent / _PATIENCE) < _SETTLED:
        goal, most = _FAIR, _PATIENCE
    if error <= goal or spent >= most:
        return 0
    growth = min((error / goal) ** 2, most / spent, _FASTEST_GROWTH)
    return int(estimate.samples * max(growth - 1, 0.1))


def _power(rows: Rows, extreme: Extreme, steps: float, uniform: Callable[[], float]) -> float:
    if degrees_of_freedom(rows) == 1:  # the last block is the whole table
        return 1.0
    scale = degrees_of_freedom(rows) / (2 * g2(rows) + 4)
    low = asinh(max(_LOWEST_POWER / scale, -_WIDEST_SEARCH))
    high = asinh(min(1 / scale, _WIDEST_SEARCH))
    low_is_out_of_reach = False
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        try:
            tables = TiltedTables(rows, scale * sinh(middle), steps * _PILOT_SHARE)
            pilot = tables.population(_PILOT_SIZE, uniform)
        except OutOfWorkError:  # low powers cost the most
            if middle > 0:
                raise
            low, low_is_out_of_reach = 0.0, True
            continue
        log_weights = pilot.log_tilted_weights
        log_extreme = log_sum(list(compress(log_weights, extreme.which(pilot.cells))))
        if log_extreme < log_sum(log_weights) + log(_EXTREME_SHARE):
            high = middle
        else:
            low, low_is_out_of_reach = middle, False
    if low_is_out_of_reach:
        raise OutOfWorkError
    return scale * sinh((low + high) / 2)


def _log_weights(
    tables: TiltedTables, extreme: Extreme, size: int, width: int, uniform: Callable[[], float]
) -> list[float]:
    """For each founder, the log of its descendants' estimate of the p-value."""
    cells, log_weights, _, founders = tables.population(size, uniform)
    by_founder: list[list[float]] = [[] for _ in range(size)]
    tables.steps += _STEPS_PER_TABLE * size
    sums = extreme.sums(cells)
    for founder, log_weight, total, table in zip(founders, log_weights, sums, zip(*cells)):
        by_founder[founder].append(log_weight + _log_last_tails(extreme, total, table, width))
    return list(map(log_sum, by_founder))


def _estimate(log_weights: list[float]) -> Estimate:
    size = len(log_weights)
    log_mean = log_sum(log_weights) - log(size)
    if log_mean == -inf:
        return Estimate(log_mean, inf, size)
    variance = fsum((exp(x - log_mean) - 1) ** 2 for x in log_weights) / (size - 1)
    return Estimate(min(log_mean, 0.0), sqrt(variance / size), size)


def _log_last_tails(extreme: Extreme, total: float, table: Sequence[int], width: int) -> float:
    """The log probability that the table is extreme, given all but its last 2x2 block."""
    places = -width - 2, -width - 1, -2, -1
    a, b, c, d = (table[i] for i in places)
    ta, tb, tc, td = (extreme.terms[i] for i in places)

    def block(t: int) -> float:
        return ta[a + t] + tb[b - t] + tc[c - t] + td[d + t]

    def moved(t: int) -> list[int]:
        cells = list(table)
        for i, step in zip(places, (t, -t, -t, t)):
            cells[i] += step
        return cells

    rest = total - block(0)

    def is_extreme(t: int) -> bool:
        return extreme.holds(rest + block(t), lambda: moved(t))

    low, high = -min(a, d), min(b, c)
    if not (is_extreme(low) or is_extreme(high)):
        return -inf
    # The sum is convex, and in a block too large to search it is least next to independence.
    mildest = (b * c - a * d) // (a + b + c + d or 1)
    if high - low < _LONGEST_SEARCH:
        mildest = first_true(lambda t: block(t + 1) >= block(t), low, high)
    if is_extreme(mildest):
        return 0.0
    first = first_true(lambda t: not is_extreme(t), low, mildest)
    last = first_true(is_extreme, mildest, high + 1)
    below = log_at_least(c - first + 1, c + d, a + b, a + c)
    return log_sum([below, log_at_least(a + last, a + b, c + d, a + c)])
