"""The COTAN paper's own figures, drawn from the tables of the other cotan2021 modules."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coexact.gene_space.plots_heatmap import draw_heatmap
from coexact.papers.cotan2021_published import FIGURE_2_GENES, synthetic_name
from coexact.report.labels import label_points
from coexact.report.style import BLUE, GREY, axes_or_new, colour, panels, styled


@styled
def index_heatmaps(pairs: pd.DataFrame) -> Figure:
    """Figure 2: the three indices on one colour scale."""
    figure, axes = panels(1, 3, size=(5.6, 4.3))
    indices = {"coex": "COEX", "pearson": "Pearson's r", "spearman": "Spearman's ρ"}
    limit = pairs[list(indices)].abs().max(axis=None)
    for ax, (value, label) in zip(axes.flat, indices.items(), strict=True):
        draw_heatmap(pairs, value=value, label=label, ax=ax).images[0].set_clim(-limit, limit)
        ax.set_title(label)
    return figure


@styled
def gdi_and_vst(genes: pd.DataFrame) -> Figure:
    """Figure 2C and D: both scores against expression, with their median and third quartile."""
    figure, axes = panels(1, 2, size=(5.2, 4.2))
    genes = genes[genes["vst"] > 0].assign(vst=lambda varying: np.log2(varying["vst"]))
    named = genes.dropna(subset="group")
    for ax, (score, label) in zip(
        axes.flat, {"gdi": "GDI", "vst": "log2 of the variable-gene score (vst)"}.items(), strict=True
    ):
        ax.scatter(genes["log_total"], genes[score], s=3, c=GREY, linewidths=0, rasterized=True)
        for position, group in enumerate(FIGURE_2_GENES):
            members = named[named["group"] == group]
            ax.scatter(members["log_total"], members[score], s=18, c=colour(position), label=group)
        for name, share, dashes in (("median", 0.5, "--"), ("third quartile", 0.75, ":")):
            ax.axhline(genes[score].quantile(share), c="black", ls=dashes, lw=0.8, label=name)
        ax.set(xlabel="ln of the total normalised count", ylabel=label)
        identity = named[named["group"] != "constitutive"]
        label_points(ax, identity[["log_total", score]].to_numpy(), identity["symbol"])
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure


@styled
def estimate_errors(estimates: pd.DataFrame) -> Figure:
    """ln(estimate / truth) against the truth: a row for each parameter, a column for each synthetic set."""
    designs = estimates.groupby(["clusters", "cells"])
    figure, axes = panels(2, len(designs), size=(2.6, 2.3), sharey="row", sharex="row")
    for column, ((clusters, cells), design) in zip(axes.T, designs, strict=True):
        column[0].set_title(synthetic_name(clusters, cells))
        for ax, (name, letter) in zip(column, {"nu": "ν", "lambda": "λ"}.items(), strict=True):
            truth, estimate = design.loc[design["parameter"] == name, ["truth", "estimate"]].to_numpy().T
            ax.scatter(
                np.log10(truth),
                np.log(estimate / truth),
                s=2,
                c=BLUE,
                alpha=0.3,
                linewidths=0,
                rasterized=True,
            )
            ax.axhline(0, c="black", lw=0.6)
            ax.set_xlabel(f"log10 of the true {letter}")
    for ax in axes[:, 0]:
        ax.set_ylabel("ln(estimate / truth)")
    return figure


@styled
def p_against_uniform(shares: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The table of `p_distribution`. A calibrated test follows the diagonal."""
    ax = axes_or_new(ax)
    for test in ("S", "G", "Pearson"):
        ax.loglog(shares["level"], shares[test].where(shares[test] > 0), label=test)
    ax.loglog(shares["level"], shares["level"], c="black", lw=0.8, ls="--", label="uniform")
    ax.set(xlabel="p", ylabel="Share of pairs at or below p")
    ax.legend()
    return ax


@styled
def synthetic_p_values(shares: pd.DataFrame) -> Figure:
    sets = shares.groupby("cells")
    figure, axes = panels(1, len(sets), sharey=True)
    for ax, (cells, table) in zip(axes.flat, sets, strict=True):
        p_against_uniform(table, ax).set_title(synthetic_name(1, cells))
    return figure
