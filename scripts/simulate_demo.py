"""Simulate the demo's study."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.simulate.study import write_study

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_study(Path(snakemake.output.fasta).parent)
