"""Test every gene between mature and immature cells."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.coactivity.markers import COLUMNS, find_markers
from coexact.coactivity.names import GROUPS
from coexact.coactivity.results import attempt, write_results
from coexact.coactivity.study import join_datasets, open_datasets
from coexact.inputs.sheets import read_names
from coexact.storage import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    inputs, params = snakemake.input, snakemake.params
    datasets = open_datasets(params.datasets, inputs.ternary)
    reference = {group: read_names(inputs[group]) for group in GROUPS if inputs.get(group)}
    options = params.settings | {"reference": reference, "threads": snakemake.threads}
    results = attempt(lambda: find_markers(join_datasets(datasets), params.markers, **options), COLUMNS)
    markers = results.pop("markers")
    for name, path in zip(params.analyses, snakemake.output.markers, strict=True):
        write_table(markers[markers["dataset"] == name], path)
    write_results(results, snakemake.output)
