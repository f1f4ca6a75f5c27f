"""What a test returns."""

from __future__ import annotations

from math import exp
from typing import Any, Generic, NamedTuple, SupportsFloat, TypeVar

from .display import LOG_SMALLEST_FLOAT, format_pvalue

T = TypeVar("T")


class Result(tuple[T, T], Generic[T]):
    """The outcome of a test. It unpacks, indexes and compares as ``(statistic, pvalue)``."""

    #: The natural log of the p-value. It does not underflow.
    log_pvalue: T
    #: The degrees of freedom, or None for a test that has none.
    df: Any = None

    # With these two, pandas and other callers take it for a named tuple, as SciPy's is.
    _fields = ("statistic", "pvalue")

    def _asdict(self) -> dict[str, T]:
        return dict(zip(self._fields, self))

    @property
    def statistic(self) -> T:
        """The test statistic."""
        return self[0]

    @property
    def pvalue(self) -> T:
        """The p-value. As a float it is 0 below 5e-324, where `log_pvalue` still holds it."""
        return self[1]

    def __repr__(self) -> str:
        shown = {name: repr(value) for name, value in (self._asdict() | vars(self)).items()}
        shown |= self._shown_pvalue()
        return f"{type(self).__name__}({', '.join(map('='.join, shown.items()))})"

    def _shown_pvalue(self) -> dict[str, str]:
        log_pvalue = self.log_pvalue
        if isinstance(log_pvalue, float) and log_pvalue < LOG_SMALLEST_FLOAT:
            return {"pvalue": format_pvalue(log_pvalue)}
        return {}


class ConfidenceInterval(NamedTuple):
    """The two limits of a confidence interval."""

    low: float
    high: float


def result_of(
    statistic: SupportsFloat, log_pvalue: SupportsFloat, df: int | None = None
) -> Result[float]:
    result = Result((float(statistic), exp(log_pvalue)))
    result.log_pvalue = float(log_pvalue)
    if df is not None:
        result.df = df
    return result
