"""Pedersen's (1996) Figures 1 and 2 on any corpus: how skewed the counts are."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..counting.links import window_links
from ..counting.tally import Tally
from ..reading.objects import Sentences, source_of


class Spectrum(NamedTuple):
    """For each frequency, in rising order, how many distinct words or adjacent pairs have it."""

    words: dict[int, int]
    pairs: dict[int, int]


def frequency_spectrum(corpus: Sentences) -> Spectrum:
    """Count how many words, and how many adjacent pairs, occur once, twice and so on.

    Returns
    -------
    Spectrum
        ``words`` and ``pairs`` each map a frequency to how many have it, as in Figures 1 and 2 of
        Pedersen (1996).

    Examples
    --------
    >>> frequency_spectrum([["a", "b", "a", "b", "c"]])
    Spectrum(words={1: 1, 2: 2}, pairs={1: 2, 2: 1})
    """
    words, pairs = Tally(), Tally()
    for batch in source_of(corpus).batches():
        words.add(batch.ids, np.zeros_like(batch.ids))
        for links in window_links([batch], 1, by_document=False):
            pairs.add(*links)
    spectra = (np.unique(tally.counted().counts, return_counts=True) for tally in (words, pairs))
    return Spectrum(*(dict(zip(x.tolist(), n.tolist())) for x, n in spectra))
