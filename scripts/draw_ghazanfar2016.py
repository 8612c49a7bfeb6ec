"""Hold the 2016 paper's published values against ours."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.papers.ghazanfar2016 import describe_reproduction
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), Section(snakemake.output.folder, "Ghazanfar et al. 2016") as section:
    params = snakemake.params
    describe_reproduction(
        section, snakemake.input, params.datasets, params.read_datasets, snakemake.output.comparison
    )
