"""Figures of COTAN's model, of GDI and of the null check."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from coexact.cotan.gdi import CONSTITUTIVE_GDI
from coexact.cotan.null_check import OURS
from coexact.cotan.slots import var_of
from coexact.errors import InputError, UnsupportedError
from coexact.inputs.genes import find_genes
from coexact.report.labels import label_points
from coexact.report.style import BLUE, GREY, RED, axes_or_new, dot_style, enlarge_dots, panels, styled

if TYPE_CHECKING:
    from anndata import AnnData

NAMED_GENES = 10


@styled
def gdi(
    data: "AnnData | pd.DataFrame", *, genes: Iterable[str] | None = None, ax: Axes | None = None
) -> Axes:
    """GDI against expression, from an AnnData or genes.tsv. Names `genes` (default: those of highest GDI)."""
    table = _genes(data)
    ax = axes_or_new(ax, size=(6.4, 4.2))
    above = table["gdi"] >= CONSTITUTIVE_GDI
    for chosen, shade, side in ((above, BLUE, "at least"), (~above, GREY, "below")):
        label = f"GDI {side} {CONSTITUTIVE_GDI}: {chosen.sum():,} genes"
        x, y = table.loc[chosen, "log_normalised_total"], table.loc[chosen, "gdi"]
        ax.scatter(x, y, color=shade, label=label, **dot_style(len(table) // 3))
    for share, name, style in ((0.75, "Third quartile", ":"), (0.5, "Median", "--")):
        level = table["gdi"].quantile(share)
        ax.axhline(level, color="black", linestyle=style, linewidth=0.8, label=f"{name}: {level:.2f}")
    ax.set(xlabel="ln of the gene's total normalised count", ylabel="GDI")
    ax.margins(x=0.06)
    ax.set_ylim(bottom=table["gdi"].min() - 0.1, top=table["gdi"].max() + np.ptp(table["gdi"]) / 4 + 0.1)
    enlarge_dots(ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2))
    if genes is None:
        named = table[above].nlargest(NAMED_GENES, "gdi")
    else:
        named = table.iloc[find_genes(table, genes, what="genes (of those that pass COTAN's filters)")]
    points = named[["log_normalised_total", "gdi"]].to_numpy()
    ax.scatter(points[:, 0], points[:, 1], color=RED, s=12, linewidths=0)
    label_points(ax, points, named["symbol"])
    return ax


@styled
def cotan_model(data: "AnnData | pd.DataFrame", cells: pd.DataFrame | None = None) -> Figure:
    """Efficiencies and dispersions, from an AnnData, or from genes.tsv and cells.tsv."""
    if isinstance(data, pd.DataFrame) and cells is None:
        raise InputError("With the table genes.tsv, also give cells.tsv as `cells`.")
    genes = _genes(data)
    cells = data.obs if cells is None else cells
    nu = cells["nu"].dropna()
    figure, ((left, right),) = panels(1, 2, size=(4.0, 3.0))
    left.hist(nu, np.geomspace(nu.min() / 1.1, nu.max() * 1.1, 41), color=BLUE)
    left.set(xscale="log", xlabel="Efficiency ν", ylabel="Cells")
    if nu.max() < 100 * nu.min():
        left.xaxis.get_major_locator().set_params(subs=(1, 2, 5))
    left.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    left.tick_params(axis="x", which="minor", labelbottom=False)

    negative = genes["dispersion"] < 0
    right.set(xscale="log", yscale="symlog", xlabel="Mean λ", ylabel="Dispersion")
    for chosen, shade, name in ((~negative, BLUE, "Positive"), (negative, RED, "Negative")):
        x, y = genes.loc[chosen, "lambda"], genes.loc[chosen, "dispersion"]
        right.scatter(x, y, color=shade, label=f"{name}: {chosen.mean():.0%}", **dot_style(len(genes)))
    right.yaxis.get_major_locator().set_params(subs=(1, 3))
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    enlarge_dots(right.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, handletextpad=0))
    return figure


@styled
def null_check(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The table from `tl.null_check`: the pairs that each test finds, against those that chance gives."""
    if table.empty:
        raise UnsupportedError("Too few genes are left in the null, so there is nothing to draw.")
    ax = axes_or_new(ax, size=(5.6, 3.8))
    ax.set(xscale="log", xlabel="Threshold on p", ylabel="Null pairs below the threshold")
    ax.set_yscale("symlog", linthresh=1, linscale=0.5)
    for test, rows in table.groupby("test", sort=False):
        label = f"{test}: {rows['false_edges'].iloc[0]:,} false edges"
        shade = BLUE if test == OURS else RED
        ax.plot(
            rows["p_below"], rows["pairs_found"], "o-", color=shade, markersize=4, label=label, clip_on=False
        )
    expected = table.groupby("p_below", sort=False)["pairs_expected"].first()
    ax.plot(expected.index, expected, "--", color="black", linewidth=1, label="Expected by chance")
    ax.invert_xaxis()
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1))
    return ax


def _genes(data: "AnnData | pd.DataFrame") -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data.set_index("gene")
    return data.var.assign(symbol=var_of(data)["symbol"]).dropna(subset="gdi")
