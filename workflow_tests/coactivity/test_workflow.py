"""Coactivation and networks through Snakemake: real olfactory cells, the demo, and too little data."""

import pandas as pd
import pytest

from coexact.storage import read_json, read_table
from support.workflow import snakemake

SECTIONS = [f"results/combined/figures/{name}" for name in ("coactivation", "networks", "comparability")]
MATURE_CLUSTER, IMMATURE_CLUSTER = 12, 9


@pytest.fixture(scope="module")
def fletcher(data):
    return data / "matrices" / "olfactory_fletcher2017"


@pytest.fixture(scope="module")
def olfactory(fletcher, tmp_path_factory):
    folder = tmp_path_factory.mktemp("olfactory")
    (folder / "exclude.txt").write_text("OEP01_N706_S501\n")
    config = {
        "datasets": {
            "oe": {
                "counts": str(fletcher / "oeCufflinkCountData_1000Var.txt"),
                "exclude_cells": "exclude.txt",
            }
        },
        "coactivation": {
            "markers": {"mature": "Gng13", "immature": "GAP43"},
            "genes": ["Gap43", "Stmn2", "Gng13"],
        },
        "networks": {"cells": ["OEL14_N728_S521"]},
    }
    snakemake(folder, config, *SECTIONS[:2])
    return folder / "results"


def test_the_groups_agree_with_the_authors_clusters(olfactory, fletcher):
    clusters = pd.read_csv(fletcher / "oeHBCdiff_clusterLabels.txt", sep="\t", header=None, index_col=0)[1]
    groups = read_table(olfactory / "combined/coactivation/cells.tsv").set_index("cell")["group"]
    table = pd.crosstab(clusters, groups)
    assert len(groups) == 848
    assert table.loc[MATURE_CLUSTER, "mature"] >= 10 > 1 >= table.loc[MATURE_CLUSTER, "immature"]
    assert table.loc[IMMATURE_CLUSTER, "immature"] >= 10 > 1 >= table.loc[IMMATURE_CLUSTER, "mature"]


def test_known_genes_of_immature_neurons_go_with_gap43(olfactory):
    markers = read_table(olfactory / "oe/coactivation/markers.tsv").set_index("symbol")
    assert set(markers.loc[["Gap43", "Stmn2", "Tubb3"], "marker"]) == {"immature"}
    pair = read_table(olfactory / "combined/coactivation/pairs.tsv").iloc[0]
    assert pair["coactive"] > 2 * pair["expected"]


def test_the_sections_show_every_analysis_of_the_olfactory_cells(olfactory):
    page = "".join((olfactory.parent / section / "section.json").read_text() for section in SECTIONS)
    for text in ("coactive with Gng13", "Figure 3", "Figure 4", "Figure 5", "Gallery of networks"):
        assert text in page
    assert len(read_table(olfactory / "combined/networks/cells_by_threshold.tsv.gz")) == 6 * 848
    assert [path.name for path in (olfactory / "combined/networks/graphml").glob("*.graphml")] == [
        "1-oe-OEL14_N728_S521.graphml"
    ]


def test_the_demos_planted_markers_and_networks_are_found(demo):
    roles = read_table(demo / "simulated/truth/genes.tsv").set_index("symbol")["role"]
    markers = read_table(demo / "results/combined/coactivation/markers.tsv").set_index("symbol")["marker"]
    assert markers.dropna().to_dict() == roles[roles.isin(["mature", "immature"])].to_dict()
    sweep = read_table(demo / "results/combined/networks/sweep.tsv")
    assert (sweep["difference"] > 0).all()
    assert (sweep["p"] < 1e-10).all()
    assert len(list((demo / "results/combined/networks/graphml").glob("*.graphml"))) == 2


def test_without_markers_or_data_each_section_says_why_it_is_left_out(tmp_path):
    (tmp_path / "tiny.tsv").write_text(
        "gene\tone\tempty\n" + "".join(f"g{n}\t{n**3}\t0\n" for n in range(30))
    )
    (tmp_path / "set.txt").write_text("G20\nG21\n")
    config = {"datasets": {"tiny": {"counts": "tiny.tsv"}}, "networks": {"gene_set": {"file": "set.txt"}}}
    snakemake(tmp_path, config, *SECTIONS[:2])
    reasons = [read_json(tmp_path / section / "section.json")["left_out"] for section in SECTIONS]
    assert "markers: {mature: Omp, immature: Gap43}" in reasons[0]
    assert "No cell has a network" in reasons[1]
    assert "Comparing cells needs" in reasons[2]
    assert list(read_table(tmp_path / "results/combined/networks/genes.tsv")["gene"]) == ["g20", "g21"]


def test_without_calls_the_tables_are_empty_and_the_reason_is_passed_on(tmp_path):
    (tmp_path / "few.tsv").write_text("gene\ta\tb\nOmp\t5\t0\nGap43\t0\t7\n")
    coactivation = {"markers": {"mature": "Omp", "immature": "Gap43"}, "genes": ["Omp", "Gap43"]}
    snakemake(
        tmp_path, {"datasets": {"few": {"counts": "few.tsv"}}, "coactivation": coactivation}, *SECTIONS[:2]
    )
    for section in SECTIONS:
        assert "A mixture needs" in read_json(tmp_path / section / "section.json")["left_out"]
    markers = read_table(tmp_path / "results/few/coactivation/markers.tsv")
    assert markers.empty
    assert "p_bonferroni" in markers


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "the target coactivation needs two markers"),
        ({"coactivation": {"datasets": ["b"]}}, "coactivation.datasets names b, but the datasets are a."),
    ],
)
def test_a_config_that_cannot_give_markers_stops_at_once(tmp_path, settings, message):
    (tmp_path / "a.tsv").write_text("gene\tcell\nOmp\t1\n")
    config = {"datasets": {"a": {"counts": "a.tsv"}}} | settings
    printed = snakemake(tmp_path, config, "coactivation", succeeds=False)
    assert message in printed
    assert "Traceback" not in printed
