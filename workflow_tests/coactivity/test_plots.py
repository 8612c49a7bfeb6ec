import anndata
import numpy as np
import pytest
from matplotlib import pyplot

from coexact import pl, tl
from coexact.errors import InputError
from support.coactivity import MARKERS, called

FIGURES = [
    *("marker_activity", "marker_genes", "group_depths", "depth_and_activity", "dataset_mixing"),
    *("knn_accuracy", "network_centralization", "network_gallery", "threshold_sweep"),
]


@pytest.fixture(scope="module")
def reloaded(tmp_path_factory):
    rng = np.random.default_rng(0)
    active = rng.random((240, 80)) < rng.beta(0.4, 2, 80)
    adata = called(active, [f"$\\gene{number}$" for number in range(80)], mature=rng.random(240) < 0.5)
    adata.obs["study"] = np.resize(["$\\a$", "_b/c"], 240)
    tl.coactivation(adata, MARKERS, dataset_key="study")
    tl.networks(adata, MARKERS, dataset_key="study", gallery=4)
    tl.comparability(adata, dataset_key="study")
    path = tmp_path_factory.mktemp("plots") / "adata.h5ad"
    with anndata.settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(path)
    return anndata.read_h5ad(path)


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_is_drawn_from_a_saved_anndata_with_awkward_names(reloaded, name):
    figure = getattr(pl, name)(reloaded).get_figure(root=True)
    figure.draw_without_rendering()
    assert all(ax.has_data() for ax in figure.axes)
    pyplot.close(figure)


@pytest.mark.parametrize("others", [1, 60])
def test_the_counts_heatmap_is_symmetric_with_each_genes_own_count_on_the_diagonal(reloaded, others):
    genes = ["Omp", *(f"$\\gene{number}$" for number in range(3, 3 + others)), "Gap43"]
    ax = pl.coactivation_counts(tl.coactivation_counts(reloaded, genes, dataset_key="study"))
    high = (reloaded.to_df("ternary")[genes[:40]] == 2).to_numpy(int)
    assert (ax.images[0].get_array() == high.T @ high).all()
    pyplot.close(ax.figure)


def test_a_figure_names_the_call_that_must_come_first():
    with pytest.raises(InputError, match=r"coexact\.tl\.networks"):
        pl.network_gallery(called(np.eye(3)))
