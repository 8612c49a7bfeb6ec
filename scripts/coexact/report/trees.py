"""Where the lines of a dendrogram go. scipy's own layout recurses, and overflows the stack on a deep tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class TreeLayout(NamedTuple):
    places: np.ndarray  # of each leaf, from 0
    branches: np.ndarray  # two for each join, left then right; each is three points of (place, height)


def lay_out_tree(linkage: ArrayLike) -> TreeLayout:
    """`linkage` has scipy's four columns. The leaves come in the order of scipy's `leaves_list`."""
    joins = np.asarray(linkage, float)
    children, leaves = joins[:, :2].astype(int), len(joins) + 1
    heights = np.concatenate([np.zeros(leaves), joins[:, 2]])
    sizes = np.concatenate([np.ones(leaves), joins[:, 3]])
    nodes = list(enumerate(children, leaves))
    first_place = np.zeros(len(sizes))
    for node, (left, right) in reversed(nodes):
        first_place[[left, right]] = first_place[node], first_place[node] + sizes[left]
    places = first_place.copy()
    for node, (left, right) in nodes:
        places[node] = (places[left] + places[right]) / 2
    child, parent = children.ravel(), np.arange(leaves, len(sizes)).repeat(2)
    x, y = places[np.column_stack([child, child, parent])], heights[np.column_stack([child, parent, parent])]
    return TreeLayout(places[:leaves], np.dstack([x, y]))
