"""A file of arrays that is mapped into memory, and checked whole as it is opened.

It holds a preamble, a header in JSON, and then the arrays, each padded to a multiple of 8 bytes.
The header gives the type, the length and the checksum of each array.
"""

import json
import mmap
import os
import sys
from struct import Struct
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...arrays.arithmetic import spans
from ...core.writing import writing_bytes
from ..background import side_by_side
from .ragged import Bytes

#: The first bytes of a saved corpus. No text starts so, and a copy in text mode alters them.
SIGNATURE = b"\x89exactness\r\n\x1a\n\0\0"
# The signature, the format's number, and the header's length and checksum.
_PREAMBLE = Struct("<16sQQQ")
_PAGE = 4096
_PAGES_AT_A_TIME = 1 << 11
# Linux caches a file in pieces as large as its writes, and maps a whole piece to read one byte.
_PAGES_WRITTEN_AT_A_TIME = 16

Path = str | os.PathLike[str]


def check_replaceable(path: Path) -> None:
    """A saved corpus may take the place of another, but never that of a text or any other file."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if not SIGNATURE.startswith(file.read(10)):
                raise FileExistsError(
                    f"{os.fspath(path)} is not a saved corpus, so it is not replaced; choose a "
                    "new name, such as novels.corpus"
                )


def write_arrays(path: Path, version: int, about: object, arrays: list[NDArray[Any]]) -> None:
    """Write the file whole or not at all. `about` is anything that JSON can hold."""
    sections = [np.ascontiguousarray(x).view(np.uint8) for x in arrays]
    listed = [(x.dtype.str, len(x), _checksum(data)) for x, data in zip(arrays, sections)]
    header = json.dumps({"about": about, "arrays": listed}).encode()
    header += b" " * (-len(header) % 8)
    with writing_bytes(path) as file:
        file.write(_PREAMBLE.pack(SIGNATURE, version, len(header), crc32(header)) + header)
        for data in sections:
            file.writelines(
                data[span].data for span in spans(len(data), _PAGES_WRITTEN_AT_A_TIME * _PAGE)
            )
            file.write(bytes(-len(data) % 8))
        file.flush()
        if os.path.isfile(file.name):
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file


def mapped_arrays(path: Path, latest: int) -> tuple[Any, list[NDArray[Any]]]:
    """What `write_arrays` was given. The arrays are read from the file as they are used."""
    name = os.fspath(path)

    def damaged(how: str) -> ValueError:
        return ValueError(f"{name} is damaged: {how}. Copy it again, or save the corpus again")

    with open(path, "rb") as file:
        preamble = file.read(_PREAMBLE.size)
        if not preamble.startswith(SIGNATURE[:10]):
            raise ValueError(
                f"{name} is not a saved corpus, or its start is damaged. Corpus.open takes what "
                "Corpus.save wrote, unpacked; for text, use Corpus(read_texts(path))"
            )
        if not os.path.isfile(path):
            raise ValueError(f"{name} is a stream, and a saved corpus must be opened as a file")
        whole = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if len(preamble) < _PREAMBLE.size:
        raise damaged("it is cut short")
    signature, version, length, checksum = _PREAMBLE.unpack(preamble)
    if signature != SIGNATURE or not 0 < version < 256:
        raise damaged("its first bytes have been changed")
    if version > latest:
        raise ValueError(f"{name} was saved by a later version of exactness; upgrade to open it")
    start = _PREAMBLE.size + length
    if start > len(whole):
        raise damaged("it is cut short")
    if crc32(text := whole[_PREAMBLE.size : start]) != checksum:
        raise damaged("its header has been changed")
    header = json.loads(text)
    sizes = [np.dtype(dtype).itemsize * count for dtype, count, _ in header["arrays"]]
    expected = start + sum(size + -size % 8 for size in sizes)
    if len(whole) != expected:
        how = "cut short" if len(whole) < expected else "too long"
        raise damaged(f"it is {how}, with {len(whole):,} bytes in place of {expected:,}")
    arrays = []
    for (dtype, _, checksum), size in zip(header["arrays"], sizes):
        data = np.ndarray(size, np.uint8, whole, start)
        padding = whole[start + size : start + size + -size % 8]
        if _checksum(data) != checksum or any(padding):
            raise damaged("its contents have been changed")
        arrays.append(data.view(dtype).astype(np.dtype(dtype).newbyteorder("="), copy=False))
        start += size + len(padding)
    return header["about"], arrays


def _checksum(data: Bytes) -> int:
    """A CRC of the sum of each page, which is many times as quick as one of every byte."""
    whole_pages = len(data) // _PAGE * _PAGE

    def sums(span: slice) -> bytes:
        part = data[:whole_pages][span]
        totals: bytes = part.view("<u8").reshape(-1, _PAGE // 8).sum(1).astype("<u8").tobytes()
        release(part)
        return totals

    parts = side_by_side(sums, spans(whole_pages, _PAGES_AT_A_TIME * _PAGE))
    return crc32(b"".join(parts) + data[whole_pages:].tobytes())


def release(part: NDArray[Any]) -> None:
    """Let go of the pages behind part of a mapped array. They come back if they are used again."""
    owner: object = part
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and len(part) and sys.platform != "win32":
        start = part.ctypes.data - np.frombuffer(owner, np.uint8, 1).ctypes.data
        skipped = start % mmap.PAGESIZE
        owner.madvise(mmap.MADV_DONTNEED, start - skipped, part.nbytes + skipped)
