"""The exact test on several 2x2 tables, whose statistic S is the sum of their n11.

Each n11 is a sum of independent trials with unequal chances, and so
is S. Its distribution is therefore log-concave, with a mode within 1 of its mean.

- `tilting`: the probability of one total and of its tail, in floats.
- `integers`: the whole distribution, exactly, to decide a near tie.
"""

from math import inf, log

from ..arithmetic import FLOATS, log_complement, log_sum
from ..fisher import quickest_log_pvalue
from .integers import exact_two_sided
from .tilting import Cells, Total

# The error of a gap between two log probabilities: relative to their size, and for each stratum.
_GAP_ERROR, _ERROR_PER_STRATUM = 2e-14, 2e-15


def stratified_log_pvalue(strata: list[Cells], alternative: str) -> float:
    """For strata with no empty row or column."""
    if len(strata) < 2:
        return float(quickest_log_pvalue(FLOATS, *strata[0], alternative)) if strata else 0.0
    # Both totals count from the least that the margins allow. One falls as the other rises.
    up, down = Total(strata), Total([(b, a, d, c) for a, b, c, d in strata])
    if alternative == "less" or (alternative == "two-sided" and up.observed < up.mean):
        up, down = down, up
    if alternative == "two-sided":
        return _log_two_sided(up, down)
    if up.observed >= up.mean:
        return up.log_tail(up.observed)
    return float(log_complement(FLOATS, down.log_tail(down.observed + 1))) if up.observed else 0.0


def _log_two_sided(up: Total, down: Total) -> float:
    """The observed total is at or above the mean of `up`, so the far tail is one of `down`."""
    near = up.log_tail(up.observed)
    if up.strata == down.strata:  # the distribution is its own mirror image
        return 0.0 if up.observed - down.observed <= 1 else min(near + log(2), 0.0)
    observed = up.log_point(up.observed)
    error = _GAP_ERROR * (1 - observed) + _ERROR_PER_STRATUM * up.strata.total()
    # The far tail starts above `likelier` and no later than `start`. Newton's method closes in.
    likelier, start = max(int(down.mean), down.observed), down.largest + 1
    total = round(2 * down.mean) - down.observed
    while start - likelier > 1:
        total = min(max(total, likelier + 1), start - 1)
        gap = down.log_point(total) - observed
        if abs(gap) <= error:
            if (exact := exact_two_sided(up.strata, up.observed)) is not None:
                return exact
            start = total
            break
        likelier, start = (total, start) if gap > 0 else (likelier, total)
        fall = down.fall(total)
        total = total + round(gap / fall) if fall > 0 else (likelier + start) // 2
    if start == down.observed + 1:
        return 0.0
    return min(log_sum([near, down.log_tail(start) if start <= down.largest else -inf]), 0.0)
