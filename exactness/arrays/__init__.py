"""The array layer: the core's tests and measures over millions of 2x2 tables.

The four cells broadcast against each other. Each may be a number, a list, a NumPy array, or a
pandas or Polars column. They are paired by position, so pandas columns that have the same labels
in different orders are refused.
"""

from ..core.optional_packages import require

require("corpus", __name__, "numpy", "scipy")

from .corrections import adjust_log_pvalues
from .matrices import score_matrix
from .ranks.public import RankResult, rank_test
from .scores import score
from .significance import ArrayResult, chi2_test, fisher_exact, g_test, t_test

__all__ = [
    "ArrayResult",
    "RankResult",
    "adjust_log_pvalues",
    "chi2_test",
    "fisher_exact",
    "g_test",
    "rank_test",
    "score",
    "score_matrix",
    "t_test",
]
