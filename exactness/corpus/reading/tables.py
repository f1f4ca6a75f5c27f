"""Tables with a column of text: CSV, TSV, JSON, Parquet and Arrow."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import repeat
from typing import Any, Literal, get_args

from typing_extensions import Unpack

from ...core.checks import check_option
from ..store.metadata import columns_of_records
from ..text.passages import Passage
from ..text.tokenizer import TextOptions, tokenizer_for
from .corpus import Corpus
from .delimited import delimited_rows
from .fields import MISSING, Fields, Rows
from .files import File, Paths, files_of, with_start
from .formats import JSON, KINDS_BY_EXTENSION
from .records import arrow_rows, json_rows
from .strings import contents_of_texts

TableInput = Literal["csv", "tsv", "jsonl", "json", "parquet", "arrow"]


def read_table(
    paths: Paths,
    text: str = "text",
    *,
    fields: Collection[str] | None = None,
    input: TableInput | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    **options: Unpack[TextOptions],
) -> Corpus:
    """Read CSV, TSV, JSON, Parquet or Arrow files, with a document for each row.

    In CSV, commas, semicolons, tabs or bars may part the cells, and a title may stand above the
    header. An empty row is passed over. A missing text, such as ``NA``, is an empty document.

    Parameters
    ----------
    paths, encoding, errors, options
        As in `read_texts`.
    text
        The column that holds the text. A nested field is named with dots, as in
        ``"reply.text"``. If that leads through a list, each item of the list is a document.
    fields
        The other columns to keep. By default all are kept.
    input
        What the files are, if their extension does not say.

    Returns
    -------
    Corpus
        A document is named by its file and its line, or by its number where there are no lines.
        The other columns are its metadata, and a column of integers holds integers. If there are
        several files, it also has the fields ``file`` and ``folder``.

    Examples
    --------
    >>> from io import StringIO
    >>> reviews = read_table(StringIO("year,text\\n1990,Old ale\\n2020,New tea\\n"))
    >>> list(reviews.select(year=lambda year: year > 2000))
    [['new', 'tea']]
    """
    if input is not None:
        check_option("input", input, get_args(TableInput))
    if not text or not isinstance(text, str):
        raise TypeError(f"text takes the name of a column, not {text!r:.60}")
    tokenizer, files = tokenizer_for(options), files_of(paths, encoding, errors)
    numbers: list[tuple[File, Sequence[int | str]]] = []
    metadata, headings = Fields(fields), {file: set[str]() for file in files}

    def passages() -> Iterator[Passage]:
        for file in files:
            for rows in rows_in(file, text, fields, input):
                texts = _texts(file, rows, text, rows.columns.pop(text))
                numbers.append((file, rows.numbers))
                headings[file].update(rows.columns)
                metadata.add(rows, file.name)
                yield from zip(texts, repeat(True))

    contents = contents_of_texts(passages(), tokenizer)
    # The names are made only now, since memory is at its fullest while the text is read.
    names = [f"{file.name}:{number}" for file, some in numbers for number in some]
    columns = metadata.columns()
    if len(files) > 1:
        sources = [x for file, some in numbers for x in repeat(file, len(some))]
        places = {file: file.fields for file in files}
        ours = columns_of_records(list(map(places.__getitem__, sources)))
        for name in ours.keys() & columns.keys():  # a table's own column serves its own rows
            choices = zip(sources, columns[name], ours[name])
            columns[name] = tuple(own if name in headings[x] else our for x, own, our in choices)
        columns = ours | columns
    return Corpus(contents.described(names, columns))


def rows_in(
    file: File,
    text: str | None = None,
    fields: Collection[str] | None = None,
    input: TableInput | None = None,
) -> Iterator[Rows]:
    """Yield the rows of a table of any kind, some at a time. Each lot has the column `text`."""
    kind = input or KINDS_BY_EXTENSION.get(file.extension)
    if kind in ("parquet", "arrow"):
        return arrow_rows(file, kind, text, fields)
    start, blocks = with_start(file.blocks())
    is_json = start.lstrip().startswith("{") or JSON.match(start)
    if kind in ("json", "jsonl") or (kind not in ("csv", "tsv") and is_json):
        return json_rows(file, blocks, text, fields)
    return delimited_rows(file, blocks, text, "\t" if kind == "tsv" else ",")


def _texts(file: File, rows: Rows, column: str, values: Sequence[Any]) -> Sequence[str]:
    if rows.untyped:
        return ["" if len(text) < 5 and text in MISSING else text for text in values]
    if set(map(type, values)) <= {str}:
        return values
    for number, value in zip(rows.numbers, values):
        if isinstance(value, list | dict):
            inner = value[0] if isinstance(value, list) and value else None
            advice = "join its items first"
            if isinstance(inner, dict):
                advice = "name one of " + ", ".join(f"{column}.{key}" for key in inner)[:200]
            raise ValueError(f"{file.name}:{number}: {column!r} holds a list, not text; {advice}")
    return ["" if value is None or value != value else str(value) for value in values]
