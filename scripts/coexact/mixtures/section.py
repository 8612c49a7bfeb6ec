"""The report's section on a dataset's mixtures and calls."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coexact.errors import UnsupportedError
from coexact.inputs.genes import GeneIndex
from coexact.inputs.text import listed
from coexact.mixtures.examples import telling_genes
from coexact.mixtures.histograms import (
    chosen_histograms,
    context_histograms,
    gene_histograms,
    pooled_histogram,
)
from coexact.mixtures.plots import draw_context_effect, draw_gene_mixtures, draw_pooled_mixture
from coexact.mixtures.plots_depth import active_by_detected, calls_by_depth, genes_by_depth
from coexact.mixtures.slots import gene_table, log2cpm_of, summary_of
from coexact.report.section import Section
from coexact.report.style import panels, styled

if TYPE_CHECKING:
    from anndata import AnnData

MUCH_FLAGGED = 0.5  # share of genes whose deciding fit is flagged
MANY_CLOSE_VOTES = 0.05  # share of positive values
MUCH_DEPTH_EFFECT = 2  # fold of active genes a cell, between quarters of depth


def describe_mixtures(
    section: Section, adata: "AnnData", chosen: Sequence[str], markers: Sequence[str], cells: Path
) -> None:
    """Fill `section` from ternary.h5ad. `cells` is the result table of that name."""
    summary, genes = summary_of(adata), gene_table(adata)
    if "pooled" not in summary:
        raise UnsupportedError(summary["left_out"])
    has_calls = "left_out" not in summary
    if has_calls:
        _state_calls(section, adata, genes)
    else:
        section.attention(summary["left_out"])
        section.paragraph(summary["left_out"], code="mixture: {force_calls: true}")
    _show_pooled_fit(section, adata)
    _show_genes(section, adata, genes, chosen, markers)
    if has_calls and summary["settings"]["context_genes"]:
        _show_context(section, adata)
    _show_cells(section, adata, has_calls, cells)
    if summary["depth"]:
        _show_depth(section, adata, has_calls)
    section.methods(_methods(summary["settings"]))
    section.gene_facts("gene_fits", _gene_facts(adata, genes, has_calls))


def _state_calls(section: Section, adata: "AnnData", genes: pd.DataFrame) -> None:
    low, high, uncalled = genes[["low_cells", "high_cells", "uncalled_cells"]].sum()
    cells = adata.obs[adata.obs["depth"] > 0]
    if low + high:
        section.finding(
            f"The median cell has {cells['active_genes'].median():,.0f} active genes of "
            f"{cells['detected_genes'].median():,.0f} detected; {high / (low + high):.0%} of the positive "
            "values are high."
        )
    if len(cells) < adata.n_obs:
        empty = adata.obs_names.difference(cells.index)
        section.attention(f"Cells without reads take no part in the mixtures: {listed(empty)}.")
    if uncalled:
        section.attention(
            f"{uncalled:,} positive values of {(genes['uncalled_cells'] > 0).sum():,} genes have no call, "
            "since their fits would have fewer than 5 values. They count as inactive."
        )
    flagged = (genes.loc[genes["flags"] != "no_fit", "flags"] != "").mean()
    if flagged > MUCH_FLAGGED:
        section.paragraph(
            f"For {flagged:.0%} of genes the fit that decides the calls is flagged (see `flags` in "
            "genes.tsv). In shallow data that is usual: the low values are then single reads, which lie "
            "closer together than the gamma may."
        )
    if (close := close_votes(adata)) > MANY_CLOSE_VOTES:
        section.attention(
            f"For {close:.0%} of positive values the vote on low or high is close, and another seed would "
            "change about half of those calls. More `repeats` make them steadier."
        )
    if "swapped" in summary_of(adata)["pooled"]["flags"]:
        section.attention("The dataset's values show no low and high part, so its calls mean little.")
    if "forced" in summary_of(adata):
        section.attention(f"{summary_of(adata)['forced']} Calls are given because force_calls is set.")


def close_votes(adata: "AnnData") -> float:
    """The share of votes within one standard error of a tie."""
    votes, repeats = adata.layers["high_votes"].data, summary_of(adata)["settings"]["repeats"]
    if repeats == 1 or not summary_of(adata)["settings"]["context_genes"]:
        return 0
    fewest, most = (repeats - repeats**0.5) / 2, (repeats + repeats**0.5) / 2
    return (np.count_nonzero(votes > fewest) - np.count_nonzero(votes > most)) / len(votes)


def _show_pooled_fit(section: Section, adata: "AnnData") -> None:
    summary = summary_of(adata)
    fit = summary["pooled"]
    caption = (
        "Every positive value of the dataset (grey), and one mixture fitted to them all. Two humps mean that "
        f"low and high expression are distinct. Low: gamma with shape {fit['alpha']:.3g} and rate "
        f"{fit['beta']:.3g}. High: normal with mean {fit['mu']:.3g} and sd {fit['sd']:.3g}, holding "
        f"{fit['rho']:.0%} of values."
    )
    if "stray" in summary:
        caption += f" Those shares leave out the {summary['stray']['share']:.0%} of values that are stray."
    elif summary["settings"]["stray_component"]:
        caption += " The stray component found no values near zero."
    caption += " This fit is an overview: each gene has its own cut."
    histogram = pooled_histogram(adata)
    section.figure("pooled_fit", draw_pooled_mixture(adata, histogram), "All values", caption, data=histogram)


def _show_genes(
    section: Section, adata: "AnnData", genes: pd.DataFrame, chosen: Sequence[str], markers: Sequence[str]
) -> None:
    index = GeneIndex(genes.set_index("gene"))
    if absent := [name for name in chosen if not index.positions(name)]:
        section.paragraph(f"Not in this dataset, and so not drawn: {listed(absent)}.")
    positions = [position for name in chosen or markers for position in index.positions(name)]
    examples = {} if chosen and positions else telling_genes(genes.drop(positions))
    positions = list(dict.fromkeys([*positions, *examples]))
    caption = "A gene's positive values (grey) and the mixture fitted to them alone."
    if "left_out" not in summary_of(adata):
        caption += (
            " Values right of the dotted cut are high; with context, that cut comes from the fits with other "
            "genes, not from these curves."
        )
    if examples:
        reasons = ", ".join(f"{genes.at[gene, 'symbol']} ({reason})" for gene, reason in examples.items())
        caption += f" Chosen as examples: {reasons}. Choose others with mixture.show_genes."
    histograms = chosen_histograms(adata, np.array(positions))
    drawing = draw_gene_mixtures(genes.loc[positions], histograms, adata.n_obs)
    section.figure("gene_fits", drawing, "Single genes", caption, data=histograms)


def _show_context(section: Section, adata: "AnnData") -> None:
    histograms = context_histograms(adata)
    caption = (
        "The values behind each call. Alone, a gene with under 5 positive cells gets no call, and one that "
        "is high everywhere is still split in two. With context the missing calls should go, and low and "
        "high overlap less."
    )
    drawing = draw_context_effect(histograms, summary_of(adata)["settings"]["context_genes"])
    section.figure("context_effect", drawing, "What context changes", caption, data=histograms)


@styled
def _show_cells(section: Section, adata: "AnnData", has_calls: bool, cells: Path) -> None:
    figure, axes = panels(1, 1 + has_calls)
    genes_by_depth(adata, ax=axes[0, 0])
    caption = "Each point is a cell. Deeper cells tend to detect more genes."
    if has_calls:
        active_by_detected(adata, ax=axes[0, 1])
        caption += (
            " If the extra ones are called low, active genes rise less with depth (left), and the fitted "
            "line is flatter than the diagonal (right)."
        )
    if adata.uns["coexact"]["values"] != "counts":
        caption += (
            " The values are normalised, so reads are estimated: a cell's smallest value counts as one."
        )
    section.figure("genes_by_depth", figure, "Genes per cell", caption, data=cells)


def _show_depth(section: Section, adata: "AnnData", has_calls: bool) -> None:
    depth = summary_of(adata)["depth"]
    quarters = pd.DataFrame(depth["quarters"])
    caption = (
        f"Between quarters, the share of high calls differs {depth['share_fold']:.1f}-fold and the number of "
        f"active genes {depth['active_fold']:.1f}-fold. Depth explains {depth['explained_by_depth']:.1%} of "
        f"the variance of the calls, and the gene {depth['explained_by_gene']:.1%}. Values above the cut "
        "that are not called high are single or stray reads. A share that falls gently with depth is "
        "expected, since deeper cells detect more low values."
    )
    if not has_calls:
        caption = f"From a trial on a sample of genes, whose calls were not kept. {caption}"
    if not depth["judged"]:
        caption += " There are too few cells or high calls to judge the effect of depth."
    section.figure("calls_by_depth", calls_by_depth(adata), "Do calls follow depth?", caption, data=quarters)
    if has_calls and depth["judged"] and depth["active_fold"] > MUCH_DEPTH_EFFECT:
        active = ", ".join(f"{genes:.0f}" for genes in quarters["active_genes"])
        section.attention(
            "The number of active genes varies with depth: from the shallowest to the deepest quarter of "
            f"cells it is {active}. Differences between cells may reflect that."
        )


def _methods(settings: dict[str, Any]) -> str:
    sentences = [
        "Values were transformed to log2(1 + counts per million), and positive ones were called low or high "
        "by gamma-normal mixtures (Ghazanfar et al. 2016), with one cut per fit.",
        f"Each gene was fitted {settings['repeats']} times with {settings['context_genes']} random other "
        f"genes (seed {settings['seed']}), and a value was high if most fits called it so."
        if settings["context_genes"]
        else "Each gene was fitted alone.",
    ]
    if settings["stray_component"]:
        sentences.append("A third component, shared by all genes, took up stray reads near zero.")
    if settings["single_read_low"]:
        sentences.append("A single read was never called high.")
    if not settings["force_calls"]:
        sentences.append("Datasets in which depth decided the calls were given none.")
    return " ".join(sentences)


def _gene_facts(adata: "AnnData", genes: pd.DataFrame, has_calls: bool) -> pd.DataFrame:
    """The curves are those of the fit alone, since only they describe the gene's own histogram."""
    alone = {name: genes[f"alone_{name}"].round(4) for name in ("mu", "sd", "alpha", "beta", "rho")}
    calls = genes[["cut", "low_cells", "high_cells"]].round(4) if has_calls else {}
    histograms = [",".join(map(str, counts)) for counts in gene_histograms(log2cpm_of(adata)).tolist()]
    return genes[["gene", "symbol"]].assign(
        **alone, flags=genes["alone_flags"], **calls, histogram=histograms
    )
