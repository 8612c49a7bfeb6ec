"""From cuts to votes and ternary calls (docs/methods/mixtures.md, "Context and votes")."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from coexact.compute import kernel, map_threads
from coexact.mixtures.expression import cell_blocks
from coexact.mixtures.slots import LOW, NO_CALL


class Calls(NamedTuple):
    """`codes` and `votes` follow the matrix's stored values.

    `per_gene` counts low, high and missing calls. `per_cell` counts low and high calls, and then the low
    ones that only the cell's floor kept from being high.
    """

    codes: np.ndarray
    votes: np.ndarray
    per_cell: np.ndarray
    per_gene: np.ndarray


def call_values(
    log2cpm: sparse.csr_matrix,
    columns: np.ndarray,
    cuts: np.ndarray,
    floors: np.ndarray,
    threads: int | None = None,
) -> Calls:
    """Call the genes in `columns` by their rows of `cuts`. Nothing up to its cell's floor is high."""
    cells, genes = log2cpm.shape
    # The values have 32 bits, so cuts rounded down to as many give the same votes from half the memory.
    nearest = cuts.astype(np.float32)
    gene_cuts = np.full((genes, cuts.shape[1]), np.nan, np.float32)
    gene_cuts[columns] = np.where(nearest > cuts, np.nextafter(nearest, -np.inf), nearest)
    fitted = (~np.isnan(gene_cuts)).sum(axis=1)
    codes, votes = np.empty(log2cpm.nnz, np.int8), np.zeros(log2cpm.nnz, np.uint16)
    per_cell, starts = np.zeros((cells, 3), np.int64), log2cpm.indptr.astype(np.int64)

    def call(block: range) -> np.ndarray:
        per_gene = np.zeros((genes, 3), np.int32)
        calls = Calls(codes, votes, per_cell, per_gene)
        _call(
            block.start, block.stop, starts, log2cpm.indices, log2cpm.data, gene_cuts, fitted, floors, calls
        )
        return per_gene

    tallies = map_threads(call, cell_blocks(log2cpm), threads, "Calling")
    return Calls(codes, votes, per_cell, sum(tallies, np.zeros((genes, 3), np.int64)))


@kernel()
def _call(
    first: int,
    stop: int,
    starts: np.ndarray,
    genes: np.ndarray,
    values: np.ndarray,
    cuts: np.ndarray,
    fitted: np.ndarray,
    floors: np.ndarray,
    calls: Calls,
) -> None:
    codes, votes, per_cell, per_gene = calls
    for cell in range(first, stop):
        for entry in range(starts[cell], starts[cell + 1]):
            gene, value = genes[entry], values[entry]
            if fitted[gene] == 0:
                codes[entry] = NO_CALL
                per_gene[gene, 2] += 1
                continue
            below = 0
            for repeat in range(cuts.shape[1]):  # unlike a binary search, this never waits for memory
                below += cuts[gene, repeat] < value
            if value <= floors[cell]:
                per_cell[cell, 2] += 2 * below > fitted[gene]
                below = 0
            is_high = int(2 * below > fitted[gene])
            codes[entry], votes[entry] = LOW + is_high, below
            per_cell[cell, is_high] += 1
            per_gene[gene, is_high] += 1
