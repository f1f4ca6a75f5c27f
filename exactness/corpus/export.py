"""A ranking's columns as text: rounded for readers, or in full as CSV and JSON Lines.

A column of words is a list, and any other is an array. A p-value is written from the column of
its logs, so that it keeps its size.
"""

import json
import os
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from math import isfinite
from typing import Any, TextIO

import numpy as np

from ..core.display import format_pvalue, full_pvalue

Columns = dict[str, Any]
Destination = str | os.PathLike[str] | TextIO

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOT_IN_JSON = {"nan": "null", "inf": '"Infinity"', "-inf": '"-Infinity"'}


def is_pvalue(name: str, names: Collection[str]) -> bool:
    return name.endswith("pvalue") and f"log_{name}" in names


def _texts(
    columns: Columns,
    name: str,
    word: Callable[[Any], str],
    number: Callable[[Any], str],
    pvalue: Callable[[float], str],
) -> list[str]:
    column = columns[name]
    if type(column) is list:
        return list(map(word, column))
    if is_pvalue(name, columns):
        column, number = columns[f"log_{name}"], pvalue
    # Most rare pairs share their figures with others, and printing a float is slow.
    distinct, inverse = np.unique(column, return_inverse=True)
    return list(map(list(map(number, distinct.tolist())).__getitem__, inverse.tolist()))


def readable(columns: Columns) -> list[tuple[str, ...]]:
    """A header and rows."""
    logs = {f"log_{name}" for name in columns if is_pvalue(name, columns)}
    names = [name for name in columns if name not in logs]
    texts = (_texts(columns, name, str, _rounded, format_pvalue) for name in names)
    return [tuple(names), *zip(*texts)]


def _rounded(x: float) -> str:
    if isinstance(x, int):
        return ("yes" if x else "no") if isinstance(x, bool) else str(x)
    return f"{x:.2f}" if 0.1 <= abs(x) < 1e15 or not x else f"{x:#.2g}"


def write_csv(file: Destination, parts: Iterable[Columns], guard_formulas: bool) -> None:
    # The csv module cannot quote words and leave bare a number that is too small for a float.
    def quoted(word: Any) -> str:
        text = str(word)
        if guard_formulas and text.lstrip("'").startswith(_FORMULA_STARTS):
            text = "'" + text
        return '"' + text.replace('"', '""') + '"'

    with _opened(file) as stream:
        for i, columns in enumerate(parts):
            if not i:
                header = (name if name.isidentifier() else quoted(name) for name in columns)
                stream.write(",".join(header) + "\n")
            texts = (_texts(columns, name, quoted, repr, full_pvalue) for name in columns)
            stream.write("\n".join([*map(",".join, zip(*texts)), ""]))


def write_jsonl(file: Destination, parts: Iterable[Columns]) -> None:
    word = json.JSONEncoder(ensure_ascii=False, default=str).encode

    def number(x: float, show: Callable[[float], str] = repr) -> str:
        return show(x).lower() if isfinite(x) else _NOT_IN_JSON[repr(x)]

    pvalue = partial(number, show=full_pvalue)
    with _opened(file) as stream:
        for columns in parts:
            fields = ", ".join(word(name).replace("%", "%%") + ": %s" for name in columns)
            texts = (_texts(columns, name, word, number, pvalue) for name in columns)
            stream.write("".join(map(f"{{{fields}}}\n".__mod__, zip(*texts))))


def _opened(file: Destination) -> AbstractContextManager[TextIO]:
    if isinstance(file, str | os.PathLike):
        return open(file, "w", encoding="utf-8", newline="")
    return nullcontext(file)
