"""Turn the shards' fits into a dataset's ternary calls."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.inputs.anndata_gate import symbols_of
from coexact.mixtures.analysis import write_calls
from coexact.mixtures.expression import expression_of
from coexact.mixtures.pools import GeneFits
from coexact.mixtures.settings import Settings
from coexact.mixtures.slots import cell_table, gene_table
from coexact.storage import read_h5ad, read_json, write_h5ad, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    adata = read_h5ad(snakemake.input.counts)
    expression = expression_of(adata.X, snakemake.threads)
    adata.X = expression.log2cpm
    survey, fits = read_json(snakemake.input.survey), GeneFits.load(snakemake.input.fits)
    settings = Settings(**snakemake.params.settings)
    write_calls(adata, symbols_of(adata), expression, survey, fits, settings, snakemake.threads)
    write_table(gene_table(adata), snakemake.output.genes)
    write_table(cell_table(adata), snakemake.output.cells)
    write_json(adata.uns["ternary"], snakemake.output.summary)
    write_h5ad(adata, snakemake.output.ternary)
