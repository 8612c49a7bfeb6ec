"""The report's section on the COTAN paper, drawn from the tables that its other rules write."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from coexact.gene_space.plots_heatmap import draw_heatmap
from coexact.gene_space.plots_space import gene_maps, gene_tree
from coexact.gene_space.section import HEATMAP_KEY, MAPS_KEY, TREE_KEY
from coexact.papers.comparison import Comparison
from coexact.papers.cotan2021_comparisons import cortex_values, dentate_values
from coexact.papers.cotan2021_plots import estimate_errors, gdi_and_vst, index_heatmaps, synthetic_p_values
from coexact.papers.cotan2021_published import (
    CORTEX_CELLS,
    DENTATE_CELLS,
    FIGURE_2_LEVEL,
    NUCLEIC_ACID_BINDING,
)
from coexact.report.section import Section
from coexact.storage import read_json, read_table


def compare(files: Mapping[str, Path]) -> Iterator[Comparison]:
    """`files` has the folders `cortex` and `e165` and the table `clusters`, if their datasets were run."""
    if reason := why_missing(files.get("cortex"), "e175"):
        yield Comparison("E17.5: cells", CORTEX_CELLS, None, reason)
    else:
        tables = (read_table(files["cortex"] / name) for name in ("table1.tsv", "synthetic.tsv"))
        yield from cortex_values(
            read_json(files["cortex"] / "summary.json"), read_table(files["clusters"]), *tables
        )
    if reason := why_missing(files.get("e165"), "e165"):
        yield Comparison("E16.5: cells", DENTATE_CELLS, None, reason)
    else:
        yield from dentate_values(
            read_json(files["e165"] / "summary.json"), read_table(files["e165"] / "errors.tsv")
        )


def why_missing(folder: Path | None, dataset: str) -> str | None:
    if folder is None:
        return f"This needs the dataset {dataset} as config/cotan2021.yaml gives it."
    return read_json(folder / "summary.json").get("left_out")


def show_figure_2(section: Section, folder: Path, dataset: str) -> None:
    for reason in read_json(folder / "summary.json")["dropped"]:
        section.attention(f"In Figure 2 on {dataset}, {reason}")
    section.methods(
        "Pearson's and Spearman's correlations were computed on ln(1 + counts per 10,000) and tested by "
        "Fisher's z."
    )
    title = f"Figure 2 on {dataset}" + ("" if dataset == "e165" else ", which the paper doesn't draw")
    pairs, genes = folder / "pairs.tsv", folder / "genes.tsv.gz"
    caption = (
        "Red is a positive index and blue a negative one. Constitutive genes should go with no other gene."
    )
    section.figure(f"{dataset}_indices", index_heatmaps(read_table(pairs)), title, caption, data=pairs)
    caption = f"Pairs with a constitutive gene are null, the others true. A call is p < {FIGURE_2_LEVEL:g}."
    section.table(f"{dataset}_errors", folder / "errors.tsv", f"Errors of each index on {dataset}", caption)
    caption = "Each dot is a gene. A good score sets the genes of cell identity above the constitutive ones."
    title = f"Figure 2C and D on {dataset}: GDI and the variable-gene score"
    section.figure(f"{dataset}_gdi", gdi_and_vst(read_table(genes)), title, caption, data=genes)


def show_cortex(section: Section, folder: Path, clusters: Path, tree: Path) -> None:
    partners, genes = folder / "figure3b.tsv.gz", read_table(clusters)
    caption = f"The genes that go with just one of four layer markers, grouped by it. {HEATMAP_KEY}"
    section.figure("figure3b", draw_heatmap(read_table(partners)), "Figure 3B", caption, data=partners)
    section.figure("figure3cde", gene_maps(genes), "Figure 3C to E", MAPS_KEY, data=clusters)
    section.figure("figure4", gene_tree(genes, read_table(tree)), "Figure 4", TREE_KEY, data=tree)
    caption = "The markers of Loo et al. in each cluster, without the markers that built the space."
    section.table("table1", folder / "table1.tsv", "Table 1", caption)
    title = f"Clustered genes that bind nucleic acids ({NUCLEIC_ACID_BINDING})"
    section.table(
        "nucleic_acid_binding", folder / "nucleic_acid_binding.tsv", title, "Descendant terms count."
    )

    section.methods(
        "Synthetic counts were drawn from gamma-Poisson distributions fitted by moments to six Ward "
        "clusters of the E17.5 cells, or to the largest alone, with efficiencies drawn from the real "
        "estimates."
    )
    estimates, p_values = folder / "synthetic_estimates.tsv.gz", folder / "synthetic_p.tsv"
    caption = "Simulated. Each dot is a cell (above) or a gene (below); an exact estimate lies on the line."
    title = "Estimates against the truth in synthetic data"
    section.figure(
        "synthetic_estimates", estimate_errors(read_table(estimates)), title, caption, data=estimates
    )
    caption = "Simulated. Bias and SD are of ln(estimate / truth); a high GDI is one above 1.5."
    section.table("synthetic", folder / "synthetic.tsv", "The synthetic sets", caption)
    caption = (
        "Simulated, with no co-expression. A test whose curve lies above the diagonal finds too many pairs."
    )
    title = "The distribution of p in synthetic data"
    section.figure("synthetic_p", synthetic_p_values(read_table(p_values)), title, caption, data=p_values)
