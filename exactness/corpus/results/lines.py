"""A concordance: stretches of tokens, turned back into text when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping
from copy import copy
from functools import partial
from os.path import basename
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from typing_extensions import Self

from ...core.display import width_of
from ..finding.features import FormOfLines, forms_of
from ..finding.matcher import Stretches
from ..store.contents import Contents
from ..store.ragged import Ints, Rows
from .count_pictures import Pieces
from .counts import Forms, as_column, column_name, rows_of
from .export import Columns
from .frame import Frame
from .pictures import draw_dispersion
from .quoting import Quoter

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NARROWEST_SIDE, _WIDEST_SIDE, _WIDEST_NAME = 10, 100, 24


class _Texts(NamedTuple):
    document: str
    left: str
    node: str
    right: str
    position: int


class Line(_Texts):
    """One line of a `Concordance`: the tuple (document, left, node, right, position).

    `document` is the name of its document, and `position` is how many tokens of that come before
    the node. The three texts join up to the text as it was written. Each field of the `metadata`
    is an attribute too, such as ``line.year``.
    """

    metadata: Mapping[str, object]  #: The value of each field in its document.

    def __getattr__(self, field: str) -> Any:
        if field not in (metadata := vars(self).get("metadata", {})):
            raise AttributeError(f"a line has no field {field!r}")
        return metadata[field]


class Concordance(Frame[Line]):
    """What `concordance` returns. It slices, prints and exports as a `Ranking` does."""

    _shows_fields = False

    def __init__(
        self, contents: Contents, find: Callable[[Contents], Stretches], context: int, label: str
    ) -> None:
        self._contents, self._find, self._context, self._label = contents, find, context, label
        self._found, self._quoter = find(contents), Quoter(contents)
        self._fields: Columns = {}  # filled on first use, and shared with every slice

    def __len__(self) -> int:
        return len(self._found.starts)

    def take(self, rows: Rows | slice) -> Self:
        part = copy(self)
        part._found = self._found.where(rows)
        part._find = partial(_rows_among, self._find, rows)
        return part

    def columns(self) -> dict[str, Any]:
        """A dict with a list or an array for each part of a `Line`, and then for each field.

        A field that has the name of another column gets the prefix ``document_``.
        """
        return self._own_columns() | self._field_columns()

    def forms(self, layer: str = "word") -> Forms:
        """Count the different words or sequences of words that the node matched.

        Parameters
        ----------
        layer
            What to tell the forms apart by: ``"word"``, or another layer such as ``"lemma"``.

        Returns
        -------
        Forms
            A row for each ``form``, the commonest first, with its ``count``, the number of
            ``documents`` that have it, and its ``share`` of the lines. Give a row to
            `concordance` for the lines behind it.

        Examples
        --------
        >>> from exactness.corpus import Corpus, concordance
        >>> corpus = Corpus.from_texts(["Mr Fogg, in the fog.", "Fogg found it foggy."])
        >>> print(concordance(corpus, "fog*").forms())
        form   count  documents  share
        fogg       2          2   0.50
        fog        1          1   0.25
        foggy      1          1   0.25
        """
        forms, numbers = forms_of(self._contents.by_layer(layer), self._found)
        counts = np.bincount(numbers, minlength=len(forms))
        keys = list(zip((-counts).tolist(), forms))
        order = sorted(range(len(forms)), key=keys.__getitem__)
        pieces = Pieces.of(np.argsort(order)[numbers], self._documents())
        columns = {
            "form": [forms[i] for i in order],
            "count": counts[order],
            "documents": np.bincount(pieces.rows, minlength=len(forms)),
            "share": counts[order] / max(len(self), 1),
        }
        feature = FormOfLines(self._contents.counted_by, self._find, layer)
        return Forms(self._label, columns, pieces, feature)

    def to_html(self, rows: int | None = None) -> str:
        """An HTML table of every line, or of the first so many, with the fields after the text."""
        wide = copy(self)
        wide._shows_fields = True
        return Frame.to_html(wide, rows)

    def _documents(self) -> Ints:
        return self._contents.documents.of_tokens(self._found.starts)

    def _own_columns(self) -> Columns:
        documents, numbers = self._contents.documents, self._documents()
        texts = self._quoter.quoted(*self._found, self._context)
        names = list(map(documents.name, numbers.tolist()))
        positions = self._found.starts - documents.starts[numbers]
        return dict(zip(Line._fields, [names, *texts, positions]))

    def _field_columns(self) -> Columns:
        if not self._fields:
            fields: Columns = {}
            for field, values in (self._contents.documents.metadata or {}).items():
                fields[column_name(field, [*Line._fields, *fields])] = as_column(values)
            self._fields.update(fields)
        numbers = self._documents()
        return {name: rows_of(column, numbers) for name, column in self._fields.items()}

    def _rows(self) -> Iterator[Line]:
        *texts, positions = self._own_columns().values()
        fields = (self._contents.documents.metadata or {}).items()
        lines = map(Line._make, zip(*texts, positions.tolist()))
        for line, document in zip(lines, self._documents().tolist()):
            line.metadata = {field: values[document] for field, values in fields}
            yield line

    def _shown(self, width: int | None) -> tuple[list[tuple[str, ...]], Container[int]]:
        rows = [(basename(x.document), x.left.strip(), x.node, x.right.strip()) for x in self]
        side = _WIDEST_SIDE
        if width is not None:
            rows = [(_clipped(name, _WIDEST_NAME), x, node, y) for name, x, node, y in rows]
            taken = sum(max(width_of(x[i]) for x in [Line._fields, *rows]) for i in (0, 2))
            side = min(max((width - taken - 6) // 2, _NARROWEST_SIDE), side)
        shown = [
            (name, _clipped(x[::-1], side)[::-1], node, _clipped(y, side))
            for name, x, node, y in rows
        ]
        fields = self._field_columns() if self._shows_fields else {}
        cells = [[_clipped(str(x), _WIDEST_SIDE) for x in column] for column in fields.values()]
        table = [(*Line._fields[:4], *fields), *((*x, *more) for x, *more in zip(shown, *cells))]
        return table, (0, *range(2, len(table[0])))

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw where the lines fall in each document. It needs the extra ``plot``."""
        places = np.sort(self._found.starts)
        return draw_dispersion(self._contents.documents, places, self._label, ax)


def _rows_among(
    find: Callable[[Contents], Stretches], rows: Rows | slice, contents: Contents
) -> Stretches:
    return find(contents).where(rows)


def _clipped(text: str, width: int) -> str:
    text = text[: 4 * width]
    while (excess := width_of(text) - width) > 0:
        text = text[: -((excess + 1) // 2)]
    return text
