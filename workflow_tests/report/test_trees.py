import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import dendrogram, linkage

from coexact.report.trees import lay_out_tree


def test_the_layout_is_scipys():
    joins = linkage(np.random.default_rng(0).random((40, 3)), "ward")
    ours, theirs = lay_out_tree(joins), dendrogram(joins, no_plot=True)
    assert_array_equal(ours.places.argsort(), theirs["leaves"])
    # scipy draws a join as one arch, from the lowest leaf at 5 in steps of 10.
    arches = np.dstack([(np.array(theirs["icoord"]) - 5) / 10, theirs["dcoord"]])
    arches = arches[arches[:, 1, 1].argsort()]
    left, right = ours.branches[::2], ours.branches[1::2]
    assert_allclose(left[:, :2], arches[:, [0, 1]])
    assert_allclose(right[:, :2], arches[:, [3, 2]])
    for side in (left, right):
        assert_allclose(side[:, 2], arches[:, 1:3].mean(axis=1))


def test_a_tree_may_be_deeper_than_the_stack():
    leaves = 5000
    chain = [(leaves + step - 1 if step else 0, step + 1, step, step + 2) for step in range(leaves - 1)]
    assert_array_equal(lay_out_tree(chain).places, np.arange(leaves))
