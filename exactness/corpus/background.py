"""Using the other cores. NumPy releases the interpreter's lock, so threads are enough.

Work is cut into blocks whose sizes do not depend on the number of threads, and the results are
taken in order. So that number never changes a result.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, reduce
from itertools import chain, islice
from threading import Semaphore
from typing import Any, NamedTuple, TypeVar

from ..core.checks import whole_number

T = TypeVar("T")
R = TypeVar("R")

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


class Step(NamedTuple):
    """Something to do to each item."""

    function: Callable[[Any], Any]
    #: Whether it keeps some state, and so must take one item after another.
    is_in_order: bool = False


def side_by_side(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, with the function working on several items at once."""
    return in_steps(items, Step(function))


def in_background(function: Callable[[T], R], items: Iterable[T], ahead: int = 0) -> Iterator[R]:
    """`map`, with the function taking the items in order on another thread."""
    return in_steps(items, Step(function, is_in_order=True), ahead=ahead)


def in_steps(items: Iterable[Any], *steps: Step, ahead: int = 0) -> Iterator[Any]:
    """Pass each item through the steps, each of which has threads of its own.

    The items are drawn on the caller's thread, up to `ahead` of them, or two for each worker, before
    their results are taken. No thread is started for a single item.
    """
    items, workers, cores = iter(items), usable_workers(), _cores()
    for item in items if workers == 1 else islice(items, 1):
        yield reduce(lambda value, step: step.function(value), steps, item)
    if not (second := list(islice(items, 1))):
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    turns: AbstractContextManager[object] = (
        _turns(workers, os.getpid()) if workers < cores else nullcontext()
    )
    threads = min(workers, _MOST_THREADS)

    def work(step: Step, value: Any, is_first: bool) -> Any:
        value = value if is_first else value.result()
        with turns, limit_workers(1):
            return step.function(value)

    with ExitStack() as stack:
        pools = [
            stack.enter_context(ThreadPoolExecutor(1 if x.is_in_order else threads)) for x in steps
        ]
        running: deque[Future[Any]] = deque()
        for item in chain(second, items):
            for i, (pool, step) in enumerate(zip(pools, steps)):
                item = pool.submit(work, step, item, i == 0)
            running.append(item)
            while running and (len(running) > max(ahead, 2 * threads) or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
