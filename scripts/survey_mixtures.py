"""Group a dataset's values for fitting, and decide whether it gets calls."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import logger
from coexact.mixtures.analysis import survey_dataset
from coexact.mixtures.expression import expression_of
from coexact.mixtures.settings import Settings
from coexact.storage import read_h5ad, write_arrays, write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    adata = read_h5ad(snakemake.input.counts)
    expression = expression_of(adata.X, snakemake.threads)
    settings = Settings(**snakemake.params.settings)
    groups, survey = survey_dataset(expression, adata.var_names, settings, snakemake.threads)
    if doubt := survey.get("left_out", survey.get("forced")):
        logger.warning("%s: %s", snakemake.wildcards.dataset, doubt)
    write_arrays(groups._asdict(), snakemake.output.groups)
    write_json(survey, snakemake.output.survey)
