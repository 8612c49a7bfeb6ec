"""List a dataset's runs and their files, from its sheet or from the archives."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.archives.finding import find_runs
from coexact.archives.saving import RunFiles, keep_edits, save_runs
from coexact.errors import logger

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    params, fresh = snakemake.params, RunFiles(*snakemake.output)
    found = find_runs(params.dataset, params.organism, params.settings)
    save_runs(found, fresh)
    keep_edits(RunFiles(*params.saved), fresh, params.dataset.get("runs"))
    for remark in found.remarks:
        logger.warning("%s: %s", snakemake.wildcards.dataset, remark)
