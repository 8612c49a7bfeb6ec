"""Build STAR's index in the reference's folder, unless some project already has."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.genome import ensure_index
from coexact.storage import read_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, link = snakemake.input, Path(snakemake.output.link)
    genome = read_json(files.genome)
    ensure_index(
        genome, files.fasta, files.gtf, threads=snakemake.threads, memory_mb=snakemake.resources.mem_mb
    )
    link.symlink_to(os.path.relpath(Path(genome["index"], link.name).resolve(), link.parent.resolve()))
