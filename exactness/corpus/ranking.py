"""The result of every ranking, and its rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from types import SimpleNamespace
from typing import Any, overload

import numpy as np

from ..arrays.arithmetic import spans
from ..core.display import aligned, format_pvalue, html_table
from ..core.measure import Measure
from ..core.table import Table
from . import export
from .export import Columns, Destination
from .tables import KeywordTables, Tables

PAIR = ("word1", "word2")
_OTHER_CELLS = ("n12", "n21", "n22")
_ROWS_IN_A_PREVIEW = 50
_ROWS_AT_A_TIME = 4096


class Row(SimpleNamespace):
    """One row of a `Ranking`. Each further column is an attribute too, such as ``row.pmi``."""

    words: tuple[Any, ...]  #: One word, or two.
    count: int  #: n11.
    expected: float  #: m11, the count that independence predicts.
    table: Table  #:
    score: float  #: Higher means stronger attraction.
    pvalue: float  #: Only if the measure is a test. As a float it is 0 below 5e-324.
    log_pvalue: float  #: Its natural log, which does not underflow.
    adjusted_pvalue: float  #: Only with a correction.
    log_adjusted_pvalue: float  #:

    def __repr__(self) -> str:
        fields = vars(self)
        shown = (
            f"{name}={format_pvalue(fields[f'log_{name}'], 6)}"
            if export.is_pvalue(name, fields)
            else f"{name}={value!r}"
            for name, value in fields.items()
        )
        return f"Row({', '.join(shown)})"


class Ranking(Sequence[Row]):
    """Rows, best first. Ties go by falling count, then by their words' code points.

    The data stays in arrays, and a `Row` is made when asked for. A slice is a `Ranking`.
    ``print`` shows every row as aligned text; the prompt and a notebook show the first 50.
    """

    def __init__(
        self,
        tables: Tables,
        word_names: tuple[str, ...],
        values: Columns,
        extra: Iterable[tuple[str, Measure]],
        histogram: Callable[..., dict[int, int]] | None = None,
    ) -> None:
        self._tables, self._word_names, self._histogram = tables, word_names, histogram
        self._values: Columns = {"count": tables.counts}
        if isinstance(tables, KeywordTables):
            self._values["reference_count"] = tables.cells()[2]
        self._values["expected"] = tables.expected()
        for name, column in values.items():
            if name.startswith("log_"):
                with np.errstate(under="ignore"):
                    self._values[name.removeprefix("log_")] = np.exp(column)
            self._values[name] = column
        for name, measure in extra:
            if name in {*self._values, *word_names, *_OTHER_CELLS, "words", "table", "histogram"}:
                raise ValueError(
                    f"there is already a column {name!r}; name it with extra={{name: measure}}"
                )
            self._values[name] = tables.score(measure)

    def __len__(self) -> int:
        return len(self._tables)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Ranking: ...
    def __getitem__(self, index: int | slice) -> Row | Ranking:
        if not isinstance(index, slice):
            if not -len(self) <= index < len(self):
                raise IndexError(f"there is no row {index} in a ranking of {len(self)}")
            return next(self[index : index + 1 or None]._rows())
        part = copy(self)
        part._tables = self._tables[index]
        part._values = {name: column[index] for name, column in self._values.items()}
        return part

    def _parts(self) -> Iterator[Ranking]:
        return (self[span] for span in spans(len(self) or 1, _ROWS_AT_A_TIME))

    def __iter__(self) -> Iterator[Row]:
        for part in self._parts():
            yield from part._rows()

    def __reversed__(self) -> Iterator[Row]:
        return iter(self[::-1])

    def _rows(self) -> Iterator[Row]:
        a, b, c, d = (x.tolist() for x in self._tables.cells())
        fields: dict[str, Iterable[Any]] = {
            "words": zip(*self._tables.words()),
            "table": map(Table._of_checked, zip(zip(a, b), zip(c, d))),
            **{name: column.tolist() for name, column in self._values.items()},
        }
        if self._histogram:
            fields["histogram"] = map(self._histogram, *(x.tolist() for x in self._tables.ids))
        return (Row(**dict(zip(fields, values))) for values in zip(*fields.values()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ranking):
            return NotImplemented
        mine, theirs = self.columns(), other.columns()
        return mine.keys() == theirs.keys() and all(
            x == theirs[name] if type(x) is list else np.array_equal(x, theirs[name], True)
            for name, x in mine.items()
        )

    def columns(self) -> dict[str, Any]:
        """A dict that ``pandas.DataFrame`` and ``polars.DataFrame`` take.

        It has lists of words, then arrays of figures, then the table's other three cells.
        """
        return {
            **dict(zip(self._word_names, self._tables.words())),
            **{name: column.copy() for name, column in self._values.items()},
            **dict(zip(_OTHER_CELLS, self._tables.cells()[1:])),
        }

    def to_pandas(self) -> Any:
        """The `columns` as a pandas data frame."""
        import pandas

        return pandas.DataFrame(self.columns())

    def to_polars(self) -> Any:
        """The `columns` as a Polars data frame."""
        import polars

        return polars.DataFrame(self.columns())

    def to_csv(self, file: Destination, *, guard_formulas: bool = True) -> None:
        """Write the `columns` as UTF-8 CSV, to a path or a text stream. Words are quoted.

        A word that a spreadsheet would run as a formula, such as ``=1+1``, gains a leading
        apostrophe, unless `guard_formulas` is false.
        """
        export.write_csv(file, (part.columns() for part in self._parts()), guard_formulas)

    def to_jsonl(self, file: Destination) -> None:
        """Write the `columns` as UTF-8 JSON Lines, to a path or a text stream.

        JSON has no NaN or infinity, so they become ``null``, ``"Infinity"`` and ``"-Infinity"``.
        """
        export.write_jsonl(file, (part.columns() for part in self._parts()))

    def to_html(self) -> str:
        """Every row as an HTML table."""
        return self._as_html(len(self))

    def _shown(self, rows: int) -> tuple[list[tuple[str, ...]], int]:
        columns = {k: x for k, x in self[:rows].columns().items() if k not in _OTHER_CELLS}
        return export.readable(columns), len(self._word_names)

    def _notes(self, rows: int) -> list[str]:
        return [f"... and {len(self) - rows:,} more rows"] if rows < len(self) else []

    def _as_text(self, rows: int) -> str:
        return "\n".join([aligned(*self._shown(rows)), *self._notes(rows)])

    def _as_html(self, rows: int) -> str:
        notes = (f"<p>{note}</p>" for note in self._notes(rows))
        return "\n".join([html_table(*self._shown(rows)), *notes])

    def __str__(self) -> str:
        return self._as_text(len(self))

    def __repr__(self) -> str:
        return self._as_text(_ROWS_IN_A_PREVIEW)

    def _repr_html_(self) -> str:
        return self._as_html(_ROWS_IN_A_PREVIEW)
