"""The variable-gene score that Seurat calls vst (gene-space.md, "Variable genes")."""

import numpy as np
from scipy import sparse

from coexact.compute import kernel

SPAN = 0.3
KNOTS = 100


def vst_score(counts: sparse.csr_matrix) -> np.ndarray:
    """Each gene's variance after standardising by the trend of variance on mean. 0 for a constant gene."""
    cells, genes = counts.shape
    detected, total, squares = _sums(counts.indices, counts.data, np.zeros(genes), np.ones(genes), np.inf).T
    mean = total / cells
    variance = (squares - total * mean) / max(cells - 1, 1)
    varies = variance > 1e-12 * squares
    if not varies.any():
        return np.zeros(genes)
    scale = np.zeros(genes)
    scale[varies] = 10 ** (-_loess(np.log10(mean[varies]), np.log10(variance[varies])) / 2)
    of_counts = _sums(counts.indices, counts.data, mean, scale, cells**0.5)[:, 2]
    return (of_counts + (cells - detected) * (mean * scale) ** 2) / (cells - 1)


@kernel()
def _sums(
    genes: np.ndarray, counts: np.ndarray, shift: np.ndarray, scale: np.ndarray, most: float
) -> np.ndarray:
    """For each gene, the number of its stored counts, and their sum and sum of squares once standardised."""
    sums = np.zeros((len(shift), 3))
    for entry, gene in enumerate(genes):
        value = min((counts[entry] - shift[gene]) * scale[gene], most)
        sums[gene, 0] += 1
        sums[gene, 1] += value
        sums[gene, 2] += value * value
    return sums


def _loess(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Local quadratic regression with tricube weights, solved at knots and interpolated between them."""
    distinct, position, repeats = np.unique(x, return_inverse=True, return_counts=True)
    mean_y = np.bincount(position, y) / repeats
    steps = np.linspace(0, 1, KNOTS)
    knots = np.union1d(
        np.quantile(x, steps, method="nearest"), np.quantile(x[[x.argmin(), x.argmax()]], steps)
    )
    neighbours = min(max(int(SPAN * len(x)), 5), len(x)) - 1
    fitted = []
    for knot in knots:
        reach = np.partition(np.abs(x - knot), neighbours)[neighbours] * (1 + 1e-6) + 1e-9
        offset = (distinct - knot) / reach
        near = np.abs(offset) < 1
        weight = np.sqrt(repeats[near] * (1 - np.abs(offset[near]) ** 3) ** 3)
        terms = np.vander(offset[near], min(3, near.sum()), increasing=True)
        fitted.append(np.linalg.lstsq(terms * weight[:, None], mean_y[near] * weight)[0][0])
    return np.interp(x, knots, fitted)
