"""Fit one shard of a dataset's genes."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.mixtures.analysis import fit_shard
from coexact.mixtures.groups import GeneGroups
from coexact.mixtures.settings import Settings
from coexact.storage import read_json, write_arrays

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    fits = fit_shard(
        GeneGroups.load(snakemake.input.groups),
        read_json(snakemake.input.survey),
        Settings(**snakemake.params.settings),
        int(snakemake.wildcards.shard),
        snakemake.params.shards,
        snakemake.threads,
    )
    write_arrays(fits._asdict(), snakemake.output.fits)
