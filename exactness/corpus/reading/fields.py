"""Gathering the fields of records from files into columns of metadata."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from ..store.contents import Contents
from ..store.metadata import Columns

#: The most columns of a table, and the most characters of a cell, a line of it or a JSON record.
MOST_FIELDS, LONGEST_CELL = 10_000, 50_000_000
#: How R, pandas, spreadsheets and databases write a missing value.
MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N"])

# A leading zero or plus sign makes a code or a telephone number, which stays as it is written.
# pandas adds ".0" to the integers of a column that has ever had a gap.
_INTEGER = re.compile(r"(?:0|-?[1-9][0-9]{0,29})(?:\.0)?")
_DEEPEST_FIELD = 20  # levels; what lies deeper stays a mapping
_CODE = re.compile(r"[A-Z]{2,5}")


class Rows(NamedTuple):
    """Some rows of a table."""

    numbers: Sequence[int | str]  # what each is known by, such as its line
    columns: dict[str, Sequence[Any]]
    #: Whether every value is text, because the format has no way to mark a number.
    untyped: bool = False


class Fields:
    """Columns that grow by some rows at a time. A row need not have every field."""

    def __init__(self, wanted: Collection[str] | None = None) -> None:
        if isinstance(wanted, str):
            raise TypeError(f"fields takes a list of names, such as [{wanted!r}]")
        self._wanted, self._size = wanted, 0
        self._parts: dict[str, list[tuple[int, Sequence[object]]]] = {}
        self._typed: set[str] = set()
        self._seen: dict[str, None] = {}

    def add(self, rows: Rows, file: str) -> None:
        self._seen |= dict.fromkeys(rows.columns)
        check_number_of_fields(len(self._seen) if self._wanted is None else 0, file)
        for name, values in rows.columns.items():
            if self._wanted is None or name in self._wanted:
                if rows.untyped or set(map(type, values)) == {str}:
                    shared: dict[str, str] = {}  # equal labels are held once
                    values = list(map(shared.setdefault, values, values))
                if not rows.untyped:
                    self._typed.add(name)
                self._parts.setdefault(name, []).append((self._size, values))
        self._size += len(rows.numbers)

    def columns(self) -> Columns:
        for name in self._wanted or ():
            if name not in self._seen and self._size:
                raise ValueError(f"there is no field {name!r}, only {', '.join(self._seen):.200}")
        columns = {}
        for name in list(self._parts):
            values: list[Any] = []
            for start, part in self._parts.pop(name):
                values += repeat(None, start - len(values))
                values += part
            values += repeat(None, self._size - len(values))
            columns[name] = tuple(values) if name in self._typed else typed(values)
        return columns


def check_number_of_fields(number: int, place: str) -> None:
    if number > MOST_FIELDS:
        raise ValueError(
            f"{place} has more than {MOST_FIELDS:,} fields, which is the limit; name those that "
            "you need with fields= or --fields"
        )


def typed(written: Sequence[str | None]) -> tuple[object, ...]:
    """Give a column integers if it has nothing else, and None where a value is missing.

    >>> typed(["1990", "", "-4"]), typed(["007", "NA"]), typed(["EU", "NA"])
    ((1990, None, -4), ('007', None), ('EU', 'NA'))
    """
    present = set(filter(None, written))
    present -= MISSING
    meanings: dict[str | None, object] = dict.fromkeys(MISSING)
    if present and all(map(_INTEGER.fullmatch, present)):
        meanings.update(zip(present, map(int, map(str.removesuffix, present, repeat(".0")))))
    else:
        meanings.pop("", None)
        if present and all(map(_CODE.fullmatch, present)):
            meanings.pop("NA", None)  # Namibia, or North America
    return tuple(map(meanings.get, written, written))


def with_typed_fields(contents: Contents) -> Contents:
    """Apply `typed` to each field of documents whose metadata was read as text."""
    fields: Mapping[str, Sequence[Any]] = contents.documents.metadata or {}
    columns = {
        name: tuple(x) if name in ("file", "folder") else typed(x) for name, x in fields.items()
    }
    return contents.described(contents.documents.names, columns)


def rows_of_records(
    numbers: Sequence[int | str],
    records: Sequence[Mapping[str, Any]],
    file: str,
    fields: Collection[str] | None,
) -> Rows:
    """Lay records out in columns. A field inside another gets a name such as ``reply.text``."""
    return Rows(numbers, dict(_columns(records, "", file, fields)))


def _columns(
    records: Sequence[Mapping[str, Any]], prefix: str, file: str, fields: Collection[str] | None
) -> Iterator[tuple[str, list[Any]]]:
    keys = dict.fromkeys(chain.from_iterable(records))
    if fields is not None:
        keys = {x: None for x in keys if any(f"{y}.".startswith(f"{prefix}{x}.") for y in fields)}
    check_number_of_fields(len(keys), file)
    for key in keys:
        values = [record.get(key) for record in records]
        if dict in set(map(type, values)) and prefix.count(".") < _DEEPEST_FIELD:
            inner = [x if type(x) is dict else {} for x in values]
            yield from _columns(inner, f"{prefix}{key}.", file, fields)
            values = [None if type(x) is dict else x for x in values]
            if values.count(None) == len(values):
                continue
        yield prefix + key, values
