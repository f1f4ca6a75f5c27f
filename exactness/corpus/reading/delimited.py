"""The rows of CSV and TSV files, as spreadsheets and scripts write them."""

from array import array
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec, module_from_spec
from io import StringIO
from itertools import chain, islice
from typing import Any, NamedTuple

from .fields import LONGEST_CELL, MOST_FIELDS, Rows
from .files import File, whole_lines

#: The number of a row's first line, and its cells.
Row = tuple[int, list[str]]

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_LINES_ABOVE_A_HEADER = 30
_LINES_THAT_SHOW_ROWS = 3
_CHARACTERS_AT_A_TIME = 1 << 20
_CHARACTERS_OF_A_FIELD = 25  # a rough figure, since adding up their lengths takes time


def _own_parser() -> Any:
    """Load the csv module's parser anew. Its limit on a cell is then not that of other code."""
    spec = find_spec("_csv")
    assert spec and spec.loader
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(LONGEST_CELL)
    return parser


_parser = _own_parser()


class _Header(NamedTuple):
    delimiter: str
    line: int
    names: list[str]
    following: list[list[str]]  # the first few rows below it


def delimited_rows(
    file: File, blocks: Iterable[str], text: str | None, usual: str
) -> Iterator[Rows]:
    """Yield the rows below the header, which is the row that names the column `text`."""
    lines = chain.from_iterable(map(StringIO, whole_lines(_with_bounded_lines(file, blocks))))
    top = list(islice(lines, 2 * _LINES_ABOVE_A_HEADER))
    delimiter, line, names, following = _header(file, top, text, usual)
    lines = chain(top[line - 1 :], lines)
    if delimiter == "\t":
        rows = _tabbed_rows(lines, line, len(names))
    else:  # in a single column, a comma is often left without quotes
        rows = _quoted_rows(file, lines, line, delimiter if len(names) > 1 else _NO_DELIMITER)
    next(rows)
    all_quoted = top[line - 1].count('"') == 2 * len(names)
    if all_quoted and following and all(len(x) == len(names) + 1 and x[-1] for x in following):
        names = ["", *names]  # R's write.table has no heading for the names of the rows
    return _in_columns(file, rows, names, names.index(text) if text else 0)


def _in_columns(file: File, rows: Iterator[Row], names: list[str], place: int) -> Iterator[Rows]:
    width, title = len(names), names[place].casefold()
    numbers: list[int] = []
    held: list[str] = []
    size, size_of_fields = 0, _CHARACTERS_OF_A_FIELD * width

    def columns() -> Rows:
        stripped = list(map(str.strip, held))
        return Rows(
            array("q", numbers), {x: stripped[i::width] for i, x in enumerate(names) if x}, True
        )

    for number, cells in rows:
        # Only a row with a short text can be empty or repeat the header.
        if (
            len(cells) != width
            or (length := len(cells[place])) <= len(title) + 2
            or cells[place].isspace()
        ):
            if not (cells := _fitted(file, number, cells, names)):
                continue
            length = len(cells[place])
        numbers.append(number)
        held += cells
        size += length + size_of_fields
        if size >= _CHARACTERS_AT_A_TIME:
            yield columns()
            numbers, held, size = [], [], 0
    yield columns()


def _fitted(file: File, number: int, cells: list[str], names: list[str]) -> list[str]:
    """Return a cell for each name, or none for an empty row or a joined file's header."""
    values, header = _trimmed(cells), _trimmed(names)
    if not values or (len(header) > 1 and _folded(values) == _folded(header)):
        return []
    if len(cells) < len(header) or len(values) > len(names):
        raise file.fault(number, f"the row has {len(cells)} cells, but the header has {len(names)}")
    return values + [""] * (len(names) - len(values))


def _folded(cells: list[str]) -> list[str]:
    return [cell.lstrip("\ufeff").strip().strip('"').casefold() for cell in cells]


def _trimmed(cells: list[str]) -> list[str]:
    size = len(cells)
    while size and not cells[size - 1].strip():
        size -= 1
    return cells[:size]


def _with_bounded_lines(file: File, blocks: Iterable[str]) -> Iterator[str]:
    length = 0
    for block in blocks:
        cut = block.rfind("\n") + 1
        length = len(block) - cut + (0 if cut else length)
        if length > LONGEST_CELL:
            raise ValueError(
                f"{file.name} has a line past the limit of {LONGEST_CELL:,} characters"
            )
        yield block


def _quoted_rows(
    file: File, lines: Iterable[str], first_line: int, delimiter: str, strict: bool = True
) -> Iterator[Row]:
    reader = _parser.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    number = first_line
    try:
        for cells in reader:
            yield number, cells
            number = first_line + reader.line_num
    except _parser.Error as error:
        message = f"a quotation mark is out of place ({error})"
        if "limit" in str(error):
            message = f"a cell or an open quote is past the limit of {LONGEST_CELL:,} characters"
        raise file.fault(number, message) from None


def _tabbed_rows(lines: Iterator[str], number: int, width: int) -> Iterator[Row]:
    """Spreadsheets quote the cells of a TSV file. Scripts do not, and then a quote is just text."""
    waiting: deque[str] = deque()
    taken: list[str] = []

    def taking() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(lines, ""):
            taken.append(line)
            if len(taken) == _LINES_THAT_SHOW_ROWS and _are_rows(taken, width):
                return
            yield line

    for line in taking():
        cells = line[:-1].split("\t")
        if '"' in line:
            with suppress(_parser.Error):
                quoted = next(_parser.reader(chain([line], taking()), delimiter="\t", strict=True))
                if len(_trimmed(quoted)) <= width <= len(quoted) and not _are_rows(taken, width):
                    yield number, quoted
                    number += len(taken)
                    taken.clear()
                    continue
            waiting.extendleft(reversed(taken[1:]))
        yield number, cells
        number += 1
        taken.clear()


def _are_rows(lines: list[str], width: int) -> bool:
    """Tell whether each of several lines is a whole row. Two may be so by chance."""
    if len(lines) < 2 or width < 2 or any(line.count("\t") != width - 1 for line in lines):
        return False
    are_numbered = {line.partition("\t")[0].isdecimal() for line in lines}
    return len(lines) >= _LINES_THAT_SHOW_ROWS or len(are_numbered) == 1


def _header(file: File, top: list[str], text: str | None, usual: str) -> _Header:
    """Find the first row that has the column `text` and is not a title."""
    rows = []
    for delimiter in dict.fromkeys(usual + _DELIMITERS):
        found = _quoted_rows(file, top, 1, delimiter, strict=False)
        filled = [(number, cells) for number, cells in found if any(map(str.strip, cells))]
        for i, (number, cells) in enumerate(filled[:_LINES_ABOVE_A_HEADER]):
            names = [cell.strip() for cell in cells]
            rows.append(_Header(delimiter, number, names, [x for _, x in filled[i + 1 : i + 6]]))
    if not rows:
        raise ValueError(f"{file.name} is empty")
    rows.sort(key=_unlikelihood)
    if text is None:
        return _checked(file, rows[0])
    for fold in str, str.casefold:
        for row in rows:
            if fold(text) in map(fold, row.names) and not _is_below(row, rows[0]):
                names = [text if fold(name) == fold(text) else name for name in row.names]
                return _checked(file, row._replace(names=names))
    raise file.fault(rows[0].line, no_such_column(text, rows[0].names))


def _unlikelihood(row: _Header) -> tuple[bool, int, int]:
    """A header has several names, and rows as wide below it. The first such is the likeliest."""
    filled, width = sum(map(bool, row.names)), len(_trimmed(row.names))
    fitting = sum(width <= len(cells) <= len(row.names) + 1 for cells in row.following)
    heads_rows = filled > 1 and 2 * fitting > len(row.following)
    return not heads_rows, row.line, -filled


def _is_below(row: _Header, header: _Header) -> bool:
    """Tell whether a row belongs to the table under that header, and so holds only values."""
    filled = [sum(map(bool, x.names)) for x in (row, header)]
    is_as_wide = row.delimiter == header.delimiter and len(row.names) == len(header.names)
    return is_as_wide and row.line > header.line and 1 < filled[0] <= filled[1]


def _checked(file: File, header: _Header) -> _Header:
    if len(_trimmed(header.names)) > MOST_FIELDS:
        raise file.fault(
            header.line, f"there are more than {MOST_FIELDS:,} fields, which is the limit"
        )
    for name, times in Counter(filter(None, header.names)).most_common(1):
        if times > 1:
            raise file.fault(header.line, f"two columns are called {name!r}")
    return header


def no_such_column(text: str, columns: Iterable[str]) -> str:
    return (
        f"there is no column {text!r}, only {', '.join(columns):.200}; name the column of text "
        "with text= or --text-column, or read a frequency list with read_frequencies or "
        "--input frequencies (--reference-input frequencies for a reference)"
    )


def rows_of(
    file: File, lines: Sequence[str], delimiter: str, quoted: bool = True, strict: bool = True
) -> list[Row]:
    """Return the rows that have something in them, from lines without their ends."""
    rows: Iterable[Row] = enumerate((line.split(delimiter) for line in lines), 1)
    if quoted:
        rows = _quoted_rows(file, (line + "\n" for line in lines), 1, delimiter, strict)
    return [row for row in rows if any(map(str.strip, row[1]))]
