"""One look for every figure."""

import math
import textwrap
from collections.abc import Callable, Iterable
from string import ascii_lowercase
from typing import Any, TypeVar

import matplotlib as mpl
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler

Drawing = TypeVar("Drawing", bound=Callable[..., Any])

# Okabe and Ito's colours, then some of Paul Tol's: both sets are safe for colour-blind readers.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255"),
    *("#999933", "#44AA99", "#AA4499", "#117733", "#661100", "#DDCC77", "#000000"),
)
BLUE, RED, GREEN = PALETTE[:3]
GREY = "#B4B4B4"

SETTINGS: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
}


def styled(draw: Drawing) -> Drawing:
    """Apply our settings while `draw` runs, and leave the user's own as they are."""
    return mpl.rc_context(SETTINGS)(draw)


def literal(name: object) -> str:
    """A user's name as a label: matplotlib would read text between two $ as a formula."""
    return str(name).replace("$", r"\$")


def short(name: object, width: int = 32, lines: int = 1) -> str:
    """A user's name as a label of at most so many characters a line."""
    return literal(textwrap.fill(str(name), width, max_lines=lines, placeholder="…"))


def colour(position: int) -> str:
    return PALETTE[position % len(PALETTE)]


def colours_of(labels: pd.Series) -> dict[str, str]:
    """A colour for each label, in the order of first appearance."""
    return {label: colour(position) for position, label in enumerate(labels.dropna().unique())}


def dot_style(count: int, largest: float = 16) -> dict[str, Any]:
    """The options of a scatter of so many points."""
    return {"s": min(max(8000 / max(count, 1), 1), largest), "linewidths": 0, "rasterized": True}


def legend_dot(shade: str, label: str = "") -> Line2D:
    return Line2D([], [], marker="o", linestyle="", color=shade, label=label)


def enlarge_dots(legend: Legend) -> None:
    """A dense scatter's dots are too small to show their colour in its legend."""
    for handle in legend.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set_sizes([20])


def legend_below(figure: Any, colours: dict[str, str]) -> None:
    handles = list(map(legend_dot, colours.values()))
    columns = max(1, int(figure.get_figwidth() / (0.4 + 0.07 * max(map(len, colours)))))
    figure.legend(handles, list(map(literal, colours)), loc="outside lower center", ncols=columns)


def letter_panels(axes: Iterable[Axes]) -> None:
    for ax, letter in zip(axes, ascii_lowercase, strict=False):
        ax.set_title(letter, loc="left", fontweight="bold")


def panels(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] = (4.2, 3.2), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its 2-D array of axes, each of `size` inches."""
    return pyplot.subplots(
        rows, columns, figsize=(size[0] * columns, size[1] * rows), squeeze=False, **options
    )


def wrapped_panels(count: int, columns: int, *, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """A figure and `count` axes, row by row. The last row may be short."""
    figure, axes = panels(math.ceil(count / columns), columns, size=size)
    for ax in axes.flat[count:]:
        ax.remove()
    return figure, list(axes.flat[:count])


def axes_or_new(ax: Axes | None, size: tuple[float, float] = (5.2, 3.8)) -> Axes:
    return ax if ax is not None else panels(size=size)[1][0, 0]
