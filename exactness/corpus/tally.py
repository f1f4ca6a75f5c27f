"""Counting integer keys by sorting, in memory that follows the distinct keys."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays.arithmetic import Integers
from ..core.checks import count_of

# Floats hold every margin exactly up to here.
LARGEST_CORPUS = 10**15
_FEWEST_PENDING = 1 << 20
_MOVED_AT_A_TIME = 1 << 15


class Counted(NamedTuple):
    """Distinct keys in ascending order, and the count of each."""

    keys: Integers
    counts: Integers

    def find(self, keys: Integers) -> tuple[Any, Any]:
        """Where each key belongs, and whether it is there."""
        at = self.keys.searchsorted(keys)
        if not len(self.keys):
            return at, np.zeros_like(at, bool)
        return at, self.keys.take(at, mode="clip") == keys

    def count_of(self, key: int) -> int:
        at = self.keys.searchsorted(key)
        return int(self.counts[at]) if at < len(self.keys) and self.keys[at] == key else 0

    def dense(self, size: int) -> Integers:
        """The counts of the keys from 0 to size - 1."""
        counts = np.zeros(size, np.int64)
        counts[self.keys] = self.counts
        return counts

    def absorb(self, other: "Counted") -> None:
        """Add the other's counts in place. There must be no views of these arrays."""
        at, known = self.find(other.keys)
        self.counts[at[known]] += other.counts[known]
        new = np.flatnonzero(~known)
        at = at[new]
        for mine, theirs in zip(self, other):
            _insert(mine, at, theirs[new])


def _insert(array: Integers, at: Integers, values: Integers) -> None:
    """`numpy.insert` at ascending places, without a second copy of the array."""
    size = len(array)
    array.resize(size + len(values), refcheck=False)
    for start in reversed(range(0, size + 1, _MOVED_AT_A_TIME)):
        stop = min(start + _MOVED_AT_A_TIME, size)
        i, j = at.searchsorted([start, start + _MOVED_AT_A_TIME])
        array[start + i : stop + j] = np.insert(array[start:stop], at[i:j] - start, values[i:j])


def nothing() -> Counted:
    return Counted(np.empty(0, np.int64), np.empty(0, np.int64))


def in_order(keys: Integers, counts: Integers) -> Counted:
    """From distinct keys in any order."""
    order = keys.argsort()
    return Counted(keys[order], counts[order])


def merged(parts: list[Counted]) -> Counted:
    total = nothing()
    for part in parts:
        total.absorb(part)
    return total


class Tally:
    """Takes keys in batches. It merges them in ever larger lots, so the time stays linear."""

    def __init__(self) -> None:
        self._counted = nothing()
        self._pending = bytearray()  # it grows in place, where joining arrays would copy

    def add(self, keys: Integers) -> None:
        self._pending += keys.data
        if len(self._pending) >= keys.itemsize * max(_FEWEST_PENDING, len(self._counted.keys) // 3):
            self.counted()

    def counted(self) -> Counted:
        if self._pending:
            self._counted.absorb(self._count_pending())
        return self._counted

    def _count_pending(self) -> Counted:
        keys, self._pending = np.frombuffer(self._pending, np.int64), bytearray()
        keys.sort()
        last = np.flatnonzero(np.append(keys[1:] != keys[:-1], True))
        keys = keys[last]
        return Counted(keys, np.diff(last, prepend=-1))


def checked_counts(counts: Mapping[Any, Any]) -> Integers:
    """The values of a user's mapping."""
    values: Collection[int] = counts.values()
    if set(map(type, values)) != {int} or min(values) < 0:
        values = [count_of(n, f"the count of {key!r}") for key, n in counts.items()]
    check_total(sum(values))
    return np.fromiter(values, np.int64, len(values))


def check_total(total: int) -> None:
    if total > LARGEST_CORPUS:
        raise ValueError("the counts add up to more than the limit for a corpus, 10**15")
