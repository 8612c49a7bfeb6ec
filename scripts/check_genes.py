"""Stop if the config names a gene that no dataset has."""

from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import logger
from coexact.inputs.gene_check import check_genes
from coexact.storage import read_table, whole_file

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    genes = {name: read_table(path).set_index("gene") for name, path in snakemake.params.gene_lists.items()}
    notes = check_genes(snakemake.params.settings, genes)
    for note in notes:
        logger.warning(note)
    with whole_file(snakemake.output.checked) as partial:
        partial.write_text("\n".join(["Every gene in the config was found.", *notes, ""]), encoding="utf-8")
