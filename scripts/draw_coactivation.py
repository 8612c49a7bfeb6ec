"""Draw the report's section on coactivation."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.coactivity.results import files_of
from coexact.coactivity.section_markers import describe_coactivation
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), Section(snakemake.output.folder, "Coactivation") as section:
    markers, pairs = (files_of(snakemake.input, prefix) for prefix in ("markers", "pairs"))
    describe_coactivation(section, markers, pairs, snakemake.params.analyses)
