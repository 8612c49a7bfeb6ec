"""Join the sections into the HTML report."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.report.page import write_report

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_report(
        snakemake.input.sections,
        snakemake.output.html,
        template=snakemake.input.template,
        style=snakemake.input.style,
        script=snakemake.input.script,
        config=snakemake.params.settings,
        versions=snakemake.params.versions,
        threads=snakemake.threads,
    )
