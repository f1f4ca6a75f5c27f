"""Any measure over arrays."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .. import measures
from ..core._numerics.arithmetic import FLOATS, Arithmetic, Count, Formula, Number
from ..core.measure import Measure, formula_of, function_of, name_of
from ..core.table import Table
from .arithmetic import CHUNK, Floats
from .evaluation import BLOCK, evaluate

# These group their rows, by kind or by equal counts, and gain from seeing many at once.
_GROUPING = (name_of(measures.fisher), name_of(measures.conservative_log_ratio))


def score(
    measure: Measure, n11: ArrayLike, n12: ArrayLike, n21: ArrayLike, n22: ArrayLike
) -> Floats:
    """A measure's value for each table.

    `measure` is a name or a function from `exactness.measures`, perhaps with options bound by
    `functools.partial`. It may also be your own function of a `Table`, which is called table by
    table, skipping recent repeats.

    >>> score("dice", [1, 2], 1, 1, 100)
    array([0.5       , 0.66666667])
    """
    formula = formula_of(measure) or _table_by_table(function_of(measure))
    length = BLOCK if name_of(measure) in _GROUPING else CHUNK
    return evaluate(lambda *args: (formula(*args),), (n11, n12, n21, n22), 1, length)[0]


def _table_by_table(function: Callable[[Table], float]) -> Formula:
    @lru_cache(maxsize=BLOCK // 2)
    def of_cells(a: int, b: int, c: int, d: int) -> float:
        value = function(Table._of_checked(((a, b), (c, d))))
        if not hasattr(value, "__float__"):
            raise TypeError(f"the measure {name_of(function)} returned {value!r}, not a number")
        return float(value)

    def formula(ops: Arithmetic, *cells: Count) -> Number:
        if ops is FLOATS:
            return of_cells(*cells)
        return list(map(of_cells, *(x.astype(np.int64).tolist() for x in cells)))

    return formula
