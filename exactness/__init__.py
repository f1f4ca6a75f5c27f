"""Which words really go together: Fisher's exact test, for one table or a whole corpus.

Three layers, each importing only from those before it:

- `exactness` and `exactness.measures`: one table at a time. They need mpmath alone.
- `exactness.arrays`: the same tests and measures over millions of 2x2 tables.
- `exactness.corpus`: text to counts to ranked words.
"""

from . import measures
from .core._numerics.errors import TooMuchWorkError
from .core.asymptotic import (
    chi2_critical_value,
    chi2_test,
    g_test,
    one_sample_t_test,
    t_critical_value,
    t_test,
)
from .core.binomial import BinomialResult, binomial_test, mcnemar_test
from .core.checks import Alternative, Correction, TableLike
from .core.display import format_pvalue
from .core.fisher import fisher_exact
from .core.measure import Measure, MeasureName
from .core.monte_carlo import MonteCarloResult, exact_conditional_test
from .core.odds import OddsRatio, odds_ratio
from .core.report import Report
from .core.result import ConfidenceInterval, Result
from .core.stratified import stratified_fisher_exact
from .core.table import Table

__version__ = "0.3.0"

__all__ = [
    "Alternative",
    "BinomialResult",
    "ConfidenceInterval",
    "Correction",
    "Measure",
    "MeasureName",
    "MonteCarloResult",
    "OddsRatio",
    "Report",
    "Result",
    "Table",
    "TableLike",
    "TooMuchWorkError",
    "binomial_test",
    "chi2_critical_value",
    "chi2_test",
    "exact_conditional_test",
    "fisher_exact",
    "format_pvalue",
    "g_test",
    "mcnemar_test",
    "measures",
    "odds_ratio",
    "one_sample_t_test",
    "stratified_fisher_exact",
    "t_critical_value",
    "t_test",
]
