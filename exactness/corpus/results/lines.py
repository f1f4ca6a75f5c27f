"""A concordance: stretches of tokens, turned back into text when they are asked for."""

from __future__ import annotations

from collections.abc import Container, Iterator
from copy import copy
from os.path import basename
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from typing_extensions import Self

from ...core.display import width_of
from ..finding.matcher import Stretches
from ..store.contents import Contents
from ..store.ragged import Ints
from .frame import Frame
from .pictures import draw_dispersion
from .quoting import quoted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NARROWEST_SIDE, _WIDEST_SIDE, _WIDEST_NAME = 10, 100, 24


class Line(NamedTuple):
    """One line of a `Concordance`. Its three texts join up to the text as written."""

    document: str  #: The name of its document.
    left: str  #:
    node: str  #:
    right: str  #:
    position: int  #: How many tokens of the document come before the node.


class Concordance(Frame[Line]):
    """What `concordance` returns. It slices, prints and exports as a `Ranking` does."""

    def __init__(self, contents: Contents, found: Stretches, context: int, label: str) -> None:
        self._contents, self._found, self._context, self._label = contents, found, context, label

    def __len__(self) -> int:
        return len(self._found.starts)

    def take(self, rows: Ints | slice) -> Self:
        part = copy(self)
        part._found = self._found.where(rows)
        return part

    def columns(self) -> dict[str, Any]:
        """A dict with a list or an array for each field of a `Line`."""
        documents, (starts, stops) = self._contents.documents, self._found
        numbers = documents.of_tokens(starts)
        texts = quoted(self._contents, starts, stops, self._context)
        names = list(map(documents.name, numbers.tolist()))
        return dict(zip(Line._fields, [names, *texts, starts - documents.starts[numbers]]))

    def _rows(self) -> Iterator[Line]:
        *texts, positions = self.columns().values()
        return map(Line._make, zip(*texts, positions.tolist()))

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
        return [Line._fields[:4], *shown], (0, 2, 3)

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw where the lines fall in each document. It needs the extra ``plot``."""
        return draw_dispersion(
            self._contents.documents, np.sort(self._found.starts), self._label, ax
        )


def _clipped(text: str, width: int) -> str:
    text = text[: 4 * width]
    while (excess := width_of(text) - width) > 0:
        text = text[: -((excess + 1) // 2)]
    return text
