"""Test a dataset's gene clusters and modules against the gene sets, and draw their section of the report."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.gene_space.markers import modelled_genes
from coexact.gene_space.over_representation import COLUMNS, lists_in, over_representation
from coexact.gene_space.section import (
    describe_resampling,
    show_clusters,
    show_gene_facts,
    show_gene_sets,
    show_heatmaps,
    show_modules,
)
from coexact.gene_space.sources import load_fit
from coexact.report.section import Section
from coexact.storage import read_json, read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

inputs, params, sets_file = snakemake.input, snakemake.params, Path(snakemake.output.gene_sets)
with (
    logged(snakemake.log[0]),
    Section(snakemake.output.folder, "Gene clusters and modules", snakemake.wildcards.dataset) as section,
):
    write_table(pd.DataFrame(columns=COLUMNS), sets_file)
    model, var, *_ = load_fit(inputs)
    modules, clusters = read_table(inputs.modules), show_clusters(section, dict(inputs.items()))
    show_modules(section, model, var, modules, Path(inputs.modules), params.resolution)
    describe_resampling(section, params.resamples)

    sets, background = read_json(inputs.gene_sets)["sets"], modelled_genes(model, var).set_index("gene")
    found = over_representation(
        lists_in([modules] if clusters is None else [clusters, modules]), background, sets
    )
    write_table(found, sets_file)
    show_gene_sets(section, found, sets_file, background, sets)
    show_heatmaps(section, model, var, params.heatmaps)
    show_gene_facts(section, modules, clusters)
