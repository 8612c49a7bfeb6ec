"""From an accession to counts, against an archive on loopback."""

import os
import threading
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from coexact.reads.batches import PROBE_RUNS, files_of
from coexact.reads.downloading import download_batch
from coexact.reads.runs import keyed_runs, local_runs
from support.archive_server import ArchiveServer, Run
from support.reads import (
    assert_same_counts,
    counts_as_htseq,
    golden_counts,
    jobs_run,
    planned_jobs,
    reference_of,
    runs_of,
)
from support.workflow import snakemake

BATCH_RUNS = 35


def gzip_files(folder):
    """Their inodes, so that a file that moves into its batch during the walk counts once."""
    inodes = set()
    for parent, _, names in os.walk(folder):
        for name in names:
            if name.endswith(".gz"):
                with suppress(FileNotFoundError):
                    inodes.add(Path(parent, name).lstat().st_ino)
    return inodes


@pytest.fixture(scope="module")
def read_set(data):
    return data / "reads/smartseq2_mbp"


@pytest.fixture(scope="module")
def study(read_set, tmp_path_factory):
    """A finished run, its server, and how many FASTQ files lay on disk from moment to moment."""
    folder, on_disk, finished = tmp_path_factory.mktemp("study"), [], threading.Event()

    def watch():
        while not finished.wait(0.1):
            on_disk.append(len(gzip_files(folder)))

    with ArchiveServer() as server:
        listed = runs_of(read_set).itertuples(index=False)
        runs = [Run(name, {"": file}, geo_sample=f"GSM{name[3:]}") for name, file in listed]
        server.add_study("SRP000001", runs, series="GSE1")
        server.misbehave(runs[40].accession, "cut", 500)
        config = {
            "datasets": {"study": {"accession": "GSE1"}},
            "reference": reference_of(read_set),
            "downloads": server.settings(),
            "reads": {"batch_runs": BATCH_RUNS, "batches_in_flight": 1},
        }
        threading.Thread(target=watch, daemon=True).start()
        # A core to spare, on which downloads would run ahead if nothing held them back.
        snakemake(folder, config, "counts", "--set-threads", "count_batch=2", cores=3)
        finished.set()
        yield folder, config, server, on_disk


def test_an_accession_leads_to_the_golden_counts(study, read_set):
    golden = golden_counts(read_set, "no").rename(columns=lambda name: f"GSM{name[3:]}")
    assert_same_counts(counts_as_htseq(study[0] / "results/study/counts.h5ad"), golden)


def test_the_disk_holds_only_the_batch_in_flight(study):
    folder, _, _, on_disk = study
    assert max(on_disk) == BATCH_RUNS
    assert not [*folder.rglob("*.fastq.gz"), *folder.rglob("*.bam")]


def test_deleted_downloads_are_not_missed(study):
    folder, config, server, _ = study
    assert "Nothing to be done" in snakemake(folder, config, "counts")
    assert len(server.asked(".fastq.gz")) == 103 + PROBE_RUNS + 2


def test_an_upgrade_aligns_nothing(study):
    folder, config, _, _ = study
    for file in folder.glob("work/**/*"):  # now every script is newer than what it made
        os.utime(file, (0, 0), follow_symlinks=False)
    jobs = jobs_run(snakemake(folder, config, "work/study/htseq.h5ad"))
    assert "plan_batches" in jobs
    assert "count_batch" not in jobs


def test_kept_downloads_are_fetched_once(study, read_set, tmp_path):
    folder, config, server, _ = study
    runs = keyed_runs(folder / "results/study/runs.tsv")[:2]
    asked = len(server.requests)
    for batch in (tmp_path / "first", tmp_path / "second"):
        download_batch(runs, batch, tmp_path / "kept", config["downloads"], keep=True)
        for run in local_runs(runs, [batch]).values():
            (file,) = map(Path, files_of(run))
            assert file.parent == tmp_path / "kept"
            assert file.read_bytes() == (read_set / f"fastq/{run['run']}.fastq.gz").read_bytes()
    assert len(server.requests) == asked + 2


def test_the_papers_6377_cells_take_few_jobs(study, read_set, tmp_path):
    _, config, server, _ = study
    reads = runs_of(read_set)["fastq_1"][0].read_bytes()
    urls = [server.add_file(f"cell{number}.fq.gz", reads) for number in range(6377)]
    pd.DataFrame({"cell": range(len(urls)), "fastq_1": urls}).to_csv(tmp_path / "runs.csv", index=False)
    config = config | {"datasets": {"study": {"runs": "runs.csv"}}, "reads": {}}
    snakemake(tmp_path, config, "work/study/batches.json")
    assert 200 < planned_jobs(snakemake(tmp_path, config, "--dry-run")) <= 1000
