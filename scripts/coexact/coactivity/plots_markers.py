"""Figures of marker coactivation. Each takes the AnnData after `tl.coactivation`, or its `uns` entry."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from coexact.coactivity.names import GROUPS
from coexact.coactivity.results import results_of
from coexact.errors import UnsupportedError
from coexact.inputs.genes import find_genes
from coexact.report.style import GREY, PALETTE, axes_or_new, legend_below, literal, styled, wrapped_panels

# Not among the first colours, which the datasets take.
GROUP_COLOURS = {"mature": PALETTE[6], "immature": PALETTE[4]}
TOP_MARKERS, MOST_PAIR_GENES = 20, 40


def _percent_active(genes: pd.DataFrame, group: str) -> pd.Series:
    return 100 * genes[f"{group}_active"] / genes[f"{group}_cells"]


@styled
def marker_activity(adata: Any) -> Figure:
    """Each gene's activity in mature against immature cells, with a panel for each analysis."""
    analyses = list(results_of(adata, "coactivation")["markers"].groupby("dataset", sort=False))
    columns = min(4, len(analyses))
    size = (2.6, 2.9) if columns > 1 else (4.6, 4.4)
    figure, axes = wrapped_panels(len(analyses), columns, size=size)
    for ax, (name, genes) in zip(axes, analyses, strict=True):
        ax.axline((0, 0), slope=1, color=GREY, linewidth=0.6)
        for marker, shade in {"": GREY, **GROUP_COLOURS}.items():
            own = genes[genes["marker"] == marker]
            percents = np.column_stack([_percent_active(own, "immature"), _percent_active(own, "mature")])
            points = np.unique(percents, axis=0)  # most genes share their spot with many others
            ax.plot(*points.T, ".", color=shade, markersize=5 if marker else 3, rasterized=True)
        ax.set(title=literal(name), xlim=(-4, 104), ylim=(-4, 104), xticks=[0, 50, 100], yticks=[0, 50, 100])
        ax.set_xlabel(f"Active, % of {genes['immature_cells'].max():,} immature cells")
        ax.set_ylabel(f"Active, % of {genes['mature_cells'].max():,} mature cells")
    legend_below(figure, {f"{group} marker": own for group, own in GROUP_COLOURS.items()} | {"other": GREY})
    return figure


def headline(markers: pd.DataFrame) -> pd.DataFrame:
    """The merged analysis, or the only one."""
    return markers[markers["dataset"] == markers["dataset"].iloc[-1]]


def strongest_markers(genes: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(genes[genes["marker"] == group].head(TOP_MARKERS) for group in GROUPS)


@styled
def marker_genes(adata: Any, genes: Iterable[str] | None = None) -> Axes:
    """How often `genes` (default: the strongest markers) are active in each group of each analysis."""
    markers = results_of(adata, "coactivation")["markers"]
    shown = headline(markers)
    if genes is None:
        shown = strongest_markers(shown)
    else:
        shown = shown.iloc[find_genes(shown.set_index("gene"), genes, what="Genes to draw")]
    if shown.empty:
        raise UnsupportedError("There are no markers to draw. Name some genes.")
    analyses = list(markers.set_index("gene").groupby("dataset", sort=False))
    rows = {
        f"{group}, {literal(name)}": _percent_active(own, group).reindex(shown["gene"])
        for group in GROUPS
        for name, own in analyses
    }
    ax = axes_or_new(None, size=(3.4 + 0.17 * len(shown), 1.5 + 0.22 * len(rows)))
    _heatmap(ax, np.array(list(rows.values())), list(rows), shown["symbol"], "Active, %", 100)
    ax.axhline(len(rows) / 2 - 0.5, color="white", linewidth=3)
    return ax


@styled
def coactivation_counts(pairs: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The table of `tl.coactivation_counts`, over all datasets, for its first 40 genes."""
    if pairs.empty:
        raise UnsupportedError("No dataset measured two of the genes, so there is nothing to draw.")
    pairs = headline(pairs)
    shown = pd.concat([pairs["gene_a"], pairs["gene_b"]]).unique()[:MOST_PAIR_GENES]
    pairs = pairs[pairs["gene_a"].isin(shown) | pairs["gene_b"].isin(shown)]
    facts = ["gene", "symbol", "active"]
    ends = pd.concat(pairs[[f"{fact}_{side}" for fact in facts]].set_axis(facts, axis=1) for side in "ab")
    # A pair counts only the datasets that measured both genes, so a gene's own count is its largest.
    genes = ends.groupby("gene").agg({"symbol": "first", "active": "max"}).loc[shown]
    counts = pairs.pivot(index="gene_a", columns="gene_b", values="coactive")
    upper = counts.reindex(index=shown, columns=shown).to_numpy(float)
    square = np.fmax(upper, upper.T)
    np.fill_diagonal(square, genes["active"])
    ax = axes_or_new(ax, size=(3.2 + 0.17 * len(genes), 2.2 + 0.17 * len(genes)))
    _heatmap(ax, square, map(literal, genes["symbol"]), genes["symbol"], "Cells", max(1, np.nanmax(square)))
    return ax


def _heatmap(
    ax: Axes, values: np.ndarray, rows: Iterable[str], genes: pd.Series, unit: str, top: float
) -> None:
    image = ax.imshow(values, cmap="viridis", vmin=0, vmax=top, aspect="auto", interpolation="nearest")
    ax.set_xticks(range(len(genes)), list(map(literal, genes)), rotation=90, fontstyle="italic")
    ax.set_yticks(range(len(values)), list(rows))
    ax.tick_params(length=0, labelsize=8)
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(image, ax=ax, label=unit, pad=0.02, aspect=12, ticks=MaxNLocator(4, integer=True))


@styled
def group_depths(adata: Any, *, ax: Axes | None = None) -> Axes:
    """The depth of mature and immature cells in each dataset."""
    cells = results_of(adata, "coactivation")["cells"]
    datasets = list(cells[cells["group"].isin(GROUPS)].groupby("dataset", sort=False))
    ax = axes_or_new(ax, size=(6, 1.3 + 0.5 * len(datasets)))
    for group, offset in zip(GROUPS, (-0.2, 0.2), strict=True):
        depths = [own.loc[own["group"] == group, "depth"] for _, own in datasets]
        boxes(ax, depths, np.arange(len(depths)) + offset, [GROUP_COLOURS[group]] * len(depths), 0.3)
    ax.set_yticks(range(len(datasets)), [literal(name) for name, _ in datasets])
    ax.set(xscale="log", xlabel="Depth (reads a cell)", ylim=(len(datasets) - 0.5, -0.5))
    legend_below(ax.get_figure(root=True), GROUP_COLOURS)
    return ax


def boxes(
    ax: Axes, samples: list[pd.Series], positions: np.ndarray, colours: list[str], width: float
) -> None:
    """Horizontal boxes: the median, the quartiles, and whiskers over the whole range."""
    for values, position, shade in zip(samples, positions, colours, strict=True):
        if len(values):
            least, lower, median, upper, most = np.percentile(values, [0, 25, 50, 75, 100])
            ax.plot([least, most], [position] * 2, color=shade, linewidth=1)
            ax.barh(position, upper - lower, width, lower, color=shade).patches[0].sticky_edges.x.clear()
            ax.plot(median, position, "o", color="white", markeredgecolor=shade, markersize=4.5)
