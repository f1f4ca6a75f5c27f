"""The rows of tables whose fields may be nested: JSON, JSON Lines, Parquet and Arrow."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any

from ...core.optional_packages import require
from .delimited import no_such_column
from .fields import LONGEST_CELL, Rows, rows_of_records
from .files import File

#: What a record is known by, and its fields.
_Numbered = tuple[int | str, dict[str, Any]]

_CHARACTERS_AT_A_TIME, _RECORDS_AT_A_TIME = 1 << 20, 1 << 10
_PANDAS_INDEX = "__index_level_"  # the start of its name for an index that had none
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1e]*")


def json_rows(
    file: File, blocks: Iterator[str], text: str | None, fields: Collection[str] | None
) -> Iterator[Rows]:
    """Yield the objects of a JSON array, or those that stand one after another."""
    records: list[_Numbered] = []
    size = count = 0
    outermost = {text, text.partition(".")[0]} if text else set()
    for line, length, in_array, record in _json_values(file, blocks):
        if in_array and text and (record is None or type(record) is str):
            record = {text: record}
        if type(record) is not dict:
            raise file.fault(line, f"a record must be a JSON object, not {json.dumps(record):.40}")
        if text and outermost.isdisjoint(record):
            raise file.fault(line, no_such_column(text, _paths(record)))
        if text and type(record.get(text)) is dict:
            raise file.fault(
                line,
                f"{text!r} holds an object; name one of its fields, as in '{text}.body', or if "
                'this is a whole data frame, save it with orient="records"',
            )
        count += 1
        records.append((count if in_array else line, record))
        size += length
        if size >= _CHARACTERS_AT_A_TIME or len(records) >= _RECORDS_AT_A_TIME:
            yield _rows(file, records, text, fields)
            records, size = [], 0
    if records:
        yield _rows(file, records, text, fields)
    elif not count and text:
        raise ValueError(f"{file.name} is empty")


def _json_values(file: File, blocks: Iterator[str]) -> Iterator[tuple[int, int, bool, Any]]:
    """Yield each value's line and length, whether it stands in an array, and the value."""
    decode, between = json.JSONDecoder().raw_decode, _BETWEEN_VALUES.match
    text, position, line, in_array = "", 0, 1, False
    while True:
        start = between(text, position).end()  # type: ignore[union-attr]
        try:
            value, end = (
                (None, start + 1)
                if text[start : start + 1] == "[]"[in_array]
                else decode(text, start)
            )
        except (ValueError, RecursionError) as error:
            # The value may only be cut off by the end of the block, so read on and try again.
            line += text.count("\n", position, start)
            if len(text) - start > LONGEST_CELL:
                message = f"a record is past the limit of {LONGEST_CELL:,} characters"
                raise file.fault(line, message + "; write one record to a line") from None
            is_broken = "\n" in text[getattr(error, "pos", start) + 1 :]
            if not is_broken and (more := _at_least(blocks, len(text) - start)):
                text, position = text[start:] + more, 0
                continue
            if start == len(text) and not in_array:
                return
            cause = (
                "the array is not closed" if start == len(text) else getattr(error, "msg", error)
            )
            line += text.count("\n", start, getattr(error, "pos", start)) if in_array else 0
            raise file.fault(line, f"not JSON ({cause})") from None
        line += text.count("\n", position, start)
        if text[start] == "[]"[in_array]:
            in_array = not in_array
        else:
            yield line, end - start, in_array, value
            line += text.count("\n", start, end)
        position = end


def _at_least(blocks: Iterator[str], length: int) -> str:
    """Return more than so many characters, if they are left. The text to parse then doubles."""
    taken = []
    length = min(length, LONGEST_CELL - length)
    while length >= 0 and (block := next(blocks, None)) is not None:
        taken.append(block)
        length -= len(block)
    return "".join(taken)


def arrow_rows(
    file: File, kind: str, text: str | None, fields: Collection[str] | None
) -> Iterator[Rows]:
    """Yield the rows of a Parquet or Arrow file. Columns of bytes, such as pictures, are left."""
    require("parquet", "A Parquet or Arrow file", "pyarrow")
    import pyarrow

    done = 0
    try:
        for batch in _arrow_batches(file, kind):
            table = pyarrow.Table.from_batches([batch])
            while any(map(pyarrow.types.is_struct, table.schema.types)):
                table = table.flatten()
            columns = {}
            for name, column in zip(table.column_names, table.columns):
                holds_text = f"{text}.".startswith(f"{name}.")
                if "binary" in str(column.type) and name == text:
                    column = column.cast(pyarrow.large_string())
                is_wanted = not name.startswith(_PANDAS_INDEX) if fields is None else name in fields
                if holds_text or (is_wanted and "binary" not in str(column.type)):
                    columns[name] = column.to_pylist()
            numbers = range(done + 1, (done := done + len(table)) + 1)
            if text is None or text in columns:
                yield Rows(numbers, dict(columns))
            elif any(text.startswith(f"{name}.") for name in columns):
                records = (dict(zip(columns, row)) for row in zip(*columns.values()))
                yield _rows(file, list(zip(numbers, records)), text, fields)
            else:
                raise ValueError(f"{file.name}: {no_such_column(text, table.column_names)}")
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError) as error:
        if getattr(error, "errno", None):
            raise
        raise ValueError(f"{file.name} is damaged or not {kind.title()}: {error}") from None


def _arrow_batches(file: File, kind: str) -> Iterator[Any]:
    from pyarrow import ipc, parquet

    with file.opened() as opened:
        # These formats are read from their end, which a packed file or a pipe cannot do.
        stream = opened if file.size is not None else BytesIO(file.read(opened))
        if kind == "parquet":
            yield from parquet.ParquetFile(stream).iter_batches(_RECORDS_AT_A_TIME)
            return
        has_index = stream.read(6) == b"ARROW1"
        stream.seek(0)
        reader = ipc.open_file(stream) if has_index else ipc.open_stream(stream)
        for batch in (
            map(reader.get_batch, range(reader.num_record_batches)) if has_index else reader
        ):
            for start in range(0, len(batch), _RECORDS_AT_A_TIME):
                yield batch.slice(start, _RECORDS_AT_A_TIME)


def _rows(
    file: File, records: Sequence[_Numbered], text: str | None, fields: Collection[str] | None
) -> Rows:
    if text and "." in text:
        records = list(_one_for_each_text(records, text))
    wanted = None if fields is None or text is None else {text, *fields}
    rows = rows_of_records([x for x, _ in records], [x for _, x in records], file.name, wanted)
    if text and text not in rows.columns:
        # A field that is null in all these records may hold the text in others.
        paths = dict.fromkeys(path for _, record in records for path in _paths(record))
        is_null = [text.startswith(f"{x}.") and not any(y) for x, y in rows.columns.items()]
        if records and not any(is_null):
            raise ValueError(f"{file.name}: {no_such_column(text, paths)}")
        rows.columns[text] = [None] * len(records)
    return rows


def _one_for_each_text(records: Iterable[_Numbered], text: str) -> Iterator[_Numbered]:
    """Where the way to the text leads through a list, make a record of each item."""
    for number, record in records:
        unfolded = _unfolded(record, text)
        if len(unfolded) == 1:
            yield number, unfolded[0]
        else:
            yield from ((f"{number}.{i}", item) for i, item in enumerate(unfolded, 1))


def _unfolded(record: Any, path: str) -> list[Any]:
    if type(record) is dict:
        for key, inner in record.items():
            if type(inner) in (dict, list) and path.startswith(f"{key}."):
                rest, items = path[len(key) + 1 :], inner if type(inner) is list else [inner]
                return [record | {key: x} for item in items for x in _unfolded(item, rest)]
    return [record]


def _paths(record: dict[str, Any], depth: int = 4) -> Iterator[str]:
    """Yield the names that `text` could take, to offer them in a message."""
    for key, value in record.items():
        inner = value[0] if type(value) is list and value else value
        if type(inner) is dict and inner and depth:
            yield from (f"{key}.{path}" for path in _paths(inner, depth - 1))
        else:
            yield key
