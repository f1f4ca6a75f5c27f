"""The array layer: the core's tests and measures over millions of 2x2 tables.

The four cells broadcast against each other. Each may be a number, a list, a NumPy array, or a
pandas or Polars column.
"""

from ..core.extra import require_corpus_extra

require_corpus_extra(__name__, "numpy", "scipy")

from .corrections import adjust_log_pvalues  # noqa: E402
from .scores import score  # noqa: E402
from .significance import chi2_test, fisher_exact, g_test, t_test  # noqa: E402

__all__ = ["adjust_log_pvalues", "chi2_test", "fisher_exact", "g_test", "score", "t_test"]
