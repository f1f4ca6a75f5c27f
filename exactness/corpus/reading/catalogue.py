"""A table beside the texts that describes them, with a row for each file."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from ..store.metadata import Columns, as_list, columns_of, columns_of_records
from .fields import Fields
from .files import File, files_of
from .folders import identity_of
from .frames import plain_metadata
from .tables import rows_in

# If several columns name the files equally well, one with such a heading is meant.
_USUAL_HEADINGS = ("file", "filename", "file_name", "file name", "path", "doc_id", "id", "name")


class NoFileNamed(ValueError):
    """The table describes none of the files."""


def joined_to_files(
    metadata: Any, files: list[File], encoding: str, errors: str
) -> dict[File, dict[str, object]]:
    """Return the fields of each file. The table itself is left out, if it is among the files."""
    is_files = isinstance(metadata, list) and metadata and isinstance(metadata[0], File)
    if is_files or isinstance(metadata, str | os.PathLike) or hasattr(metadata, "read"):
        tables, fields = files_of(metadata, encoding, errors), Fields()
        for table in tables:
            for rows in rows_in(table):
                fields.add(rows, table.name)
        files, columns = without_tables(files, tables), fields.columns()
    else:
        columns = _columns_in_memory(metadata)
    places = _rows_of_files(columns, files)
    if lacking := [file.name for file, row in zip(files, places) if row is None]:
        warnings.warn(
            f"the metadata has no row for {len(lacking):,} of {len(files):,} files, such as "
            f"{lacking[0]}, so their fields are empty",
            stacklevel=3,
        )
    return {
        file: file.fields
        | {x: None if row is None else values[row] for x, values in columns.items() if x != "file"}
        for file, row in zip(files, places)
    }


def without_tables(files: list[File], tables: list[File]) -> list[File]:
    own = {identity_of(table.path) for table in tables if table.path}
    texts = [file for file in files if not file.path or identity_of(file.path) not in own]
    if not texts:
        raise ValueError("the table of metadata is the only file; name the texts too")
    return texts


def _columns_in_memory(metadata: Any) -> Columns:
    if isinstance(metadata, Sequence):
        return columns_of_records(metadata)
    columns: Any = plain_metadata(metadata)
    if not isinstance(columns, Mapping):
        raise TypeError("metadata takes a path, a data frame, or a mapping of columns")
    columns = {name: as_list(values) for name, values in columns.items()}
    return columns_of(columns, max(map(len, columns.values()), default=0))


def _rows_of_files(columns: Columns, files: list[File]) -> list[int | None]:
    """Find each file's row, by the column that names the most files."""
    names = [list(_names_of(file)) for file in files]
    joins = {}
    for heading, values in columns.items():
        rows: dict[str, list[int]] = {}
        for row, value in enumerate(values):
            rows.setdefault(_plain(str(value)), []).append(row)
        joins[heading] = [next((rows[x] for x in own if x in rows), []) for own in names]
    merits = {
        heading: (sum(map(bool, join)), heading.casefold() in _USUAL_HEADINGS)
        for heading, join in joins.items()
    }
    best = [heading for heading in joins if merits[heading] == max(merits.values())]
    if not best or not merits[best[0]][0]:
        raise NoFileNamed(
            f"no column of the metadata names the files; it has {', '.join(columns):.200}, and one "
            f"of them must hold names such as {os.path.basename(files[0].name)}"
        )
    heading = "file" if "file" in best else best[0]
    if heading != "file" and any(joins[other] != joins[heading] for other in best):
        raise ValueError(f"{' and '.join(best)} could each name the files; call one of them 'file'")
    for file, found in zip(files, joins[heading]):
        if len(found) > 1:
            raise ValueError(
                f"the metadata has {len(found)} rows for {file.name}; keep one, or add the "
                f"folders to the names in its column {heading!r}"
            )
    return [found[0] if found else None for found in joins[heading]]


def _names_of(file: File) -> Iterator[str]:
    """Yield what a table may call the file, the fullest name first: a/b.txt, a/b, b.txt and b."""
    parts = _plain(os.path.abspath(file.name)).split("/")
    for start in range(len(parts)):
        name = "/".join(parts[start:])
        yield name
        stem, extension = os.path.splitext(name)
        if extension:
            yield stem
        if extension.lower() != file.extension:  # it is compressed
            yield os.path.splitext(stem)[0]


def _plain(path: str) -> str:
    return normalize("NFC", path).strip().replace("\\", "/").removeprefix("./")
