"""Counting shards of files in processes of their own, which threads cannot match.

Much of reading is done by the interpreter, and threads must take turns at that. A fork starts at
once and needs nothing from the user's script. It is safe on Linux in a process with one thread, so
anywhere else there are no shards, and threads do the work.
"""

import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from .background import limit_workers, usable_workers

T = TypeVar("T")
R = TypeVar("R")

# Each holds counts of its own, and adding up more of them would take longer than it saves.
_MOST_PROCESSES = 16


def usable_processes() -> int:
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return min(usable_workers(), _MOST_PROCESSES) if can_fork else 1


def in_processes(function: Callable[[T], R], shards: Sequence[T]) -> list[R]:
    """`map`, with the first shard in this process and each other in a child.

    A shard whose child fails is done again here, so any error is the one that a single pass gives.
    """
    with limit_workers(1), ExitStack() as stack:
        children = [stack.enter_context(_child(function, shard)) for shard in shards[1:]]
        return [function(shards[0]), *(result() for result in children)]


@contextmanager
def _child(function: Callable[[T], R], shard: T) -> Iterator[Callable[[], R]]:
    """Start the work, and give a function that waits for its result."""
    reading, writing = os.pipe()
    process = None
    # The warning is about threads of compiled libraries, which the child never uses.
    with suppress(OSError), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        process = os.fork()
    if process == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pickle.dump(function(shard), pipe, protocol=5)
        finally:
            os._exit(0)  # nothing of the parent's may run or be flushed twice
    os.close(writing)

    def result() -> R:
        with suppress(EOFError, pickle.UnpicklingError):
            value: R = pickle.load(received)
            return value
        return function(shard)

    try:
        with open(reading, "rb") as received:
            yield result
    finally:
        if process:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
