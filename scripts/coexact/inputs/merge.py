"""One gene list for datasets that measured different genes."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from coexact.inputs.genes import gene_key, symbols_in
from coexact.inputs.text import repeated

COPY_MARK = "~"  # rows that share a name become Name~1, Name~2, ...
_COPY = re.compile(rf"{COPY_MARK}\d+$")


@dataclass(frozen=True)
class MergedGenes:
    var: pd.DataFrame  # every gene, sorted by name, with its `symbol`
    positions: dict[str, NDArray[np.intp]]  # per dataset, where each of its genes is in `var`

    @property
    def measured(self) -> pd.DataFrame:
        """Genes × datasets: whether the dataset has the gene. Where it hasn't, a zero means nothing."""
        everywhere = np.arange(len(self.var))
        return pd.DataFrame(
            {dataset: np.isin(everywhere, own) for dataset, own in self.positions.items()},
            index=self.var.index,
        )

    def spread(self, dataset: str, matrix: csr_matrix) -> csr_matrix:
        """A dataset's cells × genes matrix with the merged genes as columns. Read it with `measured`."""
        matrix = csr_matrix(matrix)
        columns = self.positions[dataset].astype(matrix.indices.dtype)[matrix.indices]
        return csr_matrix((matrix.data.copy(), columns, matrix.indptr), (matrix.shape[0], len(self.var)))


def merge_genes(genes: Mapping[str, pd.DataFrame]) -> MergedGenes:
    """Join the datasets' `var` tables by gene (docs/methods/inputs.md, "Merging datasets").

    IDs match whatever their version. A gene known only by symbol joins the one ID that has that symbol.
    """
    pairs = {
        name: list(zip(map(str, var.index), symbols_in(var), strict=True)) for name, var in genes.items()
    }
    keys = _keys(pairs)
    labels: dict[str, tuple[str, str]] = {}
    for dataset in sorted(pairs):
        for key, (gene, symbol) in zip(keys[dataset], pairs[dataset], strict=True):
            known = labels.get(key)
            if known is None or (known[0] == known[1] and gene != symbol):
                labels[key] = (key if _COPY.search(gene) else gene, symbol)
    order = sorted(labels, key=labels.__getitem__)
    index = pd.Index([labels[key][0] for key in order], name="gene")
    var = pd.DataFrame({"symbol": [labels[key][1] for key in order]}, index=index)
    merged = pd.Index(order)
    return MergedGenes(var, {dataset: merged.get_indexer(own) for dataset, own in keys.items()})


def _keys(pairs: dict[str, list[tuple[str, str]]]) -> dict[str, list[str]]:
    """What each (name, symbol) of each dataset is matched by. No two of one dataset get the same key."""
    spellings = ({pair[part] for pair in own} for own in pairs.values() for part in (0, 1))
    # Where one dataset has both Pisd and PISD, only the exact spelling tells them apart.
    told_apart = {key for names in spellings for key in repeated(map(gene_key, names))}

    @cache
    def key_of(name: str) -> str:
        return name if gene_key(name) in told_apart else gene_key(name)

    ids = defaultdict(set)
    for gene, symbol in {pair for own in pairs.values() for pair in own}:
        if key_of(gene) != key_of(symbol) and not _COPY.search(gene):
            ids[key_of(symbol)].add(key_of(gene))
    all_ids = {gene for found in ids.values() for gene in found}
    id_of = {symbol: min(found) for symbol, found in ids.items() if len(found) == 1 and symbol not in all_ids}
    for own in pairs.values():
        names = {key_of(gene) for gene, _ in own}
        clashes = set(repeated(id_of.get(name, name) for name in names))
        id_of = {symbol: found for symbol, found in id_of.items() if found not in clashes}

    def key(dataset: str, gene: str) -> str:
        if _COPY.search(gene):  # nothing says which copy is which in another dataset
            return f"{gene} ({dataset})" if len(pairs) > 1 else gene
        return id_of.get(key_of(gene), key_of(gene))

    return {dataset: [key(dataset, gene) for gene, _ in own] for dataset, own in pairs.items()}
