"""Figure 2 of the COTAN paper: COEX beside correlations, and GDI beside the variable-gene score."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.optimize import minimize_scalar

from coexact.cotan.filters import Floats, Positions
from coexact.cotan.model import Model
from coexact.errors import UnsupportedError
from coexact.gene_space.heatmaps import heatmap_table
from coexact.gene_space.markers import modelled_genes
from coexact.gene_space.variable_genes import vst_score
from coexact.papers.cotan2021_published import FIGURE_2_GENES, FIGURE_2_LEVEL, as_lists

LIBRARY_QUANTILE = 0.999
FEWEST_CELLS, FEWEST_GENES = 3, 200
COLUMNS = {"COEX": ("coex", "p"), "Pearson": ("pearson", "pearson_p"), "Spearman": ("spearman", "spearman_p")}


def figure_2(
    counts: sparse.csr_matrix, var: pd.DataFrame, model: Model, gdi: Floats
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """The pairs of panels A and B, the genes of panels C and D, and a summary. `var` follows `counts`."""
    pairs, dropped = heatmap_table(model, var, as_lists(FIGURE_2_GENES))
    kept = counts[model.cells]
    kept = kept[baseline_cells(kept)]
    x = log_normalised(kept, var.index.get_indexer(pairs["gene_a"].unique()))
    for name, values in (("pearson", x), ("spearman", stats.rankdata(x, axis=0))):
        pairs[name], pairs[f"{name}_p"] = (matrix.ravel() for matrix in correlations(values))

    genes = modelled_genes(model, var)
    genes["group"] = genes["gene"].map(dict(zip(pairs["gene_a"], pairs["group_a"], strict=True)))
    genes = genes.assign(log_total=np.log(model.normalised_total), gdi=gdi, vst=vst_score(kept)[model.genes])
    summary = {"cells": len(model.cells), "baseline_cells": kept.shape[0], "dropped": dropped}
    return pairs, genes.sort_values("gdi", ascending=False), summary


def baseline_cells(counts: sparse.csr_matrix) -> Positions:
    """The cells that detect enough genes, and whose library is no outlier of a fitted negative binomial."""
    library = np.asarray(counts.sum(axis=1)).ravel()

    def fitted(log_size: float) -> Any:
        return stats.nbinom(np.exp(log_size), 1 / (1 + library.mean() / np.exp(log_size)))

    best = minimize_scalar(lambda log_size: -fitted(log_size).logpmf(library).sum(), bounds=(-5, 15))
    detected = counts[:, counts.getnnz(axis=0) >= FEWEST_CELLS].getnnz(axis=1)
    cells = np.flatnonzero((library < fitted(best.x).ppf(LIBRARY_QUANTILE)) & (detected >= FEWEST_GENES))
    if len(cells) <= 3:
        raise UnsupportedError(f"The baselines need cells that detect {FEWEST_GENES} genes; {len(cells)} do.")
    return cells


def log_normalised(counts: sparse.csr_matrix, genes: Positions) -> Floats:
    """ln(1 + counts per 10,000) of some genes, as a dense cells × genes array."""
    return np.log1p(1e4 * counts[:, genes].toarray() / np.asarray(counts.sum(axis=1)))


def correlations(values: Floats) -> tuple[Floats, Floats]:
    """Pearson's r between columns, and the p of Fisher's z test. As with COEX, the diagonal is 0 and 1."""
    centred = values - values.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    r = np.clip(centred.T @ centred, -1 + 1e-15, 1 - 1e-15)
    np.fill_diagonal(r, 0)
    return r, fisher_p(r, len(values))


def fisher_p(r: Floats, cells: int) -> Floats:
    return 2 * stats.norm.sf(np.abs(np.arctanh(r)) * np.sqrt(cells - 3))


def error_counts(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each index's scores, with pairs that hold a constitutive gene taken as null and the others as true."""
    pairs = pairs[pairs["gene_a"] < pairs["gene_b"]]
    null = (pairs[["group_a", "group_b"]] == "constitutive").any(axis=1)
    return pd.DataFrame(
        {
            "index": name,
            "null_pairs": null.sum(),
            "null_mean": pairs.loc[null, value].abs().mean(),
            "false_positives": (pairs.loc[null, p] < FIGURE_2_LEVEL).sum(),
            "true_pairs": (~null).sum(),
            "true_mean": pairs.loc[~null, value].abs().mean(),
            "false_negatives": (pairs.loc[~null, p] >= FIGURE_2_LEVEL).sum(),
        }
        for name, (value, p) in COLUMNS.items()
    )
