"""Test each population and labelled group for uniformity, and find its markers and gene sets."""

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.cotan.files import load_model
from coexact.errors import UnsupportedError
from coexact.gene_space.over_representation import COLUMNS as SET_COLUMNS
from coexact.populations.cells import Cells
from coexact.populations.files import groupings, read_labels, write_grouped
from coexact.populations.markers import (
    DEA_COLUMNS,
    MARKER_COLUMNS,
    SCORE_COLUMNS,
    TREE_COLUMNS,
    dea_table,
    gene_set_table,
    marker_table,
    sets_in_markers,
    tree_table,
)
from coexact.populations.uniformity import UNIFORMITY_COLUMNS, uniformity_table
from coexact.storage import read_h5ad, read_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

COLUMNS = {
    "uniformity": UNIFORMITY_COLUMNS,
    "dea": DEA_COLUMNS,
    "markers": MARKER_COLUMNS,
    "tree": TREE_COLUMNS,
    "scores": SCORE_COLUMNS,
    "sets": ["group", *SET_COLUMNS[1:]],
}

with logged(snakemake.log[0]):
    tables: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    labels = read_labels(snakemake.input.cells, snakemake.input.labels)
    if len(labels):  # else the populations' summary says why not
        adata = read_h5ad(snakemake.input.counts)
        cells = Cells(
            adata,
            adata.X,
            load_model(snakemake.input.model, snakemake.input.model_summary),
            snakemake.threads,
        )
        gene_sets = read_json(snakemake.input.gene_sets)["sets"]
        for grouping, groups in groupings(labels, cells.names):
            tables["uniformity"][grouping] = uniformity_table(cells, groups, snakemake.params.gdi_threshold)
            with suppress(UnsupportedError):  # a single group has no markers, as the report says
                tables["dea"][grouping] = dea = dea_table(cells, groups)
                tables["markers"][grouping] = marker_table(dea, snakemake.params.markers)
                tables["tree"][grouping] = tree_table(dea)
                tables["scores"][grouping] = gene_set_table(dea, snakemake.params.marker_sets | gene_sets)
                tables["sets"][grouping] = sets_in_markers(dea, gene_sets)
    for name, columns in COLUMNS.items():
        write_grouped(tables[name], columns, snakemake.output[name])
