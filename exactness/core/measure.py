"""How one formula becomes a measure for a table, for arrays and for rankings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, Protocol

from ._numerics.arithmetic import FLOATS, Arithmetic, Count, Formula, Number
from .checks import TableLike, cells_of, check_option
from .table import Table

#: The name of a measure in `exactness.measures`.
MeasureName = Literal[
    "fisher", "g2", "x2", "t", "z", "frequency", "pmi", "npmi", "local_mi", "mi3",
    "poisson_stirling", "dice", "log_dice", "jaccard", "minimum_sensitivity", "phi", "delta_p",
    "delta_p_reverse", "log_odds_ratio", "log_ratio", "conservative_log_ratio",
]  # fmt: skip
#: A measure's name, one of `exactness.measures`, or any function from a `Table` to a number.
Measure = MeasureName | Callable[[Table], float]

#: A log p-value from the four cells and an alternative.
Test = Callable[[Arithmetic, Count, Count, Count, Count, str], Number]


class BuiltInMeasure(Protocol):
    def __call__(self, table: TableLike, **options: float) -> float: ...


class Definition(NamedTuple):
    """All that the arrays and the rankings know of a measure."""

    name: str
    function: Callable[[Table], float]
    #: None for a user's own function, which can only be called table by table.
    formula: Formula | None = None
    #: The test that gives the measure its p-value, if it has one.
    test: Test | None = None
    #: Whether the score is that p-value itself, as -log10 p.
    scores_by_pvalue: bool = False
    #: From a score and N, the least n11 that can reach the score.
    bound: Callable[[float, int], float] | None = None
    #: Whether it compares n11 with the two words' own frequencies, whatever else there is.
    is_overlap: bool = False
    #: Whether its formula sorts rows by kind, and so gains from seeing many at once.
    groups_rows: bool = False
    #: Whether it is the end of a confidence interval, and takes the options alpha and tests.
    is_confidence_limit: bool = False

    @property
    def options(self) -> dict[str, float]:
        """Those that `functools.partial` has bound."""
        return self.formula.keywords if isinstance(self.formula, partial) else {}


BY_NAME: dict[str, Definition] = {}


def measure(
    *,
    test: Test | None = None,
    scores_by_pvalue: bool = False,
    bound: Callable[[float, int], float] | None = None,
    is_overlap: bool = False,
    groups_rows: bool = False,
    is_confidence_limit: bool = False,
) -> Callable[[Formula], BuiltInMeasure]:
    """Register ``formula(ops, a, b, c, d)`` under its name, and make it a function of a table."""

    def register(formula: Formula) -> BuiltInMeasure:
        name = formula.__name__

        def of_table(table: TableLike, **options: float) -> float:
            return float(formula(FLOATS, *cells_of(table, name), **options))

        of_table.__name__ = of_table.__qualname__ = name
        of_table.__module__, of_table.__doc__ = formula.__module__, formula.__doc__
        traits = scores_by_pvalue, bound, is_overlap, groups_rows, is_confidence_limit
        BY_NAME[name] = Definition(name, of_table, formula, test, *traits)
        return of_table

    return register


def definition_of(measure: Measure) -> Definition:
    """Look a measure up. Options bound by `functools.partial` leave it the measure that it was."""
    if not callable(measure):
        check_option("measure", measure, BY_NAME)
        return BY_NAME[measure]
    if isinstance(measure, partial):
        inner = definition_of(measure.func)
        if inner.formula is None or measure.args:
            return Definition(inner.name, measure)
        return inner._replace(function=measure, formula=partial(inner.formula, **measure.keywords))
    name = getattr(measure, "__name__", type(measure).__name__).strip("<>")
    if name in BY_NAME and BY_NAME[name].function is measure:
        return BY_NAME[name]
    return Definition(name, measure)
