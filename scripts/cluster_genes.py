"""Cluster a dataset's genes in the co-expression space of the primary markers."""

from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.errors import UnsupportedError
from coexact.gene_space.clusters import GENE_COLUMNS, TREE_COLUMNS, GeneClusters, cluster_genes
from coexact.gene_space.sources import load_fit
from coexact.storage import write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    try:
        fit = load_fit(snakemake.input)
        found = cluster_genes(
            fit, **snakemake.params.clusters, **snakemake.params.settings, threads=snakemake.threads
        )
    except UnsupportedError as error:
        empty = (pd.DataFrame(columns=columns) for columns in (GENE_COLUMNS, [], TREE_COLUMNS))
        found = GeneClusters._make([*empty, {"left_out": str(error)}])
    write_table(found.genes, snakemake.output.genes)
    write_table(found.space.reset_index(names="gene"), snakemake.output.space)
    write_table(found.tree, snakemake.output.tree)
    write_json(found.summary, snakemake.output.summary)
