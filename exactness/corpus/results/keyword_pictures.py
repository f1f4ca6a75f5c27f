"""Pictures of comparisons. Each names its sides, and says what the comparison assumed."""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, log, sqrt
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays.arithmetic import Floats
from ...core.measure import BY_NAME
from ...core.optional_packages import require
from ..scoring.options import USUAL_ALPHA
from ..scoring.order import members_of
from ..scoring.tables import Cells
from ..store.ragged import Mask
from .drawing import (
    BLUE,
    EVIDENCE,
    ORANGE,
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

    from .ranking import KeywordRanking

_PALE = "0.78"
_PANEL_WIDTH, _LETTERS_PER_INCH = 2.8, 15  # in inches, and in the small type of a caption
MOST_PANELS = 120
_WIDE_RANGE = 100  # of evidence, above which its axis is logarithmic


def draw_keywords(ranking: KeywordRanking, cells: Cells, top: int, ax: Axes | None) -> Figure:
    """Effect size against evidence, with the strongest words on each side named."""
    ax = axes_for(ax, 5)
    evidence, is_of_tokens = _evidence(ranking, cells, top)
    effect, directions = cells.scores(BY_NAME["log_ratio"]), cells.directions()
    # Half an occurrence in place of none can put a rare word on the wrong side of 0.
    effect = np.where(effect * directions > 0, effect, 0.0)
    passes, never = _passing(ranking), np.zeros(len(effect), bool)
    is_pale = ~passes if passes.any() else never
    draw_dots(ax, effect[is_pale], evidence[is_pale], never[is_pale], _PALE, 6)
    named: list[int] = []
    for side, colour in (directions >= 0, BLUE), (directions < 0, ORANGE):
        shown = side & ~is_pale
        draw_dots(ax, effect[shown], evidence[shown], never[shown], colour, 9)
        rows = np.flatnonzero(side & (evidence > 0))
        share = top if side.all() else (top + (colour == BLUE)) // 2
        scores = ranking.figures["score"][rows]
        is_falling = len(rows) < 2 or scores[0] >= scores[-1]
        is_best_first = (colour == BLUE) == is_falling or side.all()
        named += rows[:: 1 if is_best_first else -1][:share].tolist()
    ax.axvline(0, color="0.6", linewidth=0.6, zorder=0)
    if is_of_tokens and evidence.max(initial=0) > _WIDE_RANGE:
        ax.set_yscale("symlog", linthresh=10)
        ax.yaxis.set_major_formatter("{x:g}")
    if not len(ranking):
        ax.set(xlim=(-1, 1), xticks=[], yticks=[])
        ax.text(0.5, 0.5, "No keywords", ha="center", transform=ax.transAxes, backgroundcolor="w")
    ax.margins(x=0.12, y=0.12)
    ax.set_ylim(bottom=0)
    ax.set_ylabel(f"Evidence{' as tokens' * is_of_tokens} ({EVIDENCE})")
    target, reference = map(shortened, ranking.sides)
    sides = f"\u2190 {reference}      Effect size (log ratio)      {target} \u2192"
    ax.set_xlabel(sides, **lettering([sides]))
    caption = _caption(ranking, passes, ax.get_position().width * figure_of(ax).get_figwidth())
    ax.set_title(caption, loc="left", fontsize=8, **lettering([caption]))
    labels = _labels(ranking.take(np.array(named, np.intp)))
    _label_points(ax, labels, zip(effect[named], evidence[named]))
    return figure_of(ax)


def _evidence(ranking: KeywordRanking, cells: Cells, top: int) -> tuple[Floats, bool]:
    """Each row's -log10 p, and whether it is that of the tokens in place of the documents'.

    With few documents many rows share the smallest p, and only the tokens tell them apart.
    """
    logs, fisher = ranking.figures.get("log_pvalue"), BY_NAME["fisher"].test
    assert fisher
    if logs is None:
        return cells.log_pvalues(fisher, "two-sided") / -log(10), ranking.unit != "tokens"
    at_the_ceiling = int(np.isclose(logs, logs.min(initial=0)).sum())
    is_flat = "log_token_pvalue" in ranking.figures and at_the_ceiling > top / 2
    shown = ranking.figures["log_token_pvalue"] if is_flat else logs
    return np.nan_to_num(shown / -log(10)), is_flat


def _passing(ranking: KeywordRanking) -> Mask:
    logs = ranking.figures.get("log_adjusted_pvalue", ranking.figures.get("log_pvalue"))
    return np.ones(len(ranking), bool) if logs is None else logs <= log(USUAL_ALPHA)


def _caption(ranking: KeywordRanking, passes: Mask, inches: float) -> str:
    p = "an adjusted p" if "log_adjusted_pvalue" in ranking.figures else "a p"
    key = f" Grey rows have {p} above" if passes.any() else f" No row has {p} below"
    said = f"{key} {USUAL_ALPHA}." if not passes.all() or not len(passes) else ""
    return fill(ranking.notes[0] + said, int(inches * _LETTERS_PER_INCH))


def _labels(ranking: KeywordRanking) -> list[str]:
    return [shortened(" ".join(map(str, words))) for words in ranking.words.tuples()]


def draw_groups(ranking: KeywordRanking, top: int, ax: Axes | None) -> Figure:
    """A panel for each group, with a bar for each of its best rows."""
    if ax is not None:
        raise ValueError("each group has a panel of its own, so this picture takes no ax")
    groups = list(map(str, ranking.figures["group"]))
    places = {name: place for place, name in enumerate(dict.fromkeys(groups))}
    if len(places) > MOST_PANELS:
        raise ValueError(f"a picture has room for {MOST_PANELS} groups, not {len(places):,}")
    require("plot", "A picture", "matplotlib")
    from matplotlib import pyplot

    numbers = np.array([places[name] for name in groups], np.intp)
    panels = [rows[:top] for rows in members_of(numbers)]
    across = min(len(panels), max(3, ceil(sqrt(len(panels))))) or 1
    down, tallest = ceil(len(panels) / across) or 1, max(map(len, panels), default=1)
    size = _PANEL_WIDTH * max(across, 2), 0.9 + down * (0.6 + ROW_HEIGHT * 0.8 * tallest)
    figure, grid = pyplot.subplots(
        down, across, figsize=size, layout="constrained", squeeze=False, sharex=True
    )
    passes, scores = _passing(ranking), with_edges(ranking.figures["score"])[0]
    for rows, name, panel in zip(panels, map(shortened, places), grid.flat):
        labels = _labels(ranking.take(rows))
        panel.barh(range(len(rows)), scores[rows], color=np.where(passes[rows], BLUE, _PALE))
        panel.set_yticks(range(len(rows)), labels, **lettering(labels))
        panel.set_title(name, fontsize=9, **lettering([name]))
        panel.set_ylim(tallest - 0.4, -0.6)
        panel.tick_params(labelsize=8, left=False)
        panel.spines[["top", "right"]].set_visible(False)
    for panel in grid.flat[len(panels) :]:
        panel.set_visible(False)
    caption = _caption(ranking, passes, size[0] - 0.5)
    figure.suptitle(caption, x=0.01, ha="left", fontsize=8, **lettering([caption]))
    figure.supxlabel(EVIDENCE if ranking.measure == "fisher" else ranking.measure)
    return figure


def _label_points(ax: Axes, labels: list[str], points: Iterable[tuple[float, float]]) -> None:
    """Put each label at the nearest place that is free and inside the axes, with a line to it."""
    figure_of(ax).draw_without_rendering()
    font, frame = lettering(labels), ax.get_window_extent()
    placed: list[Any] = []
    line = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 1.5}
    spots = [(side * x, y) for y in range(-45, 91, 3) for x in (4, 16, 32, 56) for side in (1, -1)]
    spots.sort(key=lambda spot: spot[0] ** 2 + spot[1] ** 2)
    for label, point in zip(labels, points):
        text = ax.annotate(
            label, point, (0, 0), textcoords="offset points", va="center", fontsize=8, **font
        )
        outward = 1 if point[0] >= 0 else -1
        for x, y in ((outward * x, y) for x, y in spots):
            text.set(position=(x, y), ha="left" if x > 0 else "right")
            box = text.get_window_extent().padded(0.5)
            is_inside = frame.contains(*box.min) and frame.contains(*box.max)
            if is_inside and not box.count_overlaps(placed):
                placed.append(box)
                if abs(x) + abs(y) > 8:
                    ax.annotate("", point, (x, y), textcoords="offset points", arrowprops=line)
                break
        else:
            text.remove()
