"""The fitted mixtures: Figures 1 and 2 and additional file 1 of Ghazanfar et al. 2016."""

import math
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from coexact.inputs.genes import find_genes
from coexact.mixtures.examples import telling_genes
from coexact.mixtures.histograms import CALL_NAMES, chosen_histograms, context_histograms, pooled_histogram
from coexact.mixtures.mixture import Mixture, Stray
from coexact.mixtures.slots import gene_table, summary_of
from coexact.report.style import BLUE, GREEN, GREY, RED, axes_or_new, literal, panels, styled, wrapped_panels

if TYPE_CHECKING:
    from anndata import AnnData

PANELS_PER_ROW = 4
CALL_COLOURS = {"low": BLUE, "high": RED, "no_call": "black"}


def pooled_mixture(adata: "AnnData", *, ax: Axes | None = None) -> Axes:
    """All positive values of the dataset, and one mixture fitted to them. After `tl.ternary`."""
    return draw_pooled_mixture(adata, pooled_histogram(adata), ax)


@styled
def draw_pooled_mixture(adata: "AnnData", histogram: pd.DataFrame, ax: Axes | None = None) -> Axes:
    summary, ax = summary_of(adata), axes_or_new(ax)
    mixture = Mixture(**summary["pooled"])
    _draw_fit(ax, histogram, mixture, mixture.cut, Stray(**summary["stray"]) if "stray" in summary else None)
    zeros = _percent(1 - histogram["values"].sum() / (adata.n_obs * adata.n_vars))
    ax.set(title=f"All genes: {zeros} zeros", xlabel="log2CPM", ylabel="Positive values")
    ax.legend()
    return ax


def gene_mixtures(adata: "AnnData", genes: Sequence[str] | None = None) -> Figure:
    """Each gene's values, its mixture fitted alone, and the cut behind its calls. After `tl.ternary`.

    `genes` are IDs or symbols; by default, a few telling ones.
    """
    table = gene_table(adata)
    found = find_genes(table.set_index("gene"), [] if genes is None else genes, what="genes")
    positions = np.array(list(dict.fromkeys(found) or telling_genes(table)), np.intp)
    return draw_gene_mixtures(table.loc[positions], chosen_histograms(adata, positions), adata.n_obs)


@styled
def draw_gene_mixtures(genes: pd.DataFrame, histograms: pd.DataFrame, cells: int) -> Figure:
    """`genes` are rows of genes.tsv, and `histograms` theirs."""
    start, stop = _span(histograms)
    cuts = genes.query("0.5 < cut < inf")["cut"]
    rows = math.ceil(len(genes) / PANELS_PER_ROW)
    columns = math.ceil(len(genes) / rows)
    figure, axes = wrapped_panels(len(genes), columns, size=(max(2.6, 6 / columns), 2.1 + 0.5 / rows))
    for ax, (_, gene) in zip(axes, genes.iterrows(), strict=True):
        _draw_gene(ax, gene, histograms[histograms["gene"] == gene["gene"]], cells)
        ax.set_xlim(min([start, *cuts - 0.5]), max([stop, *cuts + 0.5]))
    for ax in axes[::columns]:
        ax.set_ylabel("Cells")
    for ax in axes[-columns:]:
        ax.set_xlabel("log2CPM")
    entries = {str(line.get_label()): line for ax in axes for line in ax.lines}
    if entries:
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=len(entries))
    return figure


def _draw_gene(ax: Axes, gene: pd.Series, histogram: pd.DataFrame, cells: int) -> None:
    fit = {field.name: gene[f"alone_{field.name}"] for field in fields(Mixture)}
    _draw_fit(ax, histogram, None if fit["flags"] == "no_fit" else Mixture(**fit), gene["cut"])
    positive = histogram["values"].sum()
    if not positive:
        ax.text(0.5, 0.5, "Not detected", transform=ax.transAxes, horizontalalignment="center")
    note = fit["flags"].replace("no_fit", "too few to fit" if positive else "").replace("_", " ")
    facts = filter(None, [f"{_percent(1 - positive / cells)} zeros", *note.split(",")])
    ax.set_title(f"{literal(gene['symbol'])}\n{', '.join(facts)}", fontsize=9)


def _draw_fit(
    ax: Axes, histogram: pd.DataFrame, mixture: Mixture | None, cut: float, stray: Stray | None = None
) -> None:
    edges, counts = _edges(histogram), histogram["values"]
    ax.stairs(counts, edges, fill=True, color=GREY, alpha=0.7)
    if mixture:
        x = np.linspace(0.02, edges[-1] + 1, 1000)
        share, scale = stray.share if stray else 0, counts.sum() * (edges[1] - edges[0])
        low, high = (density * (1 - share) * scale for density in mixture.densities(x))
        extra = stray.density(x) * scale if stray else 0
        ax.plot(x, low + high + extra, color="black", linewidth=1.8, label="Mixture")
        ax.plot(x, low, color=BLUE, linewidth=1.1, label="Low (gamma)")
        ax.plot(x, high, color=RED, linewidth=1.1, label="High (normal)")
        if stray:
            ax.plot(x, extra, color=GREEN, linewidth=1.1, label="Stray")
    if np.isfinite(cut):
        ax.axvline(cut, color="black", linestyle=":", linewidth=1, label="Cut")
    # A narrow component's peak must not flatten the histogram.
    ax.set(xlim=_span(histogram), ylim=(0, min(ax.get_ylim()[1], 1.6 * counts.max()) or 1))
    ax.yaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter=StrMethodFormatter("{x:,.0f}"))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def context_effect(adata: "AnnData") -> Figure:
    """The values of each call, with genes fitted alone and with context. After `tl.ternary`."""
    return draw_context_effect(context_histograms(adata), summary_of(adata)["settings"]["context_genes"])


@styled
def draw_context_effect(histograms: pd.DataFrame, context_genes: int) -> Figure:
    figure, axes = panels(1, 2, sharex=True, sharey=True)
    titles = {"alone": "Each gene alone", "context": f"With {context_genes} context genes"}
    for ax, (mode, title) in zip(axes.flat, titles.items(), strict=True):
        for call in CALL_NAMES.values():
            counts, colour = histograms[f"{mode}_{call}"], CALL_COLOURS[call]
            label = f"{call.replace('_', ' ').capitalize()}: {counts.sum():,}"
            fill = (colour, 0 if call == "no_call" else 0.15)
            style = {"facecolor": fill, "edgecolor": colour, "linewidth": 1}
            ax.stairs(counts, _edges(histograms), fill=True, label=label, **style)
        ax.set(title=title, xlabel="log2CPM")
        ax.legend(loc="upper left")
    values = histograms.filter(like="alone_").sum(axis=1)
    ax.set(xlim=_span(histograms.assign(values=values)), ylim=(0, 1.35 * ax.get_ylim()[1]))
    axes[0, 0].set_ylabel("Positive values")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return figure


def _edges(histogram: pd.DataFrame) -> np.ndarray:
    return np.append(histogram["from"], histogram["to"].iloc[-1])


def _span(histogram: pd.DataFrame) -> tuple[float, float]:
    filled = histogram[histogram["values"] > 0] if histogram["values"].any() else histogram
    return max(0, filled["from"].min() - 1), filled["to"].max() + 1


def _percent(share: float) -> str:
    """Whole percent, unless that would pass a few values off as none."""
    return ">99%" if 0.99 < share < 1 else "<1%" if 0 < share < 0.01 else f"{share:.0%}"
