"""Test one shard of a dataset's genes against all its genes."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.compute import shard_range
from coexact.cotan.edge_search import EdgeRule
from coexact.cotan.edges import scan
from coexact.cotan.files import load_model, save_shard
from coexact.errors import UnsupportedError

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    try:
        model = load_model(snakemake.input.model, snakemake.input.model_summary)
    except UnsupportedError:
        Path(snakemake.output.shard).touch()
    else:
        rule = EdgeRule(len(model.genes), snakemake.params.fdr, snakemake.params.max_edges)
        rows = shard_range(rule.genes, int(snakemake.wildcards.shard), int(snakemake.wildcards.shards))
        save_shard(scan(model, rule, rows, snakemake.threads), snakemake.output.shard)
