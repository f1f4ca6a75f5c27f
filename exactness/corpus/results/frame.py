"""What a ranking and a concordance share: slicing, printing and export."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Container, Iterator, Sequence
from html import escape
from typing import Any, TypeVar, overload

import numpy as np
from typing_extensions import Self

from ...arrays.arithmetic import spans
from ...core.display import aligned, html_table
from ...core.writing import Destination
from ..store.ragged import Rows
from . import export
from .export import Columns

R = TypeVar("R")

ROWS_IN_A_PREVIEW = 50
_ROWS_AT_A_TIME = 4096


class Frame(Sequence[R]):
    """Rows that stay in arrays until they are asked for."""

    #: What a reader should know about the whole result. Printing shows these below the rows.
    notes: tuple[str, ...] = ()

    @abstractmethod
    def take(self, rows: Rows | slice) -> Self:
        """The rows with these numbers."""

    @abstractmethod
    def columns(self) -> dict[str, Any]: ...

    @abstractmethod
    def _rows(self) -> Iterator[R]: ...

    @abstractmethod
    def _shown(self, width: int | None) -> tuple[list[tuple[str, ...]], Container[int]]:
        """A header and rows for a reader, and the columns that are flush left."""

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> R | Self:
        if isinstance(index, slice):
            return self.take(index)
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no row {index} among {len(self)}")
        return next(self.take(slice(index, index + 1 or None))._rows())

    def _parts(self) -> Iterator[Self]:
        return map(self.take, spans(len(self) or 1, _ROWS_AT_A_TIME))

    def _parts_as_text(self) -> Iterator[Columns]:
        return (export.words_as_text(part.columns()) for part in self._parts())

    def __iter__(self) -> Iterator[R]:
        for part in self._parts():
            yield from part._rows()

    def __reversed__(self) -> Iterator[R]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frame):
            return NotImplemented
        mine, theirs = self.columns(), other.columns()
        return mine.keys() == theirs.keys() and all(
            x == theirs[name] if type(x) is list else np.array_equal(x, theirs[name], True)
            for name, x in mine.items()
        )

    def to_pandas(self) -> Any:
        """The `columns` as a pandas data frame, with every word as a string."""
        import pandas

        columns = export.words_as_text(self.columns())
        texts = {k: pandas.Series(x, dtype=str) for k, x in columns.items() if type(x) is list}
        return pandas.DataFrame(columns | texts)

    def to_polars(self) -> Any:
        """The `columns` as a Polars data frame, with every word as a string."""
        import polars

        columns = export.words_as_text(self.columns())
        texts = {name: polars.String for name, x in columns.items() if type(x) is list}
        return polars.DataFrame(columns, schema_overrides=texts)

    def to_csv(self, file: Destination, *, guard_formulas: bool = True) -> None:
        """Write the `columns` as UTF-8 CSV, to a path or a text stream. Words are quoted.

        A word that a spreadsheet would run as a formula, such as ``=1+1``, gains a leading
        apostrophe, unless `guard_formulas` is false.
        """
        export.write_csv(file, self._parts_as_text(), guard_formulas)

    def to_jsonl(self, file: Destination) -> None:
        """Write the `columns` as UTF-8 JSON Lines, to a path or a text stream.

        JSON has no NaN or infinity, so they become ``null`` and the largest float, 1.8e308.
        """
        export.write_jsonl(file, self._parts_as_text())

    def to_excel(self, path: export.PathOrBytes) -> None:
        """Write the `columns` as an Excel workbook. It needs the extra ``excel``.

        Words are never read as formulas. A p-value that is too small for Excel is written as text.
        """
        export.write_excel(path, self._parts_as_text(), len(self), self.notes)

    def to_html(self, rows: int | None = None) -> str:
        """An HTML table of every row, or of the first so many."""
        notes = (f"<p>{escape(note)}</p>" for note in self._footnotes(rows))
        return "\n".join([html_table(*self[:rows]._shown(None)), *notes])

    def to_text(self, rows: int | None = None, width: int | None = None) -> str:
        """Every row, or the first so many, as aligned text. A concordance fits the `width`."""
        return "\n".join([aligned(*self[:rows]._shown(width)), *self._footnotes(rows)])

    def _footnotes(self, rows: int | None) -> list[str]:
        more = 0 if rows is None else len(self) - rows
        return [*([f"... and {more:,} more rows"] if more > 0 else []), *self.notes]

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return self.to_text(ROWS_IN_A_PREVIEW)

    def _repr_html_(self) -> str:
        return self.to_html(ROWS_IN_A_PREVIEW)
