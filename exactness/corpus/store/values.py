"""Words and metadata as JSON that keeps their types. Reading builds only the types named here."""

import json
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePath
from typing import Any
from uuid import UUID

import numpy as np

from .ragged import Bytes

_PLAIN = (str, bool, int, float, type(None))


def _moment(text: str, zone: str | None) -> datetime:
    from zoneinfo import ZoneInfo

    moment = datetime.fromisoformat(text)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


def _scalar(dtype: str, data: str) -> object:
    return np.frombuffer(bytes.fromhex(data), dtype)[0]


# Each type's name in the file, how a value is taken apart, and how it is made from those parts.
_TYPES: dict[str, tuple[Any, Callable[[Any], Any], Callable[..., object]]] = {
    "numpy": (
        np.number | np.bool_ | np.datetime64,
        lambda x: [x.dtype.str, x.tobytes().hex()],
        _scalar,
    ),
    "list": (list | np.ndarray, list, lambda *items: list(items)),
    "tuple": (tuple, list, lambda *items: items),
    "set": (set, list, lambda *items: set(items)),
    "frozenset": (frozenset, list, lambda *items: frozenset(items)),
    "dict": (dict, dict.items, lambda *pairs: dict(pairs)),
    "bytes": (bytes, lambda x: [x.hex()], bytes.fromhex),
    "datetime": (
        datetime,
        lambda x: [datetime.isoformat(x), getattr(x.tzinfo, "key", None)],
        _moment,
    ),
    "date": (date, lambda x: [x.isoformat()], date.fromisoformat),
    "time": (time, lambda x: [x.isoformat()], time.fromisoformat),
    "timedelta": (timedelta, lambda x: [x.days, x.seconds, x.microseconds], timedelta),
    "decimal": (Decimal, lambda x: [str(x)], Decimal),
    "fraction": (Fraction, Fraction.as_integer_ratio, Fraction),
    "path": (PurePath, lambda x: [x.as_posix()], Path),
    "uuid": (UUID, lambda x: [str(x)], UUID),
}


def is_missing_in_pandas(value: object) -> bool:
    return type(value).__name__ in ("NAType", "NaTType")


def encoded(values: Sequence[object], what: str) -> Bytes:
    """The values as a JSON array, where one of a type that JSON lacks is ``{type: parts}``."""

    def tagged(value: object) -> object:
        if type(value) in _PLAIN:
            return value
        if is_missing_in_pandas(value):
            return None
        for name, (kind, parts_of, _) in _TYPES.items():
            if isinstance(value, kind):
                return {name: list(map(tagged, parts_of(value)))}
        if isinstance(value, _PLAIN):
            return value
        raise TypeError(
            f"{what} cannot be saved, because of the {type(value).__name__} {value!r:.40}; convert "
            "such values to strings, numbers or dates, or pickle the corpus"
        )

    plain = values if set(map(type, values)).issubset(_PLAIN) else list(map(tagged, values))
    text = json.dumps(plain, ensure_ascii=False, separators=(",", ":"))
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def decoded(data: Bytes) -> tuple[Any, ...]:
    def built(tagged: dict[str, list[object]]) -> object:
        ((name, parts),) = tagged.items()
        return _TYPES[name][2](*parts)

    return tuple(json.loads(str(data.data, "utf-8", "surrogatepass"), object_hook=built))
