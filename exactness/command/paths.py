"""The command's paths: patterns that no shell has expanded, and an output that is an input."""

import glob
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# The options that name files to read.
_INPUTS = ("paths", "reference", "stop_words", "metadata")


def expanded(path: str) -> list[str]:
    """Return the paths that a pattern such as ``*.txt`` stands for. Windows leaves this to us."""
    from ..corpus.reading.folders import is_document

    if os.path.lexists(path) or glob.escape(path) == path:
        return [path]
    # Brackets are far more often part of a folder's name than of a pattern.
    for pattern in path.replace("[", "[[]"), path:
        if found := sorted(glob.glob(pattern, recursive=True)):
            return [x for x in found if is_document(Path(x).name)] or found
    raise ValueError(f"no file matches {path}")


def check_not_an_input(output: str, options: Mapping[str, Any]) -> None:
    """Refuse to write over a file that the command reads, under whatever name it is reached."""
    if output == "-" or not os.path.isfile(output):
        return
    written = os.stat(output)
    for option in _INPUTS:
        given = options.get(option, [])
        for path in [given] if isinstance(given, str) else given:
            if any(os.path.samestat(written, read) for read in _files_at(path)):
                name = "standard input" if path == "-" else f"the input {path}"
                raise ValueError(
                    f"--output {output} would overwrite {name}; choose another name"
                    + ", outside that folder" * os.path.isdir(path)
                )


def _files_at(path: str) -> Iterator[os.stat_result]:
    """A path that cannot be read yields nothing here, and is reported when its turn comes."""
    from ..corpus.reading.folders import documents_below

    if path == "-":
        with suppress(OSError, AttributeError):  # standard input need not be a file
            yield os.fstat(sys.stdin.fileno())
        return
    for place in map(Path, expanded(path)):
        for file in documents_below(place, set()) if place.is_dir() else [place]:
            with suppress(OSError):
                yield file.stat()
