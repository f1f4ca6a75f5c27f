"""The exact rank test, for any sparse matrix of counts."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.checks import ALTERNATIVES, CORRECTIONS, Alternative, Correction, check_option
from ..arithmetic import Floats
from ..matrices import SparseMatrix, stored_counts
from ..runs import Ints
from ..significance import ArrayResult
from .hashing import hash_sums, mixed
from .null import RankNull, log_pvalues_from
from .totals import Entries, Units, precedence_of, rank_totals


class RankResult(ArrayResult):
    """What `rank_test` returns: a `Result` with one value for each column in every field."""

    #: The natural logs of the adjusted p-values, if a correction was asked for.
    log_adjusted_pvalue: Floats | None = None


def rank_test(
    matrix: SparseMatrix,
    labels: ArrayLike,
    alternative: Alternative = "two-sided",
    *,
    strata: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    correction: Correction | None = None,
) -> RankResult:
    """Test whether each column has higher or lower rates in the target's rows than in the rest.

    This is Fisher's test with ranks in place of yes and no; :doc:`method` describes it. It is exact
    if the labels are dealt to the rows at random. It takes the rows as they are, whereas
    `exactness.corpus.keywords` also pools copies and evens out lengths.

    Parameters
    ----------
    matrix
        A SciPy sparse matrix of counts, with a row for each unit, such as a document.
    labels
        True or 1 for each row of the target, and False or 0 for each other row.
    alternative
        ``"greater"`` asks whether the target's rates are higher, and ``"less"`` whether they are
        lower. ``"two-sided"`` doubles the smaller of those two p-values.
    strata
        A value for each row. Rows are then compared only with those that have the same value.
        Where two rows share each value, the test is the sign test.
    lengths
        What each row's counts are divided by, to give rates. The default is the row's sum.
    correction
        Adjust for testing every column, as `adjust_log_pvalues` does, but count each column only
        as far as it could have reached such a p-value.

    Returns
    -------
    RankResult
        For each column, ``statistic`` is the sum of the target's scores. ``pvalue`` and
        ``log_pvalue`` are its p-value, and ``log_adjusted_pvalue`` comes with a correction.

    Examples
    --------
    The first word has its three highest rates in the target, as in 1 of 20 ways to deal the rows.

    >>> from scipy.sparse import csr_array
    >>> counts = csr_array([[9, 1], [7, 3], [8, 1], [2, 8], [0, 9], [1, 5]])
    >>> rank_test(counts, [1, 1, 1, 0, 0, 0], "greater").pvalue.round(2)
    array([0.05, 1.  ])
    """
    check_option("alternative", alternative, ALTERNATIVES)
    if correction is not None:
        check_option("correction", correction, CORRECTIONS)
    rows, columns, counts, (height, width) = stored_counts(matrix)
    is_target = _one_for_each_row(labels, "labels", height)
    if is_target.dtype.kind not in "biuf" or not np.isin(is_target, (0, 1)).all():
        raise ValueError("labels must be True or False for each row, as from labels == 'spam'")
    is_target = is_target.astype(bool)
    if is_target.all() or not is_target.any():
        raise ValueError("the labels must put at least one row on each side")
    sizes = _lengths(lengths, np.bincount(rows, counts, height).astype(np.float64))
    contents = hash_sums(rows, mixed(columns) * counts.astype(np.uint64), height)
    precedence = precedence_of(contents + mixed(sizes.view(np.int64)), is_target)
    units = Units(is_target, _strata(strata, height), sizes, precedence)

    totals = rank_totals(Entries(rows, columns, counts), units, width)
    null, words = RankNull(totals), np.arange(width)
    logs = log_pvalues_from(null.log_tails(words), alternative)
    with np.errstate(under="ignore"):
        result = RankResult((totals.observed.astype(np.float64), np.exp(logs)))
    result.log_pvalue = logs
    if correction:
        result.log_adjusted_pvalue = null.family(alternative).adjusted(logs, words, correction)
    return result


def _one_for_each_row(values: ArrayLike, name: str, height: int) -> NDArray[Any]:
    column = np.asarray(values)
    if column.shape not in ((height,), (height, 1)):
        raise ValueError(f"{name} has the shape {column.shape}, but the matrix has {height:,} rows")
    return column.ravel()


def _lengths(given: ArrayLike | None, sums: Floats) -> Floats:
    if given is None:
        return sums
    lengths = _one_for_each_row(given, "lengths", len(sums)).astype(np.float64)
    if not (np.isfinite(lengths) & ((lengths > 0) | (sums == 0))).all():
        raise ValueError("the length of each row that has any count must be a positive number")
    return lengths


def _strata(given: ArrayLike | None, height: int) -> Ints:
    if given is None:
        return np.zeros(height, np.intp)
    values, numbers = _one_for_each_row(given, "strata", height).tolist(), dict[object, int]()
    strata = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)
    if any(str(value) in ("None", "nan", "<NA>", "NaT") for value in numbers):
        raise ValueError("a row has no value in strata; leave such rows out")
    return strata
