import bz2
import gzip
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from coexact.archives.client import DownloadError
from coexact.archives.fetch import fetch_runs
from coexact.reads.downloading import download_batch
from coexact.reads.runs import keyed_runs, local_runs
from support.archive_server import Run
from support.machine import require

READS = gzip.compress(b"@r\nACGT\n+\nIIII\n" * 50)


@pytest.fixture
def runs(server, find):
    server.add_study("SRP000100", [Run(f"SRR00000{n}", {"_1": READS, "_2": READS}) for n in range(1, 7)])
    return find("SRP000100").runs


@pytest.mark.parametrize("parallel", [1, 3])
def test_a_batch_arrives_with_limited_parallelism(server, runs, tmp_path, parallel):
    server.delay = 0.05
    fetched = fetch_runs(runs, tmp_path / "batch", server.settings(parallel=parallel))
    files = {Path(file) for file in (*fetched["fastq_1"], *fetched["fastq_2"])}
    assert files == {path for path in tmp_path.rglob("*") if path.is_file()}
    assert [file.read_bytes() for file in files] == [READS] * 12
    assert min(parallel, 2) <= server.most_at_once <= parallel


def test_local_files_pass_through(server, runs, tmp_path):
    own = runs.head(1).assign(fastq_1="/data/own.fq", fastq_2="")
    assert list(fetch_runs(own, tmp_path / "batch", server.settings())["fastq_1"]) == ["/data/own.fq"]


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress)])
def test_kept_files_are_gzipped_and_an_own_mate_stays(server, tmp_path, suffix, pack):
    content, own = pack(gzip.decompress(READS)), tmp_path / f"own.fq{suffix}"
    own.write_bytes(content)
    url = server.add_file(f"first.fq{suffix}", content)
    (tmp_path / "runs.csv").write_text(f"cell,fastq_1,fastq_2\nA1,{url},{own}\n")
    runs = keyed_runs(tmp_path / "runs.csv")
    download_batch(runs, tmp_path / "batch", tmp_path / "kept", server.settings(), keep=True)
    (run,) = local_runs(runs, [tmp_path / "batch"]).values()
    assert sequences(run["fastq_1"]) == sequences(run["fastq_2"]) == ["ACGT"] * 50
    assert own.read_bytes() == content


def test_a_failed_batch_names_its_runs_and_the_next_try_fetches_only_the_rest(server, runs, tmp_path):
    server.misbehave("SRR000002_2", "cut", 500)
    server.misbehave("SRR000005_2", 404)
    with pytest.raises(DownloadError, match=r"(?s)2 of 6 runs.*SAMN000002, run SRR000002.*SRR000005.*404"):
        fetch_runs(runs, tmp_path / "batch", server.settings(retries=0))
    assert not (tmp_path / "batch").exists()
    server.requests.clear()
    fetch_runs(runs[1:], tmp_path / "another batch", server.settings(parallel=1))
    assert [request.range for request in server.requests] == [f"bytes={len(READS) // 2}-", None]


@pytest.fixture
def sra(tmp_path, monkeypatch):
    """Make local .sra files, which a stand-in for prefetch hands over. The real tools get no network."""
    require("unshare", "latf-load", "kar", "vdb-validate", "fasterq-dump", root=True)
    folder = tmp_path / "sra"
    folder.mkdir()
    scripts = {
        tool: f'exec unshare -n {shutil.which(tool)} "$@"' for tool in ("vdb-validate", "fasterq-dump")
    }
    scripts["prefetch"] = f'for run; do :; done; mkdir -p "$run" && cp "{folder}/$run.sra" "$run"'
    for tool, script in scripts.items():
        (folder / tool).write_text(f"#!/bin/sh\n{script}\n")
        (folder / tool).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(folder))

    def add(run, *mates):
        for number, reads in enumerate(mates, 1):
            records = (f"@r{i}/{number}\n{read}\n+\n{'I' * len(read)}\n" for i, read in enumerate(reads))
            (folder / f"{number}.fq").write_text("".join(records))
        files = [f"{number + 1}.fq" for number in range(len(mates))]
        load = ["latf-load", "--quality", "PHRED_33", "-o", f"{run}.db", *files]
        for command in (load, ["kar", "-c", f"{run}.sra", "-d", f"{run}.db"]):
            subprocess.run(["unshare", "-n", *command], cwd=folder, check=True, capture_output=True)
        return folder / f"{run}.sra"

    return add


def sequences(path):
    return gzip.decompress(Path(path).read_bytes()).decode().splitlines()[1::4]


def test_runs_that_ena_lacks_or_keeps_failing_on_come_from_sra(server, find, sra, tmp_path):
    server.add_study("SRP000100", [Run("SRR000001", {}), Run("SRR000002", {"_1": READS, "_2": READS})])
    server.misbehave("SRR000002_2", *["html"] * 3)
    sra("SRR000001", ["AAAACCCC", "CCCCGGGG"], ["GGGGTTTT"])
    sra("SRR000002", ["ACGTACGT"])
    fetched = fetch_runs(find("SRP000100").runs, tmp_path / "batch", server.settings(sra_fallback=True))
    lacked, failed = fetched.to_dict("records")
    assert (sequences(lacked["fastq_1"]), sequences(lacked["fastq_2"])) == (["AAAACCCC"], ["GGGGTTTT"])
    assert "unpaired reads is left out" in lacked["notes"]
    assert sequences(failed["fastq_1"]) == ["ACGTACGT"]
    assert (failed["fastq_2"], failed["md5_1"], failed["layout"], failed["source"]) == (
        "",
        "",
        "single",
        "SRA",
    )
    assert len(list((tmp_path / "batch").iterdir())) == 3


def test_a_damaged_sra_file_is_refused_and_both_failures_are_told(server, runs, sra, tmp_path):
    archive = sra("SRR000001", ["ACGTACGT"])
    archive.write_bytes(archive.read_bytes()[:-500])
    server.misbehave("SRR000001", 404)
    with pytest.raises(DownloadError, match=r"status 404.*vdb-validate failed"):
        fetch_runs(runs.head(1), tmp_path / "batch", server.settings(sra_fallback=True, retries=0))


@pytest.mark.parametrize(("allowed", "remedy"), [(True, "Install sra-tools"), (False, "sra_fallback: true")])
def test_without_sra_the_remedy_is_named(server, runs, tmp_path, monkeypatch, allowed, remedy):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(DownloadError, match=remedy):
        fetch_runs(runs.assign(fastq_1="", fastq_2=""), tmp_path / "b", server.settings(sra_fallback=allowed))
