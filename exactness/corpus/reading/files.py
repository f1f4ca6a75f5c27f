"""Finding the files that some paths stand for, and reading each as text."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..text.encoder import FIRST_BLOCK, LARGEST_BLOCK
from .formats import check_not_binary

#: A file, a folder, or an open stream.
PathOrStream = str | os.PathLike[str] | IO[str] | IO[bytes]
Paths = PathOrStream | Iterable[PathOrStream]

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_STRAY_NULS = 0.01  # UTF-16 has a far greater share of them, in any script that has spaces


class File:
    """A file on disk, or a stream that can be read once."""

    def __init__(self, source: Path | IO[Any], encoding: str, errors: str = "strict") -> None:
        codecs.lookup_error(errors)
        self._source, self._encoding, self._errors = source, codecs.lookup(encoding).name, errors
        name = source if isinstance(source, Path) else getattr(source, "name", None)
        self.name = str(name) if isinstance(name, str | Path) else "the stream"
        path = Path(self.name.lower())
        self._compression = _COMPRESSIONS.get(path.suffix)
        #: The extension that says what is inside, after any that says how it is compressed.
        self.extension = Path(path.stem).suffix if self._compression else path.suffix
        regular = isinstance(source, Path) and source.is_file()
        #: The length in bytes, if it is known.
        self.size = os.path.getsize(self.name) if regular and not self._compression else None
        self._once, self._was_read = not regular, False

    def blocks(self) -> Iterator[str]:
        """The text in blocks of any length, with plain line ends and no byte-order mark."""
        if self._once and self._was_read:
            raise ValueError(
                f"{self.name} was read already, and a stream can be read only once; hold it with "
                "Corpus(read_texts(stream))"
            )
        self._was_read = True
        line = 1
        try:
            for block in self._text():
                line += block.count("\n") if self._once else 0
                yield block
        except UnicodeError as error:
            # Counting lines takes time, so a file that can be read again is counted only now.
            with suppress(UnicodeError):
                for block in () if self._once else self._text():
                    line += block.count("\n")
            raise self.fault(
                line,
                f"this is not plain text in {self._encoding} ({_cause(error)}); give the file's "
                "encoding, such as cp1252 or utf-16, with encoding= or --encoding "
                "(--reference-encoding for a reference), or pass over a few bad bytes with "
                'errors="replace" or --errors replace',
            ) from None

    def _text(self) -> Iterator[str]:
        """The blocks. Where there is a fault, they end just before it."""
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        for i, block in enumerate(self._decoded()):
            if "\0" in block:  # UTF-16 and binary files can pass for UTF-8
                if self._errors == "strict" or block.count("\0") > 1 + _STRAY_NULS * len(block):
                    yield line_ends.decode(block[: block.index("\0")], final=True)
                    raise UnicodeError("it holds NUL characters")
                block = block.replace("\0", " ")
            yield line_ends.decode(block if i else block.removeprefix("\ufeff"))
        yield line_ends.decode("", final=True)

    def _decoded(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self._encoding)(self._errors)
        with self._opened() as stream:
            size = FIRST_BLOCK
            while block := self._read(stream, size):
                if isinstance(block, bytes) and size == FIRST_BLOCK:
                    check_not_binary(self.name, block)
                yield from [block] if isinstance(block, str) else _up_to_a_fault(decoder, block)
                size = min(2 * size, LARGEST_BLOCK)
        yield decoder.decode(b"", final=True)

    def _opened(self) -> AbstractContextManager[IO[Any]]:
        if not isinstance(self._source, Path):
            return nullcontext(self._source)
        stream: IO[bytes] = import_module(self._compression or "io").open(self._source, "rb")
        return stream

    def _read(self, stream: IO[Any], size: int) -> str | bytes:
        try:
            block: str | bytes = stream.read(size)
        except Exception as error:  # each decompressor has errors of its own
            if not self._compression or isinstance(error, UnicodeError):
                raise
            raise ValueError(f"{self.name} is damaged or not compressed: {error}") from None
        return block

    def lines(self) -> Iterator[str]:
        return lines_of(self.blocks())

    def fault(self, line: int, message: str) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {message}")


def _up_to_a_fault(decoder: codecs.IncrementalDecoder, data: bytes) -> Iterator[str]:
    state = decoder.getstate()
    try:
        text = decoder.decode(data)
    except UnicodeDecodeError as error:
        decoder.setstate(state)
        yield decoder.decode(data[: max(len(data) - len(error.object) + error.start, 0)])
        raise
    yield text


def _cause(error: UnicodeError) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f"the byte {error.object[error.start]:#04x} cannot be decoded"
    return str(error)


def whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """The same text in blocks that each end with a line feed."""
    held: list[str] = []
    for block in blocks:
        if cut := block.rfind("\n") + 1:
            yield "".join([*held, block[:cut]])
            held = []
        held.append(block[cut:])
    if any(held):
        yield "".join([*held, "\n"])


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """The lines without their ends."""
    return chain.from_iterable(block[:-1].split("\n") for block in whole_lines(blocks))


def files_of(paths: Paths, encoding: str, errors: str = "strict") -> list[File]:
    """Each file once, however often it is reached. A missing one is reported before any is read."""
    one = isinstance(paths, str | os.PathLike | File) or hasattr(paths, "read")
    sources: Any = [paths] if one else paths
    files: dict[object, File] = {}
    for source in sources:
        if isinstance(source, File):
            files[id(source)] = source
        elif isinstance(source, str | os.PathLike):
            for path, identity in _paths_in(Path(source)):
                files.setdefault(identity, File(path, encoding, errors))
        elif hasattr(source, "read"):
            files[id(source)] = File(source, encoding, errors)
        else:
            raise TypeError(f"a reader takes paths and open streams, not {source!r:.60}")
    if not files:
        raise ValueError("the list of paths is empty")
    return list(files.values())


def _paths_in(path: Path) -> list[tuple[Path, object]]:
    found = list(_below(path, set())) if path.is_dir() else [path]
    if not found:
        raise ValueError(f"the folder {path} holds no files")
    return [(x, _identity(x)) for x in found]


def _identity(path: Path) -> object:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _below(folder: Path, seen: set[object]) -> Iterator[Path]:
    """The files in order of name. Hidden ones, pipes, sockets and devices are passed over."""
    if (identity := _identity(folder)) in seen:
        return
    seen.add(identity)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _below(folder / entry.name, seen)
        elif entry.is_file() or not os.path.exists(entry):  # a broken link is to be reported
            yield folder / entry.name
