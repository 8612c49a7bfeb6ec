"""The part of the populations' section that joins COTAN's results with the ternary calls."""

from collections.abc import Mapping

import pandas as pd

from coexact.populations.plots_genes import edge_coactivity
from coexact.populations.section_groups import Grouping
from coexact.populations.uniqueness import MOST_PAIRS
from coexact.report.section import Section

SHOWN_PER_GROUP = 10


def add_unique(part: Grouping, genes: pd.DataFrame, pairs: pd.DataFrame, rule: Mapping[str, float]) -> None:
    where = (
        f"in at least {rule['active_percent']:g}% of a {part.noun}'s cells and in under "
        f"{rule['rare_percent']:g}% of the others"
    )
    part.section.paragraph(
        f"By {part.name}, {len(genes):,} genes are active {where}. {len(pairs):,} pairs (at most "
        f"{MOST_PAIRS} a {part.noun} are kept) are coactive in that way although neither gene is unique."
    )
    for kind, table in (("genes", genes), ("pairs", pairs)):
        if len(table):
            caption = f"Up to {SHOWN_PER_GROUP} for each {part.noun}; populations/unique_{kind}.tsv has all."
            best = table.groupby("group", sort=False).head(SHOWN_PER_GROUP)
            part.table(f"unique_{kind}", best, f"Uniquely active {kind}", caption)


def add_edges(section: Section, edges: pd.DataFrame, file: str, rule: Mapping[str, float]) -> None:
    section.methods(
        "A gene or pair was unique to a group of cells if its ternary calls were high in at least "
        f"{rule['active_percent']:g}% of that group and in under {rule['rare_percent']:g}% of the other "
        "groups, with a Bonferroni-adjusted p below 0.05 in Fisher's test."
    )
    positive = edges[edges["coex"] > 0]
    if len(positive):
        section.finding(
            f"{(positive['coactive'] > positive['expected']).sum():,} of the {len(positive):,} edges with "
            "positive COEX join genes that are also coactive more often than independent genes would be."
        )
    if len(edges):
        section.figure(
            "edge_coactivity",
            edge_coactivity(edges),
            "Co-expression and coactivity",
            "COTAN's edges, by COEX and by how much more often their two genes are both high than "
            "independent genes would be. The methods agree at the upper right and the lower left. Edges "
            "near the horizontal line rest on low counts, which COTAN uses and the ternary calls don't.",
            data=file,
        )
