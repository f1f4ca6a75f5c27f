"""Pictures of rankings and concordances."""

from __future__ import annotations

from os.path import basename
from typing import TYPE_CHECKING

import numpy as np

from ..store.contents import Documents
from ..store.ragged import Positions
from .drawing import (
    BLUE,
    EVIDENCE,
    ROW_HEIGHT,
    axes_for,
    draw_dots,
    figure_of,
    lettering,
    shortened,
    with_edges,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from .ranking import Ranking

_GREY = "0.88"
_MOST_NAMED_DOCUMENTS = 40


def draw_scores(ranking: Ranking, ax: Axes | None) -> Figure:
    """A dot for each row's score, best at the top."""
    after_node = slice(len(ranking.words.node), None)
    labels = [" ".join(map(str, words[after_node])) for words in ranking.words.tuples()]
    if "relation" in ranking.figures:
        labels = [f"{x} ({y})" for x, y in zip(labels, ranking.figures["relation"])]
    ax = axes_for(ax, 0.9 + ROW_HEIGHT * max(len(labels), 4))
    scores, rows = ranking.figures.get("score", ranking.figures["count"]), np.arange(len(labels))
    shown, endless = with_edges(scores)
    ax.hlines(rows, 0, shown, color=_GREY, zorder=1)
    draw_dots(ax, shown, rows, endless, BLUE, 22)
    labels = list(map(shortened, labels))
    ax.set_yticks(rows, labels, **lettering(labels))
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.set_xlabel(EVIDENCE if ranking.measure == "fisher" else ranking.measure)
    for node in map(str, ranking.words.node):
        ax.set_title(f"Collocates of \u201c{shortened(node)}\u201d", **lettering([node]))
    return figure_of(ax)


def draw_dispersion(documents: Documents, places: Positions, label: str, ax: Axes | None) -> Figure:
    """A bar for each document, as long as it is, with a tick for each occurrence."""
    lengths, numbers = np.diff(documents.starts), documents.of_tokens(places)
    ax = axes_for(ax, 1.1 + ROW_HEIGHT * min(max(len(lengths), 3), 32))
    ends = np.arange(len(lengths) + 1) - 0.5
    ax.fill_betweenx(ends.repeat(2)[1:-1], lengths.repeat(2), color=_GREY, linewidth=0)
    half = max(0.42, len(lengths) / 500)
    positions = places - documents.starts[numbers]
    ax.vlines(positions, numbers - half, numbers + half, BLUE, linewidth=0.8)
    named = range(0, len(lengths), -(-len(lengths) // _MOST_NAMED_DOCUMENTS) or 1)
    names = [shortened(basename(documents.name(i))) for i in named]
    ax.set_yticks(named, names, fontsize="small", **lettering(names))
    ax.set(xlabel="Position in the document (tokens)", xlim=(0, None), ylim=(ends[-1] + 0.1, -0.6))
    spread = f"{len(np.unique(numbers)):,} of {len(lengths):,} documents"
    title = f"\u201c{shortened(label)}\u201d: {len(places):,} in {spread}"
    ax.set_title(title, **lettering([title]))
    return figure_of(ax)
