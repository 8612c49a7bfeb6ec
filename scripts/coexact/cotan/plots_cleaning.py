"""The pictures of a cleaning round."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, StrMethodFormatter

from coexact.cotan.cleaning import suggest_elbow
from coexact.errors import InputError
from coexact.inputs.text import counted
from coexact.report.style import BLUE, GREY, RED, dot_style, enlarge_dots, literal, panels, styled

SHOWN_GENES = 15
LOWEST_CELLS = 400


@styled
def cleaning(cells: pd.DataFrame, genes: pd.DataFrame, *, round: int | None = None) -> Figure:
    """One round (default: the last) of the two tables from `tl.cleaning_rounds`."""
    last = cells["round"].max()
    number = last if round is None else round
    if not 1 <= number <= last:
        raise InputError(f"round is {round}; these tables have rounds 1 to {last}.")
    cells, genes = (table[table["round"] == number] for table in (cells, genes))
    figure, axes = panels(2, 2, size=(4.0, 2.9))
    _groups(axes[0, 0], cells)
    _genes_of_b(axes[0, 1], genes.head(SHOWN_GENES))
    _by_efficiency(axes[1, 0], cells)
    _lowest_efficiencies(axes[1, 1], cells["linear_nu"].to_numpy())
    return figure


def _groups(ax: Axes, cells: pd.DataFrame) -> None:
    for group, shade in (("A", GREY), ("B", RED)):
        part = cells[cells["group"] == group]
        label = f"{group}: {counted(len(part), 'cell')}"
        ax.scatter(part["pc1"], part["pc2"], color=shade, label=label, **dot_style(len(part)))
    ax.set(xlabel="PC 1 (standard deviations)", ylabel="PC 2")
    ax.set_title("Groups", loc="left")
    legend = ax.legend(
        loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, handletextpad=0, columnspacing=0.6
    )
    enlarge_dots(legend)


def _genes_of_b(ax: Axes, genes: pd.DataFrame) -> None:
    places = np.arange(len(genes))
    ax.hlines(places, genes["mean_in_a"], genes["mean_in_b"], color=GREY, linewidth=0.8)
    ax.plot(genes["mean_in_a"], places, "o", color=GREY, markersize=4, label="A")
    ax.plot(genes["mean_in_b"], places, "o", color=RED, markersize=4, label="B")
    ax.set_yticks(places, [literal(symbol[:24]) for symbol in genes["symbol"]], fontsize=7.5)
    ax.set(xlabel="Mean count over efficiency", ylim=(len(genes) - 0.4, -0.6))
    ax.set_title("Highest genes of B", loc="left")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, handletextpad=0, columnspacing=0.6)


def _by_efficiency(ax: Axes, cells: pd.DataFrame) -> None:
    cells = cells.sample(frac=1, random_state=0)  # so that the order of the input hides nothing
    low, high = cells["linear_nu"].min() / 1.05, cells["linear_nu"].max() * 1.05
    points = ax.scatter(
        cells["pc1"], cells["pc2"], c=cells["linear_nu"], norm=LogNorm(low, high), **dot_style(len(cells))
    )
    ticks = LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)) if high > 8 * low else MaxNLocator(4)
    bar = ax.inset_axes((1.02, 0, 0.035, 1))
    ax.figure.colorbar(points, cax=bar, ticks=ticks, format=StrMethodFormatter("{x:g}"))
    bar.minorticks_off()
    ax.set(xlabel="PC 1 (standard deviations)", ylabel="PC 2")
    ax.set_title("The same cells by efficiency", loc="left")


def _lowest_efficiencies(ax: Axes, nu: np.ndarray) -> None:
    lowest = np.sort(nu)[:LOWEST_CELLS]
    ax.scatter(np.arange(1, len(lowest) + 1), lowest, color=BLUE, s=7, linewidths=0)
    if (elbow := suggest_elbow(nu)) is not None:
        ax.axhline(elbow, color=RED, linestyle="--", linewidth=1, label=f"Suggested elbow: {elbow:.3g}")
        ax.legend(loc="upper left")
    ax.set(xlabel="Cells, from the least efficient", ylabel="Efficiency", ylim=(0, 1.2 * lowest[-1]))
    ax.set_title("Sorted efficiency" + (": no sharp elbow" if elbow is None else ""), loc="left")
