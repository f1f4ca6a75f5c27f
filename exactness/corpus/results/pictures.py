"""Pictures of rankings and concordances, through matplotlib, which is imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import basename
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.optional_packages import require
from ..store.contents import Documents
from ..store.ragged import Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from .ranking import Ranking

# These two stay apart for the colour-blind and in grey.
_BLUE, _ORANGE, _GREY = "#0072B2", "#E69F00", "0.88"
_WIDTH, _ROW_HEIGHT = 6.5, 0.21  # in inches
_LONGEST_LABEL, _MOST_NAMED_DOCUMENTS = 40, 40
_EVIDENCE = r"$-\log_{10}\,p$"


def draw_scores(ranking: Ranking, ax: Axes | None) -> Figure:
    """A dot for each row's score, best at the top."""
    labels = [
        " ".join(map(str, words[len(ranking.words.node) :])) for words in ranking.words.tuples()
    ]
    if "relation" in ranking.figures:
        labels = [f"{x} ({y})" for x, y in zip(labels, ranking.figures["relation"])]
    ax = _axes(ax, 0.9 + _ROW_HEIGHT * max(len(labels), 4))
    scores, rows = ranking.figures.get("score", ranking.figures["count"]), np.arange(len(labels))
    shown, endless = _with_edges(scores)
    ax.hlines(rows, 0, shown, color=_GREY, zorder=1)
    _dots(ax, shown, rows, endless, _BLUE, 22)
    labels = list(map(_shortened, labels))
    ax.set_yticks(rows, labels, **_lettering(labels))
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.set_xlabel(_EVIDENCE if ranking.measure == "fisher" else ranking.measure)
    for node in map(str, ranking.words.node):
        ax.set_title(f"Collocates of \u201c{_shortened(node)}\u201d", **_lettering([node]))
    return _figure(ax)


def draw_dispersion(documents: Documents, places: Ints, label: str, ax: Axes | None) -> Figure:
    """A bar for each document, as long as it is, with a tick for each occurrence."""
    lengths, numbers = np.diff(documents.starts), documents.of_tokens(places)
    ax = _axes(ax, 1.1 + _ROW_HEIGHT * min(max(len(lengths), 3), 32))
    ends = np.arange(len(lengths) + 1) - 0.5
    ax.fill_betweenx(ends.repeat(2)[1:-1], lengths.repeat(2), color=_GREY, linewidth=0)
    half = max(0.42, len(lengths) / 500)
    ax.vlines(
        places - documents.starts[numbers], numbers - half, numbers + half, _BLUE, linewidth=0.8
    )
    named = range(0, len(lengths), -(-len(lengths) // _MOST_NAMED_DOCUMENTS) or 1)
    names = [_shortened(basename(documents.name(i))) for i in named]
    ax.set_yticks(named, names, fontsize="small", **_lettering(names))
    ax.set(xlabel="Position in the document (tokens)", xlim=(0, None), ylim=(ends[-1] + 0.1, -0.6))
    title = (
        f"\u201c{_shortened(label)}\u201d: {len(places):,} in {len(set(numbers.tolist())):,} of "
        f"{len(lengths):,} documents"
    )
    ax.set_title(title, **_lettering([title]))
    return _figure(ax)


def _axes(ax: Axes | None, height: float) -> Axes:
    if ax is None:
        require("plot", "A picture", "matplotlib")
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(_WIDTH, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _figure(ax: Axes) -> Figure:
    return ax.figure.figure  # the whole figure, even from a subfigure


def _with_edges(values: Any) -> tuple[Any, Any]:
    """The values with the infinite ones just beyond the others, and which those are."""
    edge = 1.1 * max(np.abs(values[np.isfinite(values)]).max(initial=0), 1)
    return np.clip(values, -edge, edge), np.isinf(values)


def _dots(ax: Axes, x: Any, y: Any, endless: Any, colour: str, size: int) -> None:
    many = len(x) > 2000  # so many shapes would make a vector file slow
    for rows, marker in (~endless, "o"), (endless & (x > 0), ">"), (endless & (x < 0), "<"):
        options = {"linewidths": 0, "alpha": 0.5 if many else 1, "rasterized": many}
        ax.scatter(x[rows], y[rows], size, colour, marker=marker, **options)  # type: ignore[arg-type]


def _shortened(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "\u2026"


def _lettering(labels: Sequence[str]) -> dict[str, Any]:
    """Text options that show words as they are, with installed fonts for the letters they need."""
    from matplotlib import font_manager, rcParams

    families = list(rcParams["font.family"])
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    missing = {ord(c) for c in "".join(labels) if c.isprintable()} - usual.get_charmap().keys()
    fonts = [x for x in font_manager.fontManager.ttflist if x.weight == 400 and x.style == "normal"]
    for font in sorted(fonts, key=lambda x: ("Sans" not in x.name, x.name)) if missing else ():
        if not font.name.startswith(("Last Resort", "cm", "STIX")):
            if found := missing & font_manager.get_font(font.fname).get_charmap().keys():
                families.append(font.name)
                missing -= found
            if not missing:
                break
    return {"fontfamily": families, "parse_math": False}
