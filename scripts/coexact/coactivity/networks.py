"""Uniqueness networks: each cell's rarely coactive pairs (docs/methods/coactivity.md, "Networks")."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from coexact.coactivity.cell_networks import drawn_edges
from coexact.coactivity.degrees import network_degrees
from coexact.coactivity.gallery import gallery_cells
from coexact.coactivity.group_tests import compare_groups
from coexact.coactivity.groups import assign_groups, check_test
from coexact.coactivity.names import GROUPS, TESTS, Test
from coexact.coactivity.pairs import rare_limit
from coexact.coactivity.study import Study
from coexact.coactivity.thinning import even_out_depth
from coexact.errors import InputError, UnsupportedError

MEASURES = ("centralization", "centralization_igraph")
CELL_COLUMNS = [
    *("dataset", "cell", "group", "depth", "active_genes", "threshold", "nodes", "edges", "largest_degree"),
    *MEASURES,
]
COLUMNS = {
    "cells": CELL_COLUMNS,
    "cells_by_threshold": CELL_COLUMNS,
    "sweep": [
        *("measure", "threshold", "rare_below", "networks", "mature_networks", "immature_networks"),
        *("mature_mean", "immature_mean", "difference", "p", "p_depth", "p_dataset", "p_pooled"),
    ],
    "gallery": ["dataset", "cell", "gene_a", "gene_b", "symbol_a", "symbol_b", "coactive"],
    "genes": ["gene", "symbol"],
}


def build_networks(
    study: Study,
    markers: Mapping[str, str] | None,
    gene_set: Iterable[str] | None,
    *,
    threshold: float,
    sweep: Iterable[float],
    min_nodes: int,
    test: Test,
    gallery: int,
    threads: int | None,
) -> dict[str, Any]:
    """Describe every cell's network at each threshold. Returns the tables of `COLUMNS`, and a summary."""
    check_test(test)
    thresholds = sorted(map(float, {threshold, *sweep}))
    if not 0 < thresholds[0] <= thresholds[-1] <= 100 or min_nodes < 3:
        raise InputError("Thresholds are percentages above 0 and up to 100, and min_nodes is at least 3.")
    genes = study.shared_genes(gene_set)
    groups, cells = _groups(study, markers), len(study.cells)
    limits = {percent: rare_limit(percent, cells) for percent in thresholds}
    tables = _describe(study, groups, genes, limits, min_nodes, threads)
    even = even_out_depth(study, groups)
    even_tables = tables if even is study else _describe(even, groups, genes, limits, min_nodes, threads)
    rows = [
        {"threshold": percent, "rare_below": limit}
        | _compare(tables[percent], even_tables[percent], measure, test)
        for measure in MEASURES
        for percent, limit in limits.items()
    ]
    if empty := [percent for percent, limit in limits.items() if limit <= 1]:
        remedy = " Raise networks.threshold, or add cells." if threshold in empty else ""
        study.notes.append(
            f"At thresholds up to {empty[-1]:g}% every network is empty, since one cell of {cells:,} "
            f"already reaches that share.{remedy}"
        )
    limit, drawn = limits[threshold], gallery_cells(tables[threshold], gallery)
    return {
        "cells": tables[threshold],
        "cells_by_threshold": pd.concat(tables.values(), ignore_index=True),
        "sweep": pd.DataFrame(rows, columns=COLUMNS["sweep"]),
        "gallery": drawn_edges(study, genes, drawn.index, limit, threads).reindex(columns=COLUMNS["gallery"]),
        "genes": study.genes.iloc[genes].reset_index(),
        "settings": {"threshold": threshold, "rare_below": limit, "min_nodes": min_nodes, "test": test},
        "has_gene_set": gene_set is not None,
        "notes": study.notes,
    }


def _groups(study: Study, markers: Mapping[str, str] | None) -> np.ndarray:
    """The networks stand without groups; only their comparison needs them."""
    try:
        if markers:
            return assign_groups(study, markers)
    except UnsupportedError as error:
        study.notes.append(f"The networks are not compared between groups. {error}")
    return np.full(len(study.cells), "", object)


def _describe(
    study: Study,
    groups: np.ndarray,
    genes: np.ndarray,
    limits: dict[float, int],
    min_nodes: int,
    threads: int | None,
) -> dict[float, pd.DataFrame]:
    """For each threshold, a table of the cells' networks."""
    degrees, tables = network_degrees(study.active, genes, np.array(list(limits.values())), threads), {}
    for number, percent in enumerate(limits):
        nodes, edges, largest = (values[:, number] for values in degrees[1:])
        shortfall, counted = nodes * largest - 2 * edges, np.where(nodes >= min_nodes, nodes, np.nan)
        tables[percent] = study.cells.assign(
            group=groups,
            active_genes=degrees.active_genes,
            threshold=percent,
            nodes=nodes,
            edges=edges,
            largest_degree=largest,
            centralization=shortfall / ((counted - 1) * (counted - 2)),
            centralization_igraph=shortfall / (counted * (counted - 1)),
        )[CELL_COLUMNS]
    return tables


def _compare(cells: pd.DataFrame, even_cells: pd.DataFrame, measure: str, test: Test) -> dict[str, Any]:
    row: dict[str, Any] = {"measure": measure, "networks": cells[measure].count()}
    for group in GROUPS:
        values = cells.loc[cells["group"] == group, measure]
        row |= {f"{group}_networks": values.count(), f"{group}_mean": values.mean()}
    results = {
        kind: compare_groups(even_cells if kind == "depth" else cells, measure, kind) for kind in TESTS
    }
    row["difference"], row["p"] = results[test]
    return row | {f"p_{kind}": p for kind, (_, p) in results.items()}
