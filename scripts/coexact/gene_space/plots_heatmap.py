"""Heatmaps of COEX."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from coexact.errors import UnsupportedError, logger
from coexact.gene_space.heatmaps import MOST_NAMED, heatmap_table, hub_genes
from coexact.gene_space.markers import GeneLists
from coexact.gene_space.sources import fit_in, table_of
from coexact.report.labels import spread
from coexact.report.style import axes_or_new, literal, styled

if TYPE_CHECKING:
    from anndata import AnnData

INCHES_PER_GENE = 0.115


def coex_heatmap(
    adata: "AnnData", rows: GeneLists, columns: GeneLists | None = None, *, ax: Axes | None = None
) -> Axes:
    """After `tl.cotan`: COEX of genes, in one list or in named groups, against themselves or others."""
    fit = fit_in(adata)
    table, dropped = heatmap_table(fit.model, fit.var, rows, columns)
    for reason in dropped:
        logger.warning(reason)
    return draw_heatmap(table, ax=ax)


def gene_modules(adata: "AnnData", *, ax: Axes | None = None) -> Axes:
    """After `tl.gene_modules`: COEX among the most central genes of the largest modules."""
    hubs = hub_genes(table_of(adata, "gene_modules"))
    if not hubs:
        raise UnsupportedError("No gene module was found, so there is nothing to draw.")
    return coex_heatmap(adata, hubs, ax=ax)


@styled
def draw_heatmap(
    table: pd.DataFrame, *, value: str = "coex", label: str = "COEX", ax: Axes | None = None
) -> Axes:
    """Draw the column `value` of a table in the form of `heatmap_table`."""
    rows, columns = (_side(table, side) for side in "ab")
    values = table[value].to_numpy().reshape(len(rows), len(columns))
    width, height = (np.clip(INCHES_PER_GENE * len(side), 1, 6.6) for side in (columns, rows))
    ax = axes_or_new(ax, size=(max(width, 2.4) + 2.6, max(height, min(2.4, 0.4 * len(rows))) + 1.5))
    limit = np.nanmax(np.abs(values), initial=0.01)
    image = ax.imshow(values, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label=label, shrink=0.7, pad=0.02)
    ax.spines[:].set_visible(True)
    ax.tick_params(length=0, labelsize=6.5 if max(values.shape) > 25 else 8)
    _mark_genes(ax.yaxis, ax.axhline, rows, rotation=0)
    _mark_genes(ax.xaxis, ax.axvline, columns, rotation=90)
    if rows["group"].any():
        _name_groups(ax.secondary_yaxis("right"), rows, height, rotation=0)
    if columns["group"].any() and not columns.equals(rows):
        spans = columns["group"].value_counts() * width / len(columns)
        fits = (spans > 0.08 * spans.index.str.len()).all()
        _name_groups(ax.secondary_xaxis("top"), columns, width, rotation=0 if fits else 90)
    return ax


def _side(table: pd.DataFrame, side: str) -> pd.DataFrame:
    genes = table[[f"group_{side}", f"gene_{side}", f"symbol_{side}"]].drop_duplicates(ignore_index=True)
    return genes.set_axis(["group", "gene", "symbol"], axis=1).fillna("")


def _mark_genes(axis: Axis, divide: Callable[..., Any], side: pd.DataFrame, *, rotation: int) -> None:
    named = side if len(side) <= MOST_NAMED else side.iloc[:0]
    axis.set_ticks(named.index, list(map(literal, named["symbol"])), rotation=rotation)
    for start in side.drop_duplicates("group").index[1:]:
        divide(start - 0.5, color="black", linewidth=0.5)


def _name_groups(outer: Any, side: pd.DataFrame, inches: float, *, rotation: int) -> None:
    middles = side.index.to_series().groupby(side["group"], sort=False).mean()
    positions = spread(middles.to_numpy(), INCHES_PER_GENE / inches * len(side)).clip(-0.5, len(side) - 0.5)
    outer.set_ticks(
        positions, list(map(literal, middles.index)), fontsize=8, fontweight="bold", rotation=rotation
    )
    outer.tick_params(length=0)
