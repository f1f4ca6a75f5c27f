"""Small tools for arrays that hold runs of different lengths, laid end to end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

#: Whole numbers of any width.
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# Marking values in a table beats sorting them, unless the table is this many times as long.
_SLOTS_PER_VALUE = 8


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Each range from a start with its length, one after another.

    >>> ranges(np.array([10, 3]), np.array([2, 3]))
    array([10, 11,  3,  4,  5])
    """
    ends = lengths.cumsum(dtype=np.int64)
    places: Ints = np.repeat(starts + (lengths - ends), lengths)
    places += np.arange(len(places))
    return places


def offsets_of(lengths: Ints) -> Ints:
    """Where each run starts, and last of all where they end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def run_bounds(values: Ints) -> Ints:
    """Where each run of equal values starts, and last of all where they end."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return np.flatnonzero(changes)


def distinct(values: Ints) -> Ints:
    """The distinct values in ascending order. `numpy.unique` hashes them, which is far slower."""
    ascending = np.sort(values)
    return ascending.take(run_bounds(ascending)[:-1])


def numbered(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in ascending order, and the place of each value among them.

    No value may be negative.
    """
    size = int(values.max(initial=0)) + 1
    if size > _SLOTS_PER_VALUE * len(values):
        used, places = np.unique(values, return_inverse=True)
        return used, places
    is_used = np.zeros(size, bool)
    is_used[values] = True
    used, places = np.flatnonzero(is_used), np.empty(size, np.intp)
    places[used] = np.arange(len(used))
    return used, places.take(values)
