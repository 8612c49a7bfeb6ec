"""Tabulate each study's cells, runs and bytes, and the disk and memory that they will take."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.archives.plan import plan_table, plan_text, size_of_index
from coexact.archives.saving import RunFiles, load_runs
from coexact.storage import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    found = {
        dataset: load_runs(RunFiles(*paths))
        for dataset, *paths in zip(params.datasets, files.runs, files.left_out, files.summaries, strict=True)
    }
    index = size_of_index(params.reference) if found else None
    table = plan_table(found, params.reads, index)
    write_table(table, snakemake.output.table)
    Path(snakemake.output.text).write_text(plan_text(table, found, params.matrices, index), encoding="utf-8")
