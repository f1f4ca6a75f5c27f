"""The tails of a total over any strata, by inverting the product of their Fourier transforms.

A transform is accurate only near the middle of a distribution. So the distribution is tilted until
the observed total lies there, and the tilt is taken out again in logs. The tilts come from one
bisection, so that many words share each, and no word's result depends on the others.
"""

from __future__ import annotations

from math import inf

import numpy as np

from ..arithmetic import Floats, spans
from ..matrices import SparseMatrix
from ..runs import Ints, Mask, numbered
from .outcomes import Outcomes
from .spectra import DEPTH, TiltedBlocks, TiltedOutcomes, reach
from .totals import Totals

# A total is near the middle within so many standard deviations, or within rounding of the mean.
_SIGMAS, _ROUNDING = 2, 1e-3
_FIRST_TILT = 0.25  # it is doubled until it passes the one that a word needs
_VALUES_AT_A_TIME = 1 << 20


class Inversion:
    """The tails of those totals that can be neither looked up nor found by Fisher's test."""

    def __init__(self, totals: Totals, outcomes: Outcomes, is_listed: Mask) -> None:
        from scipy.sparse import csr_array

        self._observed, self._deals = totals.observed, totals.deals
        self._outcomes, self._is_listed = outcomes, is_listed
        self._bounds = outcomes.bounds(len(is_listed))
        parts = np.ones(len(totals.part_words)), (totals.part_words, totals.part_deals)
        #: For each word, in how many strata it has each deal.
        self._times = csr_array(parts, (len(totals.observed), len(is_listed)))

    def log_tails(self, words: Ints, ranges: Floats) -> Floats:
        """log P(T <= observed) and log P(T >= observed), for totals that vary by these ranges."""
        tails = np.full((2, len(words)), np.nan)
        # Each search has its words, the tilt to try, and the bounds between which theirs lie.
        searches = [(np.arange(len(words)), 0.0, -inf, inf)]
        while searches:
            rows, tilt, low, high = searches.pop()
            gaps, variances = self._moments(words[rows], tilt)
            sigmas = _SIGMAS * np.sqrt(variances)
            sides = np.sign(gaps) * (abs(gaps) > sigmas + _ROUNDING)
            if (sides > 0).any():
                higher = max(2 * tilt, _FIRST_TILT) if high == inf else (tilt + high) / 2
                searches.append((rows[sides > 0], higher, tilt, high))
            if (sides < 0).any():
                lower = min(2 * tilt, -_FIRST_TILT) if low == -inf else (low + tilt) / 2
                searches.append((rows[sides < 0], lower, low, tilt))
            widths = np.minimum(reach(variances, int(self._deals.top.max())) + sigmas, ranges[rows])
            sizes = 2 << np.ceil(np.log2(widths + 1)).astype(np.int64)
            for size in np.unique(sizes[sides == 0]).tolist():
                alike = rows[(sides == 0) & (sizes == size)]
                for span in spans(len(alike), _VALUES_AT_A_TIME // size or 1):
                    tails[:, alike[span]] = self._inverted(words[alike[span]], tilt, size)
        return tails

    def _tilted(
        self, words: Ints, tilt: float
    ) -> tuple[SparseMatrix, TiltedOutcomes, SparseMatrix, TiltedBlocks]:
        """How often these words have each listed deal, those deals, and the same for the others."""
        times = self._times[words]
        used = numbered(times.indices)[0]
        listed, others = used[self._is_listed[used]], used[~self._is_listed[used]]
        return (
            times[:, listed],
            TiltedOutcomes(self._outcomes, self._bounds, listed, tilt),
            times[:, others],
            TiltedBlocks(self._deals.take(others), tilt),
        )

    def _moments(self, words: Ints, tilt: float) -> tuple[Floats, Floats]:
        """How far each total is above its tilted mean, and the variance."""
        times, listed, other_times, others = self._tilted(words, tilt)
        means = times @ listed.means + other_times @ others.means
        variances = times @ listed.variances + other_times @ others.variances
        return self._observed[words] - means, variances

    def _inverted(self, words: Ints, tilt: float, size: int) -> Floats:
        times, listed, other_times, others = self._tilted(words, tilt)
        logs = times @ listed.log_spectra(size)
        is_alive = logs.real - logs.real[:, :1] + other_times @ others.log_bounds(size) > -DEPTH
        logs += other_times @ others.log_spectra(size, other_times.T @ is_alive > 0)
        log_scales = logs[:, 0].real
        spectra = np.exp(logs - log_scales[:, None], where=is_alive, out=np.zeros_like(logs))

        # The tail that lies away from the untilted mean is summed, and the other is what is left.
        observed, away = self._observed[words], -1 if tilt < 0 else 1
        steps = np.arange(size // 2)
        places = (observed[:, None] + away * steps) % size
        shares = np.take_along_axis(np.fft.irfft(spectra, size), places, 1)
        beyond = np.maximum(shares[:, 1:] @ np.exp(-abs(tilt) * steps[1:]), 0)
        log_scales = log_scales - tilt * observed
        outer = log_scales + np.log(shares[:, 0] + beyond)
        inner = np.log1p(-np.exp(log_scales) * beyond)
        return np.minimum([inner, outer][::away], 0.0)
