"""Count the coactive cells of each pair of the chosen genes."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.coactivity.chosen_genes import COLUMNS, count_coactivation
from coexact.coactivity.results import attempt, write_results
from coexact.coactivity.study import join_datasets, open_datasets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    inputs, params = snakemake.input, snakemake.params
    datasets = open_datasets(params.datasets, inputs.ternary)
    results = attempt(lambda: count_coactivation(join_datasets(datasets), params.genes), COLUMNS)
    write_results(results, snakemake.output)
