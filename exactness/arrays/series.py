"""Sums of running products, for a series in each row.

A NumPy call costs as much as a thousand rows. So while many rows remain, each step is one call on
them all; once they are few, a call takes many steps at once, as a matrix. Either way a row's terms
are multiplied and added in the same order, and its answer does not depend on the rows beside it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core._numerics.arithmetic import Ratios
from ..core._numerics.tail import step_ratios

Floats = NDArray[np.float64]

_FEW_ROWS = 300
_VALUES_AT_A_TIME = 6_000
_ROWS_AT_A_TIME = 10_000  # so that a long walk's arrays stay in the processor's cache
_STEPS_PER_CHECK, _MOST_STEPS_PER_CHECK = 4, 64


def _advance(
    ratios: Ratios, numbers: list[Any], start: int, steps: int, term: Floats, total: Floats
) -> None:
    """Take so many steps, updating the term and the total in place."""
    if len(term) > _FEW_ROWS and len(term) * steps > _VALUES_AT_A_TIME:
        block: Any = ratios(map(float, range(start, start + steps)), *numbers)
    else:
        block = _matrix(ratios, numbers, start, steps)
    if len(term) > _FEW_ROWS:
        for ratio in block:
            term *= ratio
            total += term
    else:
        block[0] *= term
        term[:] = np.multiply.accumulate(block, out=block)[-1]
        block[0] += total
        total[:] = np.add.accumulate(block, out=block)[-1]


def _matrix(ratios: Ratios, numbers: list[Any], start: int, steps: int) -> Any:
    """The ratios, with a line for each step."""
    column: Any = np.arange(start, start + steps, dtype=np.float64)[:, None]
    return next(ratios([column], *numbers))


def _of_rows(numbers: list[Any], rows: NDArray[np.intp] | slice) -> list[Any]:
    return [x[rows] if type(x) is np.ndarray else x for x in numbers]


def series(ratios: Ratios, numbers: list[Any], tolerance: float) -> Floats:
    size = max(map(np.size, numbers))
    totals, rows, start = np.empty(size), np.arange(size), 0
    term, total = np.ones(size), np.zeros(size)
    while len(rows):
        most = min(_VALUES_AT_A_TIME // len(rows), 2 * _STEPS_PER_CHECK + 2 * start)
        steps = max(min(most, _MOST_STEPS_PER_CHECK), _STEPS_PER_CHECK)
        _advance(ratios, numbers, start, steps, term, total)
        start += steps
        going = term > total * tolerance
        # Dropping finished rows costs about as much as a few steps, so wait until it pays.
        if 4 * np.count_nonzero(going) <= 3 * len(rows):
            totals[rows] = total
            rows, term, total, *numbers = _of_rows(
                [rows, term, total, *numbers], going.nonzero()[0]
            )
    return totals


def products(
    terms: Floats, ratios: Ratios, numbers: list[Any], stepper: type["_Steps"] | None = None
) -> tuple[Floats, Floats]:
    """Of so many terms in each row, from 1 to 255: the sum before the last, and the last."""
    lengths = terms.astype(np.uint8)
    order = (~lengths).argsort(kind="stable")
    sums, lasts = np.empty((2, len(order)))
    size = -(-len(order) // max(round(len(order) / _ROWS_AT_A_TIME), 1))
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        own = _of_rows(numbers, rows)
        sums[rows], lasts[rows] = _longest_first(lengths[rows], ratios, own, stepper or _Steps)
    return sums, lasts


def _longest_first(
    lengths: NDArray[np.uint8], ratios: Ratios, numbers: list[Any], stepper: type["_Steps"]
) -> tuple[Floats, Floats]:
    """The rows come in order of length, so that those still going are always the first so many."""
    longer_than = (~lengths).searchsorted(~np.arange(int(lengths[0]) + 1, dtype=np.uint8)).tolist()
    steps_of = stepper(ratios, numbers)
    term, total, start = steps_of.ratio(0, len(lengths)).copy(), np.zeros(len(lengths)), 1
    while (size := longer_than[start]) > _FEW_ROWS:
        own = term[:size]
        total[:size] += own
        own *= steps_of.ratio(start, size)
        start += 1
    while size := longer_than[start]:
        going = _of_rows(numbers, slice(size))
        steps = min(len(longer_than) - 1 - start, _VALUES_AT_A_TIME // size + 1)
        block = np.vstack([total[:size], term[:size], _matrix(ratios, going, start, steps)])
        np.multiply.accumulate(block[1:], out=block[1:])
        last, rows = np.minimum(lengths[:size] - start, steps).astype(np.intp), np.arange(size)
        term[:size] = block[last + 1, rows]
        total[:size] = np.add.accumulate(block, out=block)[last, rows]
        start += steps
    return total, term


def small_products(terms: Any, a: Any, b: Any, c: Any, d: Any) -> tuple[Floats, Floats]:
    """`products` for the steps up from tables whose cells multiply without rounding."""
    numbers = [x.astype(np.float64) for x in (a + 1.0, b, c, d + 1.0)]
    return products(terms, step_ratios, numbers, _Differences)


class _Steps:
    """The ratios of one step after another, each for the first so many rows."""

    def __init__(self, ratios: Ratios, numbers: list[Any]) -> None:
        self._ratios, self._numbers = ratios, numbers

    def ratio(self, step: int, size: int) -> Any:
        return next(self._ratios([float(step)], *_of_rows(self._numbers, slice(size))))


class _Differences(_Steps):
    """`step_ratios` in place: its top and bottom are quadratics, which follow by differences."""

    def __init__(self, ratios: Ratios, numbers: list[Any]) -> None:
        a, b, c, d = numbers
        self._arrays = [b * c, a * d, b + c + 1.0, a + d - 1.0, np.empty(len(a))]

    def ratio(self, step: int, size: int) -> Any:
        if size < len(self._arrays[0]):
            self._arrays = [x[:size] for x in self._arrays]
        top, bottom, fall, rise, ratio = self._arrays
        if step:
            fall -= 2.0
            top -= fall
            rise += 2.0
            bottom += rise
        return np.divide(top, bottom, out=ratio)
