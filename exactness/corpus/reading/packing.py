"""Opening what is packed: compressed files, and the members of zip archives."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from ...core.optional_packages import require
from .folders import is_document, no_documents

if TYPE_CHECKING:
    from zipfile import ZipFile

#: The module that unpacks the files with each extension.
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstandard"}
_LARGEST_ZSTD_WINDOW = 1 << 31  # bytes; public dumps, such as Reddit's, are packed with it
# A step gives all that its input unpacks to, which can be 32,000 times as much.
_ZSTD_BYTES_AT_A_TIME = 1 << 12


def unpacked(stream: IO[bytes], extension: str) -> IO[bytes]:
    if extension == ".zst":
        require("zstd", "A .zst file", "zstandard")
        return io.BufferedReader(_Zstandard(stream))
    opened: IO[bytes] = import_module(COMPRESSIONS[extension]).open(stream, "rb")
    return opened


class _Zstandard(io.RawIOBase):
    """The library's own reader takes a file that is cut short for a whole one. This does not."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._pieces, self._left = self._unpacked(stream), memoryview(b"")

    @staticmethod
    def _unpacked(stream: IO[bytes]) -> Iterator[bytes]:
        from zstandard import ZstdDecompressor

        decompressor = ZstdDecompressor(max_window_size=_LARGEST_ZSTD_WINDOW)
        data = b""
        while data := data or stream.read(_ZSTD_BYTES_AT_A_TIME):
            frame = decompressor.decompressobj()
            yield frame.decompress(data)
            while not frame.eof:
                if not (data := stream.read(_ZSTD_BYTES_AT_A_TIME)):
                    raise EOFError("it ends too soon")
                yield frame.decompress(data)
            data = frame.unused_data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(filter(None, self._pieces), b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


class Archive:
    """A zip archive. Listing it is slow, so it stays open from its first member to its last."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._open: ZipFile | None = None
        with self._opened() as archive:
            names = {x.filename for x in archive.infolist() if not x.is_dir()}
        paths = sorted(
            (name.replace("\\", "/").removeprefix("./").split("/"), name) for name in names
        )
        #: The names of the members that are documents, in the order that a folder would have.
        self.names = [name for parts, name in paths if is_document(*parts)]
        if not self.names:
            raise no_documents(f"the archive {path}")

    def __reduce__(self) -> tuple[type[Archive], tuple[Path]]:
        return Archive, (self.path,)

    def _opened(self) -> ZipFile:
        from zipfile import BadZipFile, ZipFile

        try:
            return ZipFile(self.path)
        except (BadZipFile, NotImplementedError) as error:
            raise ValueError(f"{self.path} is damaged or not a zip archive: {error}") from None

    @contextmanager
    def member(self, name: str) -> Iterator[IO[bytes]]:
        from zipfile import BadZipFile

        archive = self._open = self._open or self._opened()
        try:
            stream = archive.open(name)
        except (BadZipFile, RuntimeError) as error:  # a password, or a method that Python lacks
            cause = "it needs a password" if archive.getinfo(name).flag_bits & 1 else error
            raise ValueError(
                f"{name} cannot be read from {self.path} ({cause}); unpack it"
            ) from None
        with stream:
            yield stream
        if name == self.names[-1]:
            self._open = None


class Member(NamedTuple):
    archive: Archive
    name: str
