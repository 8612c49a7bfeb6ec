"""The report's section on a dataset's populations and the user's own groups of cells."""

from collections.abc import Collection, Mapping

import h5py
import pandas as pd
from anndata.io import read_elem

from coexact.inputs.metadata import prepare_colouring
from coexact.populations.cells import POPULATION, as_labels
from coexact.populations.files import read_grouped
from coexact.populations.section_activity import add_edges, add_unique
from coexact.populations.section_groups import (
    Grouping,
    add_agreement,
    add_populations,
    add_umap_by,
    marked_populations,
)
from coexact.report.section import Section
from coexact.storage import read_json, read_summary, read_table

TABLES = ["uniformity", "dea", "markers", "tree", "scores", "sets", "genes", "pairs"]


def describe_populations(
    section: Section,
    files: Mapping[str, str],
    labels: pd.DataFrame,
    marker_sets: Collection[str],
    colour_by: str | None,
) -> None:
    """`labels` has a column for each grouping, the populations first."""
    settings, joint = read_summary(files["summary"])["settings"], read_json(files["joint"])
    cells, tables = read_table(files["cells"]), {name: read_grouped(files[name]) for name in TABLES}
    for number, (name, column) in enumerate(labels.items()):
        part = Grouping(section, str(name), number)
        rows = {kind: part.rows(table) for kind, table in tables.items()}
        if name == POPULATION:
            add_populations(section, cells, files["cells"], rows["uniformity"], settings)
            section.gene_facts("marked_populations", marked_populations(rows["dea"]))
            if colour_by:
                _add_metadata(section, cells, files["counts"], colour_by, shown=labels.columns[1:])
        elif column.isna().all():
            section.attention(f"None of the cells that COTAN kept has a label in {name}.")
            continue
        else:
            add_umap_by(section, cells, as_labels(column), f"labels{number}_umap")
            add_agreement(section, labels[POPULATION], column, f"labels{number}_agreement")
        part.add_uniformity(rows["uniformity"])
        if rows["dea"].empty:
            section.paragraph(f"By {name}, all cells are in one group, so there are no markers.")
            continue
        part.add_markers(rows["dea"], rows["markers"], rows["tree"])
        part.add_gene_sets(rows["scores"], files["scores"], rows["sets"], marker_sets)
        if not joint["left_out"]:
            add_unique(part, rows["genes"], rows["pairs"], joint["rule"])
    if reason := joint["left_out"]:
        section.paragraph(f"Uniquely active genes and coactivity along edges are left out. {reason}")
    else:
        add_edges(section, read_table(files["edges"]), files["edges"], joint["rule"])


def _add_metadata(
    section: Section, cells: pd.DataFrame, counts: str, colour_by: str, shown: pd.Index
) -> None:
    with h5py.File(counts) as file:
        obs = read_elem(file["obs"])
    column = prepare_colouring(obs, colour_by)
    if column not in shown:
        add_umap_by(section, cells, obs[column], "umap_by_metadata")
