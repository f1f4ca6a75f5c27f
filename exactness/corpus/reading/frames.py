"""The cells of data frames and their columns, from pandas, Polars, Arrow and the like."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...arrays.arithmetic import spans
from ..store.metadata import Metadata, as_list

_CELLS_AT_A_TIME = 1 << 14
# These need no library, and so plain Python objects never pay for importing one.
_PLAIN = (Sequence, Mapping, Iterator, np.ndarray, type(None))


def _native(value: object) -> Any:
    """The frame or the column as narwhals sees it, or None for any other object."""
    if isinstance(value, _PLAIN):
        return None
    import narwhals.stable.v2 as nw

    wrapped = nw.from_native(value, pass_through=True, allow_series=True)
    return wrapped if isinstance(wrapped, nw.Series | nw.DataFrame | nw.LazyFrame) else None


def is_frame(value: object) -> bool:
    return hasattr(type(value), "columns")


def column_cells(column: Any, missing: object = None) -> Any:
    """The plain Python values of a column, with `missing` for each empty cell.

    Any other object comes back as it is.
    """
    if is_frame(column):
        return column
    if (series := _native(column)) is not None:
        return _cells(series, missing)
    if hasattr(column, "to_pylist") or hasattr(column, "to_list"):
        return [missing if cell is None else cell for cell in as_list(column)]
    return column


def column_rows(column: Any) -> Any:
    """The rows of a column of token lists. A missing row is empty, and a missing token left out.

    Any other object comes back as it is.
    """
    cells = column_cells(column, missing=())
    return column if cells is column else map(_without_missing, cells)


def _without_missing(row: Any) -> Any:
    if isinstance(row, np.ndarray) and row.dtype == object:
        row = row.tolist()
    if type(row) is not list:
        return row
    if row and isinstance(row[0], list | np.ndarray | None):
        return [_without_missing(item) for item in row if item is not None]
    return [token for token in row if token is not None]


def _cells(series: Any, missing: object) -> Iterator[object]:
    def of_part(part: Any) -> Iterable[object]:
        cells: list[object] = part.to_list()
        for place in part.is_null().arg_true().to_list():
            cells[place] = missing
        return cells

    return chain.from_iterable(of_part(series[x]) for x in spans(len(series), _CELLS_AT_A_TIME))


def plain_metadata(metadata: Metadata | None) -> Metadata | None:
    """A frame, or a mapping of columns, as a mapping of plain values."""
    if isinstance(metadata, Mapping):
        return {field: column_cells(column) for field, column in metadata.items()}
    if not is_frame(metadata):
        return metadata
    if (frame := _native(metadata)) is None:  # such as a batch of Arrow records
        return getattr(metadata, "to_pydict", lambda: metadata)()
    frame = frame.collect() if hasattr(frame, "collect") else frame
    return {field: _cells(frame.get_column(field), None) for field in frame.columns}
