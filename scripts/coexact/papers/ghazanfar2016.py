"""The values that Ghazanfar et al. published in 2016, beside those of this run."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from coexact.coactivity.names import GROUPS, MERGED
from coexact.coactivity.results import files_of, read_results
from coexact.errors import UnsupportedError
from coexact.inputs.genes import match_genes
from coexact.papers.comparison import Comparison, report_comparison
from coexact.report.section import Section
from coexact.storage import read_h5ad, read_json, read_table

# Markers found, and how many of them the reference list holds.
MARKERS = {
    "mature": {"tan": (152, 95), "hanchate": (34, 27), MERGED: (245, 149)},
    "immature": {"tan": (73, 45), "hanchate": (27, 11), MERGED: (120, 63)},
}
REFERENCE_GENES = {"mature": 692, "immature": 851}
NAMED_CANDIDATES = (
    *("Rtp1", "Rtp2", "Pdlim1", "Nxph3", "Ccdc114", "Napa", "Cacna1h", "Car2", "Arhgef28", "Boc", "Sdc3"),
    *("Tpm3", "Nfatc1", "Ctsb", "Cend1"),
)
NETWORKS = {"mature": 111, "immature": 39}
P_VALUES = {0.5: "0.012", 1: "0.013", 2: "0.0032", 3: "0.003", 4: "0.0011", 5: "0.00046"}
NEEDS_REFERENCE = "Needs the lists under coactivation.reference."


def describe_reproduction(
    section: Section, inputs: Mapping[str, Any], datasets: list[str], read_datasets: list[str], path: str
) -> None:
    """`inputs` has `counts` by dataset, `plans` by dataset of reads, `go_terms`, and the analyses' files."""
    strands = {
        name: read_json(plan)["strandedness"]
        for name, plan in zip(read_datasets, inputs["plans"], strict=True)
    }
    table = pd.DataFrame(
        _describe_dataset(name, counts, strands.get(name))
        for name, counts in zip(datasets, inputs["counts"], strict=True)
    )
    section.paragraph(
        "Expect values near the published ones, not equal to them. The paper's calls came from random draws "
        "with no stated seed, and it names neither its annotation nor the cells that it left out."
    )
    section.table(
        "datasets",
        table.drop(columns="olfr726_cells"),
        "The datasets (Table 1)",
        "The last column is the cost of counting every library as forward, as the paper did.",
    )
    comparisons = [
        *_sizes(table),
        *_olfactory(read_table(inputs["go_terms"]), _results(inputs, "comparability", "knn")),
        *_markers(_results(inputs, "markers", "analyses", "merged_only")),
        *_networks(_results(inputs, "networks", "sweep")),
    ]
    report_comparison(section, comparisons, path)


def _results(inputs: Mapping[str, Any], analysis: str, *tables: str) -> dict[str, Any]:
    """An analysis's results, or nothing if it was left out. Its own section says why."""
    with suppress(UnsupportedError):
        if files := files_of(inputs, analysis):
            return read_results(files, *tables)
    return {}


def _describe_dataset(name: str, counts: str, strandedness: dict[str, Any] | None) -> dict[str, Any]:
    adata = read_h5ad(counts)
    receptor = match_genes(adata.var, ["Olfr726"])[0]
    return {
        "dataset": name,
        "cells": adata.n_obs,
        "genes": adata.n_vars,
        "median_counts": adata.obs["total_counts"].median(),
        "median_detected_genes": adata.obs["detected_genes"].median(),
        "strandedness": " ".join(strandedness["warnings"] or [f"{strandedness['evidence']}."])
        if strandedness
        else "",
        "olfr726_cells": adata.X[:, receptor[0]].count_nonzero() if len(receptor) else None,
    }


def _value(table: pd.DataFrame | None, column: str, form: str = "", **where: Any) -> int | str | None:
    """`column` in the row that matches `where`, as a whole number or in `form`; None if there is none."""
    if table is None:
        return None
    values = table.loc[(table[list(where)] == pd.Series(where)).all(axis=1), column].dropna()
    if values.empty:
        return None
    return format(values.iloc[0], form) if form else int(values.iloc[0])


def _sizes(datasets: pd.DataFrame) -> Iterator[Comparison]:
    yield Comparison("Datasets", 9, len(datasets))
    yield Comparison(
        "Cells", 6377, int(datasets["cells"].sum()), "The paper's selection of samples is unknown."
    )
    yield Comparison("Genes", 38806, int(datasets["genes"].max()), "The paper's annotation is unknown.")
    receptor = _value(datasets, "olfr726_cells", dataset="tan")
    yield Comparison("Cells of Tan et al. with Olfr726", 2, receptor)


def _olfactory(terms: pd.DataFrame, comparability: dict[str, Any]) -> Iterator[Comparison]:
    release = "The paper used the Gene Ontology of Bioconductor 3.2."
    yield Comparison("Olfactory GO terms", 33, len(terms) or None, release)
    genes = comparability["genes"] if comparability.get("has_gene_set") else None
    yield Comparison("Olfactory genes", 1129, genes, release)
    for kind, published in {"binary": "66.7%", "continuous": "71.4%"}.items():
        obtained = _value(comparability.get("knn"), kind, ".1%", neighbours=1)
        yield Comparison(f"kNN accuracy, {kind}", published, obtained, "The paper's k is unknown; ours is 1.")


def _markers(results: dict[str, Any]) -> Iterator[Comparison]:
    analyses, reference = results.get("analyses"), results.get("reference_genes", {})
    for group in GROUPS:
        note = "" if group in reference else NEEDS_REFERENCE
        yield Comparison(f"Reference list, {group}", REFERENCE_GENES[group], reference.get(group), note)
        for dataset, (found, known) in MARKERS[group].items():
            name, where = f"{group.capitalize()} markers, {dataset}", {"dataset": dataset, "group": group}
            obtained = _value(analyses, "markers", **where)
            yield Comparison(name, found, obtained, "Not tested." if obtained is None else "")
            yield Comparison(
                f"{name}, in the reference", known, _value(analyses, "in_reference", **where), note
            )

    everything = new = named = None
    if _value(analyses, "markers", dataset=MERGED) is not None:
        only = results["merged_only"].query("marker == 'mature'")
        everything, named = len(only), int(only["symbol"].isin(NAMED_CANDIDATES).sum())
        new = int((only["in_reference"] == "no").sum()) if "mature" in reference else None
    quantity = "Mature markers found only by merging"
    yield Comparison(quantity, 40, everything, "The paper's own counts imply at least 59; see the next row.")
    note = "The other reading of the paper's 40." if "mature" in reference else NEEDS_REFERENCE
    yield Comparison(f"{quantity}, not in the reference", 40, new, note)
    yield Comparison(f"{quantity}, among those that the paper names", len(NAMED_CANDIDATES), named)


def _networks(results: dict[str, Any]) -> Iterator[Comparison]:
    sweep = results.get("sweep")
    main: dict[str, Any] = {"measure": "centralization", "threshold": 1}
    for group in GROUPS:
        yield Comparison(
            f"Networks at 1%, {group}", NETWORKS[group], _value(sweep, f"{group}_networks", **main)
        )
    difference = _value(sweep, "difference", "+g", **main)
    higher = None if difference is None else "immature" if float(difference) < 0 else "mature"
    yield Comparison("More centralized at 1%", "mature", higher)
    for percent, published in P_VALUES.items():
        form = f".{len(published.lstrip('0.'))}g"
        freeman, igraph = (
            _value(sweep, "p_pooled", form, measure=measure, threshold=percent)
            for measure in ("centralization", "centralization_igraph")
        )
        note = f"With igraph's normalisation: {igraph}." if igraph else "Too few networks."
        yield Comparison(f"p of the t-test at {percent:g}%", published, freeman, note)
