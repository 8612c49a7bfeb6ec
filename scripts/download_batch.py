"""Download the FASTQ files of one batch."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.downloading import download_batch
from coexact.reads.runs import runs_to_probe, select_runs

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    sheet, params, wildcards = snakemake.input.runs, snakemake.params, snakemake.wildcards
    runs = runs_to_probe(sheet) if wildcards.batch == "probe" else select_runs(sheet, params.run_keys)
    store = Path("downloads/fastq", wildcards.dataset)
    download_batch(runs, Path(snakemake.output.folder), store, params.settings, keep=params.keep)
