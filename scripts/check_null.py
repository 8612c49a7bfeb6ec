"""Count what the tests find in a null made from a dataset."""

from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.cotan.files import load_model
from coexact.cotan.null_check import check_on_null
from coexact.errors import UnsupportedError, logger
from coexact.storage import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    try:
        model = load_model(snakemake.input.model, snakemake.input.model_summary)
        names = read_table(snakemake.input.cells)["cell"].to_numpy(str)[model.cells]
        table = check_on_null(
            model, names, fdr=snakemake.params.fdr, seed=snakemake.params.seed, threads=snakemake.threads
        )
    except UnsupportedError as error:
        logger.info("No null check. %s", error)
        table = pd.DataFrame(columns=["test", "p_below"])
    write_table(table, snakemake.output.table)
