"""The ``exactness`` command: options in, one call to the library, and its result out."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from io import TextIOWrapper
from typing import Any

from ..core.writing import AS_UTF_8
from .output import Output
from .parser import build_parser
from .paths import check_not_an_input
from .save import save
from .table import report

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports the two signals
_STANDARD_OUTPUT = 1
_NO_ROOM_FOR_A_THREAD = ("can't start new thread", "can't allocate lock")


def run() -> int:
    """The command as a process of its own, which may tune the interpreter to start quickly."""
    # No linear algebra is done, and idle BLAS threads would spin on the core that reading uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    warnings.showwarning = lambda message, *_: _say("warning", str(message))
    status = main()
    if status:  # Python flushes as it exits, and would report a closed pipe or a full disk again
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STANDARD_OUTPUT)
    gc.freeze()  # nothing is worth collecting on the way out
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = vars(build_parser().parse_args(arguments))
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(**AS_UTF_8)
        with _limited(options.pop("workers", None)):
            _carry_out(options.pop("command"), options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except (OSError, ValueError, LookupError, ImportError) as error:
        filename = getattr(error, "filename", None)
        _say(
            "error", str(error) if filename is None else f"{filename}: {os.strerror(error.args[0])}"
        )
        return 1
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not str(error).startswith(_NO_ROOM_FOR_A_THREAD):
            raise
    else:
        return 0
    # Only here is the memory free again that the error held on to.
    _say("error", "out of memory; try fewer files, a higher --min-count, or --fields for a table")
    return 1


def _limited(workers: int | None) -> AbstractContextManager[None]:
    if workers is None:
        return nullcontext()
    from ..corpus import limit_workers

    return limit_workers(workers)


def _carry_out(command: str, options: dict[str, Any]) -> None:
    if "output" in options:
        check_not_an_input(options["output"], options)
    if command == "save":
        _say("note", save(options))
        return
    output = Output(command, options.pop("format", None), options.pop("output", None))
    if command == "table":
        output.write_report(report(**options))
    else:
        from .analyses import analysed

        asked_for = "top" in options or "sample" in options
        output.write_rows(analysed(command, options), asked_for)


def _say(kind: str, message: str) -> None:
    line = " ".join(message.splitlines()).encode(errors="backslashreplace").decode()
    print(f"exactness: {kind}: {line}", file=sys.stderr)
