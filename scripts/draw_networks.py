"""Draw the report's sections on the comparability of datasets and on uniqueness networks."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.coactivity.results import files_of, read_results
from coexact.coactivity.section_networks import describe_comparability, describe_networks
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    with Section(snakemake.output.comparability, "Comparability of cells and datasets") as section:
        files = files_of(snakemake.input, "comparability")
        describe_comparability(section, read_results(files, "cells", "pca", "knn", "heatmap", "tree"), files)
    with Section(snakemake.output.networks, "Uniqueness networks") as section:
        files = files_of(snakemake.input, "networks")
        results = read_results(files, "cells", "sweep", "gallery", "genes")
        describe_networks(section, results, files, snakemake.params.has_markers)
