"""Tables with a column of text: CSV, TSV and JSON Lines."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Literal, get_args

from typing_extensions import Unpack

from ...core.checks import check_option
from ..store.metadata import columns_of_records
from ..text.encoder import Passage
from ..text.tokenizer import TextOptions, tokenizer_for
from .corpus import Corpus
from .delimited import DELIMITERS, Row, rows_of
from .files import File, Paths, files_of
from .formats import KINDS_BY_EXTENSION
from .strings import contents_of_texts

TableInput = Literal["csv", "tsv", "jsonl"]
# The line where a document starts, its text, and its other fields.
_Record = tuple[int, str, dict[str, object]]
_LINES_ABOVE_A_HEADER = 30


def read_table(
    paths: Paths,
    text: str = "text",
    *,
    input: TableInput | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    **options: Unpack[TextOptions],
) -> Corpus:
    """A `Corpus` with a document for each row of CSV, TSV or JSON Lines files.

    `text` names the column that holds the text, and the other columns become metadata. Commas,
    semicolons, tabs or bars may part the cells, and a title may stand above the header. An empty
    row is passed over, and an empty cell of text is an empty document. `input` says which kind the
    files are, where their extension does not. The rest is as in `read_texts`.
    """
    if input is not None:
        check_option("input", input, get_args(TableInput))
    tokenizer, files = tokenizer_for(options), files_of(paths, encoding, errors)
    names: list[str] = []
    fields: list[dict[str, object]] = []

    def passages() -> Iterator[Passage]:
        for file in files:
            for line, body, others in _records(file, text, input):
                names.append(f"{file.name}:{line}")
                fields.append(others)
                yield body, True

    contents = contents_of_texts(passages(), tokenizer)
    return Corpus(contents.described(names, columns_of_records(fields)))


def _records(file: File, text: str, input: str | None) -> Iterator[_Record]:
    lines = list(file.lines())
    kind = input or KINDS_BY_EXTENSION.get(file.extension)
    first = next(filter(None, map(str.strip, lines)), "")
    if kind == "jsonl" or (kind is None and first.startswith("{")):
        return _json_records(file, lines, text)
    return _delimited_records(file, lines, text, "\t" if kind == "tsv" else ",")


def _no_such_column(text: str, columns: list[str]) -> str:
    return (
        f"there is no column {text!r}, only {', '.join(columns):.200}; name the column of text "
        "with text= or --text-column, or read a frequency list with read_frequencies or "
        "--input frequencies (--reference-input frequencies for a reference)"
    )


def _json_records(file: File, lines: list[str], text: str) -> Iterator[_Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise file.fault(number, f"not JSON ({getattr(error, 'msg', error)})") from None
        if not isinstance(record, dict):
            raise file.fault(number, "JSON Lines needs one object on each line")
        if text not in record:
            raise file.fault(number, _no_such_column(text, list(record)))
        body = record.pop(text)
        if isinstance(body, list | dict):
            raise file.fault(number, f"{text!r} holds a {type(body).__name__}, not text")
        yield number, "" if body is None else str(body), record


def _delimited_records(file: File, lines: list[str], text: str, usual: str) -> Iterator[_Record]:
    delimiter, header_line, header, place = _header(file, lines, text, usual)
    below = [""] * header_line + lines[header_line:]  # the lines keep their numbers
    rows = _rows(file, below, delimiter, len(header))
    if delimiter == usual and len(header) == 1 and any(len(cells) > 1 for _, cells in rows):
        rows = rows_of(file, below, ";")  # one column, from where commas need no quotes
    for number, cells in rows:
        if len(cells) < len(_trimmed(header)) or len(_trimmed(cells)) > len(header):
            message = f"the row has {len(cells)} cells, but the header has {len(header)}"
            raise file.fault(number, message)
        values = [cell.strip() for cell in cells]
        if values != header or len(header) == 1:  # files that were joined repeat their header
            others = zip(header[:place] + header[place + 1 :], values[:place] + values[place + 1 :])
            yield number, cells[place], {name: value for name, value in others if name}


def _rows(file: File, lines: list[str], delimiter: str, width: int) -> list[Row]:
    """Spreadsheets quote the cells of a TSV file. Scripts do not, and then a quote is just text."""
    if delimiter != "\t":
        return rows_of(file, lines, delimiter)
    plain = rows_of(file, lines, delimiter, quoted=False)
    plain_fits = all(len(cells) == width for _, cells in plain)
    try:
        quoted = rows_of(file, lines, delimiter)
    except ValueError:
        return plain
    return plain if plain_fits and width > 1 and len(quoted) < len(plain) else quoted


def _header(file: File, lines: list[str], text: str, usual: str) -> tuple[str, int, list[str], int]:
    """The delimiter, and the line, names and text column of the fullest row that has the column."""
    top = lines[:_LINES_ABOVE_A_HEADER]
    rows = [
        (delimiter, number, [cell.strip() for cell in cells])
        for delimiter in dict.fromkeys(usual + DELIMITERS)
        for number, cells in rows_of(file, top, delimiter, strict=False)
    ]
    rows.sort(key=lambda row: -sum(map(bool, row[2])))
    for fold in str, str.casefold:
        having = [row for row in rows if fold(text) in map(fold, row[2])]
        if having:
            # A row further down may hold the column's name as a value, and be fuller by chance.
            delimiter, number, names = min(having, key=lambda x: (sum(map(bool, x[2])) < 2, x[1]))
            repeated = [name for name in names if name and names.count(name) > 1]
            if repeated:
                raise file.fault(number, f"two columns are called {repeated[0]!r}")
            return delimiter, number, names, list(map(fold, names)).index(fold(text))
    if not rows:
        raise ValueError(f"{file.name} is empty")
    _, number, names = min(rows, key=lambda x: (sum(map(bool, x[2])) < 2, x[1]))
    raise file.fault(number, _no_such_column(text, names))


def _trimmed(cells: list[str]) -> list[str]:
    size = len(cells)
    while size and not cells[size - 1].strip():
        size -= 1
    return cells[:size]
