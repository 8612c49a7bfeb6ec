"""The report's section on gene clusters and modules."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from coexact.cotan.model import Model
from coexact.errors import UnsupportedError
from coexact.gene_space.communities import ALIKE, SMALLEST_MODULE
from coexact.gene_space.heatmaps import heatmap_table, hub_genes
from coexact.gene_space.modules import FDR, HIGH_GDI_GENES, MOST_GENES, NEIGHBOURS
from coexact.gene_space.over_representation import SMALLEST_SET, testable_sets
from coexact.gene_space.plots_heatmap import draw_heatmap
from coexact.gene_space.plots_sets import over_representation
from coexact.gene_space.plots_space import gene_maps, gene_stability, gene_tree
from coexact.gene_space.space import SECONDARY_PER_PRIMARY
from coexact.gene_space.stability import KEPT_SHARE, STABLE
from coexact.inputs.text import counted
from coexact.report.section import Section
from coexact.storage import read_json, read_table

MOSTLY = 0.9
HEATMAP_KEY = (
    "Red: the two genes are detected together more often than the cells' efficiencies explain. Blue: less "
    "often. A gene against itself is 0."
)
MAPS_KEY = (
    "Each dot is a gene; genes that lie close relate to the markers in the same way. The primary markers are "
    "named. The last panel colours only the markers, each by the group that it goes with most."
)
TREE_KEY = "Each leaf is a gene. Branches that join low down relate to the markers in the same way."


def show_modules(
    section: Section, model: Model, var: pd.DataFrame, modules: pd.DataFrame, path: Path, resolution: float
) -> None:
    section.methods(
        f"Gene modules were sought among the {HIGH_GDI_GENES:,} genes of highest GDI and those with the "
        f"strongest edges, at most {MOST_GENES:,} in all. Each gene was joined to its {NEIGHBOURS} "
        f"significant partners of highest COEX (FDR {FDR:g}), and the graph was cut by the Leiden algorithm "
        f"at resolution {resolution:g} into modules of at least {SMALLEST_MODULE} genes. Modules whose "
        f"central genes were nearly as co-expressed with each other as among themselves (ratio {ALIKE:g}) "
        "were joined."
    )
    if modules.empty:
        nothing = (
            f"No gene module was found: no {SMALLEST_MODULE} genes are tied together by significant edges."
        )
        section.finding(nothing)
        section.paragraph(nothing)
        return
    sizes = modules["module"].value_counts(sort=False)
    largest = ", ".join(sizes.index[:5]) + (" and others" if len(sizes) > 5 else "")
    section.finding(
        f"Without markers, {len(modules):,} genes fall into {counted(len(sizes), 'module')}: {largest}."
    )
    hubs, _ = heatmap_table(model, var, hub_genes(modules))
    caption = (
        f"The most central genes of the largest modules; the first gives a module its name. {HEATMAP_KEY}"
    )
    section.figure("modules", draw_heatmap(hubs), "Gene modules, found without markers", caption, data=hubs)
    caption = "Strength is the sum of COEX over a gene's links within its module."
    section.table("module_genes", path, "The genes of each module", caption)
    _show_stability(section, modules, "module", path)


def show_clusters(section: Section, files: Mapping[str, str]) -> pd.DataFrame | None:
    """Show the gene clusters and return their table, or say why there are none."""
    if "clusters" not in files:
        hint = "Name markers of the cell types you know to also get clusters of the genes that go with them:"
        section.paragraph(hint, code="cotan:\n  markers: {progenitors: [Vim, Hes1], layer I: [Reln]}")
        return None
    summary = read_json(files["summary"])
    if reason := summary.get("left_out"):
        section.attention(f"There are no gene clusters. {reason}")
        return None
    genes = read_table(files["clusters"])
    _judge_clusters(section, genes, summary)
    _draw_clusters(section, genes, summary, files)
    return genes


def _judge_clusters(section: Section, genes: pd.DataFrame, summary: dict[str, Any]) -> None:
    for reason in summary["dropped"]:
        section.attention(f"The primary marker {reason}")
    sizes = genes["cluster"].value_counts(sort=False)
    named = [f"{name} ({size:,})" for name, size in sizes.items() if not str(name).startswith("unnamed")]
    section.finding(
        f"The {sizes.sum():,} genes most tied to the markers form {counted(len(sizes), 'cluster')}"
        + (
            f"; named after their markers are {', '.join(named)}."
            if named
            else ", none with a primary marker."
        )
    )
    if summary["saturated"] > MOSTLY and sizes.min() < SMALLEST_MODULE:
        section.attention(
            f"Co-expression is so strong that {summary['saturated']:.0%} of the markers' space is at ±1, so "
            "the smallest gene clusters differ in little. Lower cotan.gene_clusters, or use the modules."
        )
    outside = genes.loc[(genes["marker"] == "primary") & genes["cluster"].isna(), "symbol"]
    if len(outside):
        section.attention(
            f"These primary markers have too low an LDI to join a cluster: {', '.join(outside)}. A larger "
            "cotan.space_share admits more genes."
        )
    section.methods(
        f"Each primary marker was joined by the {SECONDARY_PER_PRIMARY} genes with the smallest p against "
        f"it. The {summary['space_share']:.0%} of genes with the highest local differentiation index (LDI) "
        "against these markers were placed in the space of tanh(√cells · COEX) and cut into "
        f"{counted(len(sizes), 'cluster')} by Ward's method on {summary['distance'].replace('eu', 'Eu')} "
        "distances."
    )


def _draw_clusters(
    section: Section, genes: pd.DataFrame, summary: dict[str, Any], files: Mapping[str, str]
) -> None:
    path, tree = Path(files["clusters"]), read_table(files["tree"])
    first, second = summary["pca_variance"]
    caption = (
        f"{MAPS_KEY} The two principal components hold {first:.0%} and {second:.0%} of the variance, and the "
        f"stress of the MDS is {summary['mds_stress']:.1%}."
    )
    section.figure("maps", gene_maps(genes), "The markers' co-expression space", caption, data=path)
    section.figure("tree", gene_tree(genes, tree), "Gene clusters", TREE_KEY, data=files["tree"])
    clustered = genes.dropna(subset="cluster")[
        ["gene", "symbol", "cluster", "stability", "ldi", "marker", "group"]
    ]
    caption = "LDI is high for a gene that is strongly tied, with either sign, to some of the markers."
    section.table("cluster_genes", clustered, "The genes of each cluster", caption)
    _show_stability(section, genes, "cluster", path)


def show_heatmaps(section: Section, model: Model, var: pd.DataFrame, heatmaps: Mapping[str, Any]) -> None:
    for number, (title, sides) in enumerate(heatmaps.items(), 1):
        try:
            table, dropped = heatmap_table(model, var, **sides)
        except UnsupportedError as error:
            section.attention(f"The heatmap {title} is left out. {error}")
            continue
        for reason in dropped:
            section.attention(f"In the heatmap {title}, {reason}")
        section.figure(f"heatmap_{number}", draw_heatmap(table), f"COEX: {title}", HEATMAP_KEY, data=table)


def show_gene_sets(
    section: Section,
    found: pd.DataFrame,
    path: Path,
    background: pd.DataFrame,
    sets: Mapping[str, Collection[str]],
) -> None:
    if not sets:
        hint = "To learn what these genes have in common, name gene sets or turn on the Gene Ontology:"
        section.paragraph(hint, code="gene_sets: {gmt: [pathways.gmt], gene_ontology: true}")
        return
    tested = len(testable_sets(background, sets)[0])
    if not tested:
        section.attention(
            f"None of the {len(sets):,} gene sets holds {SMALLEST_SET} of this dataset's genes. Check that "
            "both are of one species and use the same kind of names."
        )
        return
    section.methods(
        "Gene sets were tested for over-representation in gene clusters and modules by the hypergeometric "
        "test, against the genes that passed COTAN's filter, with the Benjamini-Hochberg correction within "
        "each list."
    )
    if found.empty:
        section.paragraph(
            f"None of the {tested:,} gene sets tested is over-represented in a cluster or module."
        )
        return
    best = found.iloc[0]
    section.finding(
        f"{found['gene_set'].nunique():,} of {tested:,} gene sets are over-represented in a gene cluster or "
        f"module, most of all {best['gene_set']} in {best['list']}."
    )
    caption = (
        f"The best sets of each list. The background is the {len(background):,} genes that COTAN tested."
    )
    section.figure("gene_sets", over_representation(found), "Over-represented gene sets", caption, data=path)
    section.table(
        "gene_set_table", path, "All over-represented gene sets", "Fold is observed over expected overlap."
    )


def show_gene_facts(section: Section, modules: pd.DataFrame, clusters: pd.DataFrame | None) -> None:
    facts = modules[["gene", "symbol", "module", "stability"]].rename(
        columns={"stability": "module stability"}
    )
    if clusters is not None:
        names = {"ldi": "LDI", "cluster": "gene cluster", "stability": "cluster stability"}
        facts = clusters[["gene", "symbol", *names]].rename(columns=names).merge(facts, how="left")
    section.gene_facts("gene_facts", facts.round(3))


def describe_resampling(section: Section, resamples: int) -> None:
    if resamples:
        section.methods(
            f"A gene's stability is the share of {resamples} resamples, each of {KEPT_SHARE:.0%} of the "
            "cells, in which it stayed in its cluster or module."
        )


def _show_stability(section: Section, genes: pd.DataFrame, of: str, path: Path) -> None:
    scored = genes.dropna(subset="stability")
    if scored.empty:
        return
    medians = scored.groupby(of, sort=False)["stability"].median()
    if len(fragile := medians.index[medians < 0.5]):
        section.attention(
            f"Most genes of these {of}s move in most resamples of the cells: {', '.join(fragile)}."
        )
    caption = (
        f"Stability is the share of resamples of the cells in which a gene stays in its {of}. Here "
        f"{(scored['stability'] >= STABLE).mean():.0%} of the genes reach {STABLE:g}; rely on those."
    )
    section.figure(
        f"{of}_stability", gene_stability(genes, of=of), f"Stability of the {of}s", caption, data=path
    )
