"""Report a dataset's populations and labelled groups, their markers, and what is active in them."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.populations.files import read_labels
from coexact.populations.section import describe_populations
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with (
    logged(snakemake.log[0]),
    Section(snakemake.output.folder, "Cell populations", snakemake.wildcards.dataset) as section,
):
    files, params = dict(snakemake.input.items()), snakemake.params
    labels = read_labels(files["cells"], files["labels"])
    describe_populations(section, files, labels, params.marker_sets, params.colour_by)
