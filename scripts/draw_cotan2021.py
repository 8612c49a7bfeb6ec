"""Draw the COTAN paper's figures, and hold its published values against ours."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.papers.comparison import report_comparison
from coexact.papers.cotan2021_section import compare, show_cortex, show_figure_2, why_missing
from coexact.report.section import Section

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with (
    logged(snakemake.log[0]),
    Section(snakemake.output.folder, "The COTAN paper (Galfrè et al. 2021)") as section,
):
    files = {name: Path(path) for name, path in snakemake.input.items()}
    report_comparison(section, compare(files), snakemake.output.comparison)
    for dataset in ("e165", "e175"):
        if not why_missing(files.get(dataset), dataset):
            show_figure_2(section, files[dataset], dataset)
    if not why_missing(files.get("cortex"), "e175"):
        show_cortex(section, files["cortex"], files["clusters"], files["tree"])
