"""Plain counts of a node: by the forms that matched it, and by the values of a field."""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterator, Sequence
from copy import copy
from numbers import Real
from os.path import basename
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import Self

from ...core.checks import whole_number
from ..finding.features import Feature
from ..store.metadata import is_missing_cell
from ..store.ragged import Rows
from . import export
from .count_pictures import Pieces, draw_bars
from .drawing import shortened
from .export import Columns
from .frame import Frame
from .ranking import MOST_LABELS, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LARGEST_EXACT = 2**53
_YEAR = re.compile("[12][0-9]{3}")  # as text, from an attribute or a folder's name


class NodeCounts(Frame[Row]):
    """Rows whose first column is a label. `pieces` says which documents make up each count."""

    def __init__(self, node: str, columns: Columns, pieces: Pieces, feature: Feature) -> None:
        self._node, self._columns, self._pieces, self._feature = node, columns, pieces, feature
        self._numbers = np.arange(len(columns["count"]))

    def __len__(self) -> int:
        return len(self._numbers)

    def take(self, rows: Rows | slice) -> Self:
        part = copy(self)
        part._numbers = self._numbers[rows]
        return part

    def columns(self) -> dict[str, Any]:
        """A dict that ``pandas.DataFrame`` and ``polars.DataFrame`` take."""
        return {name: rows_of(column, self._numbers) for name, column in self._columns.items()}

    def _rows(self) -> Iterator[Row]:
        fields = {k: x if type(x) is list else x.tolist() for k, x in self.columns().items()}
        for values in zip(*fields.values()):
            yield Row(self._feature, [("node", self._node), *zip(fields, values)])

    def _shown(self, width: int | None) -> tuple[list[tuple[str, ...]], Container[int]]:
        return export.readable(self.columns()), (0,)


class Distribution(NodeCounts):
    """What `distribution` returns. It slices, prints and exports as a `Ranking` does."""

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw each group's rate as a bar, with a piece for each document that has the node.

        A bar that is mostly one piece is a burst in one document. It needs the extra ``plot``.
        """
        columns = self.columns()
        field, labels = next(iter(columns.items()))
        if field in ("document", "file"):
            labels = [basename(str(name)) for name in labels]
        elif type(labels) is list and all(_YEAR.fullmatch(str(x)) for x in labels):
            labels = np.array(labels, np.int64)
        notes = [f"{x:,} of {y:,}" for x, y in zip(columns["documents"], columns["all_documents"])]
        titles = f"\u201c{shortened(self._node)}\u201d by {field}", "Occurrences per million words"
        pieces = self._pieces.of_rows(self._numbers, np.nan_to_num(columns["per_million"]))
        return draw_bars(labels, pieces, notes, *titles, ax)


class Forms(NodeCounts):
    """What `Concordance.forms` returns. It slices, prints and exports as a `Ranking` does."""

    def plot(self, top: int = 20, ax: Axes | None = None) -> Figure:
        """Draw the commonest forms as bars, with a piece for each document that has the form.

        It needs the extra ``plot``.
        """
        shown = self[: whole_number(top, "top", 1, MOST_LABELS)]
        columns = shown.columns()
        pieces = self._pieces.of_rows(shown._numbers, columns["count"])
        notes = [f"{x:,}" for x in columns["documents"]]
        title = f"Forms of \u201c{shortened(self._node)}\u201d"
        return draw_bars(columns["form"], pieces, notes, title, "Occurrences", ax)


def as_column(values: Sequence[Any]) -> Any:
    """Values of metadata as an array if all are numbers, and else as a list with "" for none."""
    if all(_is_number(x) for x in values):
        numbers = np.array(values, np.float64)
        return numbers.astype(np.int64) if (numbers == numbers.round()).all() else numbers
    return ["" if is_missing_cell(x) else int(x) if _is_whole_float(x) else x for x in values]


def _is_number(value: Any) -> bool:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and abs(value) < _LARGEST_EXACT


def _is_whole_float(value: object) -> bool:
    """A data frame holds years as floats once one of them is missing."""
    return isinstance(value, float) and value.is_integer()


def rows_of(column: Any, rows: Rows) -> Any:
    return [column[i] for i in rows.tolist()] if type(column) is list else column[rows]


def column_name(field: str, taken: Collection[str]) -> str:
    """A field keeps its name unless a column has it, as ``left`` becomes ``document_left``."""
    return column_name(f"document_{field}", taken) if field in taken else field
