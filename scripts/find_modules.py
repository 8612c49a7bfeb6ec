"""Find a dataset's gene modules, without markers."""

from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.errors import UnsupportedError
from coexact.gene_space.modules import MODULE_COLUMNS, find_modules
from coexact.gene_space.sources import load_fit
from coexact.storage import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    try:
        fit, edges = load_fit(snakemake.input), read_table(snakemake.input.edges)
        modules = find_modules(fit, edges, **snakemake.params.settings, threads=snakemake.threads)
    except UnsupportedError:  # there is no model, and the model's summary tells the report why
        modules = pd.DataFrame(columns=MODULE_COLUMNS)
    write_table(modules, snakemake.output.modules)
