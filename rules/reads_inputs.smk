import json

from coexact.archives.locations import digest
from coexact.reads.batches import FAULTS, is_local, probe_runs, run_key, sheet_rows
from coexact.reads.memory import STAR_THREADS, machine_memory_mb, star_job_mb

READS = config["reads"]
OWN_INDEX = config["reference"].get("star_index")
RUN_TABLE = "results/{dataset}/runs.tsv"
EXONS = "work/reference/exons.gtf"
GENOME = "work/reference/genome.json"
# The file by which rules know the index. For one that we build it is a link, which breaks if that is deleted.
STAR_INDEX = f"{OWN_INDEX or 'work/reference'}/genomeParameters.txt"
BATCH_RECORD = "work/{dataset}/batches/{batch}/batch.json"
BATCH_DOWNLOADS = "downloads/batches/{dataset}/{batch}"

# Left to itself, Snakemake would start as many copies of STAR as there are cores for, whatever their memory.
# The executor is not known yet, but only clusters need --jobs, and their nodes have a memory of their own.
if READ_DATASETS and workflow.resource_settings.nodes is None:
    if not {"mem", "mem_mb"} & set(workflow.global_resources.keys()):
        workflow.register_resource("mem_mb", machine_memory_mb())


def files_digest(wildcards):
    """Changes when any FASTQ file does, as thousands of inputs would slow every start.

    It changes too when a batch has met a bad file, which the next plan then tries again.
    """
    table = Path(RUN_TABLE.format(dataset=wildcards.dataset))
    keys = map(run_key, sheet_rows(table)) if table.exists() else []
    faults = map(str, Path("work", wildcards.dataset).glob(f"batches/*/{FAULTS}"))
    return digest(*sorted(keys), *sorted(faults))


@cache
def read_plan(path, modified):
    return json.loads(Path(path).read_bytes())


def plan_of(wildcards):
    path = Path(f"work/{wildcards.dataset}/batches.json")
    return read_plan(path, path.stat().st_mtime_ns)


def batch_of(wildcards):
    """A batch of the plan, or the probe, which is downloaded like one."""
    if wildcards.get("batch", "probe") != "probe":
        return plan_of(wildcards)["batches"][wildcards.batch]
    runs = probe_runs(sheet_rows(checkpoints.find_runs.get(dataset=wildcards.dataset).output.runs))
    keys = list(map(run_key, runs))
    return {"keys": keys, "gigabytes": len(runs), "downloads": not all(map(is_local, runs)), "after": None}


def batch_keys(wildcards):
    return batch_of(wildcards)["keys"]


def batch_downloads(wildcards):
    folder = BATCH_DOWNLOADS.format(dataset=wildcards.dataset, batch=wildcards.get("batch", "probe"))
    return [folder] if batch_of(wildcards)["downloads"] else []


def earlier_batch(wildcards):
    """Holds a download back until there is room for it. The scheduler alone would fetch the whole study."""
    batch = batch_of(wildcards)["after"]
    return [ancient(BATCH_RECORD.format(dataset=wildcards.dataset, batch=batch))] if batch else []


def batches_to_count(wildcards):
    """Batches counted under an earlier plan stay out of the job graph, so that nothing can rerun them."""
    checkpoints.plan_batches.get(dataset=wildcards.dataset)
    records = {
        BATCH_RECORD.format(dataset=wildcards.dataset, batch=name): batch
        for name, batch in plan_of(wildcards)["batches"].items()
    }
    return [record for record, batch in records.items() if batch["new"] or not Path(record).exists()]


def memory_limit(wildcards, output):
    """The most that any job can have, if that is known. Taking `output` keeps Snakemake from watching it."""
    is_known = workflow.local_exec and workflow.is_main_process and "mem_mb" in workflow.global_resources
    return workflow.global_resources["mem_mb"].value if is_known else None


def star_memory(wildcards, attempt, threads):
    index_mb = json.loads(Path(GENOME).read_bytes())["index_mb"] if Path(GENOME).exists() else 0
    return star_job_mb(index_mb, threads) * (attempt + 3) // 4


def collecting_memory(wildcards, attempt):
    runs = sum(len(batch["keys"]) for batch in plan_of(wildcards)["batches"].values())
    return attempt * (1000 + runs // 2)


def batch_cores(wildcards):
    """A thread for each 25 MB of FASTQ, up to as many as `plan` allows for."""
    return min(STAR_THREADS, int(1 + 40 * batch_of(wildcards)["gigabytes"]))


def batch_minutes(base, per_gigabyte):
    """Run time for a batch: a base, plus so many minutes of one core per gigabyte of FASTQ."""
    return lambda wildcards, attempt, threads: attempt * int(
        base + per_gigabyte * batch_of(wildcards)["gigabytes"] / threads
    )
