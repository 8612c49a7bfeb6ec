"""Write the table of genes: COTAN's estimates, and with markers also LDI and the gene clusters."""

import shutil
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import UnsupportedError

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    source, space = snakemake.input, snakemake.params.space
    if not space:
        shutil.copyfile(source.estimates, snakemake.output.genes)
    else:  # these imports take most of the job's time
        from coexact.cotan.files import load_model, read_var
        from coexact.gene_space.space import ldi_and_clusters
        from coexact.storage import read_table, write_table

        genes = read_table(source.estimates)
        try:
            model = load_model(source.model, source.model_summary)
        except UnsupportedError:
            genes = genes.assign(ldi=None, cluster=None)
        else:
            genes = genes.join(ldi_and_clusters(model, read_var(source.var), **space), on="gene")
        write_table(genes, snakemake.output.genes)
