"""The parts of the populations' section that describe one way of grouping the cells."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from coexact.errors import UnsupportedError
from coexact.gene_space.plots_sets import over_representation
from coexact.inputs.text import counted, listed
from coexact.populations.cells import POPULATION, UMAP_COLUMNS, as_labels
from coexact.populations.markers import LISTED_MARKERS
from coexact.populations.plots import population_tree, umap, uniformity
from coexact.populations.plots_genes import (
    best_rows,
    gene_set_scores,
    marker_dots,
    marker_heatmap,
    shown_markers,
)
from coexact.populations.uniformity import may_be_chance
from coexact.report.section import Section


def add_populations(
    section: Section, cells: pd.DataFrame, file: str, tested: pd.DataFrame, settings: Mapping[str, Any]
) -> None:
    """The findings, the methods text and the UMAP of the populations."""
    count, passed = len(tested), int(tested["uniform"].eq(True).sum())
    doubtful = int(may_be_chance(tested).sum())
    mixed = int(tested["uniform"].eq(False).sum()) - doubtful
    doubt = f" ({counted(doubtful, 'failure')} may be chance)" if doubtful else ""
    if count == 1:
        verdict = "passes" if passed else "fails"
        section.finding(
            f"The {len(cells):,} cells form one population, which {verdict} the uniformity test{doubt}."
        )
    else:
        section.finding(
            f"The {len(cells):,} cells form {count} populations of {tested['cells'].min():,} to "
            f"{tested['cells'].max():,} cells; {passed} passed the uniformity test{doubt}."
        )
    if 2 * mixed > count:
        section.paragraph(
            "A population that fails the uniformity test still holds co-expression of its own, but no split "
            "of it gave distinct or uniform parts. That is usual with deep sequencing, large populations "
            "and continuous change. For finer populations, raise the resolution.",
            code=f"populations:\n  resolution: {2 * settings['resolution']:g}",
        )
    rule = "their union was uniform"
    if settings["merge_by"] == "markers":
        rule = "they differed no more than a cut through noise would, or had no markers and a uniform union"
    section.methods(
        "Cells were embedded in up to 25 principal components of up to 2,000 variable genes and clustered "
        f"by Leiden's method on shared nearest neighbours (resolution {settings['resolution']:g}, seed "
        f"{settings['seed']}, at least {settings['min_cells']} cells a cluster). Clusters were split again "
        f"where that gave distinct or uniform parts, and merged where {rule}. A set of cells was uniform "
        f"if, with COTAN refitted to it, at most 1% of genes had a GDI of {settings['gdi_threshold']:g} or "
        "more. Markers were ranked by COTAN's differential expression score, with Bonferroni's correction."
    )
    section.figure(
        "umap",
        umap(cells),
        "Populations",
        "Each dot is a cell, near the cells that it resembles. Populations are numbered from the largest. "
        "Distances between separate islands mean little.",
        data=file,
    )


def add_umap_by(section: Section, cells: pd.DataFrame, values: pd.Series, name: str) -> None:
    """The UMAP coloured by a column of the metadata, which is indexed by cell."""
    column = f"{values.name} (metadata)" if values.name in cells else str(values.name)
    table = cells[["cell", *UMAP_COLUMNS]].assign(**{column: values.reindex(cells["cell"]).array})
    caption = f"The same map, coloured by the metadata column {values.name}. Grey cells have no value."
    section.figure(name, umap(table, colour_by=column), f"Cells by {values.name}", caption, data=table)


def add_agreement(section: Section, populations: pd.Series, labels: pd.Series, name: str) -> None:
    from sklearn.metrics import adjusted_rand_score  # slow to import, and idle without labels

    known = labels.notna()
    section.finding(
        f"The populations agree with the labels in {labels.name} at an adjusted Rand index of "
        f"{adjusted_rand_score(labels[known], populations[known]):.2f} (1 is identical, 0 is chance)."
    )
    counts = pd.crosstab(as_labels(labels), as_labels(populations)).add_prefix("population ")
    caption = "The number of cells with each label in each population."
    section.table(
        name, counts.rename_axis("label").reset_index(), f"{labels.name} against populations", caption
    )


class Grouping:
    """Adds the figures and tables of the populations, or of one column of labels."""

    def __init__(self, section: Section, name: str, number: int) -> None:
        self.section = section
        # File names take the column's number, since its name may hold anything.
        self._prefix, self._title = ("", "") if name == POPULATION else (f"labels{number}_", f" ({name})")
        self.name, self.noun = name, "population" if name == POPULATION else "group"

    def rows(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["grouping"] == self.name].drop(columns="grouping")

    def figure(self, name: str, drawing: Any, title: str, caption: str, data: pd.DataFrame | str) -> None:
        self.section.figure(self._prefix + name, drawing, title + self._title, caption, data=data)

    def table(self, name: str, data: pd.DataFrame, title: str, caption: str) -> None:
        self.section.table(self._prefix + name, data, title + self._title, caption)

    def add_uniformity(self, tested: pd.DataFrame) -> None:
        mixed = tested.loc[tested["uniform"].eq(False), "group"]
        if self.name != POPULATION:
            self.section.finding(
                f"{tested['uniform'].eq(True).sum()} of the {len(tested)} groups in {self.name} pass the "
                f"uniformity test{f'; failing: {listed(mixed)}' if len(mixed) else ''}."
            )
        with suppress(UnsupportedError):  # the table gives each group's reason
            caption = (
                f"COTAN is fitted to each {self.noun} alone. Left of the threshold, at most 1% of its genes "
                "show co-expression, so its cells are of one kind as far as these counts can tell."
            )
            self.figure("uniformity", uniformity(tested), "Uniformity", caption, tested)
        doubtful = tested.loc[may_be_chance(tested), "group"]
        if len(doubtful):
            self.section.paragraph(
                f"Of the {self.noun}s that fail, these may do so by chance, since independent genes in the "
                f"same cells reach about the same GDI: {listed(doubtful, 20)}."
            )
        caption = "share_above is the share of genes whose GDI reaches the threshold; up to 0.01 passes."
        self.table("uniformity", tested, "Uniformity tests", caption)

    def add_markers(self, dea: pd.DataFrame, markers: pd.DataFrame, tree: pd.DataFrame) -> None:
        if len(tree) > 1:
            caption = f"{self.noun.capitalize()}s that join further left raise and lower the same genes."
            self.figure("tree", population_tree(dea), "Tree", caption, tree)
        try:
            shown = shown_markers(dea)
        except UnsupportedError as error:
            self.section.paragraph(f"No markers{self._title}. {error}")
            return
        caption = (
            f"Each {self.noun}'s best markers. A dot's area is the share of its cells that detect the gene, "
            "and red means a higher normalised count than in all other cells."
        )
        self.figure("marker_dots", marker_dots(dea), "Markers", caption, shown)
        caption = (
            f"The same genes by COTAN's score: red where a {self.noun} detects a gene more often than the "
            "depth of its cells explains, blue where less often."
        )
        self.figure("marker_heatmap", marker_heatmap(dea), "Marker scores", caption, shown)
        caption = f"The most raised and most lowered genes of each {self.noun}."
        if self.name == POPULATION:
            caption += " The populations were found in these same counts, so p ranks genes but is too small."
        self.table("markers", markers, "Marker genes", caption)

    def add_gene_sets(
        self, scores: pd.DataFrame, file: str, found: pd.DataFrame, own: Collection[str]
    ) -> None:
        with suppress(UnsupportedError):  # there are no sets to show
            caption = (
                f"A set scores 1 if all its genes are clearly raised in a {self.noun}, and 0 if none is."
            )
            self.figure("gene_set_scores", gene_set_scores(scores, always=own), "Gene sets", caption, file)
        if len(found):
            caption = (
                f"Gene sets that hold more of a {self.noun}'s markers (up to {LISTED_MARKERS}) than chance "
                "would give, among the genes that COTAN modelled."
            )
            drawing = over_representation(found.rename(columns={"group": "list"}))
            self.figure("marker_gene_sets", drawing, "Gene sets among the markers", caption, found)


def marked_populations(dea: pd.DataFrame) -> pd.DataFrame:
    """For each gene that marks a population, the one in which it scores highest."""
    names = {"group": "marks_population", "score": "marker_score"}
    return best_rows(dea)[["gene", "symbol", *names]].rename(columns=names)
