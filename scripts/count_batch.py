"""Align, sort and count one batch of runs."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.counting import count_batch
from coexact.reads.memory import require_memory
from coexact.reads.runs import local_runs, select_runs
from coexact.storage import read_json, write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    genome = read_json(files.genome)
    require_memory(genome["index_mb"], snakemake.resources.mem_mb)
    record = count_batch(
        local_runs(select_runs(files.runs, params.run_keys), files.downloads),
        Path(snakemake.output.record).parent,
        index=genome["index"],
        exons=files.exons,
        strandedness=params.strandedness,
        bam_folder=params.bam_folder,
        threads=snakemake.threads,
    )
    write_json(record | {"setup": params.setup}, snakemake.output.record)
