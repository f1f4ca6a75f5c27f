"""Null distributions under a tilt, which multiplies the chance of each total t by exp(tilt * t).

Each kind gives the mean and variance of the tilted total T, and the log of E exp((tilt - i v) T)
at the frequencies v of a discrete Fourier transform.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arithmetic import ARRAYS, Floats, Integers, spans
from ..runs import Ints, Mask, offsets_of, ranges
from .deals import Deals
from .outcomes import Outcomes

Complexes = NDArray[np.complex128]

#: Whatever is below exp(-DEPTH) of the whole is left out. That is about 1e-12.
DEPTH = 28
_SMALLEST = 1e-300  # added to what may be 0, before dividing by it or taking its log
_NODES_AT_A_TIME = 1 << 15
# The search for a shift stops when the target's mean size is this close to its true size.
_CLOSE_ENOUGH, _MOST_STEPS = 1e-6, 200


def reach(variance: Floats, step: int) -> Floats:
    """How far from its mean a sum of bounded steps can matter, by Bernstein's inequality."""
    drift = DEPTH * step / 3
    return drift + np.sqrt(drift**2 + 2 * DEPTH * variance)


class TiltedOutcomes:
    """Deals whose outcomes are listed."""

    def __init__(self, outcomes: Outcomes, bounds: Ints, deals: Ints, tilt: float) -> None:
        lengths = np.diff(bounds)[deals]
        places, starts = ranges(bounds[deals], lengths), offsets_of(lengths)[:-1]
        self._rows, self._totals = np.arange(len(deals)).repeat(lengths), outcomes.totals[places]
        logs = np.log(outcomes.probabilities[places]) + tilt * self._totals
        self._log_scales = np.maximum.reduceat(logs, starts)
        self._weights = np.exp(logs - self._log_scales[self._rows])
        shares = self._weights / np.add.reduceat(self._weights, starts)[self._rows]
        self.means: Floats = np.add.reduceat(shares * self._totals, starts)
        squares = (self._totals - self.means[self._rows]) ** 2
        self.variances: Floats = np.add.reduceat(shares * squares, starts)

    def log_spectra(self, size: int) -> Complexes:
        slots = self._rows * size + self._totals % size
        folded = np.bincount(slots, self._weights, len(self.means) * size).reshape(-1, size)
        return _log(np.fft.rfft(folded)) + self._log_scales[:, None]


class TiltedBlocks:
    """Deals in strata of any size.

    If each unit joins the target on its own with some chance, the transform of the total is a
    product over the blocks of units that share a score. An integral over a second frequency, u,
    then keeps just the deals that give the target its true size. The trapezoid rule is exact for
    it, and only a few dozen nodes are not negligible, however many units there are.
    """

    def __init__(self, deals: Deals, tilt: float) -> None:
        self._deals, self._sizes = deals, deals.blocks()
        self._scores = np.arange(self._sizes.shape[1])
        self._share = deals.targets / deals.units
        self._shift = self._balanced(tilt)
        self._boosts = self._shift[:, None] + tilt * self._scores
        self._chances, self._others = self._chances_at(self._boosts)
        self._spreads = self._sizes * self._chances * self._others
        self._spread = self._spreads.sum(1) + _SMALLEST
        centres = self._spreads @ self._scores / self._spread
        self.means: Floats = (self._sizes * self._chances) @ self._scores
        self.variances: Floats = (self._spreads * (self._scores - centres[:, None]) ** 2).sum(1)

    def _chances_at(self, boosts: Floats) -> tuple[Floats, Floats]:
        """Each block's chance to join the target, and not to, once its log odds gain so much."""
        odds = (self._share / (1 - self._share))[:, None] * np.exp(boosts)
        return odds / (1 + odds), 1 / (1 + odds)

    def _balanced(self, tilt: float) -> Floats:
        """The shift of all the log odds that gives the target its true size on average."""
        low, high = (np.full(len(self._share), x) for x in sorted((0, -tilt * self._scores[-1])))
        shift = -tilt * (self._sizes @ self._scores) / self._deals.units
        for _ in range(_MOST_STEPS):
            chances, others = self._chances_at(shift[:, None] + tilt * self._scores)
            excess = (self._sizes * chances).sum(1) - self._deals.targets
            if not (going := abs(excess) > _CLOSE_ENOUGH).any():
                break
            low, high = np.where(excess < 0, shift, low), np.where(excess > 0, shift, high)
            newton = shift - excess / ((self._sizes * chances * others).sum(1) + _SMALLEST)
            better = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
            shift = np.where(going, better, shift)
        return shift

    def _resultants(self, size: int) -> Complexes:
        """R, the sum over the blocks of their variance times exp(-i v score), for each v.

        With V for the sum of those variances, a node's size is at most exp(Re(R exp(i u)) - V).
        """
        turns = np.outer(self._scores, np.arange(size // 2 + 1))
        resultants: Complexes = self._spreads @ np.exp(-2j * np.pi / size * turns)
        return resultants

    def log_bounds(self, size: int) -> Floats:
        """Roughly the most that each log transform can be, less its value at the frequency 0."""

        def log_bessel(x: Floats) -> Floats:
            root = np.hypot(1, x)
            return root - np.log1p(root)

        return log_bessel(np.abs(self._resultants(size))) - log_bessel(self._spread)[:, None]

    def log_spectra(self, size: int, wanted: Mask) -> Complexes:
        """The log transform for each deal and frequency. Only the `wanted` ones are computed."""
        deals, steps = wanted.nonzero()
        resultants, spreads = self._resultants(size)[wanted], self._spread[deals]
        # The circle of u has this many nodes, and so many each way from the peak can matter.
        circle = np.ceil(reach(spreads, 1)).astype(np.int64) | 1
        cosines = np.clip((spreads - DEPTH) / (abs(resultants) + _SMALLEST), -1, 1)
        each_way = np.minimum(np.arccos(cosines) / (2 * np.pi) * circle, circle // 2).astype(int)
        spectra = np.zeros(wanted.shape, np.complex128)
        most_nodes = 2 * int(each_way.max(initial=0)) + 1
        for span in spans(len(deals), _NODES_AT_A_TIME // most_nodes or 1):
            counts = 2 * each_way[span] + 1
            u: Floats = ranges(-each_way[span], counts).astype(np.float64)
            u *= (2 * np.pi / circle[span]).repeat(counts)
            u -= np.angle(resultants[span]).repeat(counts)
            v = (2 * np.pi / size * steps[span].astype(np.float64)).repeat(counts)
            nodes = self._transform(deals[span].repeat(counts), u, v)
            sums = np.add.reduceat(nodes, offsets_of(counts)[:-1]) / circle[span]
            spectra[deals[span], steps[span]] = _log(sums)
        return spectra + self._log_scales()[:, None]

    def _transform(self, deals: Integers, u: Floats, v: Floats) -> Complexes:
        """E exp(i u (S - n) - i v T), where S units join the target on their own and n should."""
        log_size, phase = np.zeros(len(u)), -u * self._deals.targets[deals]
        for score in np.flatnonzero(self._sizes.any(0)).tolist():
            at: Any = np.flatnonzero(self._sizes[:, score][deals])
            own, half = deals[at], (u[at] - score * v[at]) / 2
            sizes, chances = self._sizes[:, score][own], self._chances[:, score][own]
            sine = np.sin(half)
            lift = 2 * chances * sine
            fall = 2 * lift * sine * self._others[:, score][own]
            log_size[at] += sizes / 2 * np.log1p(-np.minimum(fall, 1 - 1e-16))
            phase[at] += sizes * np.arctan2(lift * np.cos(half), 1 - lift * sine)
        return np.exp(log_size + 1j * phase)

    def _log_scales(self) -> Floats:
        """What undoes the changed chances, less the log of the plain chance that S is n."""
        units, targets = (x.astype(np.float64) for x in self._deals[:2])
        gains = np.log1p(self._share[:, None] * np.expm1(self._boosts))
        whole, own, other = map(ARRAYS.stirling_error, (units, targets, units - targets))
        log_plain = whole - own - other - np.log(2 * np.pi * targets * (1 - self._share)) / 2
        scales: Floats = (self._sizes * gains).sum(1) - self._shift * targets - log_plain
        return scales


def _log(values: Complexes) -> Complexes:
    """A logarithm that is finite even at 0, so that it can be multiplied."""
    logs: Complexes = np.log(abs(values) + _SMALLEST) + 1j * np.angle(values)
    return logs
