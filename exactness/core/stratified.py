"""Fisher's test on several 2x2 tables at once: the exact Mantel-Haenszel test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import fsum
from typing import Any

from ._numerics.arithmetic import FLOATS
from ._numerics.statistics import has_evidence
from .checks import (
    ALTERNATIVES,
    Alternative,
    TableLike,
    cells_of,
    check_option,
    is_sequence,
    labelled_of,
)
from .frames import Labelled, is_frame
from .result import Result, result_of


def stratified_fisher_exact(
    tables: Iterable[TableLike], alternative: Alternative = "two-sided"
) -> Result[float]:
    """The exact test of independence within strata, given the margins of each.

    Adding tables together can make an association, or reverse one, where the strata differ. This
    test compares only within each stratum. It is R's ``mantelhaen.test(exact = TRUE)``.

    Parameters
    ----------
    tables
        A 2x2 table for each stratum, in any form that `fisher_exact` takes. An array has the shape
        (strata, 2, 2). One of 2x2x2 is refused, since its strata may be on either axis: give
        ``list(array)``. A stratum with an empty row or column carries no evidence.
    alternative
        ``"greater"`` is the chance that the n11 of the strata add up to this much or more, and
        ``"less"`` this much or less. ``"two-sided"`` sums every total that is no more probable
        than the observed one.

    Returns
    -------
    Result
        The statistic is Mantel and Haenszel's estimate of the common odds ratio. With one stratum
        the result is that of `fisher_exact`.

    Raises
    ------
    TooMuchWorkError
        If there are too many strata with different margins; see :doc:`limits`.

    Examples
    --------
    >>> letters, novels = [[8, 2], [4, 6]], [[5, 15], [1, 19]]
    >>> odds, p = stratified_fisher_exact([letters, novels], "greater")
    >>> round(odds, 2), round(p, 4)
    (6.16, 0.0126)
    """
    from ._numerics.strata import stratified_log_pvalue

    check_option("alternative", alternative, ALTERNATIVES)
    strata = [cells for cells in _strata(tables) if has_evidence(*cells)]
    odds = FLOATS.divide(
        fsum(a * d / (a + b + c + d) for a, b, c, d in strata),
        fsum(b * c / (a + b + c + d) for a, b, c, d in strata),
    )
    return result_of(odds, stratified_log_pvalue(strata, alternative))


def _strata(tables: Any) -> Iterator[tuple[int, int, int, int]]:
    form = "a list of 2x2 tables, such as [[[8, 2], [4, 6]], [[5, 15], [1, 19]]]"
    if is_frame(tables) or not is_sequence(tables):
        raise TypeError(f"tables must be {form}, not a {type(tables).__name__}")
    shape = tuple(getattr(tables, "shape", ()))
    if len(shape) == 3 and shape[:2] == (2, 2):
        raise ValueError(
            f"an array of the shape {shape} may have its strata last, as in R and statsmodels; "
            "give list(numpy.moveaxis(tables, -1, 0)) if so, and list(tables) if they are first"
        )
    first: Labelled | None = None
    number = -1
    for number, table in enumerate(tables):
        try:
            if labelled := labelled_of(table):  # pivots list their labels as they met them
                first = first or labelled
                table = labelled.in_order(first.rows, first.columns).cells
            yield cells_of(table, "each stratum")
        except (TypeError, ValueError) as error:
            raise type(error)(f"tables[{number}]: {error}; tables must be {form}") from None
    if number < 0:
        raise ValueError(f"tables is empty, but must be {form}")
