"""Check a dataset's label columns, and list each cell's groups."""

from typing import TYPE_CHECKING

from coexact.job import logged

import h5py
from anndata.io import read_elem

from coexact.inputs.metadata import column_named
from coexact.populations.cells import POPULATION, as_labels
from coexact.populations.files import write_grouped

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), h5py.File(snakemake.input.counts) as file:
    obs, tables = read_elem(file["obs"]), {}
    for name in snakemake.params.columns:
        column = column_named(obs, name, f"datasets.{snakemake.wildcards.dataset}.labels")
        labels = as_labels(obs[column]).dropna().rename_axis("cell").reset_index(name="group")
        tables[f"{column} (metadata)" if column == POPULATION else column] = labels
    write_grouped(tables, ["cell", "group"], snakemake.output.labels)
