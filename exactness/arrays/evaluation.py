"""Running a formula over the user's columns: checked, in bounded memory, and at any size."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core._numerics.arithmetic import FLOATS, Arithmetic, Condition, Count, Formula, Number
from ..core.checks import LARGEST_TOTAL, count_of
from .arithmetic import ARRAYS, CHUNK, Floats, spans

# For a formula that sorts its rows by kind: enough of them to fill a chunk of each rare kind.
BLOCK = 1 << 18
# Floats hold the sum of four such cells exactly.
_LARGEST_CELL = 2**51 - 1
_CELLS = ("n11", "n12", "n21", "n22")

Cells = tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike]


def evaluate(
    formula: Callable[[Arithmetic, Count, Count, Count, Count], tuple[Number | Condition, ...]],
    cells: Cells,
    outputs: int = 1,
    length: int = CHUNK,
) -> list[Floats]:
    """Call ``formula(ops, a, b, c, d)``, which returns a tuple, on `length` rows at a time.

    A row with a cell too large for exact sums of floats goes through the same formula alone, with
    Python ints.
    """
    columns = _broadcast(cells)
    shape = columns[0].shape
    results = [np.empty(columns[0].size) for _ in range(outputs)]
    floats = _Floats(min(columns[0].size, length))
    with np.errstate(all="ignore"):
        for span, block in _blocks(columns, length):
            if all(map(_all_ordinary, block)):
                _store(results, span, formula(ARRAYS, *floats(block)))
                continue
            ordinary = np.logical_and.reduce([_ordinary(x) for x in block])
            for row in np.flatnonzero(~ordinary).tolist():
                counts = _checked_row(block, row, span.start + row, shape)
                _store(results, span.start + row, formula(FLOATS, *counts))
            if len(rows := np.flatnonzero(ordinary)):
                values = formula(ARRAYS, *floats([x[rows] for x in block]))
                _store(results, span.start + rows, values)
    return [result.reshape(shape) for result in results]


def evaluate_unchecked(
    formula: Formula, cells: Sequence[NDArray[Any]], length: int = BLOCK
) -> Floats:
    """One value for each of the package's own tables, whose cells are known to fit floats."""
    values, floats = np.empty(len(cells[0])), _Floats(min(len(cells[0]), length))
    with np.errstate(all="ignore"):
        for span in spans(len(values), length):
            values[span] = formula(ARRAYS, *floats([x[span] for x in cells]))
    return values


class _Floats:
    """Converts each block's cells into one buffer, which serves all the blocks of a call."""

    def __init__(self, length: int) -> None:
        self._buffer = np.empty((4, length))

    def __call__(self, block: Sequence[NDArray[Any]]) -> list[Any]:
        cells = list(self._buffer[:, : len(block[0])])
        for cell, column in zip(cells, block):
            cell[:] = column
            if column.dtype.kind == "f":
                np.abs(cell, out=cell)  # -0.0 is the count 0, but would flip a sign
        return cells


def _store(results: list[Floats], rows: Any, values: tuple[Any, ...]) -> None:
    for result, value in zip(results, values):
        result[rows] = value


def _check_order(cells: Sequence[Any]) -> None:
    """Cells are paired by position, which is wrong for pandas labels in different orders."""
    labelled = [(name, x.axes) for name, x in zip(_CELLS, cells) if hasattr(x, "reindex_like")]
    for (first, axes), (second, others) in combinations(labelled, 2):
        for x, y in zip(axes[::-1], others[::-1]):
            if len(x) == len(y) and not x.equals(y) and set(x) == set(y):
                raise ValueError(
                    f"{first} and {second} have the same labels in different orders; pass "
                    f"{second}.reindex_like({first}) to pair them by label, or "
                    f"{second}.to_numpy() to pair them by position"
                )


def _broadcast(cells: Cells) -> list[NDArray[Any]]:
    _check_order(cells)
    columns = [_column(cell, name) for cell, name in zip(cells, _CELLS)]
    if len({x.shape for x in columns}) == 1:
        return columns
    try:
        return list(np.broadcast_arrays(*columns))
    except ValueError:
        shapes = ", ".join(f"{name} {x.shape}" for name, x in zip(_CELLS, columns))
        raise ValueError(f"the shapes of the cells do not broadcast: {shapes}") from None


def _column(cell: Any, name: str) -> NDArray[Any]:
    """An array of integers or floats, or else of the very objects that were passed."""
    if type(cell) is not np.ndarray and np.ma.is_masked(cell):
        return np.array(cell.tolist(), object)
    try:
        column = np.asarray(cell)
    except ValueError:
        raise ValueError(f"{name} is ragged: its rows differ in length") from None
    if column.dtype.kind in "iu":
        return column
    if column.dtype.kind == "f" and column.itemsize <= 8:
        # NumPy rounds the large ints of a list that has a float in it.
        rounded = isinstance(cell, list | tuple) and (column > _LARGEST_CELL).any()
        return np.array(cell, object) if rounded else column
    if column.dtype.kind in "mM":
        raise TypeError(f"{name} holds times, not counts")
    return np.asarray(cell, object)


def _blocks(columns: list[NDArray[Any]], length: int) -> Iterator[tuple[slice, list[NDArray[Any]]]]:
    # Reshaping a broadcast matrix would copy all of it.
    flat = [x.reshape(-1) if x.ndim < 2 or x.flags.c_contiguous else x.flat for x in columns]
    for span in spans(columns[0].size, length):
        yield span, [x[span] for x in flat]


def _all_ordinary(column: NDArray[Any]) -> bool:
    if column.dtype.kind in "iu":
        return 0 <= int(np.bitwise_or.reduce(column)) <= _LARGEST_CELL
    return bool(_ordinary(column).all())


def _ordinary(column: NDArray[Any]) -> Any:
    """Which values are counts that floats hold with room to add."""
    if column.dtype == object:
        return np.array([type(x) is int and 0 <= x <= _LARGEST_CELL for x in column], bool)
    x = column.astype(np.float64, copy=False)
    return (x >= 0) & (x <= _LARGEST_CELL) & (np.floor(x) == x)


def _checked_row(block: list[NDArray[Any]], row: int, at: int, shape: tuple[int, ...]) -> list[int]:
    position = f"[{', '.join(map(str, np.unravel_index(at, shape)))}]" if shape else ""
    counts = [count_of(x[row], name + position) for x, name in zip(block, _CELLS)]
    if sum(counts) > LARGEST_TOTAL:
        raise ValueError(f"the total of table{position} is above the limit of 10**100")
    return counts
