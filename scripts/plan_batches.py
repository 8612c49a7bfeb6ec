"""Settle the strandedness, and put the runs that are not yet counted into batches."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.archives.locations import digest
from coexact.errors import logger
from coexact.reads.batches import Limits
from coexact.reads.ledger import check_first_reads, plan_dataset, remove_abandoned
from coexact.reads.runs import keyed_runs
from coexact.reads.strandedness import decide_strandedness
from coexact.storage import read_json, write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    files, params, dataset = snakemake.input, snakemake.params, snakemake.wildcards.dataset
    probe = read_json(files.probe)["runs"]
    strandedness = decide_strandedness(probe, dataset, params.strandedness, force=params.force)
    for warning in strandedness["warnings"]:
        logger.warning("%s: %s", dataset, warning)

    runs, folder = keyed_runs(files.runs), Path(snakemake.output.plan).with_suffix("")
    genome = read_json(files.genome)["identity"]
    setup = digest(genome, strandedness["value"])
    bam_folder = f"results/{dataset}/reads/bam/{genome}" if params.keep_bam else None
    batches = plan_dataset(runs, folder, setup, Limits(**params.limits), bam_folder=bam_folder)
    new = [key for batch in batches.values() if batch["new"] for key in batch["keys"]]
    check_first_reads(runs.loc[new], files.runs)
    for batch_folders in (folder, Path("downloads/batches", dataset)):
        remove_abandoned(batch_folders, batches)
    plan = {"strandedness": strandedness, "setup": setup, "bam_folder": bam_folder, "batches": batches}
    write_json(plan, snakemake.output.plan)
