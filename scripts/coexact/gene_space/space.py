"""LDI, the co-expression space and its clusters. See "The space" and "Clusters" in gene-space.md."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from coexact.cotan.filters import Floats, Positions
from coexact.cotan.gdi import index_from_s, strongest_count
from coexact.cotan.model import Model
from coexact.cotan.pairs import Columns, pairs
from coexact.errors import InputError, UnsupportedError, logger
from coexact.gene_space.markers import GeneLists, find_groups, modelled_genes

SECONDARY_PER_PRIMARY = 25
LDI_SHARE = 0.1
SPACE_SHARE, LARGEST_SHARE = 0.1, 0.25  # the tree and the maps hold every pair of the space
FEWEST_ROWS = 3
OPPOSED_SCORE = 100_000
DISTANCES = ("euclidean", "cosine")


@dataclass(frozen=True)
class Space:
    """Genes are positions in the model, in the order of their names."""

    markers: Positions  # V, the columns
    ldi: Floats  # of every gene of the model
    genes: Positions  # U, the rows
    values: Floats
    tree: Floats  # scipy's linkage of the rows
    clusters: Positions  # a number for each row


def build_space(
    model: Model, primaries: Positions, gene_clusters: int, gene_distance: str, space_share: float
) -> Space:
    if gene_distance not in DISTANCES or gene_clusters < 1:
        raise InputError(
            f"gene_clusters is {gene_clusters} and gene_distance {gene_distance!r}; "
            f"use at least 1, and {' or '.join(DISTANCES)}."
        )
    if not 0 < space_share <= LARGEST_SHARE:
        raise InputError(f"space_share is {space_share}; it must be above 0 and at most {LARGEST_SHARE}.")
    all_genes = Columns(model)
    nearest = _by_strength(all_genes.against(primaries).s[:, model.by_name])[:, :SECONDARY_PER_PRIMARY]
    markers = model.by_name[np.union1d(nearest, model.name_rank[primaries])]
    ldi = index_from_s(all_genes.against(markers).s.T, strongest_count(LDI_SHARE, len(markers)))
    genes = model.by_name[ldi[model.by_name] >= np.quantile(ldi, 1 - space_share)]
    if len(genes) < FEWEST_ROWS:
        raise UnsupportedError(
            f"The co-expression space holds {space_share:.0%} of the {len(ldi)} genes, which is too few to "
            "cluster."
        )
    values = np.tanh(np.sqrt(len(model.cells)) * pairs(model, genes, markers).coex)
    tree = linkage(pdist(values, gene_distance), "ward")
    return Space(markers, ldi, genes, values, tree, fcluster(tree, gene_clusters, "maxclust"))


def name_clusters(space: Space, groups: dict[str, Positions], symbols: np.ndarray) -> pd.Categorical:
    """The cluster of every gene of the model: named ones in the order of the groups, then others by size."""
    cluster_of = dict(zip(space.genes, space.clusters, strict=True))
    held: dict[int, list[str]] = {}
    for group, primaries in groups.items():
        inside = [gene for gene in primaries if gene in cluster_of]
        for cluster in dict.fromkeys(cluster_of[gene] for gene in inside):
            here = [symbols[gene] for gene in inside if cluster_of[gene] == cluster]
            held.setdefault(cluster, []).append(group if len(here) == len(inside) else f"{group} ({here[0]})")
    names = {cluster: " + ".join(parts) for cluster, parts in held.items()}
    others = [cluster for cluster, _ in Counter(space.clusters).most_common() if cluster not in held]
    names |= {cluster: f"unnamed {number}" for number, cluster in enumerate(others, 1)}
    codes = np.full(len(space.ldi), -1)
    codes[space.genes] = pd.Index(list(names)).get_indexer(space.clusters)
    return pd.Categorical.from_codes(codes, list(names.values()))


def link_groups(model: Model, space: Space, groups: dict[str, Positions]) -> pd.Categorical:
    """The group to which each marker is linked, for every gene of the model. See "Group links"."""
    scores = np.empty((len(groups), len(space.markers)))
    for score, primaries in zip(scores, groups.values(), strict=True):
        block = pairs(model, primaries, space.markers)
        score[:] = (np.argsort(_by_strength(block.s)) + 1).sum(axis=0)
        score[np.isin(space.markers, primaries)] = 1
        score[(block.coex < 0).any(axis=0)] = OPPOSED_SCORE
    lowest = scores.min(axis=0)
    linked = ((scores == lowest).sum(axis=0) == 1) & (lowest < OPPOSED_SCORE)
    codes = np.full(len(space.ldi), -1)
    codes[space.markers[linked]] = scores.argmin(axis=0)[linked]
    return pd.Categorical.from_codes(codes, list(groups))


def primaries_of(groups: dict[str, Positions]) -> Positions:
    return np.unique(np.concatenate(list(groups.values())))


def ldi_and_clusters(
    model: Model,
    var: pd.DataFrame,
    markers: GeneLists,
    *,
    gene_clusters: int = 7,
    gene_distance: str = "euclidean",
    space_share: float = SPACE_SHARE,
) -> pd.DataFrame:
    """The columns `ldi` and `cluster` for every gene of `var`, empty where there is no value."""
    try:
        groups = find_groups(model, var, markers, what="cotan.markers").members
        space = build_space(model, primaries_of(groups), gene_clusters, gene_distance, space_share)
    except UnsupportedError as error:
        logger.warning("No LDI or gene clusters. %s", error)
        return pd.DataFrame({"ldi": np.nan, "cluster": None}, var.index)
    clusters = name_clusters(space, groups, modelled_genes(model, var)["symbol"].to_numpy())
    return pd.DataFrame({"ldi": space.ldi, "cluster": clusters}, model.names).reindex(var.index)


def _by_strength(s: Floats) -> Positions:
    """Each row's columns from the smallest p to the largest. S ranks them, as it can't underflow."""
    return np.argsort(-s, axis=1, kind="stable")
