"""The probability of a total S over strata, and of its tail, however far out they are.

Multiply the probability of each n11 by odds**n11, with the odds that move the mean of S to the
total in question. That total is then a likely one, so an inverse Fourier transform gives its
probability to full relative accuracy, and the tilt is undone in log space.

A sum of independent trials with variance V has a transform under exp(-V (1 - cos angle)). So about
thirty angles matter, and a wide stratum is known from every few of its counts. The work for a
stratum therefore does not grow with its counts.
"""

from cmath import rect
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import ceil, exp, expm1, fsum, log, log1p, prod, sin, sqrt, tau
from operator import mul

from ..any_shape import log_probability
from ..arithmetic import FLOATS
from ..errors import TooMuchWorkError
from ..saddle_point import deviance
from ..searching import first_true

Cells = tuple[int, int, int, int]

#: Counts weighed in one pass over the strata with different margins.
MOST_TERMS = 1_500_000
_TERMS_PER_STRATUM, _TERMS_PER_SIGMA = 15, 19
_DEPTH = 42  # whatever is under exp(-_DEPTH) of a sum is left out
_NEGLIGIBLE = exp(-_DEPTH)
# With these strides, the transform's first alias is under exp(-_DEPTH) at every angle in use.
_STRIDES_FROM_SIGMA, _STRIDES_PER_SIGMA = 12, 3
_MEAN_BITS, _ODDS_BITS = 128, 256  # far finer than a sigma of up to 10**50 can tell


class Total:
    """The sum of n11 over the strata, less the least that it can be."""

    def __init__(self, strata: list[Cells]) -> None:
        #: Each stratum's table with the least n11, turned so that strata of one shape are equal.
        self.strata = Counter(map(_lowest, strata))
        self.observed = sum(min(a, d) for a, _, _, d in strata)
        self.largest = sum(b * times for (_, b, _, _), times in self.strata.items())
        means = (
            (b * c * times << _MEAN_BITS) // (b + c + d)
            for (_, b, c, d), times in self.strata.items()
        )
        self.mean = Fraction(sum(means), 1 << _MEAN_BITS)
        _check_work(self.strata)
        self._tilted: _Tilted | None = None

    def log_point(self, total: int) -> float:
        """log P(S = total), at or above the mean."""
        return self._tilted_to(total).log_probability(total, with_tail=False)

    def log_tail(self, total: int) -> float:
        """log P(S >= total), at or above the mean."""
        return min(self._tilted_to(total).log_probability(total, with_tail=True), 0.0)

    def fall(self, total: int) -> float:
        """About how much the log probability falls with each step up from here."""
        tilted = self._tilted_to(total)
        return tilted.log_odds + tilted.miss(total) / max(tilted.variance, 1.0)

    def _tilted_to(self, total: int) -> "_Tilted":
        tilted = self._tilted or _Tilted(self.strata, Fraction(1))
        while abs(miss := tilted.miss(total)) > 0.4 + sqrt(tilted.variance):
            # The variance grows no faster than the odds, so this step of Newton's cannot overshoot.
            factor = 1 + Fraction(abs(miss) / max(tilted.variance, 1e-200))
            odds = max(tilted.odds * factor if miss > 0 else tilted.odds / factor, Fraction(1))
            tilted = _Tilted(self.strata, Fraction(int(odds * 2**_ODDS_BITS), 2**_ODDS_BITS))
        self._tilted = tilted
        return tilted


def _lowest(cells: Cells) -> Cells:
    a, b, c, d = cells
    steps = min(a, d)
    return 0, min(b, c) + steps, max(b, c) + steps, abs(a - d)


def _check_work(strata: Counter[Cells]) -> None:
    sigmas = (sqrt(b * c * (b + d) * (c + d) / (b + c + d) ** 3) for _, b, c, d in strata)
    widths = (_TERMS_PER_SIGMA * min(sigma, _STRIDES_FROM_SIGMA) for sigma in sigmas)
    if sum(widths) + _TERMS_PER_STRATUM * len(strata) > MOST_TERMS:
        raise TooMuchWorkError(
            f"{len(strata):,} strata with different margins pass the limit of {MOST_TERMS:,} "
            "terms; with so many, the asymptotic test in statsmodels' StratifiedTable is close"
        )


class _Stratum:
    """One n11 under the tilt: its mode, and the probabilities at some offsets from the mode."""

    def __init__(self, lowest: Cells, odds: Fraction) -> None:
        _, b, c, d = lowest
        top, bottom = odds.as_integer_ratio()
        a = first_true(lambda n: top * (b - n) * (c - n) <= bottom * (n + 1) * (d + n + 1), 0, b)
        b, c, d = b - a, c - a, d + a
        self.mode, self.table = a, ((a, b), (c, d))
        sigma = 1 / sqrt(1 / a + 1 / b + 1 / c + 1 / d) if a and b else 0.0
        stride = int(sigma / _STRIDES_PER_SIGMA) if sigma >= _STRIDES_FROM_SIGMA else 1
        above = list(_weights(a, b, c, d, top, bottom, stride))
        below = list(_weights(b, a, d, c, bottom, top, stride))
        others = fsum(above + below)
        #: The log of all the weights, in units of the mode's.
        self.log_mass = log1p(others) + log(stride)
        self.offsets = [float(t * stride) for t in range(-len(below), len(above) + 1)]
        self.shares = [x / (1 + others) for x in (*below[::-1], 1.0, *above)]
        moments = list(map(mul, self.shares, self.offsets))
        self.mean = sum(moments)
        self.variance = sum(map(mul, moments, self.offsets)) - self.mean**2

    def transform(self, angle: float) -> complex:
        return sum(map(rect, self.shares, map(angle.__mul__, self.offsets)))


def _weights(a: int, b: int, c: int, d: int, top: int, bottom: int, stride: int) -> Iterator[float]:
    """The tilted probabilities above the mode, in units of its own, while they matter."""
    weight = 1.0
    if stride == 1:
        odds = top / bottom
        for n in range(min(b, c)):
            weight *= (b - n) * (c - n) / ((a + n + 1) * (d + n + 1)) * odds
            yield weight
            if weight < _NEGLIGIBLE:
                return
        return
    slope = log1p((top * b * c - bottom * a * d) / (bottom * a * d))
    cells = [(float(n), sign) for n, sign in ((a, 1), (b, -1), (c, -1), (d, 1))]
    errors = sum(FLOATS.stirling_error(n) for n, _ in cells)
    for t in map(float, count(stride, stride)):
        weight = exp(t * slope + errors - sum([_log_growth(n, sign * t) for n, sign in cells]))
        yield weight
        if weight < _NEGLIGIBLE:
            return


def _log_growth(n: float, t: float) -> float:
    """log((n + t)! / (n! n**t)), plus the error of Stirling's formula at n."""
    return float(deviance(FLOATS, n + t, n, t) + log1p(t / n) / 2 + FLOATS.stirling_error(n + t))


class _Tilted:
    """The distribution of S under one tilt."""

    def __init__(self, strata: Counter[Cells], odds: Fraction) -> None:
        self.odds, self.log_odds = odds, log1p(odds - 1)
        self._strata = [(_Stratum(lowest, odds), times) for lowest, times in strata.items()]
        self._modes = sum(x.mode * times for x, times in self._strata)
        self._mean = fsum(x.mean * times for x, times in self._strata)
        self.variance = fsum(x.variance * times for x, times in self._strata)
        # By Bernstein's inequality, nothing lies this far from a total within a sigma of the mean.
        third, spread = _DEPTH / 3, sqrt(self.variance)
        self._reach = ceil(third + sqrt(third**2 + 2 * _DEPTH * self.variance) + spread + 1)

    def miss(self, total: int) -> float:
        return total - self._modes - self._mean

    @cached_property
    def _log_scale(self) -> float:
        """What undoes the tilt at the sum of the modes."""
        return fsum((log_probability(x.table) + x.log_mass) * times for x, times in self._strata)

    @cached_property
    def _spectrum(self) -> list[tuple[float, complex]]:
        """The transform at each angle that matters. It counts twice, for the negative angle too."""
        spectrum = [(0.0, 1 + 0j)]
        for k in range(1, self._reach + 1):
            angle = tau * k / (2 * self._reach + 1)
            if 2 * self.variance * sin(angle / 2) ** 2 > _DEPTH:
                break
            spectrum.append((angle, 2 * prod(x.transform(angle) ** n for x, n in self._strata)))
        return spectrum

    def log_probability(self, total: int, with_tail: bool) -> float:
        """Of a total within a sigma of the mean, without the tilt, and perhaps of all above it."""
        offset, terms = total - self._modes, self._reach + 1 if with_tail else 1
        tilted = fsum(
            (value * rect(1.0, -angle * offset) * _geometric_sum(self.log_odds, angle, terms)).real
            for angle, value in self._spectrum
        )
        return self._log_scale - offset * self.log_odds + log(tilted / (2 * self._reach + 1))


def _geometric_sum(decay: float, angle: float, terms: int) -> complex:
    """The sum of exp(-(decay + i angle) j) over so many j from 0."""

    def one_less(decay: float, angle: float) -> complex:
        return exp(-decay) * complex(2 * sin(angle / 2) ** 2, sin(angle)) - expm1(-decay)

    if not (decay or angle):
        return terms
    return one_less(decay * terms, angle * terms) / one_less(decay, angle)
