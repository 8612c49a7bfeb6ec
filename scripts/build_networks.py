"""Describe every cell's uniqueness network, and export the chosen ones."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from coexact.job import logged

from coexact.coactivity.cell_networks import export_networks, find_cells, median_cells
from coexact.coactivity.networks import COLUMNS, build_networks
from coexact.coactivity.results import attempt, write_results
from coexact.coactivity.study import join_datasets, open_datasets
from coexact.storage import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    inputs, params = snakemake.input, snakemake.params
    datasets = open_datasets(params.datasets, inputs.ternary)
    gene_set = read_table(inputs.gene_set)["gene"] if inputs.gene_set else None
    Path(snakemake.output.graphml).mkdir(parents=True, exist_ok=True)

    def analyse() -> dict[str, Any]:
        study = join_datasets(datasets)
        chosen = find_cells(study, params.cells)
        networks = build_networks(
            study, params.markers, gene_set, threads=snakemake.threads, **params.settings
        )
        export_networks(study, networks, chosen or median_cells(networks), snakemake.output.graphml)
        return networks

    write_results(attempt(analyse, COLUMNS), snakemake.output)
