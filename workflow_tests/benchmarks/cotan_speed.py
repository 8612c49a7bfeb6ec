"""COTAN from filter to GDI and edges, on simulated counts. `python_api` times larger ones."""

import anndata
import numpy as np
from scipy import sparse
from scipy.optimize import brentq

from benchmarks.measure import measure, print_table
from coexact.cotan.tools import cleaning_rounds, cotan, edges, null_check


def simulate(genes, cells, density, seed=0):
    """Negative binomial counts in four cell types, each with 2% of the genes five times as high."""
    random = np.random.default_rng(seed)
    nu, means = random.lognormal(0, 0.5, cells), random.lognormal(0, 1.3, genes)
    types = np.where(random.random((4, genes)) < 0.02, 5.0, 1.0)
    sample = np.outer(nu[:100], means * types[0])
    means *= brentq(lambda scale: 1 - np.mean((1 + scale * sample / 2) ** -2) - density, 1e-6, 1e3)
    parts = []
    for start in range(0, cells, 500):
        rates = (
            nu[start : start + 500, None]
            * (means * types)[random.integers(4, size=len(nu[start : start + 500]))]
        )
        # A gamma-Poisson of shape 2 is the sum of two geometric draws.
        draws = random.standard_exponential((2, *rates.shape), np.float32) / np.log1p(
            2 / rates.astype(np.float32)
        )
        parts.append(sparse.csr_matrix(draws.astype(np.int32).sum(axis=0, dtype=np.int32)))
    return anndata.AnnData(sparse.vstack(parts, format="csr"))


def rows_for(genes, cells, density, repeats=3):
    adata = simulate(genes, cells, density)
    name = f"{genes:,} × {cells:,}, {adata.X.nnz / genes / cells:.0%} non-zero"
    steps = {
        "filter to GDI, one thread": lambda: cotan(adata, threads=1),
        "filter to GDI": lambda: cotan(adata),
        "edges": lambda: edges(adata),
        "null check": lambda: null_check(adata),
        "cleaning round": lambda: cleaning_rounds(adata),
    }
    for step, work in steps.items():
        cost = min((measure(work) for _ in range(repeats)), key=lambda cost: cost.wall)
        yield {"Genes × cells": name, "Step": step, **cost.columns(), "Added MB": round(cost.added_mb)}


if __name__ == "__main__":
    small = simulate(600, 300, 0.2)
    first = measure(lambda: (cotan(small), edges(small), null_check(small)))
    rows = [{"Genes × cells": "600 × 300", "Step": "first call: compile or load", **first.columns()}]
    rows += [*rows_for(8000, 200, 0.21), *rows_for(8000, 2000, 0.21)]
    print_table(rows)
