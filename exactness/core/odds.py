"""The odds ratio as an effect size, with its exact confidence interval."""

from math import inf, nan
from typing import NamedTuple

from ._numerics.noncentral import odds_ratio_and_limits
from ._numerics.statistics import has_evidence
from .checks import TableLike, cells_of, proportion


class OddsRatio(NamedTuple):
    """An odds ratio and its confidence interval."""

    estimate: float
    low: float
    high: float


def odds_ratio(table: TableLike, confidence: float = 0.95) -> OddsRatio:
    """The conditional maximum-likelihood odds ratio of a 2x2 table, and its exact interval.

    Each limit is the odds ratio at which a one-sided exact test has the p-value
    ``(1 - confidence) / 2``. A zero cell puts the estimate and one limit at 0 or infinity. With
    an empty row or column the estimate is NaN and the interval is 0 to infinity.

    >>> [round(x, 2) for x in odds_ratio([[17, 229], [935, 1381647]])]
    [109.69, 62.54, 180.46]
    """
    cells = cells_of(table, "odds_ratio")
    tail = (1 - proportion(confidence, "confidence")) / 2
    if not has_evidence(*cells):
        return OddsRatio(nan, 0.0, inf)
    return OddsRatio(*odds_ratio_and_limits(*cells, tail))
