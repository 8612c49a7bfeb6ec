"""Align the first reads of a few runs, and tally the strands that they fall on."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.annotation import read_exons
from coexact.reads.memory import require_memory
from coexact.reads.probe import probe_strands
from coexact.reads.runs import local_runs, runs_to_probe, scratch_folder
from coexact.storage import read_json, write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, output = snakemake.input, Path(snakemake.output.probe)
    genome = read_json(files.genome)
    require_memory(genome["index_mb"], snakemake.resources.mem_mb)
    runs = local_runs(runs_to_probe(files.runs), files.downloads)
    with scratch_folder(output.with_suffix("")) as folder:
        probe = probe_strands(runs, read_exons(files.exons), genome["index"], folder, snakemake.threads)
    write_json({"runs": probe}, output)
