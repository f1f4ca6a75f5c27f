"""The four tests over arrays."""

from __future__ import annotations

from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core._numerics import statistics
from ..core._numerics.arithmetic import FLOATS, Arithmetic, Condition, Count, Formula, Number
from ..core._numerics.chi_squared import one_df_log_tail
from ..core._numerics.fisher import quickest_log_pvalue
from ..core._numerics.sparse import is_sparse, log_at_least_one
from ..core.checks import ALTERNATIVES, Alternative, check_option
from ..core.display import format_pvalue
from ..core.result import Result
from .arithmetic import ARRAYS, Floats
from .evaluation import BLOCK, evaluate
from .small_tables import TOTALS_BELOW, small_log_pvalues

# The whole array method costs about half a millisecond, however few the rows. So does this many
# rows of word pairs one by one, or this many rows that are not sparse.
_FEW_ROWS, _FEW_GENERAL_ROWS = 400, 50


class ArrayResult(Result[Floats]):
    """A `Result` whose every field is an array."""

    def _shown_pvalue(self) -> dict[str, str]:
        true_size: Any = {"float_kind": lambda log_p: format_pvalue(log_p, 8)}
        shown = np.array2string(self.log_pvalue, separator=", ", formatter=true_size)
        return {"pvalue": f"array({shown})"}


def fisher_exact(
    n11: ArrayLike,
    n12: ArrayLike,
    n21: ArrayLike,
    n22: ArrayLike,
    alternative: Alternative = "two-sided",
    *,
    midp: bool = False,
) -> ArrayResult:
    """`exactness.fisher_exact` for each table.

    The result has the arrays `statistic` (the sample odds ratio), `pvalue` and `log_pvalue`, each
    in the shape to which the cells broadcast.

    >>> from exactness import arrays
    >>> arrays.fisher_exact([3, 4], [1, 0], [1, 0], [3, 4], "greater").pvalue.round(4)
    array([0.2429, 0.0143])
    """
    check_option("alternative", alternative, ALTERNATIVES)

    share = 0.5 if midp else 1
    log_p = partial(_log_pvalues, alternative=alternative, share=share)

    def formula(ops: Arithmetic, *cells: Count) -> tuple[Number, ...]:
        log_pvalues = _few_rows(alternative, share, *cells) if ops is ARRAYS else None
        if log_pvalues is None:
            log_pvalues = without_repeats(ops, log_p, *cells)
        return statistics.sample_odds_ratio(ops, *cells), log_pvalues

    return _result(*evaluate(formula, (n11, n12, n21, n22), 2, BLOCK))


def _log_pvalues(
    ops: Arithmetic, a: Count, b: Count, c: Count, d: Count, alternative: str, share: float
) -> Number:
    if ops is not ARRAYS or share != 1 or np.min(np.asarray(d)) >= TOTALS_BELOW:
        return quickest_log_pvalue(ops, a, b, c, d, alternative, share)
    method = ops.choose(a + b + c + d < TOTALS_BELOW, small_log_pvalues, quickest_log_pvalue)
    log_pvalues: Number = method(ops, a, b, c, d, alternative)
    return log_pvalues


def _few_rows(alternative: str, share: float, *cells: Any) -> Any:
    """The log p-values, if it is quicker to take all but the simplest rows one by one."""
    if len(cells[0]) > _FEW_ROWS:
        return None
    a, b, c, d = cells
    sparse = is_sparse(a, b, c, d, alternative) & (share == 1 and alternative != "less")
    if np.count_nonzero(~np.asarray(sparse)) > _FEW_GENERAL_ROWS:
        return None
    log_pvalues: Any = log_at_least_one(ARRAYS, *cells)
    others = np.flatnonzero(~(sparse & (cells[0] == 1)))
    counts = np.array(cells)[:, others].astype(np.int64).tolist()
    options = repeat(alternative), repeat(share)
    log_pvalues[others] = list(map(quickest_log_pvalue, repeat(FLOATS), *counts, *options))
    return log_pvalues


def without_repeats(ops: Arithmetic, log_p: Formula, *cells: Any) -> Number:
    """Keyword tables share the sizes of their two corpora, so most of them occur many times."""
    a, b, c, d = cells
    if isinstance(a, np.ndarray) and _shared_sum(a, b) and _shared_sum(c, d):
        first, second = a[0] + b[0], c[0] + d[0]
        return ops.distinct(lambda ops, a, c: log_p(ops, a, first - a, c, second - c), cells[0], c)
    if isinstance(a, np.ndarray) and _shared_sum(a, c) and _shared_sum(b, d):
        first, second = a[0] + c[0], b[0] + d[0]
        return ops.distinct(lambda ops, a, b: log_p(ops, a, b, first - a, second - b), cells[0], b)
    return log_p(ops, a, b, c, d)


def _shared_sum(x: Floats, y: Floats) -> bool:
    return bool(x[0] + y[0] == x[-1] + y[-1] and (x + y == x[0] + y[0]).all())


def g_test(n11: ArrayLike, n12: ArrayLike, n21: ArrayLike, n22: ArrayLike) -> ArrayResult:
    """`exactness.g_test` for each table: the arrays `statistic`, `pvalue`, `log_pvalue` and `df`.

    >>> from exactness import arrays
    >>> arrays.g_test([3, 4], [1, 0], [1, 0], [3, 4]).statistic.round(3)
    array([ 2.093, 11.09 ])
    """

    def formula(ops: Arithmetic, *cells: Count) -> tuple[Number | Condition, ...]:
        return _against_chi_squared(ops, statistics.g2(ops, *ops.convert(*cells)), cells)

    return _result(*evaluate(formula, (n11, n12, n21, n22), 3))


def chi2_test(
    n11: ArrayLike, n12: ArrayLike, n21: ArrayLike, n22: ArrayLike, *, correction: bool = False
) -> ArrayResult:
    """`exactness.chi2_test` for each table, with the same arrays as `g_test` returns.

    >>> from exactness import arrays
    >>> arrays.chi2_test([3, 4], [1, 0], [1, 0], [3, 4]).statistic
    array([2., 8.])
    """

    def formula(ops: Arithmetic, *cells: Count) -> tuple[Number | Condition, ...]:
        if correction:
            return _against_chi_squared(ops, statistics.yates_x2(ops, *cells), cells)
        return _against_chi_squared(ops, statistics.x2(ops, *ops.convert(*cells)), cells)

    return _result(*evaluate(formula, (n11, n12, n21, n22), 3))


def t_test(
    n11: ArrayLike,
    n12: ArrayLike,
    n21: ArrayLike,
    n22: ArrayLike,
    alternative: Alternative = "two-sided",
) -> ArrayResult:
    """`exactness.t_test` for each table, with the same arrays as `g_test` returns.

    >>> from exactness import arrays
    >>> arrays.t_test([3, 4], [1, 0], [1, 0], [3, 4]).statistic.round(3)
    array([0.577, 1.   ])
    """
    check_option("alternative", alternative, ALTERNATIVES)

    def formula(
        ops: Arithmetic, a: Count, b: Count, c: Count, d: Count
    ) -> tuple[Number | Condition, ...]:
        df = ops.maximum(a + b + c + d - 1, 0)
        return *statistics.t_and_log_pvalue(ops, a, b, c, d, alternative), df

    return _result(*evaluate(formula, (n11, n12, n21, n22), 3))


def _against_chi_squared(
    ops: Arithmetic, statistic: Number, cells: tuple[Count, ...]
) -> tuple[Number | Condition, ...]:
    return statistic, one_df_log_tail(ops, statistic), statistics.has_evidence(*cells)


def _result(statistic: Floats, log_p: Floats, df: Floats | None = None) -> ArrayResult:
    with np.errstate(under="ignore"):
        result = ArrayResult((statistic, np.exp(log_p, out=np.empty_like(log_p))))
    result.log_pvalue = log_p
    if df is not None:
        result.df = df
    return result
