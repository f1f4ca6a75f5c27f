"""Bars that are cut into a piece for each document, so that one burst cannot pass for a trend."""

from __future__ import annotations

from textwrap import wrap
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...arrays.arithmetic import Floats
from ..counting.words import entries_at
from ..store.ragged import Ints, Rows, ranges
from .drawing import BLUE, ROW_HEIGHT, axes_for, figure_of, lettering, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PALE_BLUE, _GREY = "#8CC3E6", "0.7"
# A piece below this share of the longest bar could not be seen, so such pieces are drawn as one.
_THINNEST = 1 / 250
_MOST_ROWS, _MOST_TICKS, _MOST_NOTES_ABOVE = 100, 30, 14
_THICKNESS = 0.8
_KEY_WIDTH = 95  # in characters, with the labels beside it


class Pieces(NamedTuple):
    """For each row and each document that it occurs in: the row, and the size of the piece."""

    rows: Rows
    sizes: Any

    @classmethod
    def of(cls, rows: Rows, documents: Ints) -> Pieces:
        """Count the pieces, given the row and the document of each occurrence."""
        rows, _, counts = entries_at(rows, documents)  # transposed, so that rows lie together
        return cls(rows, counts)

    def of_rows(self, rows: Rows, totals: Floats) -> Pieces:
        """The pieces of these rows, the largest first, scaled to add up to each row's total."""
        starts = self.rows.searchsorted(rows)
        lengths = self.rows.searchsorted(rows, "right") - starts
        new, sizes = np.arange(len(rows)).repeat(lengths), self.sizes[ranges(starts, lengths)]
        sizes = sizes[np.lexsort((-sizes, new))]
        return Pieces(new, sizes * totals[new] / np.bincount(new, sizes)[new])


def draw_bars(
    labels: Any, pieces: Pieces, notes: list[str], title: str, quantity: str, ax: Axes | None
) -> Figure:
    """Bars along a scale if the labels are an array of numbers, and else one below another.

    The `notes` give the number of documents behind each bar.
    """
    is_scale = type(labels) is not list
    is_upright = is_scale or len(labels) > _MOST_ROWS
    height = 4 if is_scale else 6 if is_upright else 1.7 + ROW_HEIGHT * max(len(labels), 4)
    ax = axes_for(ax, height)
    places = labels.astype(float) if is_scale else np.arange(len(labels), dtype=float)
    totals = np.bincount(pieces.rows, pieces.sizes, len(labels)).astype(np.float64)
    key = _draw_pieces(ax, places, pieces, totals, is_upright)
    across, along = (ax.xaxis, ax.yaxis) if is_upright else (ax.yaxis, ax.xaxis)
    longest = 1.16 * (totals.max(initial=0) or 1)
    if is_upright:
        ax.autoscale_view()
        ax.set_ylim(-0.015 * longest, longest)
    else:
        ax.set(xlim=(-0.008 * longest, longest), ylim=(max(len(labels), 1) - 0.4, -0.6))
    if not is_scale or len(labels) <= _MOST_NOTES_ABOVE:
        step = -(-len(labels) // _MOST_TICKS) if is_upright and len(labels) else 1
        names = [shortened(str(x)) for x in list(labels)[::step]]
        turned = 90 if is_upright and not is_scale else 0
        across.set_ticks(places[::step], names, size="small", rotation=turned, **lettering(names))
    if not is_upright or len(labels) <= _MOST_NOTES_ABOVE:
        _write_notes(ax, places, totals, notes, is_upright)
        key.append("Numbers count the documents that have it.")
    along.set_label_text(quantity)
    margin = 0 if is_upright else max((len(shortened(str(x))) for x in labels), default=0)
    lines = wrap(" ".join(key), _KEY_WIDTH - margin)
    ax.set_title(title, loc="left", pad=8 + 10 * len(lines), **lettering([title]))
    above: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    ax.annotate("\n".join(lines), (0, 1), (0, 4), **above, va="bottom", size=7.5, color="0.3")
    return figure_of(ax)


def _draw_pieces(
    ax: Axes, places: Floats, pieces: Pieces, totals: Floats, is_upright: bool
) -> list[str]:
    """Draw the bars, and return the sentences that explain them."""
    from matplotlib.collections import PolyCollection

    is_seen = pieces.sizes >= _THINNEST * totals.max(initial=0)
    rows, sizes = pieces.rows[is_seen], pieces.sizes[is_seen]
    firsts = rows.searchsorted(rows)
    starts = sizes.cumsum() - sizes
    starts -= starts[firsts]
    colours = np.where((np.arange(len(rows)) - firsts) % 2, _PALE_BLUE, BLUE).tolist()
    rest = np.unique(pieces.rows[~is_seen])
    lows = np.append(starts, np.bincount(rows, sizes, len(totals))[rest])
    highs, centres = np.append(starts + sizes, totals[rest]), places[np.append(rows, rest)]
    spacing = np.diff(np.sort(places)).min() if len(places) > 1 else 1
    half = _THICKNESS / 2 * max(spacing, np.ptp(places) * _THINNEST if len(places) else 0)
    near, far = centres - half, centres + half
    corners = np.array([(near, lows), (near, highs), (far, highs), (far, lows)]).transpose(2, 0, 1)
    turn = slice(None, None, 1 if is_upright else -1)
    colours += [_GREY] * len(rest)
    # Snapped to whole pixels, a narrow bar could vanish.
    bars = PolyCollection(list(corners[..., turn]), facecolors=colours, linewidths=0, snap=False)
    ax.add_collection(bars)
    absent = places[totals == 0]
    ax.plot(*(absent, np.zeros_like(absent))[turn], "o", color="0.35", markersize=2)
    key = ["Each blue piece is one document."]
    key += ["Grey is documents too thin to draw."] if len(rest) else []
    return key + (["A dot means that it does not occur."] if len(absent) else [])


def _write_notes(ax: Axes, places: Floats, totals: Floats, notes: list[str], above: bool) -> None:
    style: dict[str, Any] = {"ha": "center"} if above else {"va": "center"}
    for place, total, note in zip(places, totals, notes):
        point, offset = ((place, total), (0, 3)) if above else ((total, place), (4, 0))
        ax.annotate(note, point, offset, textcoords="offset points", size=7, color="0.3", **style)
