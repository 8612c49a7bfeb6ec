"""Split a dataset's cells into populations, and lay out their UMAP."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.cotan.files import load_model
from coexact.errors import UnsupportedError
from coexact.populations.cells import POPULATION, UMAP_COLUMNS, Cells
from coexact.populations.search import Settings, find_populations
from coexact.storage import read_h5ad, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = Settings(**snakemake.params.settings)
    table, left_out = pd.DataFrame(columns=["cell", POPULATION, *UMAP_COLUMNS]), None
    try:
        model = load_model(snakemake.input.model, snakemake.input.model_summary)
        adata = read_h5ad(snakemake.input.counts)
        cells = Cells(adata, adata.X, model, snakemake.threads)
        found = find_populations(cells, settings)
        table = pd.DataFrame(dict(zip(table, (cells.names, found.labels, *found.umap.T), strict=True)))
    except UnsupportedError as error:
        left_out = str(error)
    write_table(table, snakemake.output.cells)
    write_json({"left_out": left_out, "settings": asdict(settings)}, snakemake.output.summary)
