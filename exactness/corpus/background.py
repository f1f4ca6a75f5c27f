"""Using the other cores through threads, since NumPy releases the interpreter's lock.

Work is cut into blocks whose sizes do not depend on the number of threads, and the results are
taken in order. So that number never changes a result.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from threading import Semaphore
from typing import TypeVar

from ..core.checks import whole_number

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 2
# Each thread holds a few blocks, and beyond so many they would mostly wait for the interpreter.
_MOST_THREADS = 8
_limit: ContextVar[int | None] = ContextVar("limit", default=None)


@contextmanager
def limit_workers(workers: int) -> Iterator[None]:
    """Keep at most so many cores busy within a ``with`` block. With 1, no thread is started.

    By default, large jobs use the cores that the process may run on, or as many as the environment
    variable ``EXACTNESS_WORKERS`` says. The results are the same for any number.

    >>> from exactness.corpus import collocations
    >>> with limit_workers(1):
    ...     collocations([["strong", "tea"]])[0].words
    ('strong', 'tea')
    """
    token = _limit.set(whole_number(workers, "workers", 1))
    try:
        yield
    finally:
        _limit.reset(token)


def _given_limit() -> int | None:
    if (limit := _limit.get()) or not (text := os.environ.get("EXACTNESS_WORKERS", "").strip()):
        return limit
    if not text.isdecimal() or not int(text):
        raise ValueError(f"EXACTNESS_WORKERS must be a whole number of at least 1, not {text!r}")
    return int(text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_workers() -> int:
    return min(_given_limit() or _cores(), _cores())


@cache
def _turns(workers: int, process: int) -> Semaphore:
    """What all the steps of a job share. The caller's own thread is a worker too."""
    return Semaphore(workers - 1)


def side_by_side(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, with the function working on several items at once."""
    return in_background(function, items, threads=_MOST_THREADS)


def in_background(
    function: Callable[[T], R], items: Iterable[T], ahead: int = _AHEAD, threads: int = 1
) -> Iterator[R]:
    """`map`, with the function running a little ahead. One thread takes the items in order.

    The items are still drawn on the caller's thread. No thread is started for a single item.
    """
    items, workers = iter(items), usable_workers()
    yield from map(function, items if workers == 1 else islice(items, 1))
    if not (second := list(islice(items, 1))):
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    turns = _turns(workers, os.getpid()) if workers < _cores() else nullcontext()

    def work(item: T) -> R:
        with turns, limit_workers(1):
            return function(item)

    threads = min(threads, workers)
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[R]] = deque()
        for item in chain(second, items):
            running.append(pool.submit(work, item))
            if len(running) > ahead * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
