"""Compute the COTAN paper's tables on the E17.5 cortex, and its check on synthetic data."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import UnsupportedError
from coexact.gene_space.heatmaps import heatmap_table
from coexact.gene_space.sources import load_fit
from coexact.inputs.gene_sets import read_ontology
from coexact.papers.cotan2021_controls import synthetic_check
from coexact.papers.cotan2021_cortex import annotated_genes, layer_partners, table_1
from coexact.papers.cotan2021_published import NUCLEIC_ACID_BINDING
from coexact.storage import read_h5ad, read_summary, read_table, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    folder, inputs = Path(snakemake.output.folder), snakemake.input
    try:
        model, var, *_ = load_fit(inputs)
        genes, summary = read_table(inputs.clusters), read_summary(inputs.summary)
        partners, counts = layer_partners(model, var), read_h5ad(inputs.counts).X
        annotated = read_ontology(inputs.obo, inputs.gaf).genes(NUCLEIC_ACID_BINDING, descendants=True)
        binding = annotated_genes(genes, annotated)
        synthetic = synthetic_check(counts, model, seed=snakemake.params.seed, threads=snakemake.threads)
        write_table(heatmap_table(model, var, partners)[0], folder / "figure3b.tsv.gz")
        write_table(table_1(genes), folder / "table1.tsv")
        write_table(binding, folder / "nucleic_acid_binding.tsv")
        write_table(synthetic.scores, folder / "synthetic.tsv")
        write_table(synthetic.estimates, folder / "synthetic_estimates.tsv.gz")
        write_table(synthetic.p_values, folder / "synthetic_p.tsv")
        summary |= {
            "cells": len(model.cells),
            "dropped_cells": counts.shape[0] - len(model.cells),
            "figure_3b_genes": sum(map(len, partners.values())),
            "nucleic_acid_binding": len(binding),
        }
    except UnsupportedError as error:
        summary = {"left_out": str(error)}
    write_json(summary, folder / "summary.json")
