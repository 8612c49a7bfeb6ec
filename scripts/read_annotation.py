"""List the annotation's genes, and merge each gene's exons for counting."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.annotation import read_gtf, write_exons
from coexact.storage import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    genes, exons = read_gtf(snakemake.input.gtf)
    write_table(genes, snakemake.output.genes)
    write_exons(exons, snakemake.output.exons)
