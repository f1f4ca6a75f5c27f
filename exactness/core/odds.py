"""The odds ratio as an effect size, with its exact confidence interval."""

from math import inf, nan
from typing import NamedTuple

from ._numerics.noncentral import odds_ratio_and_limits
from ._numerics.statistics import has_evidence
from .checks import ALTERNATIVES, Alternative, TableLike, cells_of, check_option, proportion
from .result import ConfidenceInterval


class _Figures(NamedTuple):
    estimate: float
    low: float
    high: float


class OddsRatio(_Figures):
    """An odds ratio and its confidence interval. It unpacks as ``(estimate, low, high)``."""

    _cells: tuple[int, int, int, int] | None = None

    @property
    def statistic(self) -> float:
        """SciPy's name for the estimate."""
        return self.estimate

    def confidence_interval(
        self, confidence_level: float = 0.95, alternative: Alternative = "two-sided"
    ) -> ConfidenceInterval:
        """The `low` and `high` limits at any level, for two sides or for one, as in SciPy.

        >>> round(odds_ratio([[8, 2], [1, 5]]).confidence_interval(0.9, "greater").low, 2)
        1.96
        """
        check_option("alternative", alternative, ALTERNATIVES)
        if self._cells is None:
            raise ValueError("this result does not hold its table; call odds_ratio again")
        tail = 1 - proportion(confidence_level, "confidence_level")
        _, low, high = _figures(self._cells, tail / 2 if alternative == "two-sided" else tail)
        return ConfidenceInterval(
            0.0 if alternative == "less" else low, inf if alternative == "greater" else high
        )


def odds_ratio(table: TableLike, confidence: float = 0.95) -> OddsRatio:
    """The conditional maximum-likelihood odds ratio of a 2x2 table, and its exact interval.

    The result has the `estimate` and the limits `low` and `high`. Each limit is the odds ratio at
    which a one-sided exact test has the p-value ``(1 - confidence) / 2``. A zero cell puts the
    estimate and one limit at 0 or infinity. With an empty row or column the estimate is NaN and
    the interval is 0 to infinity.

    >>> [round(x, 2) for x in odds_ratio([[17, 229], [935, 1381647]])]
    [109.69, 62.54, 180.46]
    """
    cells = cells_of(table, "odds_ratio")
    result = OddsRatio(*_figures(cells, (1 - proportion(confidence, "confidence")) / 2))
    result._cells = cells
    return result


def _figures(cells: tuple[int, int, int, int], tail: float) -> tuple[float, ...]:
    return odds_ratio_and_limits(*cells, tail) if has_evidence(*cells) else (nan, 0.0, inf)
