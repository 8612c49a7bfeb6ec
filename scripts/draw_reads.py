"""The report's section on a dataset's reads."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.section import describe_reads
from coexact.report.section import Section
from coexact.storage import read_h5ad, read_json, read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files = snakemake.input
    with Section(snakemake.output.folder, "Reads", snakemake.wildcards.dataset) as section:
        runs = read_table(files.runs, text=["bam", "batch", "notes", "STAR", "samtools", "HTSeq"])
        strandedness = read_json(files.plan)["strandedness"]
        describe_reads(section, read_h5ad(files.counts), runs, strandedness, read_json(files.genome))
