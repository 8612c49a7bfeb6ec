"""Report a dataset's populations and labelled groups, their markers, and what is active in them."""

from typing import TYPE_CHECKING

from coexact.job import logged

import h5py
from anndata.io import read_elem

from coexact.inputs.metadata import prepare_colouring
from coexact.populations.cells import POPULATION, as_labels
from coexact.populations.files import read_grouped, read_labels
from coexact.populations.section import (
    Grouping,
    add_agreement,
    add_populations,
    add_umap_by,
    marked_populations,
)
from coexact.populations.section_activity import add_edges, add_unique
from coexact.report.section import Section
from coexact.storage import read_json, read_summary, read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

TABLES = ["uniformity", "dea", "markers", "tree", "scores", "sets", "genes", "pairs"]

files = snakemake.input
with (
    logged(snakemake.log[0]),
    Section(snakemake.output.folder, "Cell populations", snakemake.wildcards.dataset) as section,
):
    settings, joint = read_summary(files.summary)["settings"], read_json(files.joint)
    cells, labels = read_table(files.cells), read_labels(files.cells, files.labels)
    tables = {name: read_grouped(files[name]) for name in TABLES}
    for number, (name, column) in enumerate(labels.items()):
        part = Grouping(section, str(name), number)
        rows = {kind: part.rows(table) for kind, table in tables.items()}
        if name == POPULATION:
            add_populations(section, cells, files.cells, rows["uniformity"], settings)
            section.gene_facts("marked_populations", marked_populations(rows["dea"]))
            if snakemake.params.colour_by:
                with h5py.File(files.counts) as counts:
                    obs = read_elem(counts["obs"])
                colour_by = prepare_colouring(obs, snakemake.params.colour_by)
                if colour_by not in labels.columns[1:]:
                    add_umap_by(section, cells, obs[colour_by], "umap_by_metadata")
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
        part.add_gene_sets(rows["scores"], files.scores, rows["sets"], snakemake.params.marker_sets)
        if not joint["left_out"]:
            add_unique(part, rows["genes"], rows["pairs"], joint["rule"])
    if joint["left_out"]:
        section.paragraph(
            f"Uniquely active genes and coactivity along edges are left out. {joint['left_out']}"
        )
    else:
        add_edges(section, read_table(files.edges), files.edges, joint["rule"])
