"""Sum the runs of all batches into cells."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.reads.collect import collect_runs, copy_logs, sum_cells
from coexact.reads.runs import keyed_runs
from coexact.storage import read_json, read_table, write_h5ad, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, output = snakemake.input, snakemake.output
    genes, plan = read_table(files.genes), read_json(files.plan)
    folder = Path(files.plan).with_suffix("")
    counts, runs = collect_runs(keyed_runs(files.runs), plan, folder, genes["gene"], files.runs)
    write_h5ad(sum_cells(counts, runs, genes), output.counts)
    write_table(runs, output.runs)
    copy_logs(plan["batches"], folder, snakemake.wildcards.dataset, Path(output.logs))
