"""Compare the datasets in binary activity and in log2CPM."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.coactivity.comparability import COLUMNS, compare_datasets
from coexact.coactivity.results import attempt, write_results
from coexact.coactivity.study import join_datasets, open_datasets
from coexact.storage import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    inputs, params = snakemake.input, snakemake.params
    datasets = open_datasets(params.datasets, inputs.ternary)
    gene_set = read_table(inputs.gene_set)["gene"] if inputs.gene_set else None
    results = attempt(lambda: compare_datasets(join_datasets(datasets), gene_set, snakemake.threads), COLUMNS)
    write_results(results, snakemake.output)
