"""Write the COEX of all pairs of a dataset's genes."""

from typing import TYPE_CHECKING

from coexact.job import logged

import h5py

from coexact.cotan.files import load_model, read_var
from coexact.cotan.full_matrix import write_matrix
from coexact.errors import UnsupportedError

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    try:
        model = load_model(snakemake.input.model, snakemake.input.model_summary)
    except UnsupportedError as error:
        with h5py.File(snakemake.output.matrix, "w") as file:
            file.attrs["left_out"] = str(error)
    else:
        symbols = read_var(snakemake.input.var)["symbol"].to_numpy()[model.genes]
        write_matrix(model, symbols, snakemake.output.matrix, snakemake.threads)
