"""The report's section on marker coactivation and the coactivation counts of chosen genes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from coexact.coactivity.names import GROUPS, LITTLE_INFORMATION, MARKERS_LINE, MERGED
from coexact.coactivity.plots_markers import (
    MOST_PAIR_GENES,
    TOP_MARKERS,
    coactivation_counts,
    group_depths,
    headline,
    marker_activity,
    marker_genes,
    strongest_markers,
)
from coexact.coactivity.results import read_results
from coexact.errors import UnsupportedError
from coexact.report.section import Section

TEST_TEXT = {
    "depth": "an exact test stratified by dataset and by bands of depth",
    "dataset": "an exact test stratified by dataset",
    "pooled": "Fisher's exact test on all cells pooled",
}


def describe_coactivation(
    section: Section, markers: Mapping[str, Any], pairs: Mapping[str, Any], analyses: list[str]
) -> None:
    """`markers` and `pairs` hold each analysis's files, if it was asked for. Either may be left out alone."""
    reasons = []
    try:
        if not markers:
            raise UnsupportedError(f"No markers are set. A line like this turns the tests on: {MARKERS_LINE}")
        results = read_results(markers, "markers", "merged_only", "analyses", "cells")
        by_analysis = dict(zip(analyses, markers["markers"], strict=True))
        _describe_markers(section, results, {**markers, "markers": by_analysis})
    except UnsupportedError as error:
        reasons.append(str(error))
    try:
        if pairs:
            _describe_pairs(section, read_results(pairs, "pairs"), pairs["pairs"])
    except UnsupportedError as error:
        reasons.append(str(error))
    parts = 2 if pairs else 1
    if len(reasons) == parts:
        raise UnsupportedError(" ".join(dict.fromkeys(reasons)))
    for reason in reasons:
        section.attention(f"Part of the coactivation analysis is left out. {reason}")


def _describe_markers(section: Section, results: dict[str, Any], files: Mapping[str, Any]) -> None:
    markers, settings, symbols = results["markers"], results["settings"], results["marker_symbols"]
    main = headline(markers)
    name = main["dataset"].iloc[0]
    analyses = results["analyses"].set_index(["dataset", "group"])
    mature, immature = (analyses.loc[name, group] for group in GROUPS)
    section.finding(
        f"{'With the datasets merged' if name == MERGED else f'In {name}'}, "
        f"{mature['markers_without_defining']:,.0f} other genes are coactive with {symbols['mature']} "
        f"({mature['cells']:,.0f} mature cells) and {immature['markers_without_defining']:,.0f} with "
        f"{symbols['immature']} ({immature['cells']:,.0f} immature cells)."
    )
    for note in [*results["notes"], *_warnings(results)]:
        section.attention(f"Markers: {note}")
    section.methods(
        f"Cells with {symbols['mature']} but not {symbols['immature']} active were called mature, and the "
        f"reverse immature. Each gene's activity was compared between them by {TEST_TEXT[settings['test']]}, "
        f"two-sided. Markers have p < {settings['alpha']:g} after Bonferroni's correction for "
        f"{mature['genes_tested']:,.0f} genes."
    )
    section.table(
        "analyses",
        files["analyses"],
        "Markers found",
        f"Markers are decided by {TEST_TEXT[settings['test']]}. {' and '.join(symbols.values())} define the "
        "groups, so counts are given with and without them. information_kept is the share of the pooled "
        "test's precision that remains when only like cells are compared.",
    )
    section.figure(
        "marker_activity",
        marker_activity(results),
        "Activity in mature and immature cells",
        "Each point is a gene. Those far above the diagonal go with maturity, and those far below with "
        "immaturity. Coloured genes are significant.",
        data=files["markers"][name],
    )
    _describe_genes(
        section,
        results,
        "strongest_markers",
        strongest_markers(main),
        "The strongest markers",
        f"Up to {TOP_MARKERS} mature markers, then as many immature ones.",
    )
    section.table(
        "markers",
        files["markers"][name],
        f"Every gene, {name}",
        "p_pooled is Fisher's test, p_dataset compares cells within a dataset, and p_depth within a dataset "
        "and a band of depth. Each dataset's own table is results/DATASET/coactivation/markers.tsv.",
    )
    if name == MERGED:
        _describe_merged_only(section, results, files)
    section.figure(
        "group_depths",
        group_depths(results),
        "Depth of the two groups",
        "Median, quartiles and range. Where the groups differ in depth, the pooled test takes that for "
        "biology.",
        data=files["cells"],
    )
    facts = {"marker": "maturity marker", "p_bonferroni": "marker p (Bonferroni)"}
    section.gene_facts("gene_facts", main[["gene", "symbol", *facts]].rename(columns=facts))


def _warnings(results: dict[str, Any]) -> list[str]:
    warnings, test = [], results["settings"]["test"]
    found = results["markers"].query("marker != ''")
    for name, own in results["analyses"].groupby("dataset", sort=False):
        kept, pooled = own["information_kept"].iloc[0], own["markers_by_pooled_test"].sum()
        if kept < LITTLE_INFORMATION:
            confounder = "dataset or depth" if test == "depth" and name == MERGED else test
            warnings.append(
                f"in {name}, only {kept:.0%} of the information compares like cells, since mature and "
                f"immature ones differ in {confounder}. {own['markers'].sum():,} markers are found. Fisher's "
                f"pooled test, which can't tell that difference from maturity, finds {pooled:,}."
            )
        elif not (found["dataset"] == name).any():
            warnings.append(
                f"{name} has too few mature or immature cells ({' and '.join(map(str, own['cells']))}) for "
                "even the two genes that define them to be significant."
            )
    return warnings


def _describe_merged_only(section: Section, results: dict[str, Any], files: Mapping[str, Any]) -> None:
    only = results["merged_only"]
    counts = [f"{(only['marker'] == group).sum():,} {group}" for group in GROUPS]
    section.paragraph(f"{' and '.join(counts)} markers are found only by merging the datasets.")
    if len(only):
        section.table(
            "merged_only",
            files["merged_only"],
            "Markers found only by merging (additional file 4)",
            "These are significant in the merged analysis and in no dataset alone. With reference lists, the "
            "new candidates are those with in_reference = no.",
        )
    _describe_genes(
        section,
        results,
        "merged_only_markers",
        strongest_markers(only),
        "The strongest markers found only by merging",
        "A sound candidate leans the same way in every dataset.",
    )


def _describe_genes(
    section: Section, results: dict[str, Any], name: str, genes: pd.DataFrame, title: str, caption: str
) -> None:
    if len(genes):
        markers = results["markers"]
        section.figure(
            name,
            marker_genes(results, genes["gene"]),
            title,
            f"{caption} Colour is the share of a group's cells in which the gene is active; white is not "
            "measured.",
            data=markers[markers["gene"].isin(genes["gene"])],
        )


def _describe_pairs(section: Section, results: dict[str, Any], file: str) -> None:
    for note in results["notes"]:
        section.attention(f"Coactivation counts: {note}")
    if len(results["pairs"]):
        section.figure(
            "coactivation_counts",
            coactivation_counts(results["pairs"]),
            "Coactive cells",
            f"The number of cells in which both genes are active, for the first {MOST_PAIR_GENES} genes. The "
            "diagonal counts each gene alone. White pairs were measured together in no dataset.",
            data=file,
        )
    section.table(
        "pairs",
        file,
        "Every pair",
        "expected is the count if the two genes were independent within each dataset.",
    )
