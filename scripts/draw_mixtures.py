"""Draw a dataset's mixtures and calls for the report."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.mixtures.section import describe_mixtures
from coexact.report.section import Section
from coexact.storage import read_h5ad

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with (
    logged(snakemake.log[0]),
    Section(snakemake.output.folder, "Low and high expression", snakemake.wildcards.dataset) as section,
):
    adata = read_h5ad(snakemake.input.ternary)
    describe_mixtures(section, adata, snakemake.params.genes, snakemake.params.markers, snakemake.input.cells)
