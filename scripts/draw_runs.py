"""The report's section on where a dataset's reads came from, and which runs were left out."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.archives.saving import RunFiles, load_runs
from coexact.archives.section import describe_runs
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with (
    logged(snakemake.log[0]),
    Section(snakemake.output.folder, "Runs", snakemake.wildcards.dataset) as section,
):
    files = snakemake.input
    describe_runs(section, load_runs(RunFiles(files.runs, files.left_out, files.summary)))
