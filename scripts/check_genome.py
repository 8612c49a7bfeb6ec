"""Check that genome and annotation belong together, and size the index."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import logger
from coexact.reads.annotation import read_exons
from coexact.reads.genome import describe_fasta, describe_index
from coexact.reads.memory import require_memory
from coexact.storage import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    exons = read_exons(files.exons)
    if params.own_index:
        genome = describe_index(params.own_index, files.gtf, exons)
    else:
        genome = describe_fasta(
            files.genome, files.gtf, exons, params.folder, sparsity=params.sparsity, prefix=params.prefix
        )
    if params.memory_limit:
        require_memory(genome["index_mb"], params.memory_limit)
    for warning in genome["warnings"]:
        logger.warning(warning)
    write_json(genome, snakemake.output.genome)
