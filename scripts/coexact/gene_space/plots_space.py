"""Figures of the co-expression space. Each takes an AnnData after `tl.gene_clusters`, or its tables."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from coexact.errors import InputError
from coexact.gene_space.sources import table_of
from coexact.report.labels import FONT_SIZE, LEADER, label_points, spread
from coexact.report.style import (
    GREY,
    axes_or_new,
    colours_of,
    dot_style,
    legend_dot,
    literal,
    panels,
    styled,
)
from coexact.report.trees import lay_out_tree

MAPS = {"pca": "PCA loading", "tsne": "t-SNE", "mds": "MDS"}
COLOURINGS = ("cluster", "group", "stability", "ldi")
MOST_LABELS = 40
STABILITY_EDGES = [0, 0.5, 0.8, 0.95, np.inf]
STABILITY_BANDS = {
    "below 0.5": "#D55E00",
    "0.5 to 0.8": "#FDD0A2",
    "0.8 to 0.95": "#6BAED6",
    "0.95 or more": "#08519C",
}


@styled
def gene_map(source: Any, *, basis: str = "tsne", colour_by: str = "cluster", ax: Axes | None = None) -> Axes:
    """The genes of the space by pca, tsne or mds, coloured by cluster, group, stability or ldi."""
    if basis not in MAPS or colour_by not in COLOURINGS:
        raise InputError(f"basis is one of {', '.join(MAPS)}, and colour_by one of {', '.join(COLOURINGS)}.")
    ax = axes_or_new(ax, size=(6.2, 4.2))
    genes = _in_space(source)
    if handles := _scatter(ax, genes, basis, colour_by):
        ax.legend(handles=handles, title=colour_by.capitalize(), loc="upper left", bbox_to_anchor=(1, 1))
    _label_primaries(ax, genes, basis)
    return ax


@styled
def gene_maps(source: Any) -> Figure:
    """PCA, t-SNE and MDS by cluster, and t-SNE again with the markers coloured by their linked group."""
    genes = _in_space(source)
    figure, axes = panels(2, 2, size=(4.8, 3.5))
    views = [("pca", "cluster"), ("tsne", "cluster"), ("mds", "cluster"), ("tsne", "group")]
    for ax, (basis, colour_by) in zip(axes.flat, views, strict=True):
        handles = _scatter(ax, genes, basis, colour_by)
        if basis == "tsne":
            title = "Cluster" if colour_by == "cluster" else "Linked group"
            ax.legend(handles=handles, title=title, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
        _label_primaries(ax, genes, basis)
    return figure


@styled
def gene_tree(source: Any, tree: pd.DataFrame | None = None, *, ax: Axes | None = None) -> Axes:
    """The Ward dendrogram, coloured by cluster, with the primary markers named. A table needs its `tree`."""
    if isinstance(source, pd.DataFrame) and tree is None:
        raise InputError("With the table genes.tsv, also give tree.tsv as `tree`.")
    genes = _in_space(source)
    colours = colours_of(genes["cluster"])
    genes = genes.sort_values("leaf")
    joins = table_of(source, "gene_clusters", "tree") if tree is None else tree
    places, branches = lay_out_tree(joins[["left", "right", "height", "genes"]])
    children = joins[["left", "right"]].to_numpy(int)
    clusters = list(genes["cluster"])  # of each node, if its leaves share one
    for left, right in children:
        clusters.append(clusters[left] if clusters[left] == clusters[right] else None)

    ax = axes_or_new(ax, size=(9.6, 4))
    shades = [colours.get(clusters[child], "dimgrey") for child in children.ravel()]
    ax.add_collection(LineCollection(list(branches), colors=shades, linewidths=0.6))
    top = joins["height"].max() * 1.02 if joins["height"].any() else 1
    ax.set(xlim=(-1, len(genes)), ylim=(0, top), xticks=[], ylabel="Ward distance")
    ax.legend(
        handles=_handles(genes["cluster"], colours), title="Cluster", loc="upper left", bbox_to_anchor=(1, 1)
    )
    named = _primaries(genes.assign(x=places)).sort_values("x")
    for gene, place in zip(named.itertuples(), spread(named["x"].to_numpy(), len(genes) / 55), strict=True):
        ax.annotate(
            literal(gene.symbol),
            (gene.x, 0),
            (place, -0.05),
            textcoords=("data", "axes fraction"),
            rotation=90,
            ha="center",
            va="top",
            fontsize=FONT_SIZE,
            arrowprops=LEADER | {"relpos": (0.5, 1)},
        )
    return ax


@styled
def gene_stability(source: Any, *, of: str = "cluster", ax: Axes | None = None) -> Axes:
    """The genes of each cluster, or with `of="module"` of each module, by level of stability."""
    if of not in ("cluster", "module"):
        raise InputError(f"`of` is 'cluster' or 'module', not {of!r}.")
    genes = table_of(source, f"gene_{of}s").dropna(subset=[of, "stability"])
    if genes.empty:
        raise InputError(f"No gene has a stability. It needs {of}s, and resamples above 0.")
    names = list(genes[of].unique())
    bands = pd.cut(genes["stability"], STABILITY_EDGES, right=False, labels=list(STABILITY_BANDS))
    counts = pd.crosstab(np.asarray(genes[of]), np.asarray(bands))
    counts = counts.reindex(names, columns=list(reversed(STABILITY_BANDS)), fill_value=0)
    sizes = counts.sum(axis=1)
    shares = 100 * counts.div(sizes, axis=0)
    starts = shares.cumsum(axis=1) - shares
    ax = axes_or_new(ax, size=(6.4, 1.1 + 0.25 * max(len(names), 3)))
    for band in shares:
        ax.barh(range(len(names)), shares[band], left=starts[band], color=STABILITY_BANDS[band], label=band)
    ax.set_yticks(range(len(names)), [f"{literal(name)}: {size:,.0f} genes" for name, size in sizes.items()])
    ax.set(xlim=(0, 100), ylim=(len(names) - 0.4, -0.6), xlabel=f"Genes of the {of} (%)")
    ax.legend(title="Stability", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _in_space(source: Any) -> pd.DataFrame:
    return table_of(source, "gene_clusters").dropna(subset="leaf")


def _primaries(genes: pd.DataFrame) -> pd.DataFrame:
    return genes[genes["marker"] == "primary"].nlargest(MOST_LABELS, "ldi")


def _label_primaries(ax: Axes, genes: pd.DataFrame, basis: str) -> None:
    primaries = _primaries(genes)
    points = primaries[[f"{basis}_1", f"{basis}_2"]].to_numpy()
    ax.scatter(points[:, 0], points[:, 1], s=22, facecolors="none", edgecolors="black", linewidths=0.7)
    label_points(ax, points, primaries["symbol"])


def _scatter(ax: Axes, genes: pd.DataFrame, basis: str, colour_by: str) -> list[Line2D]:
    """Draw the genes, and return the entries of a legend unless a colour bar explains the colours."""
    ax.set(xlabel=f"{MAPS[basis]} 1", ylabel=f"{MAPS[basis]} 2")
    x, y = genes[f"{basis}_1"], genes[f"{basis}_2"]
    ax.locator_params(nbins=4)
    if basis == "mds":  # its distances are the point
        ax.set_aspect("equal", "datalim")
    style = dot_style(len(genes))
    if colour_by in ("stability", "ldi"):
        dots = ax.scatter(x, y, c=genes[colour_by], **style)
        ax.figure.colorbar(dots, ax=ax, label="LDI" if colour_by == "ldi" else "Stability")
        return []
    colours = colours_of(genes["cluster"])
    if colour_by == "group":  # a group takes the colour of the cluster that is named after it alone
        groups = colours_of(pd.Series([*colours, *genes["group"].dropna()]))
        colours = {name: shade for name, shade in groups.items() if (genes["group"] == name).any()}
    labels = genes[colour_by].astype(object).fillna("none")
    colours = ({"none": GREY} if genes[colour_by].isna().any() else {}) | colours
    for name, shade in colours.items():
        ax.scatter(x[labels == name], y[labels == name], c=shade, **style)
    return _handles(labels, colours)


def _handles(labels: pd.Series, colours: dict[str, str]) -> list[Line2D]:
    return [
        legend_dot(shade, f"{literal(name)} ({(labels == name).sum():,})") for name, shade in colours.items()
    ]
