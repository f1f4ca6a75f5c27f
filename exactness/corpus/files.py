"""Streaming the sentences of files and folders."""

import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from io import TextIOBase
from pathlib import Path
from typing import Any, TextIO

from .tokenizer import tokenize_blocks

Source = str | os.PathLike[str] | TextIO
_BLOCK = 1 << 16


def read_texts(
    paths: Source | Iterable[Source],
    *,
    encoding: str = "utf-8",
    lowercase: bool = True,
    progress: bool = False,
) -> Iterable[list[str]]:
    """The sentences of plain-text files, split as by `tokenize` and streamed.

    The result reads the files afresh each time that it is iterated.

    Parameters
    ----------
    paths
        One or more files, folders or open text streams. A folder stands for every file below it,
        in order of name, except hidden ones.
    encoding
        Of all the files. One that does not decode is an error that names it.
    progress
        Show a progress bar for long work, if standard error is a terminal.
    """
    sources: Any = [paths] if isinstance(paths, str | os.PathLike | TextIOBase) else paths
    files = [file for source in sources for file in _files_of(source)]
    return _Texts(files, encoding, lowercase, progress)


def _files_of(source: Source) -> list[Path | TextIO]:
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, TextIOBase):
            raise TypeError(f"read_texts takes paths and text streams, not {source!r:.60}")
        return [source]
    if not os.path.isdir(source):
        os.stat(source)  # a missing file is reported before any is read
        return [Path(source)]
    files: list[Path | TextIO] = list(_below(Path(source), ()))
    if not files:
        raise ValueError(f"the folder {source} holds no files")
    return files


def _below(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that is already being read
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not entry.name.startswith("."):
            path = folder / entry.name
            yield from _below(path, (*above, real)) if entry.is_dir() else [path]


@dataclass(frozen=True, repr=False)
class _Texts:
    files: list[Path | TextIO]
    encoding: str
    lowercase: bool
    progress: bool

    def __iter__(self) -> Iterator[list[str]]:
        with self._progress_bar() if self.progress else nullcontext() as bar:
            for file in self.files:
                yield from tokenize_blocks(self._blocks(file, bar), self.lowercase)

    def _progress_bar(self) -> Any:
        from tqdm import tqdm

        size = sum(file.stat().st_size for file in self.files if isinstance(file, Path))
        return tqdm(total=size, unit="B", unit_scale=True, delay=0.5, leave=False, disable=None)

    def _blocks(self, file: Path | TextIO, bar: Any) -> Iterator[str]:
        opened = open(file, encoding=self.encoding) if isinstance(file, Path) else nullcontext(file)  # noqa: SIM115
        with opened as stream:
            try:
                while block := stream.read(_BLOCK):
                    if "\0" in block:  # UTF-16 and binary files can pass for UTF-8
                        raise UnicodeError("it holds NUL characters")
                    if bar is not None:
                        bar.update(len(block.encode(errors="replace")))
                    yield block
            except UnicodeError as error:
                raise ValueError(
                    f"{getattr(stream, 'name', 'the stream')} is not plain text in "
                    f"{stream.encoding} ({getattr(error, 'reason', error)}); give its encoding "
                    "with encoding= or --encoding, such as cp1252 or utf-16"
                ) from None
