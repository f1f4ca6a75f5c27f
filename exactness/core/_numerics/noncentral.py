"""The conditional estimate of the odds ratio, and its exact limits.

Given the margins, n11 = a + t has a probability proportional to P(a + t) * odds**t. The
estimate and both limits each balance a sum over t above some point against a sum below it. The
terms are computed once, at the sample odds ratio, and the search only tilts them.
"""

from math import copysign, exp, inf, log, log1p, sqrt
from operator import mul

from .arithmetic import FLOATS
from .quadrature import log_term_coefficients, plan_for, polynomial

# Terms more than this many standard deviations from a limit's own centre are under exp(-40).
_SIGMAS = 9
# From this sigma, integrals replace the sums. Their one end correction moves a limit by about
# 0.003 z**2 / sigma**5: under 2e-11 for any confidence level.
_INTEGRATE_FROM_SIGMA = 100
_PANELS = 2
# Newton's method doubles the digits, so the step after one this small is lost to rounding.
_LAST_STEP = 1e-8

Terms = list[tuple[float, float, float]]  # t, the log of the term, its weight in the sum


def odds_ratio_and_limits(a: int, b: int, c: int, d: int, tail: float) -> tuple[float, ...]:
    """(estimate, low, high), each limit leaving `tail` outside; for a table with evidence."""
    centre = (2 * a + 1) * (2 * d + 1) / ((2 * b + 1) * (2 * c + 1))
    sigma = 1 / sqrt(sum(1 / (n + 0.5) for n in (a, b, c, d)))
    z = sqrt(-2 * log(2 * min(tail, 1 - tail)))  # no less than the normal quantile
    above = _terms_beyond(a, b, c, d, sigma, z + _SIGMAS)
    below = _terms_beyond(b, a, d, c, sigma, z + _SIGMAS)

    def limit(outer: Terms, inner: Terms) -> float:
        goal, start = log(tail) - log1p(-tail), copysign(z / sigma, tail - 0.5)
        return _balance([(0, 0.0, 1.0), *outer], inner, goal, start) if inner else -inf

    def moments(terms: Terms) -> Terms:
        return [(t, term, weight * t) for t, term, weight in terms]

    if above and below:
        estimate = _balance(moments(above), moments(below), 0.0, 0.0)
    else:
        estimate = -inf if above else inf
    return tuple(centre * exp(x) for x in (estimate, limit(above, below), -limit(below, above)))


def _terms_beyond(a: int, b: int, c: int, d: int, sigma: float, sigmas: float) -> Terms:
    """The terms for t >= 1."""
    if sigma < _INTEGRATE_FROM_SIGMA:
        # The square covers the long side of a skewed, Poisson-like distribution.
        reach = min(b, c, int(sigmas * sigma + sigmas**2 / 2))
        centre = (a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5))
        terms: Terms = []
        term = 0.0
        for t in range(1, reach + 1):
            term += log((b - t + 1) * (c - t + 1) / ((a + t) * (d + t)) * centre)
            terms.append((t, term, 1.0))
    else:
        plan = plan_for(FLOATS, FLOATS.octave(sigma))
        g = log_term_coefficients(plan, a, b, c, d, 0.0)
        width = sigmas * sigma / _PANELS
        points = [
            (0.5 + (i + float(x)) * width, float(w) * width)
            for i in range(_PANELS)
            for x, w in plan.rule
        ]
        points += [(1, 1 / 24), (0, -1 / 24)]  # Euler-Maclaurin, by a central difference
        terms = [(t, float(polynomial(g, t)), weight) for t, weight in points]
    return terms


def _balance(right: Terms, left: Terms, goal: float, tilt: float) -> float:
    """The tilt at which log(right sum / left sum) is `goal`; the left side's t is mirrored."""
    low, high = -inf, inf
    while True:
        log_right, mean_right = _tilted(right, tilt)
        log_left, mean_left = _tilted(left, -tilt)
        miss = log_right - log_left - goal
        step = miss / (mean_right + mean_left)
        if abs(miss) < _LAST_STEP:
            return tilt - step
        low, high = (low, tilt) if miss > 0 else (tilt, high)
        tilt = tilt - step if low < tilt - step < high else (low + high) / 2


def _tilted(terms: Terms, tilt: float) -> tuple[float, float]:
    """The log of the tilted sum, and the mean of t under it."""
    top = max([term + tilt * t for t, term, _ in terms])
    masses = [weight * exp(term + tilt * t - top) for t, term, weight in terms]
    total = sum(masses)
    return top + log(total), sum(map(mul, masses, [t for t, _, _ in terms])) / total
