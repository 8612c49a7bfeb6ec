"""The networks of single cells, edge by edge: for figures, and as GraphML for Cytoscape."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coexact.bits import SharedCounter, count_bits, pack_rows, shared_counts
from coexact.coactivity.gallery import MOST_DRAWN_NODES, even_steps, networks_by_group
from coexact.coactivity.packing import pack_genes
from coexact.coactivity.study import Study
from coexact.compute import blocks, map_threads
from coexact.errors import InputError
from coexact.inputs.text import listed
from coexact.storage import whole_file

MOST_EDGES_UNASKED = 100_000


def drawn_edges(
    study: Study, genes: np.ndarray, cells: Iterable[int], limit: int, threads: int | None
) -> pd.DataFrame:
    """The cells' edges, with large networks thinned to what a figure can show."""
    tables = list(_edges(study, genes, list(cells), limit, MOST_DRAWN_NODES, threads))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _edges(
    study: Study, genes: np.ndarray, cells: list[int], limit: int, most_nodes: int, threads: int | None = 1
) -> Iterator[pd.DataFrame]:
    if not cells:
        return
    active = study.active[cells]
    used = np.intersect1d(active.indices, genes)
    bits = pack_genes(study.active, used)
    names, symbols = study.genes.index[used], study.genes["symbol"].to_numpy()[used]
    degrees_of_cells = _degrees(bits, active[:, used].toarray(), limit, threads)
    for cell, degrees in zip(cells, degrees_of_cells, strict=True):
        nodes = _thinned(bits, degrees, limit, most_nodes)
        counts = shared_counts(bits[nodes], bits[nodes])
        rows, columns = np.nonzero(np.triu(counts < limit, 1))
        first, second = nodes[rows], nodes[columns]
        yield pd.DataFrame(
            study.cells.loc[cell, ["dataset", "cell"]].to_dict()
            | {"gene_a": names[first], "gene_b": names[second]}
            | {"symbol_a": symbols[first], "symbol_b": symbols[second], "coactive": counts[rows, columns]}
        )


def _degrees(bits: np.ndarray, active: np.ndarray, limit: int, threads: int | None) -> np.ndarray:
    """Cells × genes. The cells share most of their genes, so one pass over the pairs serves them all."""
    counter, own_genes = SharedCounter(bits, threads=threads), SharedCounter(pack_rows(active))

    def of_block(genes: range) -> np.ndarray:
        joined = counter.count(bits[genes]) < limit
        joined[range(len(genes)), genes] = False
        return own_genes.count(pack_rows(joined)).T.copy()

    parts = map_threads(of_block, blocks(range(len(bits)), 128) or [range(0)], threads, "Networks")
    return np.hstack(parts) * active


def _thinned(bits: np.ndarray, degrees: np.ndarray, limit: int, most: int) -> np.ndarray:
    """The nodes, or `most` of them at even steps from the highest degree to the lowest."""
    nodes = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
    if len(nodes) <= most:
        return nodes
    others = nodes[1:]
    hub_partner = others[count_bits(bits[others] & bits[nodes[0]]) < limit].min()  # so that an edge remains
    return pd.unique(np.append(nodes[even_steps(len(nodes), most - 1)], hub_partner))


def find_cells(study: Study, names: Iterable[str]) -> list[int]:
    """The positions of the cells of these names, in whichever datasets."""
    names = [names] if isinstance(names, str) else list(map(str, names))
    if missing := sorted(set(names) - set(study.cells["cell"])):
        raise InputError(
            f"No network can be exported for {listed(missing)}: there is no such cell in "
            f"{listed(study.datasets)}. Cell names there look like {study.cells['cell'].iloc[0]!r}."
        )
    return list(study.cells.index[study.cells["cell"].isin(names)])


def median_cells(networks: Mapping[str, Any]) -> list[int]:
    """The cell of each group's median centralization, unless its network is too large to write unasked."""
    middles = (own.iloc[len(own) // 2] for own in networks_by_group(networks["cells"]).values())
    return [cell.name for cell in middles if cell["edges"] <= MOST_EDGES_UNASKED]


def export_networks(
    study: Study, networks: Mapping[str, Any], cells: list[int], folder: str | Path
) -> list[Path]:
    """Write each cell's whole network as GraphML."""
    from igraph import Graph

    genes = study.genes.index.get_indexer(networks["genes"]["gene"])
    limit = networks["settings"]["rare_below"]
    paths: list[Path] = []
    for cell, edges in zip(cells, _edges(study, genes, cells, limit, len(genes)), strict=True):
        ends, nodes = pd.factorize(edges[["gene_a", "gene_b"]].to_numpy().ravel())
        graph = Graph(len(nodes), ends.reshape(-1, 2), edge_attrs={"coactive": edges["coactive"].tolist()})
        graph.vs["name"], graph.vs["gene"] = study.genes.loc[nodes, "symbol"].tolist(), list(nodes)
        graph.vs["degree"] = graph.degree()
        graph["dataset"], graph["name"] = study.cells.loc[cell, ["dataset", "cell"]]
        # The number keeps apart cells whose names differ only in what a file name can't hold.
        stem = re.sub(r"[^\w.-]", "_", f"{len(paths) + 1}-{graph['dataset']}-{graph['name']}", flags=re.ASCII)
        paths.append(Path(folder) / f"{stem[:150]}.graphml")
        with whole_file(paths[-1]) as partial:
            graph.write_graphml(str(partial))
    return paths
