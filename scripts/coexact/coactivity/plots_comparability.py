"""Figures 3 and 4. Each takes the AnnData after `tl.comparability`, or its `uns` entry."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from coexact.coactivity.names import KINDS
from coexact.coactivity.plots_markers import boxes
from coexact.coactivity.results import results_of
from coexact.errors import UnsupportedError
from coexact.report.style import (
    GREY,
    axes_or_new,
    colours_of,
    dot_style,
    legend_below,
    letter_panels,
    literal,
    styled,
)
from coexact.report.trees import lay_out_tree

DEPTH = "Depth (reads a cell)"
GENE_COUNTS = {"detected_genes": "Non-zero genes", "active_genes": "Active genes"}
INACTIVE = "#E4E4E4"


def _scatter(ax: Axes, cells: pd.DataFrame, x: str, y: str, colours: dict[str, str]) -> None:
    size = 1.5 * dot_style(len(cells), largest=6)["s"]
    style = {"markersize": size, "markeredgewidth": 0, "alpha": 0.75, "rasterized": len(cells) > 2000}
    # The largest dataset goes first, so that it hides no other.
    for name in cells["dataset"].value_counts().index:
        own = cells[cells["dataset"] == name]
        ax.plot(own[x], own[y], ".", color=colours[name], **style)


@styled
def depth_and_activity(adata: Any) -> Figure:
    """Figure 3: how the numbers of non-zero and of active genes follow depth, and differ between datasets."""
    cells = results_of(adata, "comparability")["cells"]
    colours = colours_of(cells["dataset"])
    cells = cells[cells["depth"] > 0]
    figure, axes = pyplot.subplot_mosaic(
        "aaabbb;ccddee",
        figsize=(8.4, 4.6 + 0.25 * len(colours)),
        height_ratios=[3, 0.5 + 0.25 * len(colours)],
    )
    for name, (column, label) in zip("ab", GENE_COUNTS.items(), strict=True):
        _scatter(axes[name], cells, "depth", column, colours)
        axes[name].set(xscale="log", xlabel=DEPTH, ylabel=label)
        axes[name].yaxis.set_major_locator(MaxNLocator(5, integer=True))
    for name, (column, label) in zip("cde", (GENE_COUNTS | {"depth": DEPTH}).items(), strict=True):
        samples = [cells.loc[cells["dataset"] == dataset, column] for dataset in colours]
        boxes(axes[name], samples, np.arange(len(colours)), list(colours.values()), 0.55)
        axes[name].set(xlabel=label, ylim=(len(colours) - 0.5, -0.5), yticks=[])
    axes["c"].set_yticks(range(len(colours)), list(map(literal, colours)))
    axes["e"].set_xscale("log")
    letter_panels(axes.values())
    legend_below(figure, colours)
    return figure


@styled
def dataset_mixing(adata: Any) -> Figure:
    """Figure 4: PCA of activity (a, b) and of log2CPM (c, d), and the clustered calls (e)."""
    results = results_of(adata, "comparability")
    pca, colours = results["pca"], colours_of(results["cells"]["dataset"])
    figure = pyplot.figure(figsize=(10, 5.8))
    halves = figure.add_gridspec(1, 2, width_ratios=[1.35, 1], wspace=0.04)
    axes = list(halves[0].subgridspec(2, 2, hspace=0.06).subplots(squeeze=False).flat)
    for ax, (kind, first) in zip(axes, product(KINDS, (1, 2)), strict=True):
        _scatter(ax, pca, f"{kind}_pc{first}", f"{kind}_pc{first + 1}", colours)
        x, y = (f"PC{number} ({results['explained'][kind][number - 1]:.1%})" for number in (first, first + 1))
        ax.set(xlabel=x, ylabel=y, title=kind.capitalize())
        ax.locator_params(nbins=4)

    axes.append(figure.add_subplot(halves[1]))
    _clustered_calls(axes[-1], results, colours)
    letter_panels(axes)
    legend_below(figure, colours)
    return figure


def _clustered_calls(ax: Axes, results: Mapping[str, Any], colours: dict[str, str]) -> None:
    """From the bottom: the calls, each cell's dataset, and the tree of the cells."""
    calls = results["heatmap"].drop(columns=["gene", "symbol"]).to_numpy()
    genes, cells = calls.shape
    ax.imshow(calls, cmap=ListedColormap([INACTIVE, "black"]), aspect="auto", extent=(0, cells, 0, 1))
    bar = to_rgba_array(results["pca"].sort_values("heatmap_column")["dataset"].map(colours).tolist())
    ax.imshow(bar[None], aspect="auto", interpolation="nearest", extent=(0, cells, 1.008, 1.04))
    tree = results["tree"][["left", "right", "height", "cells"]]
    branches = lay_out_tree(tree).branches * (1, 0.13 / tree["height"].max()) + (0.5, 1.045)
    ax.add_collection(LineCollection(list(branches), color="black", linewidth=np.clip(90 / cells, 0.2, 0.6)))
    ax.set(xlabel=f"{cells:,} cells", ylabel=f"{genes:,} genes (black: active)")
    ax.set(xticks=[], yticks=[], ylim=(0, 1.18))
    ax.spines[:].set_visible(False)


@styled
def knn_accuracy(adata: Any, *, ax: Axes | None = None) -> Axes:
    """How well a cell's nearest neighbours give away its dataset. Lower means better mixed."""
    knn = results_of(adata, "comparability")["knn"]
    if knn.empty:
        raise UnsupportedError("Predicting a cell's dataset needs two datasets or more.")
    ax = axes_or_new(ax, size=(6, 3))
    for kind, face in zip(KINDS, ("black", "white"), strict=True):
        ax.plot(knn["neighbours"], 100 * knn[kind], "o-", color="black", markerfacecolor=face, label=kind)
    ax.axhline(100 * knn["largest_dataset"].iloc[0], color=GREY, linestyle="--", label="largest dataset")
    ax.set(xlabel="Neighbours (k)", ylabel="Dataset predicted, % of cells", ylim=(0, 104))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax
