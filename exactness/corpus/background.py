"""Using a second core. NumPy releases the interpreter's lock, so a thread is enough."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 2


def in_background(
    function: Callable[[T], R], items: Iterable[T], threads: int = 1, ahead: int = _AHEAD
) -> Iterator[R]:
    """`map`, with the function running a little ahead on other threads.

    The items are still drawn on the caller's thread. No thread is started for a single item.
    """
    items = iter(items)
    yield from map(function, islice(items, 1))
    if not (second := list(islice(items, 1))):
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as worker:
        running: deque[Future[R]] = deque()
        for item in chain(second, items):
            running.append(worker.submit(function, item))
            if len(running) > ahead * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
