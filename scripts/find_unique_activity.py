"""Find what is active in one group of cells alone, and count coactive cells along COTAN's edges."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.coactivity.activity import active_of
from coexact.coactivity.study import open_datasets
from coexact.errors import UnsupportedError
from coexact.populations.files import groupings, read_labels, write_grouped
from coexact.populations.uniqueness import (
    EDGE_COLUMNS,
    GENE_COLUMNS,
    PAIR_COLUMNS,
    Uniqueness,
    edge_table,
    unique_tables,
)
from coexact.storage import read_summary, read_table, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    rule, threads = Uniqueness(**snakemake.params.rule), snakemake.threads
    genes, pairs, edges, left_out = {}, {}, pd.DataFrame(columns=EDGE_COLUMNS), None
    try:
        read_summary(snakemake.input.summary)
        (adata,) = open_datasets([snakemake.wildcards.dataset], [snakemake.input.ternary]).values()
        active = active_of(adata)
        labels = read_labels(snakemake.input.cells, snakemake.input.labels)
        for grouping, groups in groupings(labels, adata.obs_names):
            if len(groups) > 1:
                genes[grouping], pairs[grouping] = unique_tables(active, adata.var, groups, rule, threads)
        modelled = active[adata.obs_names.isin(labels.index)]
        edges = edge_table(modelled, adata.var, read_table(snakemake.input.edges), threads)
    except UnsupportedError as error:
        left_out = str(error)
    write_grouped(genes, GENE_COLUMNS, snakemake.output.genes)
    write_grouped(pairs, PAIR_COLUMNS, snakemake.output.pairs)
    write_table(edges, snakemake.output.edges)
    write_json({"left_out": left_out, "rule": asdict(rule)}, snakemake.output.summary)
