"""Report a dataset's size and depth, and what was dropped or renamed."""

from typing import TYPE_CHECKING

from coexact.job import logged

import anndata

from coexact.inputs.metadata import prepare_colouring
from coexact.inputs.section import describe_counts
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    adata = anndata.read_h5ad(snakemake.input.counts, backed="r")
    if snakemake.params.colour_by:
        adata.uns["coexact"]["colour_by"] = prepare_colouring(adata.obs, snakemake.params.colour_by)
    with Section(snakemake.output.folder, "Counts", snakemake.wildcards.dataset) as section:
        describe_counts(section, adata, snakemake.input.changes)
