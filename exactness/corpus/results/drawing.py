"""What all the pictures share. matplotlib is imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.optional_packages import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# These two stay apart for the colour-blind and in grey.
BLUE, ORANGE = "#0072B2", "#E69F00"
_WIDTH, ROW_HEIGHT = 6.5, 0.21  # in inches
_LONGEST_LABEL = 40
EVIDENCE = r"$-\log_{10}\,p$"


def axes_for(ax: Axes | None, height: float) -> Axes:
    if ax is None:
        require("plot", "A picture", "matplotlib")
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(_WIDTH, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def figure_of(ax: Axes) -> Figure:
    return ax.figure.figure  # the whole figure, even from a subfigure


def with_edges(values: Any) -> tuple[Any, Any]:
    """The values with the infinite ones just beyond the others, and which those are."""
    edge = 1.1 * max(np.abs(values[np.isfinite(values)]).max(initial=0), 1)
    return np.clip(values, -edge, edge), np.isinf(values)


def draw_dots(ax: Axes, x: Any, y: Any, endless: Any, colour: str, size: int) -> None:
    many = len(x) > 2000  # so many shapes would make a vector file slow
    for rows, marker in (~endless, "o"), (endless & (x > 0), ">"), (endless & (x < 0), "<"):
        options = {"linewidths": 0, "alpha": 0.5 if many else 1, "rasterized": many}
        ax.scatter(x[rows], y[rows], size, colour, marker=marker, **options)  # type: ignore[arg-type]


def shortened(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "\u2026"


def lettering(labels: Sequence[str]) -> dict[str, Any]:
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
