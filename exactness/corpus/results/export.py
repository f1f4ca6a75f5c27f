"""Columns as text: rounded for readers, or in full as CSV, JSON Lines and workbooks.

A column of words is a list, and any other is an array. A p-value is written from the column of
its logs, so that it keeps its size.
"""

import os
import sys
from collections.abc import Callable, Collection, Iterable
from functools import partial
from io import BytesIO
from math import isfinite
from typing import Any, BinaryIO

import numpy as np

from ...core.display import LOG_SMALLEST_FLOAT, format_pvalue, full_pvalue
from ...core.optional_packages import require
from ...core.writing import FORMULA, Destination, writing_bytes, writing_text

Columns = dict[str, Any]
PathOrBytes = str | os.PathLike[str] | BinaryIO

_NOT_IN_JSON = {"nan": "null", "inf": repr(sys.float_info.max), "-inf": repr(-sys.float_info.max)}
_MOST_EXCEL_ROWS, _LONGEST_EXCEL_TEXT, _WIDEST_EXCEL_COLUMN = 1_048_575, 32_767, 60
_NUMBER_WIDTH = 11


def words_as_text(columns: Columns) -> Columns:
    return {name: list(map(str, x)) if type(x) is list else x for name, x in columns.items()}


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
    def quoted(text: str) -> str:
        if guard_formulas and FORMULA.match(text):
            text = "'" + text
        return '"' + text.replace('"', '""') + '"'

    with writing_text(file) as stream:
        for i, columns in enumerate(parts):
            if not i:
                header = (name if name.isidentifier() else quoted(name) for name in columns)
                stream.write(",".join(header) + "\n")
            texts = (_texts(columns, name, quoted, repr, full_pvalue) for name in columns)
            stream.write("\n".join([*map(",".join, zip(*texts)), ""]))


def write_jsonl(file: Destination, parts: Iterable[Columns]) -> None:
    import json

    word = json.JSONEncoder(ensure_ascii=False).encode

    def number(x: float, show: Callable[[float], str] = repr) -> str:
        return show(x).lower() if isfinite(x) else _NOT_IN_JSON[repr(x)]

    pvalue = partial(number, show=full_pvalue)
    with writing_text(file) as stream:
        for columns in parts:
            fields = ", ".join(word(name).replace("%", "%%") + ": %s" for name in columns)
            texts = (_texts(columns, name, word, number, pvalue) for name in columns)
            stream.write("".join(map(f"{{{fields}}}\n".__mod__, zip(*texts))))


def write_excel(
    file: PathOrBytes, parts: Iterable[Columns], rows: int, notes: Iterable[str]
) -> None:
    require("excel", "A workbook", "xlsxwriter")
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if rows > _MOST_EXCEL_ROWS:
        raise ValueError(f"a workbook holds {_MOST_EXCEL_ROWS:,} rows, not {rows:,}; write CSV")
    # The archive is packed in memory. If a disk filled under it, it would fail again when freed.
    packed = BytesIO()
    with writing_bytes(file) as stream, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        _fill_workbook(book, parts, notes)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        stream.write(packed.getbuffer())


def _fill_workbook(book: Any, parts: Iterable[Columns], notes: Iterable[str]) -> None:
    sheet, bold, row = book.add_worksheet("results"), book.add_format({"bold": True}), 0
    for columns in parts:
        for i, (name, column) in enumerate(() if row else columns.items()):
            sheet.write_string(0, i, name, bold)
            longest = max(map(len, column), default=0) if type(column) is list else _NUMBER_WIDTH
            sheet.set_column(i, i, min(max(longest, len(name)) + 2, _WIDEST_EXCEL_COLUMN))
        for values in zip(*(_excel_cells(columns, name) for name in columns)):
            row += 1
            for i, value in enumerate(values):
                (sheet.write_string if isinstance(value, str) else sheet.write)(row, i, value)
    sheet.freeze_panes(1, 0)
    for row, note in enumerate(notes):
        sheet = sheet if row else book.add_worksheet("notes")
        sheet.write_string(row, 0, note)


def _excel_cells(columns: Columns, name: str) -> list[str | float | None]:
    """Text for what Excel's numbers cannot hold, and an empty cell for NaN."""
    column = columns[name]
    if type(column) is list:
        if max(map(len, column), default=0) > _LONGEST_EXCEL_TEXT:
            raise ValueError(f"a cell holds {_LONGEST_EXCEL_TEXT:,} characters; write CSV")
        return column
    cells = [x if isfinite(x) else None if x != x else str(x) for x in column.tolist()]
    if is_pvalue(name, columns):
        logs = columns[f"log_{name}"]
        for row in np.flatnonzero(logs < LOG_SMALLEST_FLOAT + 1).tolist():
            cells[row] = full_pvalue(float(logs[row]))
    return cells
