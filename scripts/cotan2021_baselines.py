"""Compute Figure 2 of the COTAN paper on one dataset."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import UnsupportedError
from coexact.gene_space.sources import load_fit
from coexact.papers.cotan2021_baselines import error_counts, figure_2
from coexact.storage import read_h5ad, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    folder = Path(snakemake.output.folder)
    try:
        fit, counts = load_fit(snakemake.input), read_h5ad(snakemake.input.counts).X
        pairs, genes, summary = figure_2(counts, fit.var, fit.model, fit.gdi)
        write_table(pairs, folder / "pairs.tsv")
        write_table(genes, folder / "genes.tsv.gz")
        write_table(error_counts(pairs), folder / "errors.tsv")
    except UnsupportedError as error:
        summary = {"left_out": str(error)}
    write_json(summary, folder / "summary.json")
