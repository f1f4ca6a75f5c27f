"""Writing a file whole or not at all."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TextIO

Destination = str | os.PathLike[str] | TextIO
#: A JSON file can hold half of an emoji, which UTF-8 cannot. It is written as JSON writes it.
AS_UTF_8: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace"}
#: A spreadsheet may run text that starts like this, so in CSV it gets an apostrophe before it.
#: The last four signs are full-width ones.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise the error that writing to a path would raise, but leave it as it is."""
    if not _is_special(path):
        os.remove(_new_draft(path))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[str]:
    """Give a path to write to, which takes the place of `path` only if all goes well."""
    draft = None if _is_special(path) else _new_draft(path)
    try:
        if draft and os.path.exists(path):
            shutil.copymode(path, draft)
        yield draft or os.fspath(path)
        if draft:
            os.replace(draft, os.path.realpath(path))
    except OSError as error:
        if error.errno and error.filename in (None, draft):
            error.filename = os.fspath(path)
        raise
    finally:
        if draft:
            with suppress(FileNotFoundError):
                os.remove(draft)


def _is_special(path: str | os.PathLike[str]) -> bool:
    """A pipe or a device is written to as it is, since it cannot be replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _new_draft(path: str | os.PathLike[str]) -> str:
    real = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(real), f".exactness-{os.urandom(8).hex()}")
    try:
        if os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        with suppress(FileNotFoundError):
            os.close(os.open(real, os.O_WRONLY))  # what may not be written may not be replaced
        open(draft, "xb").close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    return draft


@contextmanager
def writing_text(file: Destination) -> Iterator[TextIO]:
    if not isinstance(file, str | os.PathLike):
        yield file
        return
    with replacing(file) as draft, open(draft, "w", newline="", **AS_UTF_8) as stream:
        yield stream


@contextmanager
def writing_bytes(file: str | os.PathLike[str] | BinaryIO) -> Iterator[BinaryIO]:
    if not isinstance(file, str | os.PathLike):
        yield file
        return
    with replacing(file) as draft, open(draft, "wb") as stream:
        yield stream
