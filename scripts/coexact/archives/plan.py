"""What a run of the workflow will fetch, and the disk and memory that it will take."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from coexact.archives.finding import FoundRuns
from coexact.archives.locations import MM10_BASES, is_url
from coexact.archives.run_sheets import sources
from coexact.archives.run_table import size_text, total_bytes
from coexact.reads.batches import Limits, plan_batches
from coexact.reads.genome import INDEX_PARTS, read_fasta
from coexact.reads.memory import STAR_THREADS, index_mb, machine_memory_mb, star_job_mb, with_headroom

PLAN_COLUMNS = [
    *("dataset", "study", "title", "cells", "runs", "only_in_sra", "bytes", "download_bytes"),
    *("disk_gb", "memory_gb"),
]
# A batch's BAM files, unsorted and sorted, each take about as much room as its gzipped reads.
BAM_PER_FASTQ = 2
TITLE_WIDTH = 50


@dataclass(frozen=True)
class IndexSize:
    """A STAR index's size, and the genome for which that holds."""

    megabytes: int
    genome: str


def size_of_index(reference: dict[str, Any]) -> IndexSize:
    """The size of the configured reference's index, found without downloading anything."""
    if own := reference.get("star_index"):
        return IndexSize(sum((Path(own) / part).stat().st_size for part in INDEX_PARTS) // 2**20, own)
    fasta = reference.get("fasta")
    if fasta and not is_url(fasta):
        bases, genome = sum(read_fasta(fasta)[0].values()), fasta
    else:
        bases, genome = MM10_BASES, "a genome of mouse size (yours is not yet fetched)" if fasta else "mm10"
    return IndexSize(index_mb(bases, reference["star_sparsity"]), genome)


def plan_table(found: dict[str, FoundRuns], reads: dict[str, Any], index: IndexSize | None) -> pd.DataFrame:
    """One row for each study of each dataset. Disk and memory are the whole dataset's."""
    rows = []
    for dataset in found:
        runs = found[dataset].runs.assign(source=sources(found[dataset].runs))
        needs = {"disk_gb": _disk_gb(runs, reads), "memory_gb": index and _memory_gb(index)}
        for study, part in runs.groupby("study"):
            rows.append(
                {"dataset": dataset, "study": study, "title": part["study_title"].max()}
                | {"cells": part["cell"].nunique(), "runs": len(part)}
                | {"only_in_sra": sum(part["source"] == "SRA"), "bytes": total_bytes(part)}
                | {"download_bytes": total_bytes(part[part["source"] != "local"])}
                | needs
            )
    return pd.DataFrame(rows, columns=PLAN_COLUMNS)


def _memory_gb(index: IndexSize) -> float:
    return round(star_job_mb(index.megabytes) * 2**20 / 1e9, 1)


def _disk_gb(runs: pd.DataFrame, reads: dict[str, Any]) -> float:
    """The largest batches in flight with their BAM files, and whatever is kept."""
    limits = Limits(reads["batch_runs"], reads["batch_gb"], reads["batches_in_flight"])
    batches = list(plan_batches(runs.to_dict("records"), {}, "", limits).values())

    def held(sizes: list[float], kept: bool) -> float:
        return sum(sorted(sizes, reverse=True)[: None if kept else limits.batches_in_flight])

    sizes = [batch["gigabytes"] for batch in batches]
    fastq = held([batch["gigabytes"] for batch in batches if batch["downloads"]], reads["keep_fastq"])
    return round(fastq + BAM_PER_FASTQ * held(sizes, False) + reads["keep_bam"] * sum(sizes), 3)


def plan_text(
    table: pd.DataFrame, found: dict[str, FoundRuns], matrices: dict[str, str], index: IndexSize | None
) -> str:
    """The plan for the terminal."""
    lines = [f"{name}: a count matrix, {location}" for name, location in matrices.items()]
    if index:
        lines = [_studies(table), "", *_needs(table, index), "", *_remarks(table, found), *lines]
    return "\n".join(["", *lines, "", ""])


def _studies(table: pd.DataFrame) -> str:
    shown = table[["dataset", "study", "cells", "runs"]].assign(
        size=table["bytes"].map(size_text),
        download=table["download_bytes"].map(size_text),
        disk=(table["disk_gb"] * 1e9).map(size_text).mask(table["dataset"].duplicated(), ""),
    )
    titles = [
        "title",
        *(textwrap.shorten(title, TITLE_WIDTH, placeholder=" ...") for title in table["title"]),
    ]
    rows = shown.to_string(index=False).splitlines()
    return "\n".join(f"{row}  {title}".rstrip() for row, title in zip(rows, titles, strict=True))


def _needs(table: pd.DataFrame, index: IndexSize) -> list[str]:
    disk = table.groupby("dataset")["disk_gb"].first().sum() * 1e9
    index_size = size_text(index.megabytes * 2**20)
    lines = [
        f"Download: {size_text(table['download_bytes'].sum())} of reads.",
        f"Disk:     about {size_text(disk)} at the peak, and {index_size} for STAR's index.",
        f"Memory:   {_memory_gb(index)} GB for each STAR job on {STAR_THREADS} threads, with {index.genome}.",
    ]
    # A smaller machine runs fewer threads, so their share is no reason to warn.
    if with_headroom(index.megabytes) > machine_memory_mb():
        lines.append(
            f"          This machine has {size_text(machine_memory_mb() * 2**20)}. Use a cluster or a larger "
            "machine, or raise `reference.star_sparsity`."
        )
    return lines


def _remarks(table: pd.DataFrame, found: dict[str, FoundRuns]) -> list[str]:
    lines = []
    for dataset, part in found.items():
        remarks = [f"The runs are in results/{dataset}/runs.tsv.", *part.remarks]
        if len(part.left_out):
            remarks.append(f"Left out: {len(part.left_out):,}, listed in runs_left_out.tsv beside it.")
        if in_sra := table.loc[table["dataset"] == dataset, "only_in_sra"].sum():
            remarks.append(f"Runs that need sra-tools, and are not in the download's size: {in_sra:,}.")
        lines += [f"{dataset}: {remark}" for remark in remarks]
    return lines
