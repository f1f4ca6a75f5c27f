"""One cell of a table, as so many draws from an urn of marked items and others."""

from math import inf, lgamma

from .any_shape import log_probability
from .arithmetic import FLOATS
from .fisher import log_greater

#: The marked items, the others, and the draws.
Urn = tuple[int, int, int]

# Up to here a difference of log-gammas is off by under 1e-6, far below any sampling error.
LGAMMA_BELOW = 10**8


def log_at_least(n: int, marked: int, others: int, draws: int) -> float:
    """log P(n or more of the draws are marked)."""
    if n <= max(0, draws - others):
        return 0.0
    if n > min(marked, draws):
        return -inf
    return float(log_greater(FLOATS, n, marked - n, draws - n, others - draws + n, 1))


def mode_and_variance(marked: int, others: int, draws: int) -> tuple[int, float]:
    total = marked + others
    variance = marked / total * others / total * draws * (total - draws) / max(total - 1, 1)
    return (marked + 1) * (draws + 1) // (total + 2), variance


def rough_log_weight(n: int, marked: int, others: int, draws: int) -> float:
    """log P(n of the draws are marked) plus a constant of the urn, closely enough for sampling."""
    b, c, d = marked - n, draws - n, others - draws + n
    if marked + others >= LGAMMA_BELOW:
        return log_probability(((n, b), (c, d)))
    return -(lgamma(n + 1) + lgamma(b + 1) + lgamma(c + 1) + lgamma(d + 1))
