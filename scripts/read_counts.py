"""Check a dataset's counts, join its metadata and select its cells."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.inputs.matrices import read_counts
from coexact.storage import write_h5ad, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    adata = read_counts(
        **snakemake.params.options,
        metadata=snakemake.input.get("metadata"),
        exclude_cells=snakemake.input.get("exclude_cells"),
        expected_genes=snakemake.params.expected_genes,
    )
    write_table(adata.uns["coexact"].pop("changes"), snakemake.output.changes)
    write_table(adata.var[["symbol"]].reset_index(), snakemake.output.genes)
    write_h5ad(adata, snakemake.output.counts)
