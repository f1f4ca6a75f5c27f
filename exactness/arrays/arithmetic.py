"""The primitives of the core's formulas, in their version for arrays with one table to a row."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core._numerics.arithmetic import Arithmetic, Count, Formula, Number, State
from ..core._numerics.stirling import SERIES_FROM, stirling_by_definition, stirling_series

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Enough rows to spread the cost of a NumPy call, and few enough to stay in the processor's cache.
CHUNK = 32_000
_STIRLING_AT_HALVES = np.array([stirling_by_definition(n / 2) for n in range(2 * SERIES_FROM)])

# Until a large block has been freed, glibc hands memory back after each chunk's temporaries and
# faults it in again for the next, which costs a quarter of the time. This block is never touched.
np.empty(1 << 21)


def spans(size: int, longest: int) -> Iterator[slice]:
    return (slice(start, start + longest) for start in range(0, size, longest))


def _rows(values: Sequence[Any], rows: NDArray[np.intp]) -> list[Any]:
    """Those rows of each array. Anything else is shared by all rows."""
    return [x.take(rows, mode="wrap") if type(x) is np.ndarray else x for x in values]


class Arrays(Arithmetic):
    """One-dimensional float arrays, in which counts are exact. NumPy's warnings must be off."""

    def __init__(self) -> None:
        super().__init__()
        self.exp, self.expm1, self.log1p, self.sqrt = np.exp, np.expm1, np.log1p, np.sqrt
        self.ceil, self.copysign, self.number = np.ceil, np.copysign, np.asarray

    def log(self, x: Number) -> Number:
        return np.log(x)

    def erf(self, x: Number) -> Number:
        from scipy.special import erf

        return erf(x)

    def erfc(self, x: Number) -> Number:
        from scipy.special import erfc

        return erfc(x)

    def divide(self, x: Number, y: Number) -> Number:
        return x / y

    def minimum(self, x: Number, y: Number) -> Number:
        return np.minimum(x, y)

    def maximum(self, x: Number, y: Number) -> Number:
        return np.maximum(x, y)

    def lookup(self, values: list[float], index: Count) -> Number:
        return np.array(values)[index.astype(np.intp)]

    def stirling_error(self, x: Number) -> Number:
        if x.min() >= SERIES_FROM:
            return stirling_series(x)
        errors = _STIRLING_AT_HALVES.take((x + x).astype(np.intp), mode="clip")
        large = np.flatnonzero(x >= SERIES_FROM)
        errors[large] = stirling_series(x.take(large))
        return errors

    def determinant(self, a: Count, b: Count, c: Count, d: Count) -> Count:
        ad, bc = a * d, b * c
        rough = ad - bc
        if max(ad.max(), bc.max()) < 2.0**53:
            return rough
        # Wrapping integers give the low 64 bits exactly, and the floats give the rest.
        a, b, c, d = (x.astype(np.int64) for x in (a, b, c, d))
        low = (a * d - b * c).astype(np.float64)
        return np.rint((rough - low) * 2.0**-64) * 2.0**64 + low

    def octave(self, x: Number) -> int:
        return 0  # the rule for the hardest case, so that no row's rule depends on its neighbours

    def where(self, condition: Any, if_true: Any, if_false: Any) -> Any:
        chosen = np.count_nonzero(condition)
        if isinstance(if_true, tuple):
            if chosen in (0, len(condition)):
                return if_true if chosen else if_false
            return tuple(np.where(condition, x, y) for x, y in zip(if_true, if_false))
        return np.where(condition, if_true, if_false)

    def choose(self, condition: Any, if_true: Formula, if_false: Formula) -> Formula:
        chosen = np.count_nonzero(condition)
        if chosen in (0, np.size(condition)):
            return if_true if chosen else if_false
        yes, no = condition.nonzero()[0], (~condition).nonzero()[0]

        def merged(x: Number, y: Number) -> Floats:
            values = np.empty(len(condition))
            values[yes], values[no] = x, y
            return values

        def both(ops: Arithmetic, *args: Any) -> Any:
            x, y = if_true(ops, *_rows(args, yes)), if_false(ops, *_rows(args, no))
            return tuple(map(merged, x, y)) if isinstance(x, tuple) else merged(x, y)

        return both

    def choose_harmless(self, condition: Any, if_true: Formula, if_false: Formula) -> Formula:
        """Running the commoner formula on all rows is cheaper than picking out its own."""
        chosen = np.count_nonzero(condition)
        if chosen in (0, np.size(condition)):
            return if_true if chosen else if_false
        if 2 * chosen > len(condition):
            condition, if_true, if_false = ~condition, if_false, if_true

        def patched(ops: Arithmetic, *args: Any) -> Number:
            values, rows = if_false(ops, *args), condition.nonzero()[0]
            values[rows] = if_true(ops, *_rows(args, rows))
            return values

        return patched

    def by_value(self, key: Count, formula: Formula, *args: Any) -> Number:
        """The arguments may be long: each group is evaluated a chunk at a time."""
        key = key.astype(np.uint8)
        values = np.empty(len(key))
        for value in range(key.min(), key.max() + 1):
            group = (key == value).nonzero()[0]
            for span in spans(len(group), CHUNK):
                rows = group[span]
                values[rows] = formula(self, value, *_rows(args, rows))
        return values

    def repeat(self, step: Formula, results: int, state: State) -> Any:
        outputs: tuple[Any, ...] = ()
        rows = None
        while True:
            done, state = step(self, state)
            finished = np.count_nonzero(done)
            # Dropping finished rows costs about as much as a step, so wait until it pays.
            if finished < len(done) and finished * 3 < len(done) + 300:
                continue
            if rows is None:
                outputs = state[:results]
            else:
                for output, values in zip(outputs, state):
                    output[rows] = values
            if finished == len(done):
                return outputs
            going = (~done).nonzero()[0]
            rows = going if rows is None else rows[going]
            state = tuple(_rows(state, going))

    def each(self, function: Formula, *counts: Count) -> Any:
        rows = zip(*(x.astype(np.int64).tolist() for x in counts))
        return tuple(np.array([function(*row) for row in rows], np.float64).T)

    def distinct(self, formula: Formula, x: Number, y: Number, *constants: Any) -> Number:
        width = y.max() + 1
        if (x.max() + 1) * width >= 2.0**53:
            return formula(self, x, y, *constants)
        pairs, inverse = np.unique(x * width + y, return_inverse=True)
        values = formula(self, *np.divmod(pairs, width), *constants)
        return np.broadcast_to(values, len(pairs))[inverse]  # a formula may give one number for all


ARRAYS = Arrays()
