"""Counting in shards, and adding up many of them in linear time."""

from collections.abc import Callable, Sequence, Sized
from typing import Generic, TypeVar

from ..processes import in_processes, usable_processes
from ..store.batch import Source

T = TypeVar("T", bound=Sized)


class Shards(Generic[T]):
    """A sum that is put off, since adding each shard to the total would copy the total each time.

    The shards are combined when the total is asked for, or when those that wait outweigh it.
    """

    def __init__(self, first: T, combine: Callable[[Sequence[T]], T]) -> None:
        self._parts: tuple[T, ...] = (first,)
        self._combine, self._waiting = combine, 0

    def __add__(self, other: "Shards[T]") -> "Shards[T]":
        more = other.total()
        both = Shards(more, self._combine)
        both._parts, both._waiting = (*self._parts, more), self._waiting + len(more)
        if both._waiting > 2 * len(both._parts[0]):
            both.total()
        return both

    def total(self) -> T:
        parts: tuple[T, ...] = self._parts
        if len(parts) > 1:
            parts = self._parts = (self._combine(parts),)
            self._waiting = 0
        return parts[0]


def over_shards(
    source: Source, count: Callable[[Source], T], combine: Callable[[Sequence[T]], T]
) -> T:
    """Count a source's shards side by side if it has any, and else the whole of it."""
    processes = usable_processes() if source.shards else 1
    shards = source.shards(processes) if source.shards and processes > 1 else ()
    return combine(in_processes(count, shards)) if shards else count(source)
