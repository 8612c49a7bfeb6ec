"""The demo recovers what was planted in it."""

import pandas as pd
import pytest
import scanpy
from sklearn.metrics import adjusted_rand_score

from coexact.storage import read_table

KINDS = ["mature", "immature", "A", "B"]
DATASETS = ["plate", "deep", "shallow"]


@pytest.fixture(scope="module")
def roles(demo):
    """Each gene's planted role, by ID and by symbol."""
    genes = read_table(demo / "simulated/truth/genes.tsv")
    return pd.concat([genes.set_index(name)["role"] for name in ("gene", "symbol")])


@pytest.fixture(scope="module")
def kinds(demo):
    return read_table(demo / "simulated/truth/cells.tsv").set_index("cell")["kind"]


def test_simulated_reads_are_counted_for_their_genes(demo):
    planted = read_table(demo / "simulated/truth/plate_counts.tsv.gz").set_index("gene")
    counts = scanpy.read_h5ad(demo / "results/plate/counts.h5ad")
    missing = planted - counts.to_df().T
    assert (missing >= 0).all(axis=None)
    # STAR finds a second place for a few reads that end just past a splice junction.
    assert (missing.sum() <= counts.obs["alignment_not_unique"]).all()
    assert missing.sum().sum() < 1e-3 * planted.sum().sum()


@pytest.mark.parametrize("dataset", DATASETS)
def test_module_genes_are_high_in_their_own_cells_only(demo, roles, kinds, dataset):
    high = scanpy.read_h5ad(demo / f"results/{dataset}/ternary.h5ad").to_df("ternary") == 2
    shares = high.groupby(kinds).mean().T.groupby(roles).mean()
    for kind in KINDS:
        assert shares.loc[kind, kind] > 0.8  # planted: on in 88%
        assert shares.loc[kind].drop(kind).max() < 0.02


@pytest.mark.parametrize("dataset", ["deep", "shallow"])
def test_cotan_finds_the_modules_and_the_populations(demo, roles, kinds, dataset):
    results = demo / "results" / dataset
    genes = read_table(results / "cotan/genes.tsv").set_index("gene").assign(role=roles)
    planted = genes["role"].isin(KINDS)
    assert planted[genes["gdi"].nlargest(100).index].mean() >= 0.95
    assert (genes["cluster"] == genes["role"])[planted].mean() >= 0.95

    edges = read_table(results / "cotan/edges.tsv.gz")
    first, second = edges["gene_a"].map(roles), edges["gene_b"].map(roles)
    within = (first == second) & first.isin(KINDS)
    assert (edges["coex"][within] > 0).all()
    assert within.sum() >= 0.95 * len(KINDS) * 25 * 24 / 2

    modules = read_table(results / "gene_space/modules.tsv").set_index("gene")["module"]
    found = modules.reindex(genes.index[planted]).fillna("none")
    assert adjusted_rand_score(roles[found.index], found) >= 0.9

    cells = read_table(results / "populations/cells.tsv")
    assert adjusted_rand_score(kinds[cells["cell"]], cells["population"]) >= 0.9


def test_a_second_run_has_nothing_to_do_and_a_setting_reruns_only_what_follows(installed, demo):
    assert "Nothing to be done" in installed.snakemake(demo, "--dry-run")
    planned = installed.snakemake(demo, "--dry-run", "--config", "mixture={seed: 1}")
    assert "fit_mixtures" in planned
    assert not [rule for rule in ("count_batch", "read_counts", "fit_cotan") if f"rule {rule}:" in planned]


def test_snakemakes_own_report_has_the_figures_in_categories(installed, demo, tmp_path):
    installed.snakemake(demo, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert all(f'"{category}"' in page for category in ("Report", "Reads", "COTAN"))
