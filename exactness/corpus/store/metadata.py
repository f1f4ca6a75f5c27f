"""The metadata of documents: a column of values for each field, and choosing documents by it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from math import inf
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from .ragged import Ints, Mask

#: A mapping from field to column, a pandas or Polars frame, or a mapping for each document.
Metadata = Mapping[str, Iterable[object]] | Iterable[Mapping[str, object]] | Any
Columns = dict[str, tuple[object, ...]]

# These fields name a document, and two files' names may differ only in case.
_NAMING_FIELDS = ("document", "file")
_MISSING_AS_TEXT = ("nan", "<NA>", "NaT")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[ t](\d\d:\d\d)(:\d\d)?(\.\d+)?(z|[-+][\d:]+)?")
_TIMES_THAT_BECOME_INTEGERS = re.compile(r"timedelta64|datetime64\[\d*[npfa]s")


def as_list(column: Any) -> list[Any]:
    """The plain Python values of any iterable, array or data-frame column."""
    if isinstance(column, np.ndarray) and _TIMES_THAT_BECOME_INTEGERS.match(column.dtype.name):
        column = column.astype(f"{column.dtype.kind}8[us]")
    for method in "tolist", "to_list", "to_pylist":
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def columns_of(metadata: Metadata | None, documents: int) -> Columns:
    if metadata is None:
        return {}
    given: Any = metadata
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        fields = getattr(given, "columns", given)
        if any(isinstance(given[x], str) or not isinstance(given[x], Iterable) for x in fields):
            raise TypeError("metadata needs a list of values for each field, one for each document")
        columns = {str(field): tuple(as_list(given[field])) for field in fields}
    else:
        columns = columns_of_records(list(given))
    for field, values in columns.items():
        if len(values) != documents:
            raise ValueError(
                f"the metadata has {len(values):,} values of {field!r} for {documents:,} documents"
            )
    return columns


def columns_of_records(records: Sequence[Mapping[str, object]]) -> Columns:
    if not all(isinstance(record, Mapping) for record in records):
        raise TypeError("metadata needs names for its fields, as in {'party': parties}")
    fields = dict.fromkeys(field for record in records for field in record)
    return {str(field): tuple(record.get(field) for record in records) for field in fields}


def column_of(columns: Mapping[str, Sequence[object]], field: str) -> Sequence[object]:
    if field not in columns:
        raise ValueError(f"the documents have no field {field!r}; they have {', '.join(columns)}")
    return columns[field]


class Groups(NamedTuple):
    """The distinct values of a field, and which of them each document has."""

    labels: list[object]  # in natural order, each spelt as most of its documents spell it
    numbers: Ints  # -1 for a document that has no value


def grouped(values: Sequence[object], field: str = "") -> Groups:
    """Group documents by their values. Case and stray space make no difference to a value.

    >>> grouped(["Whig", "whig ", None, "Democrat", "Whig", ""])
    Groups(labels=['Democrat', 'Whig'], numbers=array([ 1,  1, -1,  0,  1, -1]))
    """
    spellings, numbers = _distinct(values)
    keys = [_key(value, field) for value in spellings]
    usual: dict[str, object] = {}
    for _, _, i in sorted(zip((-np.bincount(numbers)).tolist(), map(str, spellings), count())):
        usual.setdefault(keys[i], spellings[i])
    usual.pop("", None)
    places = {key: place for place, key in enumerate(sorted(usual, key=_natural))}
    labels = [x.strip() if isinstance(x, str) else x for x in map(usual.get, places)]
    return Groups(labels, np.array([places.get(key, -1) for key in keys], np.intp)[numbers])


def matching(columns: Mapping[str, Sequence[object]], field: str, wanted: object) -> Mask:
    """The documents whose value is the one wanted, is among those, or passes that function."""
    values = column_of(columns, field)
    if callable(wanted):
        return np.array([_passes(wanted, value) for value in values], bool)
    several = isinstance(wanted, Collection) and not isinstance(wanted, str | bytes)
    keys = {_key(value, field) for value in (as_list(wanted) if several else [wanted])}
    spellings, numbers = _distinct(values)
    is_wanted = np.array([_key(value, field) in keys for value in spellings], bool)
    if not is_wanted.any():
        some = ", ".join([f"{_as_text(x)!r:.60}" for x in spellings if _key(x, field)][:10])
        others = f"some that occur are {some}" if some else "none has any value for it"
        raise ValueError(f"no document has {field} = {wanted!r:.60}; {others}")
    return is_wanted[numbers]


def _passes(test: Callable[[object], object], value: object) -> bool:
    """A test such as ``year < 1900`` cannot be put to a document that has no year."""
    try:
        return bool(test(value))
    except (TypeError, ValueError, AttributeError):
        if _key(value, ""):
            raise
        return False


def _distinct(values: Sequence[object]) -> tuple[list[object], Ints]:
    """The distinct values in order of appearance, and the place of each value among them."""
    places: dict[object, int] = {}
    if set(map(type, values)) <= {str, int, type(None)}:
        numbers = [places.setdefault(value, len(places)) for value in values]
        return list(places), np.array(numbers, np.intp)
    # A list has no hash, NaN is not equal to itself, and True is equal to 1.
    numbers = [places.setdefault((type(value), str(value)), len(places)) for value in values]
    return list(dict(zip(numbers, values)).values()), np.array(numbers, np.intp)


def is_missing_cell(value: object) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in _MISSING_AS_TEXT)


def _key(value: object, field: str) -> str:
    """What all spellings of a value share. It is empty if there is no value."""
    if is_missing_cell(value):
        return ""
    text = _as_text(value)
    if field in _NAMING_FIELDS:
        return text
    key = normalize("NFC", " ".join(text.split()).casefold())
    return _key_of_moment(*moment.groups("")) if (moment := _MOMENT.fullmatch(key)) else key


def _key_of_moment(day: str, minute: str, second: str, fraction: str, zone: str) -> str:
    """One spelling for a timestamp. Midnight stands for its day, as it does in a data frame."""
    time = minute + (second or ":00") + fraction.rstrip("0").rstrip(".")
    return day if time == "00:00:00" else f"{day} {time}{zone.replace('z', '+00:00')}"


def _as_text(value: object) -> str:
    """A year is the same year as text from a file, as an int and as a data frame's float."""
    if isinstance(value, float) and not value.is_integer() and float(np.float32(value)) == value:
        return str(np.float32(value))  # a column of float32 gives 0.10000000149011612 for 0.1
    if isinstance(value, np.timedelta64):
        return str(as_list(np.array([value]))[0] if value == value else value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _natural(key: str) -> tuple[float, list[str], str]:
    """Numbers come first, by size. Within a text, "part 2" comes before "part 10"."""
    if _NUMBER.fullmatch(key):
        return float(key), [], key
    parts = re.split(r"([0-9]+)", key)
    parts[1::2] = [digits.zfill(30) for digits in parts[1::2]]
    return inf, parts, key
