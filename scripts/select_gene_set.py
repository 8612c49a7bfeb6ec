"""List the networks' genes."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.coactivity.gene_set import select_gene_set
from coexact.storage import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    inputs = snakemake.input
    genes, terms = select_gene_set(inputs.file, snakemake.params.search, inputs.get("obo"), inputs.get("gaf"))
    write_table(genes, snakemake.output.genes)
    write_table(terms, snakemake.output.terms)
