"""Small tools for arrays of whole numbers, with those of `arrays.runs` in the same import."""

import mmap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays.runs import (
    Ints as Ints,
    Mask as Mask,
    offsets_of as offsets_of,
    ranges as ranges,
    run_bounds as run_bounds,
)

WordIds = Ints  # the numbers of words in a vocabulary
Positions = Ints  # the places of tokens in a text
Rows = Ints  # the numbers of rows in a table or a result
Counts = Ints  # how many there are of each thing
Bytes = NDArray[np.uint8]

_VALUES_AT_A_TIME = 1 << 19


def sums_by(groups: Ints, values: Ints, size: int) -> Ints:
    """The sum of the values in each of so many groups."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, groups, values)
    return sums


def sums_in_runs(flags: Mask, lengths: Ints) -> Ints:
    """How many flags are set in each run. No run may be empty."""
    return np.add.reduceat(flags, offsets_of(lengths)[:-1], dtype=np.int64)


def narrowed(values: Ints, below: int) -> Ints:
    """Values from 0 to below - 1, in the smallest type that mixes safely with int64."""
    return values.astype(np.min_scalar_type(below) if below < 2**32 else np.int64, copy=False)


def joined(parts: Sequence[Ints]) -> Ints:
    return np.concatenate(parts) if parts else np.empty(0, np.int64)


def joined_columns(parts: Sequence[Sequence[Ints]], width: int) -> list[Ints]:
    """Each of so many columns, joined from the parts. There may be no parts."""
    return [joined([part[i] for part in parts]) for i in range(width)]


def eight_bytes(data: Bytes) -> Ints:
    """A view that has, for each place, the 8 bytes from there on as one number."""
    return np.ndarray(len(data) - 7, "<i8", data.data, strides=(1,))


class Growing:
    """An array to append to, with room kept in reserve."""

    def __init__(self, dtype: type) -> None:
        self._room: NDArray[Any] = np.empty(64, dtype)
        self.values: NDArray[Any] = self._room[:0]

    def extend(self, more: NDArray[Any]) -> None:
        old, new = len(self.values), len(self.values) + len(more)
        if new > len(self._room):
            self._room = np.empty(new + new // 2, self._room.dtype)
            self._room[:old] = self.values
        self._room[old:new] = more
        self.values = self._room[:new]


class Lengthening:
    """A very long array of whole numbers that is used only once it is complete.

    Joining parts would hold two copies, since the heap does not give freed parts back to the
    system. So they wait in memory maps, and each map is dropped as soon as it has been copied.
    The array has the widest type among the parts.
    """

    def __init__(self, dtype: type) -> None:
        self._maps: list[Ints] = []
        self._waiting: list[Ints] = []
        self._dtype, self._size, self._mapped = np.dtype(dtype), 0, 0

    def __len__(self) -> int:
        return self._size

    def extend(self, more: Ints) -> None:
        self._waiting.append(more)
        self._dtype, self._size = np.promote_types(self._dtype, more.dtype), self._size + len(more)
        if (size := self._size - self._mapped) >= _VALUES_AT_A_TIME:
            room = mmap.mmap(-1, size * self._dtype.itemsize, access=mmap.ACCESS_COPY)
            self._maps.append(np.concatenate(self._waiting, out=np.frombuffer(room, self._dtype)))
            self._waiting, self._mapped = [], self._size

    def finished(self) -> NDArray[Any]:
        """The values. This can be called only once."""
        values, end = np.empty(self._size, self._dtype), self._size
        for parts in self._waiting, self._maps:
            while parts:
                start = end - len(parts[-1])
                values[start:end], end = parts.pop(), start
        return values


def packed(first: Ints | int, second: Ints | int) -> Ints:
    """A pair's key: its two numbers in one int64."""
    keys: Ints = np.left_shift(first, 32, dtype=np.int64) | second
    return keys


def unpacked(keys: Ints) -> tuple[Ints, Ints]:
    """The two halves of each key, as views."""
    halves = keys.astype("<i8", copy=False).view("<i4")
    return halves[1::2], halves[::2]


def find(ascending: Ints, keys: Ints) -> tuple[Ints, Mask]:
    """Where each key belongs among distinct ones, and whether it is there."""
    at = ascending.searchsorted(keys)
    if not len(ascending):
        return at, np.zeros_like(at, bool)
    return at, ascending.take(at, mode="clip") == keys
