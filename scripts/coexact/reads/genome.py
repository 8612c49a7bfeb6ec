"""Checking a genome against its annotation, and building STAR's index for it once."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from coexact.archives.locations import digest, file_digest
from coexact.archives.sharing import make_once
from coexact.errors import InputError, logger
from coexact.inputs.text import listed, numbered_lines
from coexact.reads.memory import index_mb, prefix_length, require_memory
from coexact.reads.runs import scratch_folder
from coexact.reads.star import run_star

INDEX_PARTS = ("Genome", "SA", "SAindex")
PARAMETERS = "genomeParameters.txt"
JUNCTION_OVERHANG = 100  # STAR's default, which its manual advises for most read lengths


def describe_fasta(
    fasta: str, gtf: str, exons: pd.DataFrame, folder: str, *, sparsity: int, prefix: int | None
) -> dict[str, Any]:
    """Where in `folder` the index of these files belongs, how to build it, and how large it will be."""
    lengths, known_bases = read_fasta(fasta)
    total = sum(lengths.values())
    options: dict[str, int | str] = {
        "genomeSAindexNbases": prefix or prefix_length(known_bases),
        "genomeChrBinNbits": min(18, int(math.log2(max(total / len(lengths), JUNCTION_OVERHANG + 1)))),
        "genomeSAsparseD": sparsity,
    }
    # STAR crashes on an annotation without a splice junction.
    if exons[exons["sequence"].isin(lengths)].duplicated(["sequence", "strand", "gene"]).any():
        options |= {"sjdbGTFfile": "genes.gtf", "sjdbOverhang": JUNCTION_OVERHANG}
    identity = digest(file_digest(fasta), file_digest(gtf), str(options))
    return {
        "identity": identity,
        "index": str(Path(folder) / f"star-{identity}"),
        "index_mb": index_mb(total, sparsity),
        "options": options,
        "warnings": compare_sequences(lengths, exons, fasta, gtf),
    }


def describe_index(index: str, gtf: str, exons: pd.DataFrame) -> dict[str, Any]:
    """The same facts of an index that the user brings."""
    folder = Path(index)
    if absent := [name for name in (*INDEX_PARTS, "chrNameLength.txt") if not (folder / name).is_file()]:
        raise InputError(f"{index} is not a whole STAR index: it lacks {', '.join(absent)}.")
    rows = (line.split("\t") for line in (folder / "chrNameLength.txt").read_text().splitlines())
    warnings = compare_sequences({name: int(length) for name, length in rows}, exons, index, gtf)
    if not (folder / "sjdbList.out.tab").exists():
        warnings.append(f"The index {index} was built without an annotation, so fewer spliced reads align.")
    sizes = [(folder / name).stat().st_size for name in INDEX_PARTS]
    return {
        "identity": digest(file_digest(folder / PARAMETERS), str(sizes), file_digest(gtf)),
        "index": index,
        "index_mb": math.ceil(sum(sizes) / 2**20),
        "options": None,
        "warnings": warnings,
    }


def read_fasta(path: str) -> tuple[dict[str, int], int]:
    """The length of each sequence, and how many bases in all are not N."""
    lengths: dict[str, int] = {}
    name, unknown = "", 0
    for number, line in numbered_lines(path):
        if line.startswith(">"):
            name = "".join(line[1:].split()[:1])
            if name in lengths:
                raise InputError(f"{path}, line {number}: there are two sequences named {name!r}. Keep one.")
            lengths[name] = 0
        elif lengths:
            lengths[name] += len(line)
            unknown += line.count("N") + line.count("n")
        elif line:
            raise InputError(f"{path} is not FASTA: it starts with {line[:30]!r}, not with '>'.")
    if sum(lengths.values()) == unknown:
        raise InputError(f"{path} holds no bases.")
    return lengths, sum(lengths.values()) - unknown


def compare_sequences(lengths: dict[str, int], exons: pd.DataFrame, genome: str, gtf: str) -> list[str]:
    """Stop if the annotation is not this genome's, which htseq-count would answer with zeros.

    Returns warnings on the genes that can get no reads.
    """
    limits = exons["sequence"].map(lengths)
    absent, beyond = exons[limits.isna()], exons[exons["end"] > limits]
    annotated = exons["sequence"].unique()
    unused = pd.Index(lengths).difference(annotated, sort=False).tolist()
    if len(absent) == len(exons):
        raise InputError(
            f"{gtf} and {genome} share no sequence name: the annotation has {listed(annotated)}, and "
            f"the genome has {listed(unused)}. Take both from one source, or rename the sequences in one."
        )
    warnings = []
    if len(absent):
        hint = f" The genome has {listed(unused)} without genes: are the names spelt alike?" if unused else ""
        warnings.append(
            f"{absent['gene'].nunique():,} annotated genes lie on sequences that the genome lacks "
            f"({listed(absent['sequence'].unique())}), and get no reads there.{hint}"
        )
    if len(beyond):
        warnings.append(
            f"{beyond['gene'].nunique():,} annotated genes reach past the end of "
            f"{listed(beyond['sequence'].unique())}. If the annotation is for another assembly, "
            "the counts are wrong."
        )
    return warnings


def ensure_index(genome: dict[str, Any], fasta: str, gtf: str, *, threads: int, memory_mb: int) -> None:
    """Build the index unless it exists. It gets its name only when whole, so projects can share it."""
    index = Path(genome["index"])
    require_memory(genome["index_mb"], memory_mb)
    make_once(index / PARAMETERS, index.parent, lambda: _build_index(genome, fasta, gtf, threads, memory_mb))
    logger.info("Using the index in %s.", index)


def _build_index(genome: dict[str, Any], fasta: str, gtf: str, threads: int, memory_mb: int) -> None:
    index = Path(genome["index"])
    with scratch_folder(index.with_name(f"unfinished-{digest(str(Path.cwd()))}")) as folder:
        for source, name in ((fasta, "genome.fa"), (gtf, "genes.gtf")):
            with (folder / name).open("w", encoding="utf-8") as plain:
                plain.writelines(f"{line}\n" for _, line in numbered_lines(source))
        (folder / "index").mkdir()
        options = {
            "runMode": "genomeGenerate",
            "runThreadN": threads,
            "genomeDir": "index",
            "genomeFastaFiles": "genome.fa",
            "limitGenomeGenerateRAM": memory_mb * 2**20 * 9 // 10,
        }
        run_star(folder, options | genome["options"])
        (folder / "index").rename(index)
