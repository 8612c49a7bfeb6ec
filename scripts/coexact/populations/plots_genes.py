"""Figures of genes in groups of cells: markers, gene-set scores, and coactivity along edges."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from coexact.errors import UnsupportedError
from coexact.inputs.genes import find_genes
from coexact.populations.markers import checked, genes_in, raised, wide
from coexact.populations.plots import ROW_INCHES, rows_height
from coexact.report.style import GREY, axes_or_new, short, styled

MOST_GENES = 50
MOST_SETS = 30
SMALLEST_SET = 3
FULL_DOT = 110


@styled
def marker_dots(dea: pd.DataFrame, *, genes: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
    """Share of cells (area) and fold change (colour) of `genes`, by default each group's best markers."""
    shown = _chosen(checked(dea), genes)
    shares, changes = (
        wide(shown, column)[shown["gene"].unique()] for column in ("detected_in", "log10_fold_change")
    )
    ax = _gene_axes(ax, shown, shares)
    rows, columns = np.indices(shares.shape).reshape(2, -1)
    areas = FULL_DOT * shares.to_numpy().ravel()
    dots = ax.scatter(
        columns,
        rows,
        areas,
        changes.to_numpy().ravel(),
        edgecolors="grey",
        linewidths=0.3,
        **_diverging(changes),
    )
    _colour_bar(ax, dots, "log10 fold change")
    keys = [ax.scatter([], [], FULL_DOT * share, color=GREY, label=f"{share:.0%}") for share in (0.1, 0.5, 1)]
    ax.legend(
        handles=keys, title="Cells that detect the gene", ncols=3, loc="lower left", bbox_to_anchor=(0, 1)
    )
    return ax


@styled
def marker_heatmap(dea: pd.DataFrame, *, genes: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
    """The score of `genes`, by default each group's best markers, in every group."""
    shown = _chosen(checked(dea), genes)
    scores = wide(shown, "score")[shown["gene"].unique()]
    ax = _gene_axes(ax, shown, scores)
    _colour_bar(ax, ax.imshow(scores, aspect="auto", interpolation="none", **_diverging(scores)), "Score")
    return ax


def best_rows(dea: pd.DataFrame) -> pd.DataFrame:
    """For each gene that is raised in some group, the row of its highest score."""
    return raised(dea).sort_values("score", ascending=False, kind="stable").drop_duplicates("gene")


def shown_markers(dea: pd.DataFrame) -> pd.DataFrame:
    """The rows, in every group, of as many of each group's best markers as a figure has room for."""
    best = best_rows(dea).sort_index()
    if best.empty:
        raise UnsupportedError("No gene is detected significantly more often in one group.")
    each = int(np.clip(MOST_GENES // best["group"].nunique(), 1, 10))
    return _rows_of(dea, best.groupby("group", sort=False).head(each)["gene"][: 2 * MOST_GENES])


def _chosen(dea: pd.DataFrame, genes: Sequence[str] | None) -> pd.DataFrame:
    if genes is None:
        return shown_markers(dea)
    var = genes_in(dea)
    return _rows_of(dea, var.index[find_genes(var, genes, what="The genes that COTAN modelled")].unique())


def _rows_of(dea: pd.DataFrame, genes: Collection[str]) -> pd.DataFrame:
    ranks = dea["gene"].map({gene: rank for rank, gene in enumerate(genes)}).dropna()
    return dea.loc[ranks.sort_values(kind="stable").index]


def _gene_axes(ax: Axes | None, shown: pd.DataFrame, values: pd.DataFrame) -> Axes:
    groups, genes = values.shape
    ax = axes_or_new(ax, size=(max(2.2 + 0.17 * genes, 4.6), rows_height(max(groups, 4)) + 0.6))
    symbols = genes_in(shown)["symbol"][values.columns]
    ax.set_xticks(range(genes), [short(symbol, 20) for symbol in symbols], rotation=90, fontsize=8)
    ax.set_yticks(range(groups), map(short, values.index))
    ax.set(xlim=(-0.5, genes - 0.5), ylim=(groups - 0.5, -0.5))
    return ax


def _diverging(values: pd.DataFrame) -> dict[str, Any]:
    reach = max(np.abs(values.to_numpy()).max(), 0.1)
    return {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}


def _colour_bar(ax: Axes, shades: Any, label: str) -> None:
    ax.figure.colorbar(
        shades, cax=ax.inset_axes((1.02, 0, 0.14 * ax.figure.dpi / ax.figure.bbox.width, 1)), label=label
    )


@styled
def gene_set_scores(table: pd.DataFrame, *, always: Collection[str] = (), ax: Axes | None = None) -> Axes:
    """The table of `tl.gene_set_scores`. Of many sets: those in `always`, and each group's best."""
    table = table[table["genes_found"] > 0]
    if table.empty:
        raise UnsupportedError("No gene set holds any of the modelled genes.")
    names, groups = table["gene_set"].unique(), table["group"].unique()
    if len(names) > MOST_SETS:
        ranked = table[table["genes_found"] >= SMALLEST_SET].sort_values(
            "score", ascending=False, kind="stable"
        )
        best = ranked.groupby("group", sort=False).head(max(1, MOST_SETS // len(groups))).sort_index()
        names = pd.unique(np.array([*(name for name in always if name in names), *best["gene_set"]], object))
        if not len(names):
            raise UnsupportedError(f"No gene set holds {SMALLEST_SET} of the modelled genes.")
    scores = table.pivot(index="gene_set", columns="group", values="score").loc[names, groups]
    ax = axes_or_new(ax, size=(4.4 + ROW_INCHES * max(len(groups), 4), rows_height(max(len(names), 4))))
    shades = ax.imshow(scores, aspect="auto", interpolation="none", cmap="Blues", vmin=0, vmax=1)
    upright = max(len(str(group)) for group in groups) <= 2
    ax.set_xticks(range(len(groups)), map(short, groups), rotation=0 if upright else 90)
    ax.set_yticks(range(len(names)), [short(name.replace("_", " "), 50) for name in names], fontsize=8)
    _colour_bar(ax, shades, "Gene-set score")
    return ax


@styled
def edge_coactivity(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """COEX against coactivity, from the table of `tl.edge_coactivity`."""
    if table.empty:
        raise UnsupportedError("There are no edges.")
    ax = axes_or_new(ax)
    excess = np.log2((table["coactive"] + 1) / (table["expected"] + 1))
    counts, *edges = np.histogram2d(table["coex"], excess, 70)
    shades = ax.pcolormesh(*edges, counts.T, norm=LogNorm(1, max(counts.max(), 10)), rasterized=True)
    ax.figure.colorbar(shades, ax=ax, label="Edges")
    ax.use_sticky_edges = False
    ax.axhline(0, color=GREY, linewidth=0.8, zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    ax.set(xlabel="COEX", ylabel="log2 (coactive + 1) / (expected + 1)")
    return ax
