"""The memory that STAR needs, and whether a job has it. The Snakefile imports this, so it stays light."""

import math
import os
from pathlib import Path

from coexact.errors import InputError

CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
WORKING_MB = 1000  # STAR's buffers, and Python beside it
THREAD_MB = 200
STAR_THREADS = 8  # what the rules ask for; Snakemake gives no more than --cores


def prefix_length(genome_bases: int) -> int:
    """--genomeSAindexNbases by the formula in STAR's manual. A larger one crashes on a small genome."""
    return max(1, min(14, int(math.log2(genome_bases) / 2 - 1)))


def index_mb(genome_bases: int, sparsity: int = 1) -> int:
    """The size of an index, on disk and in memory (docs/methods/reads.md, "Memory")."""
    bits = max(32, (2 * genome_bases).bit_length()) + 1
    suffixes = 2 * genome_bases // sparsity * bits / 8
    prefixes = 4 ** (prefix_length(genome_bases) + 1) / 3 * (bits + 2) / 8
    return math.ceil((genome_bases + suffixes + prefixes) / 2**20)


def with_headroom(index_size_mb: int) -> int:
    """A fifth more than the index, for its splice junctions and for sorting, plus the working memory."""
    return index_size_mb * 6 // 5 + WORKING_MB


def star_job_mb(index_size_mb: int, threads: int = STAR_THREADS) -> int:
    """What a STAR job asks for on its first try."""
    return with_headroom(index_size_mb) + THREAD_MB * threads


def machine_memory_mb() -> int:
    """The machine's memory, or the container's limit if that is lower."""
    limits = [Path(file).read_text().strip() for file in CGROUP_LIMITS if Path(file).exists()]
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([physical, *(int(limit) for limit in limits if limit.isdigit())]) // 2**20


def require_memory(index_size_mb: int, granted_mb: int) -> None:
    """Stop before STAR starts if the index can't fit: the system would kill STAR without a word."""
    available = min(granted_mb, machine_memory_mb())
    if available < index_size_mb + WORKING_MB:
        raise InputError(
            f"STAR needs about {with_headroom(index_size_mb):,} MB of memory for this genome, and can have "
            f"{available:,} MB here. Use a larger machine or a cluster, raise --resources mem_mb if you set "
            "it, or build a smaller and slower index with `star_sparsity: 2` (or more) under `reference`."
        )
