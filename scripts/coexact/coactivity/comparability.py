"""Whether datasets look more alike in calls than in values (docs/methods/coactivity.md, "Comparability")."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.linalg import eigh
from scipy.sparse import csc_matrix, csr_matrix, vstack
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

from coexact.coactivity.activity import CELLS_PER_BLOCK
from coexact.coactivity.names import KINDS
from coexact.coactivity.study import Study, value_blocks
from coexact.compute import blocks, seed_for, thread_count
from coexact.errors import UnsupportedError

MOST_CELLS, MOST_HEATMAP_GENES, MOST_NEIGHBOURS, COMPONENTS = 1500, 1000, 15, 3
PC_COLUMNS = {kind: [f"{kind}_pc{number + 1}" for number in range(COMPONENTS)] for kind in KINDS}
COLUMNS = {
    "cells": ["dataset", "cell", "depth", "detected_genes", "active_genes"],
    "pca": ["dataset", "cell", "heatmap_column", *PC_COLUMNS["binary"], *PC_COLUMNS["continuous"]],
    "knn": ["neighbours", *KINDS, "largest_dataset"],
    "heatmap": ["gene", "symbol"],
    "tree": ["left", "right", "height", "cells"],
}


def compare_datasets(study: Study, gene_set: Iterable[str] | None, threads: int | None) -> dict[str, Any]:
    """PCA, a clustered heatmap and kNN accuracy. Returns the tables of `COLUMNS`, and a summary."""
    genes, sample = study.shared_genes(gene_set), _sample(study.cells)
    detected, values = _read_values(study, genes, sample)
    binary = study.active[sample][:, genes].astype(float).tocsc()
    varying = np.flatnonzero((binary.getnnz(axis=0) > 0) & (binary.getnnz(axis=0) < len(sample)))
    if len(sample) <= COMPONENTS or len(varying) < COMPONENTS:
        raise UnsupportedError(
            f"Comparing cells needs {COMPONENTS + 1} of them, and {COMPONENTS} genes that are active in some "
            f"but not all. There are {len(sample):,} and {len(varying):,}."
        )

    pca = study.cells.loc[sample, ["dataset", "cell"]].reset_index(drop=True)
    labels = pd.factorize(pca["dataset"])[0]
    knn = pd.DataFrame({"neighbours": np.arange(1, min(MOST_NEIGHBOURS + 1, len(sample)))})
    explained, distances = {}, {}
    with threadpool_limits(thread_count(threads)):
        for kind, matrix in zip(KINDS, (binary, values), strict=True):
            products = _products(matrix)
            pca[PC_COLUMNS[kind]], explained[kind] = principal_components(matrix, products)
            distances[kind] = _distances(products)
            knn[kind] = knn_accuracy(distances[kind], labels, len(knn))
        shown = _heatmap_genes(binary, varying)
    knn["largest_dataset"] = np.bincount(labels).max() / len(labels)
    tree = _tree(distances["binary"])
    order = leaves_list(tree)
    pca["heatmap_column"] = np.argsort(order) + 1
    calls = binary[:, shown].T.toarray()[:, order].astype(np.int8)
    heatmap = pd.DataFrame(calls, columns=[str(column + 1) for column in range(len(order))])
    in_set = np.isin(np.arange(len(study.genes)), genes)
    return {
        "cells": study.cells.assign(detected_genes=detected, active_genes=_row_counts(study.active, in_set)),
        "pca": pca[COLUMNS["pca"]],
        "knn": knn if labels.any() else knn.iloc[:0],
        "heatmap": study.genes.iloc[genes[shown]].reset_index().join(heatmap),
        "tree": pd.DataFrame(tree, columns=COLUMNS["tree"]),
        "explained": explained,
        "genes": len(genes),
        "has_gene_set": gene_set is not None,
        "notes": study.notes,
    }


def _sample(cells: pd.DataFrame) -> np.ndarray:
    """At most `MOST_CELLS`, taken from the datasets in turn, in an order that their names alone decide."""
    cells = cells[cells["depth"] > 0]
    shuffled = cells.assign(key=[seed_for(0, name) for name in cells["cell"]]).sort_values("key")
    turns = shuffled.assign(turn=shuffled.groupby("dataset").cumcount())
    return turns.sort_values(["turn", "dataset"]).index.to_numpy()[:MOST_CELLS]


def _read_values(study: Study, genes: np.ndarray, sample: np.ndarray) -> tuple[np.ndarray, csc_matrix]:
    """How many of `genes` each cell has a value for, and the log2CPM of the sampled cells."""
    detected, sampled, start = [], [], 0
    for name, adata in study.datasets.items():
        in_set = np.isin(study.merged.positions[name], genes)
        for cells, block in value_blocks(adata):
            detected.append(_row_counts(block, in_set))
            sampled.append(study.merged.spread(name, block[np.isin(start + np.array(cells), sample)]))
        start += adata.n_obs
    in_sample_order = vstack(sampled, format="csr")[np.argsort(np.argsort(sample))]
    return np.concatenate(detected), in_sample_order[:, genes].astype(float).tocsc()


def _heatmap_genes(binary: csc_matrix, varying: np.ndarray) -> np.ndarray:
    """Those of the columns `varying` that are active in nearest half of the cells, in clustered order."""
    share = np.asarray(binary.mean(axis=0)).ravel()[varying]
    chosen = np.sort(varying[np.argsort(np.abs(share - 0.5).round(9), kind="stable")[:MOST_HEATMAP_GENES]])
    return chosen[leaves_list(_tree(_distances(_products(binary[:, chosen].T.tocsc()))))]


def _row_counts(matrix: csr_matrix, columns: np.ndarray) -> np.ndarray:
    parts = blocks(range(matrix.shape[0]), CELLS_PER_BLOCK)
    return np.concatenate(
        [(matrix[rows.start : rows.stop] != 0) @ columns.astype(np.int32) for rows in parts]
    )


def _products(matrix: csc_matrix) -> np.ndarray:
    """The rows' inner products, with only a block of columns dense at a time."""
    products, used = np.zeros((matrix.shape[0],) * 2), matrix[:, matrix.getnnz(axis=0) > 0]
    for columns in blocks(range(used.shape[1]), 2048):
        dense = used[:, columns.start : columns.stop].toarray()
        products += dense @ dense.T
    return products


def _distances(products: np.ndarray) -> np.ndarray:
    squares = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    return np.sqrt(np.maximum(0, squares.round(6)))  # so that equal cells tie in spite of rounding


def _tree(distances: np.ndarray) -> np.ndarray:
    return linkage(squareform(distances, checks=False), "complete")


def principal_components(matrix: csc_matrix, products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells' scores, with each component's largest loading positive, and the shares of variance."""
    means = products.mean(axis=0)
    centred = products - means - means[:, None] + means.mean()
    variances, vectors = eigh(centred, subset_by_index=[len(means) - COMPONENTS, len(means) - 1])
    variances, vectors = np.maximum(0, variances[::-1]), vectors[:, ::-1]
    loadings = matrix.T @ vectors
    signs = np.sign(loadings[np.abs(loadings).round(9).argmax(axis=0), range(COMPONENTS)])
    return vectors * signs * np.sqrt(variances), variances / max(centred.trace(), np.finfo(float).tiny)


def knn_accuracy(distances: np.ndarray, labels: np.ndarray, most: int) -> np.ndarray:
    """Leave-one-out accuracy for k from 1. Cells tied for k-th place all vote; a tied vote earns a part."""
    others = distances + np.diag(np.full(len(labels), np.inf))
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    accuracies = []
    for radius in np.sort(others, axis=1)[:, :most].T:
        votes = (others <= radius[:, None]) @ members
        winners = votes == votes.max(axis=1, keepdims=True)
        accuracies.append((winners[np.arange(len(labels)), labels] / winners.sum(axis=1)).mean())
    return np.array(accuracies)
