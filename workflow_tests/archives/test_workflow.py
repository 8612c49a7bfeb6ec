"""From an accession to counts, through the workflow and a misbehaving archive."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from coexact.archives.locations import MM10
from coexact.storage import read_h5ad, read_table
from support.archive_server import ArchiveServer, Run
from support.reads import exon_line, random_bases
from support.workflow import snakemake

FAULTS = ["429", 500, "stall", "cut", "corrupt", "html", "empty"]


@pytest.fixture(scope="module")
def study(data, tmp_path_factory):
    """The real Smart-seq2 cells as a GEO series, beside a human and a bulk sample: planned, then counted."""
    source, folder = data / "reads/smartseq2_mbp", tmp_path_factory.mktemp("study")
    files = sorted((source / "fastq").iterdir())
    runs = [Run(file.name[:10], {"": file}, f"GSM{file.name[3:10]}", "one cell") for file in files]
    others = [
        Run("SRR000001", {"": b"human"}, "GSM1", "one cell", organism="Homo sapiens"),
        Run("SRR000002", {"": b"bulk"}, "GSM2", "Bulk cortex"),
    ]
    runs[0].fields["library_layout"] = "PAIRED"
    with ArchiveServer() as server:
        server.add_study("SRP000100", runs + others, series="GSE100", title="Oligodendrocytes")
        config = {
            "datasets": {"study": {"accession": "GSE100", "samples": {"drop": {"title": "bulk*"}}}},
            "reference": {
                "fasta": server.add_file("genome.fa.gz", source / "genome.fa.gz"),
                "gtf": server.add_file("genes.gtf.gz", source / "genes.gtf.gz"),
                "organism": "Mus musculus",
                "folder": str(tmp_path_factory.mktemp("shared reference")),
            },
            "downloads": server.settings(timeout=2),
        }
        plan = snakemake(folder, config, "plan")
        planning = [request.path for request in server.requests]
        for run, fault in zip(runs, FAULTS, strict=False):
            server.misbehave(f"{run.accession}.fastq", fault)
        server.misbehave(f"{runs[-1].accession}.fastq", "cut", "no range")
        server.misbehave("genome.fa.gz", "cut")
        snakemake(folder, config, "counts", "results/study/figures/runs")
        yield {"folder": folder, "config": config, "server": server, "plan": plan, "planning": planning}


def test_the_plan_comes_before_any_download(study, data):
    assert {path.split("/")[1] for path in study["planning"]} == {"ena_api", "ncbi_api"}
    size = sum(file.stat().st_size for file in (data / "reads/smartseq2_mbp/fastq").iterdir())
    row = read_table(study["folder"] / "results/plan.tsv").iloc[0]
    assert row[["study", "cells", "runs", "download_bytes"]].tolist() == ["SRP000100", 103, 103, size]
    assert row["disk_gb"] >= size / 1e9
    assert 28 < row["memory_gb"] < 40  # a genome that is not yet fetched is taken to be of mouse size
    assert (study["folder"] / "results/plan.txt").read_text() in study["plan"]
    assert "Oligodendrocytes" in study["plan"]


def test_counts_from_a_misbehaving_archive_equal_htseq_counts(study, data):
    counts = read_h5ad(study["folder"] / "results/study/counts.h5ad").to_df()
    golden = pd.read_csv(data / "reads/smartseq2_mbp/golden/htseq_no.tsv", sep="\t", index_col=0)
    golden.columns = "GSM" + golden.columns.str[3:10]
    assert len(counts) == 103
    assert (golden.loc[counts.columns, counts.index] == counts.T).all(axis=None)
    assert not study["server"].asked("SRR00000")
    assert not [path for path in (study["folder"] / "downloads").rglob("*") if path.is_file()]


def test_the_report_tells_what_was_left_out_and_what_conflicted(study):
    folder = study["folder"] / "results/study/figures/runs"
    assert "Homo sapiens" in " ".join(json.loads((folder / "section.json").read_text())["attention"])
    assert list(read_table(folder / "left_out.tsv")["cell"]) == ["GSM1", "GSM2"]
    assert list(read_table(folder / "notes.tsv")["notes"]) == ["labelled paired, but its files are single"]


def test_new_download_settings_repeat_nothing(study):
    config = study["config"] | {"downloads": study["server"].settings(retries=9, parallel=1)}
    assert "Nothing to be done" in snakemake(study["folder"], config, "counts", "--dry-run")


def test_an_edited_table_is_used_and_survives_a_change_of_settings(study, tmp_path):
    folder = shutil.copytree(study["folder"], tmp_path / "copy", symlinks=True)
    table = folder / "results/study/runs.tsv"
    edited = "".join(table.read_text().splitlines(keepends=True)[:11])
    table.write_text(edited)
    snakemake(folder, study["config"], "counts")
    assert read_h5ad(folder / "results/study/counts.h5ad").n_obs == 10
    changed = study["config"] | {"datasets": {"study": {"accession": "SRR000002"}}}
    for _ in range(2):  # after a failure, the old counts must not pass for those of the new accession
        assert "You edited" in snakemake(folder, changed, "counts", succeeds=False)
        assert table.read_text() == edited


def test_a_second_project_shares_the_reference_even_with_a_newer_installation(study, tmp_path):
    shared = study["config"]["reference"]["folder"]
    for file in Path(shared).rglob("*"):
        os.utime(file, (1e9, 1e9))
    study["server"].requests.clear()
    snakemake(tmp_path, study["config"], "work/reference/genomeParameters.txt")
    assert not study["server"].requests
    assert (tmp_path / "work/reference/genomeParameters.txt").stat().st_mtime == 1e9


def test_two_projects_fetch_a_shared_file_once(server, tmp_path):
    gtf = server.add_file("genes.gtf", exon_line("chr1", 1, 100, "+", "g").encode())
    config = {
        "datasets": {"study": {"accession": "GSE100"}},
        "reference": {"fasta": server.add_file("genome.fa", b""), "gtf": gtf, "folder": "../shared"},
        "downloads": server.settings(),
    }
    server.delay = 5

    def run(name):
        (tmp_path / name).mkdir()
        snakemake(tmp_path / name, config, "work/reference/genes.tsv")
        return list(read_table(tmp_path / name / "work/reference/genes.tsv")["gene"])

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, ["first", "second"])) == [["g"], ["g"]]
    assert len(server.requests) == 1


def test_the_plan_names_the_memory_that_star_jobs_ask_for(server, tmp_path):
    (tmp_path / "genome.fa").write_text(f">chr1\n{random_bases(5000)}\n")
    (tmp_path / "genes.gtf").write_text(exon_line("chr1", 1, 100, "+", "g"))
    (tmp_path / "runs.csv").write_text(f"cell,fastq_1\nA1,{server.add_file('a.fq', b'')}\n")
    config = {
        "datasets": {"study": {"runs": "runs.csv"}},
        "reference": {"fasta": "genome.fa", "gtf": "genes.gtf"},
        "downloads": server.settings(),
    }
    snakemake(tmp_path, config, "plan", "work/reference/genome.json", cores=1)
    jobs = snakemake(tmp_path, config, "work/reference/genomeParameters.txt", "--dry-run", cores=64)
    asked = int(re.search(r"mem_mb=(\d+)", jobs.partition("rule star_index")[2])[1])
    planned = read_table(tmp_path / "results/plan.tsv")["memory_gb"].item()
    assert planned == pytest.approx(asked * 2**20 / 1e9, abs=0.05)


def test_the_default_reference_is_checksummed(server, tmp_path):
    server.add_file(MM10["gtf"], b"not GENCODE")
    config = {"datasets": {"study": {"accession": "GSE100"}}, "downloads": server.settings()}
    printed = snakemake(tmp_path, config, "work/reference/genes.tsv", succeeds=False)
    assert f"not {MM10['gtf_md5']}" in printed
    assert "Traceback" not in printed


def test_a_count_matrix_comes_by_url(server, tmp_path):
    url = "https://ftp.ncbi.nlm.nih.gov/geo/series/GSE1nnn/GSE1000/suppl/counts%20a.tsv"
    server.add_file(url, b"gene\tc1\tc2\ng1\t1\t2\ng2\t0\t5\n")
    server.misbehave("counts", "html", "cut")
    snakemake(
        tmp_path, {"datasets": {"matrix": {"counts": url}}, "downloads": server.settings()}, "plan", "counts"
    )
    assert read_h5ad(tmp_path / "results/matrix/counts.h5ad").X.toarray().tolist() == [[1, 0], [2, 5]]


@pytest.mark.parametrize(
    ("config", "remedy"),
    [
        ({"datasets": {"a": {"runs": "results/a/runs.tsv"}}}, "name the copy"),
        ({"datasets": {"a": {"accession": "GSE1"}}, "reference": {"gtf": "config.yaml"}}, "add `fasta`"),
    ],
)
def test_settings_that_cannot_work_stop_at_once(server, tmp_path, config, remedy):
    assert remedy in snakemake(tmp_path, config | {"downloads": server.settings()}, "-n", succeeds=False)
