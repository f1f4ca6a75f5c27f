"""How one formula becomes a measure for a table, for arrays and for rankings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from ._numerics.arithmetic import FLOATS, Formula
from .checks import TableLike, cells_of, check_option
from .table import Table

#: A measure's name, one of `exactness.measures`, or any function from a `Table` to a number.
Measure = str | Callable[[Table], float]


class BuiltInMeasure(Protocol):
    def __call__(self, table: TableLike, **options: float) -> float: ...


BY_NAME: dict[str, BuiltInMeasure] = {}
_FORMULAS: dict[Any, Formula] = {}


def measure(formula: Formula) -> BuiltInMeasure:
    """Register ``formula(ops, a, b, c, d)`` under its name, as a function of a table."""
    name = formula.__name__

    def of_table(table: TableLike, **options: float) -> float:
        return float(formula(FLOATS, *cells_of(table, name), **options))

    of_table.__name__ = of_table.__qualname__ = name
    of_table.__module__, of_table.__doc__ = formula.__module__, formula.__doc__
    BY_NAME[name] = of_table
    _FORMULAS[of_table] = formula
    return of_table


def function_of(measure: Measure) -> Callable[[Table], float]:
    if callable(measure):
        return measure
    check_option("measure", measure, BY_NAME)
    return BY_NAME[measure]


def name_of(measure: Measure) -> str:
    function = function_of(measure)
    function = function.func if isinstance(function, partial) else function
    return getattr(function, "__name__", type(function).__name__).strip("<>")


def formula_of(measure: Measure) -> Formula | None:
    """The formula behind a built-in measure, with any options bound; None for a user's own."""
    function = function_of(measure)
    if isinstance(function, partial) and not function.args:
        formula = formula_of(function.func)
        return formula and partial(formula, **function.keywords)
    return next((f for built_in, f in _FORMULAS.items() if built_in is function), None)
