"""Join the shards into the edges, with the FDR over all pairs, and the genes' estimates."""

from typing import TYPE_CHECKING

from coexact.job import logged

import numpy as np
import pandas as pd

from coexact.cotan.edge_search import EdgeRule
from coexact.cotan.edges import EDGE_COLUMNS, gather_edges
from coexact.cotan.files import load_model, load_shard, read_var
from coexact.cotan.tables import ESTIMATES, gene_estimates
from coexact.errors import UnsupportedError
from coexact.storage import read_json, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    source, output, params = snakemake.input, snakemake.output, snakemake.params
    try:
        model = load_model(source.model, source.model_summary)
    except UnsupportedError:
        genes = pd.DataFrame(columns=["gene", "symbol", *ESTIMATES])
        edges = pd.DataFrame(columns=EDGE_COLUMNS)
    else:
        var, shards = read_var(source.var), [load_shard(path) for path in source.shards]
        symbols = var["symbol"].to_numpy()[model.genes]
        edges = gather_edges(model, EdgeRule(len(model.genes), params.fdr, params.max_edges), shards, symbols)
        genes = gene_estimates(model, np.concatenate([shard.gdi for shard in shards]))
        genes.insert(0, "symbol", symbols)
        genes = genes.reset_index(names="gene")
    write_table(genes, output.estimates)
    write_table(edges, output.edges)
    counts = {"fdr": params.fdr, "max_edges": params.max_edges, "edges": len(edges)} | edges.attrs
    write_json(read_json(source.model_summary) | counts, output.summary)
