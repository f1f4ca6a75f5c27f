"""Corrections for multiple testing, in log space."""

from __future__ import annotations

from math import log

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks import CORRECTIONS, LARGEST_TOTAL, Correction, check_option, whole_number
from .arithmetic import Floats


def adjust_log_pvalues(
    log_pvalues: ArrayLike, correction: Correction = "bh", family: int | None = None
) -> Floats:
    """The natural logs of adjusted p-values, in the order given.

    Parameters
    ----------
    log_pvalues
        Natural logs of p-values. A NaN stays NaN, and counts as a test that found nothing.
    correction
        ``"bh"`` (Benjamini-Hochberg) and ``"by"`` (Benjamini-Yekutieli) control the false
        discovery rate; ``"holm"`` and ``"bonferroni"`` the chance of any false discovery. All but
        ``"bh"`` hold under any dependence.
    family
        The number of hypotheses, if there are more than were given. The others count as p = 1.

    Examples
    --------
    >>> np.exp(adjust_log_pvalues(np.log([0.01, 0.04, 0.03]), "holm")).round(2)
    array([0.03, 0.06, 0.06])
    """
    check_option("correction", correction, CORRECTIONS)
    given = np.asarray(log_pvalues, np.float64)
    logs = given.ravel()
    if (logs > 0).any():
        first = np.argmax(logs > 0)
        raise ValueError(
            f"log_pvalues[{first}] is {logs[first]}, but the log of a p-value is at most 0; "
            "pass result.log_pvalue, or numpy.log of your p-values"
        )
    size = len(logs) if family is None else whole_number(family, "family", 0, LARGEST_TOTAL)
    if size < len(logs):
        raise ValueError(f"family is {size}, but there are {len(logs)} p-values")
    order = np.argsort(logs)[: np.count_nonzero(logs == logs)]  # NaN sorts last
    remaining = np.full(len(order), float(size))
    if correction == "holm":
        remaining -= np.arange(len(order))
    adjusted = np.full(len(logs), np.nan)
    adjusted[order] = adjusted_in_order(logs[order], remaining, correction, size)
    return adjusted.reshape(given.shape)


def adjusted_in_order(logs: Floats, sizes: Floats, correction: Correction, family: int) -> Floats:
    """Adjust ascending log p-values, where chance alone brings p * size tests as low as each p."""
    steps = logs + np.log(sizes)
    if correction in ("holm", "bonferroni"):
        return np.minimum(np.maximum.accumulate(steps), 0.0)
    steps -= np.log1p(np.arange(len(logs)))
    if correction == "by":
        steps += log(_harmonic(family or 1))
    return np.minimum(np.minimum.accumulate(steps[::-1])[::-1], 0.0)


def _harmonic(n: int) -> float:
    from scipy.special import digamma

    return float(digamma(n + 1.0) + np.euler_gamma)
