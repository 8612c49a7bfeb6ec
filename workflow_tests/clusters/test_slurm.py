"""The demo's reads through the shipped profile, on a real Slurm."""

import re
import subprocess
from collections import Counter

import pandas as pd
import pytest
import yaml

from coexact.storage import read_h5ad
from support.slurm import one_node_slurm
from support.workflow import ENVIRONMENT, ROOT

# This cluster has no accounts, its file system no delay, and its jobs are short.
SITE = "--slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 1"
SITE += " --seconds-between-status-checks 1 --jobs 4 --retries 0"
# Columns that hold the paths of the FASTQ files, or digests of them. The batches' logs are named by one too.
PLACE_BOUND = ["fastq_1", "fastq_2", "key", "batch"]


@pytest.fixture(scope="module")
def cluster_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slurm")
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    config["datasets"] = {"plate": config["datasets"]["plate"]}  # takes every rule, in half the jobs
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    command = ["snakemake", "-s", ROOT / "Snakefile", "--configfile", "config.yaml"]
    command += ["--profile", ROOT / "config/profiles/slurm", *SITE.split()]
    with one_node_slurm() as slurm:
        done = subprocess.run(
            [*slurm.prefix, *command],
            cwd=folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == 0, done.stderr
        return folder, done.stderr, slurm.jobs()


def test_shards_are_cluster_jobs_and_look_ups_are_not(cluster_run):
    _, _, jobs = cluster_run
    rules = Counter(job["Comment"].removeprefix("rule_").partition("_wildcards")[0] for job in jobs)
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    assert rules["fit_mixtures"] == rules["scan_pairs"] == 2
    assert rules["count_batch"] >= 1
    assert not rules["look_up_runs"]


def test_slurm_is_asked_for_each_rules_threads_memory_and_minutes(cluster_run):
    _, printed, jobs = cluster_run
    slurm_ids = dict(re.findall(r"Job (\d+) has been submitted with SLURM jobid (\d+)", printed))
    by_id = {job["JobId"]: job for job in jobs}
    blocks = re.findall(r"^(?:rule|checkpoint) \w+:\n((?: {4}.*\n)+)", printed, re.MULTILINE)
    assert len(blocks) == len(jobs)
    for block in blocks:
        wanted = {"threads": "1"} | dict(re.findall(r"\b(jobid|threads|mem_mb|runtime)(?:: |=)(\d+)", block))
        job = by_id[slurm_ids[wanted["jobid"]]]
        minutes = pd.Timedelta(job["TimeLimit"].replace("-", " days ")) // pd.Timedelta(minutes=1)
        megabytes = float(job["MinMemoryNode"][:-1]) * {"M": 1, "G": 1024}[job["MinMemoryNode"][-1]]
        assert [int(job["CPUs/Task"]), megabytes, minutes] == [
            int(wanted[name]) for name in ("threads", "mem_mb", "runtime")
        ]
    assert max(int(job["CPUs/Task"]) for job in jobs) > 1


def test_results_equal_the_local_runs(cluster_run, demo):
    assert (cluster_run[0] / "results/report.html").exists()
    cluster, local = cluster_run[0] / "results/plate", demo / "results/plate"

    def names(folder, pattern):
        return {str(path.relative_to(folder)) for path in folder.rglob(pattern) if path.parent.name != "logs"}

    assert names(cluster, "*") == names(local, "*")
    tables = names(local, "*.tsv*")
    assert "cotan/edges.tsv.gz" in tables
    for name in sorted(tables):
        ignored = PLACE_BOUND if name.endswith(("runs.tsv", "run_statistics.tsv")) else []
        ours, theirs = (
            pd.read_csv(folder / name, sep="\t", dtype=str).drop(columns=ignored, errors="ignore")
            for folder in (cluster, local)
        )
        pd.testing.assert_frame_equal(ours, theirs, obj=name)
    for name in names(local, "*.h5ad"):
        ours, theirs = read_h5ad(cluster / name), read_h5ad(local / name)
        pd.testing.assert_frame_equal(ours.obs, theirs.obs, obj=name)
        for layer in (None, *theirs.layers):
            pd.testing.assert_frame_equal(ours.to_df(layer), theirs.to_df(layer), check_exact=True, obj=name)
