"""Read the configured gene sets once, for every stage that tests lists against them."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.gene_space.gene_sets import read_gene_sets
from coexact.storage import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    sets = read_gene_sets(snakemake.input.gmt, obo=snakemake.input.get("obo"), gaf=snakemake.input.get("gaf"))
    write_json({"sets": sets}, snakemake.output.sets)
