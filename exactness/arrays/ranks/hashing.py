"""Numbers that look random, but follow from the data alone and so are the same on every run."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

# The constants of the SplitMix64 generator.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def mixed(values: NDArray[np.integer[Any]]) -> Hashes:
    """A hash of each whole number. Different numbers always have different hashes."""
    hashes = values.astype(np.uint64)
    hashes += _STEP
    for shift, factor in _ROUNDS:
        hashes ^= hashes >> np.uint64(shift)
        hashes *= np.uint64(factor)
    hashes ^= hashes >> np.uint64(31)
    return hashes


def hash_sums(groups: NDArray[np.integer[Any]], hashes: Hashes, size: int) -> Hashes:
    """A hash of each group's members, whatever their order."""
    sums = np.zeros(size, np.uint64)
    np.add.at(sums, groups, hashes)
    return sums
