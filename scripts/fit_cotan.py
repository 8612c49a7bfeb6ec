"""Clean a dataset and fit COTAN's model."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

import pandas as pd

from coexact.cotan.cleaning import Cuts, clean
from coexact.cotan.model import fit_tally
from coexact.cotan.tables import cell_estimates, describe_fit
from coexact.errors import UnsupportedError, logger
from coexact.storage import read_h5ad, write_json, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    output, params, threads = snakemake.output, snakemake.params, snakemake.threads
    adata, cuts = read_h5ad(snakemake.input.counts), Cuts(**params.cuts)
    genes = pd.DataFrame({"gene": adata.var_names, "symbol": adata.var["symbol"].to_numpy()})
    try:
        if adata.uns["coexact"]["values"] != "counts":
            raise UnsupportedError(
                "COTAN needs raw counts, and these values are normalised (they are not whole numbers)."
            )
        cleaned = clean(adata.X, genes["symbol"], cuts, threads)
        model = fit_tally(cleaned.tally, adata.var_names, params.efficiency, threads)
    except UnsupportedError as error:
        logger.warning("COTAN is left out for %s. %s", snakemake.wildcards.dataset, error)
        Path(output.model).touch()
        genes["status"] = "COTAN was left out"
        cells = pd.DataFrame(
            {"cell": adata.obs_names, "nu": None, "status": "COTAN was left out", "linear_nu": None}
        )
        write_json({"left_out": str(error)}, output.model_summary)
    else:
        model.save(output.model)
        genes["status"] = cleaned.gene_status
        cells = cell_estimates(model, cleaned, adata.obs_names)
        write_json({"left_out": None} | describe_fit(model, cleaned, params.efficiency), output.model_summary)
    write_table(cells, output.cells)
    write_table(genes, output.var)
    write_table(genes.query("status != 'kept'").rename(columns={"status": "reason"}), output.dropped)
