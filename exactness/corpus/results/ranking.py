"""The result of every ranking, and its rows."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from copy import copy
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from typing_extensions import Self

from ...core.checks import whole_number
from ...core.display import format_pvalue
from ...core.table import Table
from ..finding.features import Feature
from ..finding.matcher import Stretches
from ..scoring.pipeline import RankedRows
from ..scoring.tables import Cells
from ..scoring.words import PhraseWords
from ..store.contents import Contents
from ..store.ragged import Rows
from ..store.vocabulary import Vocabulary
from . import export
from .frame import Frame
from .keyword_pictures import draw_groups, draw_keywords
from .pictures import draw_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_OTHER_CELLS = Cells._fields[1:]
MOST_LABELS = 200


class Row(SimpleNamespace):
    """One row of a `Ranking`. Each further column is an attribute too, such as ``row.pmi``."""

    __slots__ = ("_feature", "_vocabulary")

    words: tuple[Any, ...]  #: One word or more.
    count: int  #: n11.
    documents: int  #: In how many documents it occurs. Only if there are two or more.
    expected: float  #: m11, the count that independence predicts.
    table: Table  #:
    score: float  #: Higher means stronger attraction.
    pvalue: float  #: Only if there is a test. As a float it is 0 below 5e-324.
    log_pvalue: float  #: Its natural log, which does not underflow.
    adjusted_pvalue: float  #: Only with a correction.
    log_adjusted_pvalue: float  #:

    def __init__(
        self,
        feature: Feature,
        fields: Iterable[tuple[str, object]],
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self._feature, self._vocabulary = feature, vocabulary
        vars(self).update(fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return Row, (self._feature, list(vars(self).items()))

    def find_in(self, contents: Contents) -> Stretches:
        return self._feature.occurrences(contents, vars(self).get("words", ()), vars(self))

    def __repr__(self) -> str:
        fields = vars(self)
        shown = (
            f"{name}={format_pvalue(fields[f'log_{name}'], 6)}"
            if export.is_pvalue(name, fields)
            else f"{name}={value!r}"
            for name, value in fields.items()
        )
        return f"Row({', '.join(shown)})"


class Ranking(Frame[Row]):
    """Rows, best first. Ties go by falling count, then by their words' code points.

    The data stays in arrays, and a `Row` is made when asked for. A slice is a `Ranking`.
    ``print`` shows every row as aligned text; the prompt and a notebook show the first 50.
    To keep a ranking, export it: its pickle may not open in another release.
    """

    def __init__(self, rows: RankedRows) -> None:
        self.words, self._cells, self.figures, self._feature, self.measure = rows

    def __len__(self) -> int:
        return len(self.words.ids[0])

    def take(self, rows: Rows | slice) -> Self:
        part = copy(self)
        part.words, part._cells = self.words[rows], self._cells and self._cells.take(rows)
        part.figures = {name: column[rows] for name, column in self.figures.items()}
        return part

    def _fields(self) -> dict[str, Iterable[object]]:
        tables = {}
        if self._cells:
            a, b, c, d = (x.tolist() for x in self._cells)
            tables["table"] = map(Table.of_checked, zip(zip(a, b), zip(c, d)))
        return {
            "words": self.words.tuples(),
            **(self.words.columns() if isinstance(self.words, PhraseWords) else {}),
            **tables,
            **{name: column.tolist() for name, column in self.figures.items()},
        }

    def _rows(self) -> Iterator[Row]:
        fields, vocabulary = self._fields(), self.words.vocabulary
        return (
            Row(self._feature, zip(fields, values), vocabulary) for values in zip(*fields.values())
        )

    def columns(self) -> dict[str, Any]:
        """A dict that ``pandas.DataFrame`` and ``polars.DataFrame`` take.

        It has lists of words, then arrays of figures, then the table's other three cells.
        """
        figures = self.figures | dict(zip(_OTHER_CELLS, self._cells[1:] if self._cells else ()))
        copies = {k: x.tolist() if x.dtype == object else x.copy() for k, x in figures.items()}
        return self.words.columns() | copies

    def _shown(self, width: int | None) -> tuple[list[tuple[str, ...]], Container[int]]:
        columns = {k: x for k, x in self.columns().items() if k not in _OTHER_CELLS}
        flush_left = [i for i, column in enumerate(columns.values()) if type(column) is list]
        return export.readable(columns), flush_left

    def plot(self, top: int = 20, ax: Axes | None = None) -> Figure:
        """Draw the best rows' scores, on `ax` or in a new figure. It needs the extra ``plot``.

        For keywords it draws every row's effect size against its evidence, and names the `top`.
        With ``by``, it draws a panel with the `top` rows of each group.
        """
        return draw_scores(self[: whole_number(top, "top", 1, MOST_LABELS)], ax)


class KeywordRanking(Ranking):
    """What `keywords` and `contrast` return."""

    #: What a word had to pass as: ``"documents"``, the field that pooled them, or ``"tokens"``.
    unit: str
    #: The names of the target and the reference, or those of the groups.
    sides: tuple[str, ...]

    def columns(self) -> dict[str, Any]:
        columns = super().columns()
        return {"group": columns["group"]} | columns if "group" in columns else columns

    def plot(self, top: int = 20, ax: Axes | None = None) -> Figure:
        top = whole_number(top, "top", 1, MOST_LABELS)
        if "group" in self.figures:
            return draw_groups(self, top, ax)
        assert self._cells
        return draw_keywords(self, self._cells, top, ax)


class OffsetRanking(Ranking):
    """What `offsets` returns. Its rows have a histogram too."""

    histogram: Callable[[int, int], dict[int, int]]

    def _fields(self) -> dict[str, Iterable[object]]:
        histograms = map(self.histogram, *(ids.tolist() for ids in self.words.ids))
        return super()._fields() | {"histogram": histograms}


def origin_of(found: object) -> tuple[Vocabulary, str] | None:
    """The vocabulary and the layer that the words of a ranking, or of one of its rows, are from."""
    if isinstance(found, Ranking):
        return found.words.vocabulary, found._feature.layer or "word"
    if isinstance(found, Row) and found._vocabulary is not None:
        return found._vocabulary, found._feature.layer or "word"
    return None
