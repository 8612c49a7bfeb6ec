"""Tabulate the components and groups of each cleaning round."""

from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.cotan.cleaning import Cuts, clean
from coexact.cotan.inspection import inspect_rounds
from coexact.errors import UnsupportedError
from coexact.storage import read_h5ad, read_summary, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    try:
        cuts = Cuts(**read_summary(snakemake.input.model_summary)["cuts"])
    except UnsupportedError:
        cells, genes = pd.DataFrame(columns=["round", "cell"]), pd.DataFrame(columns=["round", "gene"])
    else:
        adata = read_h5ad(snakemake.input.counts)
        cleaned = clean(adata.X, adata.var["symbol"], cuts, snakemake.threads)
        cells, genes = inspect_rounds(adata.X, cleaned, adata.obs_names, adata.var)
    write_table(cells, snakemake.output.cells)
    write_table(genes, snakemake.output.genes)
