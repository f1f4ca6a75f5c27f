"""The right tail of chi-squared in log space, for whole degrees of freedom.

With s = df/2 and x half the statistic, the tail is the incomplete gamma function Q(s, x), and
Q(s, x) - Q(s - 1, x) is the Poisson probability of s - 1 at mean x. So the tail, or its
complement, is a sum of Poisson terms that fall away from s. For odd df it ends in an erfc.
"""

from math import erfc, exp, log, log1p, sqrt, tau

from .arithmetic import FLOATS, log_sum
from .saddle_point import deviance

# erfc(sqrt(x)) is a normal float up to here. Beyond, the Poisson terms at negative halves are
# its asymptotic series, whose smallest term is exp(-x).
_ERFC_BELOW = 600


def chi_squared_log_tail(statistic: float, df: int) -> float:
    s, x = df / 2, statistic / 2
    if not x or not df:
        return 0.0
    if df == 1 and s <= x < _ERFC_BELOW:
        return log(erfc(sqrt(x)))
    log_poisson: float = -deviance(FLOATS, s, x, s - x) - FLOATS.stirling_error(s)
    log_poisson -= log(tau * s) / 2
    total, term = 0.0, 1.0
    if x < s:
        while term > total * FLOATS.tolerance:
            total += term
            s += 1
            term *= x / s
        return 0.0 + log1p(-exp(log_poisson) * total)
    while abs(term) > total * FLOATS.tolerance:
        if s == 0.5 and x < _ERFC_BELOW:
            return log_sum([log_poisson + log(total), log(erfc(sqrt(x)))])
        term *= s / x
        total += term
        s -= 1
    return log_poisson + log(total)
