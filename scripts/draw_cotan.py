"""Report a dataset's cleaning rounds, model, GDI, edges and null check."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.cotan.section import report_cotan
from coexact.cotan.section_cleaning import report_cleaning
from coexact.report.section import Section
from coexact.storage import read_summary

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    dataset, files = snakemake.wildcards.dataset, dict(snakemake.input.items())
    with Section(snakemake.output.cleaning, "Cleaning for COTAN", dataset) as section:
        report_cleaning(section, dataset, read_summary(files["summary"]), files)
    with Section(snakemake.output.folder, "Co-expression (COTAN)", dataset) as section:
        report_cotan(section, read_summary(files["summary"]), files)
