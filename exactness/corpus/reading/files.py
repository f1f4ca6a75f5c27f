"""Finding the files that some paths stand for, and reading each as text."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import accumulate, chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from .folders import documents_below, identity_of, no_documents
from .formats import LOOKED_AT, check_not_binary
from .packing import COMPRESSIONS, Archive, Member, unpacked

#: A file, a folder, a zip archive, or an open stream.
PathOrStream = str | os.PathLike[str] | IO[str] | IO[bytes]
Paths = PathOrStream | Iterable[PathOrStream]

# The first block is small, so that a stream starts at once.
_FIRST_BLOCK, _BYTES_AT_A_TIME = 1 << 16, 1 << 20
_STRAY_NULS = 0.01  # UTF-16 has a far greater share of them, in any script that has spaces


# A share must have so many bytes to be worth a process, and none may have so much of the whole.
_SHARE_AT_A_TIME, _LARGEST_SHARE = 3_000_000, 0.7
_PACKED_BY = 3  # about how much smaller compression makes text


class File:
    """A file on disk, a member of an archive, or a stream that can be read once."""

    def __init__(
        self, source: Path | Member | IO[Any], encoding: str, errors: str = "strict"
    ) -> None:
        codecs.lookup_error(errors)
        try:
            "".encode(encoding)  # Python has codecs that are not for text, such as base64
        except LookupError:
            raise LookupError(
                f"unknown encoding: {encoding}; name one for text, such as utf-8 or cp1252"
            ) from None
        self._source, self.encoding, self.errors = source, codecs.lookup(encoding).name, errors
        name = source if isinstance(source, Path) else getattr(source, "name", None)
        if isinstance(source, Member):
            name = source.archive.path / source.name.replace("\\", "/").lstrip("/")
        #: The name to show. A byte of it that is not UTF-8 is written as in ``caf\\xe9.txt``.
        self.name = _printable(name) if isinstance(name, str | Path) else "the stream"
        #: The name of the folder that holds it, or None for a stream.
        self.folder: str | None = None
        if named := isinstance(source, Path | Member):
            folder = os.path.basename(os.path.dirname(self.name))
            if folder in ("", os.pardir):
                folder = _printable(Path(os.path.abspath(self.name)).parent.name)
            self.folder = folder.removesuffix(".zip")
        stem, extension = os.path.splitext(self.name.lower())
        self._compression = extension if extension in COMPRESSIONS and named else None
        #: The extension that says what is inside, after any that says how it is compressed.
        self.extension = os.path.splitext(stem)[1] if extension in COMPRESSIONS else extension
        #: Where it lies, unless it is a stream, a pipe or a member of an archive.
        self.path = source if isinstance(source, Path) and os.path.isfile(source) else None
        self._once, self._was_read = not self.path and not isinstance(source, Member), False

    @property
    def size(self) -> int | None:
        """The length in bytes, if it is known."""
        return os.path.getsize(self.path) if self.path and not self._compression else None

    @property
    def fields(self) -> dict[str, str]:
        """The metadata that every document of the file has."""
        return {"file": self.name} | ({} if self.folder is None else {"folder": self.folder})

    def blocks(self) -> Iterator[str]:
        """The text in blocks of any length, with plain line ends and no byte-order mark."""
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
                f"this is not plain text in {self.encoding} ({_cause(error)}); give the file's "
                "encoding, such as cp1252 or utf-16, with encoding= or --encoding "
                "(--reference-encoding for a reference), or pass over a few bad bytes with "
                'errors="replace" or --errors replace',
            ) from None

    def _text(self) -> Iterator[str]:
        """The blocks. Where there is a fault, they end just before it."""
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        for i, block in enumerate(self._decoded()):
            if "\0" in block:  # UTF-16 and binary files can pass for UTF-8
                if self.errors == "strict" or block.count("\0") > 1 + _STRAY_NULS * len(block):
                    yield line_ends.decode(block[: block.index("\0")], final=True)
                    raise UnicodeError("it holds NUL characters")
                block = block.replace("\0", " ")
            yield line_ends.decode(block if i else block.removeprefix("\ufeff"))
        yield line_ends.decode("", final=True)

    def _decoded(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)(self.errors)
        for block in self.raw_blocks():
            yield from [block] if isinstance(block, str) else _up_to_a_fault(decoder, block)
        yield decoder.decode(b"", final=True)

    def raw_blocks(self) -> Iterator[str | bytes]:
        """Yield what a file of text holds, unpacked but not yet decoded."""
        with self.opened() as stream:
            size, is_first = _FIRST_BLOCK, True
            while block := self.read(stream, size):
                if isinstance(block, bytes) and is_first:
                    check_not_binary(self.name, block)
                yield block
                size, is_first = min(2 * size, _BYTES_AT_A_TIME), False

    @contextmanager
    def opened(self) -> Iterator[IO[Any]]:
        if self._once and self._was_read:
            raise ValueError(
                f"{self.name} was read already, and a stream can be read only once; hold it with "
                "Corpus(read_texts(stream))"
            )
        self._was_read, source = True, self._source
        with ExitStack() as stack:
            if isinstance(source, Member):
                source = stack.enter_context(source.archive.member(source.name))
            elif isinstance(source, Path):
                source = stack.enter_context(open(source, "rb"))
            if self._compression:
                source = stack.enter_context(unpacked(source, self._compression))
            yield source

    def read(self, stream: IO[Any], size: int = -1) -> Any:
        """Read from what `opened` gives, and name the file if it cannot be unpacked."""
        try:
            return stream.read(size)
        except Exception as error:  # each decompressor has errors of its own
            is_packed = self._compression or isinstance(self._source, Member)
            if not is_packed or isinstance(error, MemoryError):
                raise
            raise ValueError(f"{self.name} is damaged or not compressed: {error}") from None

    def lines(self) -> Iterator[str]:
        return lines_of(self.blocks())

    def fault(self, line: int, message: str) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {message}")


def _printable(name: str | Path) -> str:
    return str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")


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


def with_start(blocks: Iterable[str]) -> tuple[str, Iterator[str]]:
    """Return enough of a text's start to tell what it is, and the whole text in blocks."""
    rest, start = iter(blocks), ""
    while len(start) < LOOKED_AT and (block := next(rest, None)) is not None:
        start += block
    return start, chain([start], rest)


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


def even_shares(files: list[File], most: int) -> list[list[File]]:
    """Up to so many runs of files with about as much text each, or none if that would not pay."""
    if not all(file.path for file in files):
        return []
    sizes = [file.size or _PACKED_BY * os.path.getsize(file.path or "") for file in files]
    total = sum(sizes)
    count = min(most, total // _SHARE_AT_A_TIME)
    middles = (
        (end - size / 2) * count // (total + 1) for end, size in zip(accumulate(sizes), sizes)
    )
    runs = [list(run) for _, run in groupby(zip(middles, sizes, files), itemgetter(0))]
    if max(sum(size for _, size, _ in run) for run in runs) >= _LARGEST_SHARE * total:
        return []
    return [[file for _, _, file in run] for run in runs]


def files_of(paths: Paths, encoding: str, errors: str = "strict") -> list[File]:
    """Each file once, however often it is reached. A missing one is reported before any is read."""
    one = isinstance(paths, str | os.PathLike | File) or hasattr(paths, "read")
    sources: Any = [paths] if one else paths
    files: dict[object, File] = {}
    for source in sources:
        if isinstance(source, File):
            files[id(source)] = source
        elif isinstance(source, str | os.PathLike):
            for identity, found in _sources_in(Path(source)):
                files.setdefault(identity, File(found, encoding, errors))
        elif hasattr(source, "read"):
            files[id(source)] = File(source, encoding, errors)
        else:
            raise TypeError(f"a reader takes paths and open streams, not {source!r:.60}")
    if not files:
        raise ValueError("the list of paths is empty")
    return list(files.values())


def _sources_in(place: Path) -> Iterator[tuple[object, Path | Member]]:
    """Yield each file at a path, or in the folder or archive there, with its identity."""
    paths = list(documents_below(place, set())) if place.is_dir() else [place]
    if not paths:
        raise no_documents(f"the folder {place}")
    for path in paths:
        identity = identity_of(path)
        if path.suffix.lower() == ".zip":
            archive = Archive(path)
            yield from (((identity, name), Member(archive, name)) for name in archive.names)
        else:
            yield identity, path
