"""From a user's count matrix, in any format, to the AnnData that every analysis starts from."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData

from coexact.errors import InputError
from coexact.inputs.folders import is_market, market_matrices
from coexact.inputs.hdf5 import read_hdf5
from coexact.inputs.htseq_folder import read_htseq_folder
from coexact.inputs.limits import check_size
from coexact.inputs.metadata import drop_listed, join_metadata, prepare_colouring, select_cells
from coexact.inputs.names import check_orientation, name_cells, name_genes, set_aside_summaries
from coexact.inputs.raw import CHANGE_COLUMNS, RawMatrix
from coexact.inputs.sheets import numbered_headers
from coexact.inputs.tables import read_text_matrix
from coexact.inputs.tenx import keep_genes, read_tenx
from coexact.inputs.values import as_csr, kind_of, row_totals, usable

OTHER_FORMATS = {
    (".rds", ".rda", ".rdata", ".h5seurat"): "In R, write its counts with DropletUtils::write10xCounts().",
    (".zip", ".tar", ".tgz"): "Unpack it, and give the file or folder inside.",
    (".h5", ".h5ad", ".loom"): "If it is compressed, unpack it. Otherwise copy or download it again.",
    (".fastq", ".fq", ".bam"): "Reads are listed in a sheet, which is given as `runs`.",
}


def read_counts(
    path: str | Path,
    *,
    transpose: bool = False,
    layer: str | None = None,
    genome: str | None = None,
    metadata: str | Path | None = None,
    keep_cells: Mapping[str, object] | None = None,
    exclude_cells: str | Path | None = None,
    colour_by: str | None = None,
    expected_genes: Iterable[str] = (),
) -> AnnData:
    """Read a count matrix as cells × genes. The options are those of a dataset in the config.

    Parameters
    ----------
    path
        A text table or workbook (genes in rows), an h5ad, loom or Cell Ranger HDF5 file, a 10x folder or
        its .mtx file, or a folder of htseq-count files.
    transpose
        Swap genes and cells, as for a table with cells in rows.
    layer
        The layer of an h5ad or loom file that holds the counts, or "X" or "raw". By default they are found.
    genome
        The genome to read from a 10x matrix that has several.
    metadata
        A table with a row per cell, joined to `obs` by name.
    keep_cells
        Metadata columns, each with the value or values that a cell must have.
    exclude_cells
        A file that lists cells to leave out.
    colour_by
        The metadata column that colours cells in figures.
    expected_genes
        Genes that the matrix should have. Finding them among the cells shows that it is transposed.

    Returns
    -------
    Sparse counts in `X`, `var["symbol"]`, `obs["total_counts"]` and `obs["detected_genes"]`.
    `uns["coexact"]` holds `values` ("counts" or "normalised"), `changes` (a table of what was dropped or
    renamed), `warnings`, and `colour_by` if given.
    """
    raw = _read_raw(Path(path).expanduser(), layer, genome)
    if transpose:
        raw.transpose()
    check_size(raw.source, cells=len(raw.obs), genes=len(raw.var))
    raw.obs.index, raw.var.index = (pd.Index(map(str, t.index), dtype=object) for t in (raw.obs, raw.var))
    check_orientation(raw, expected_genes, transpose)
    raw.values = as_csr(raw.values, raw.source)
    keep_genes(raw, genome)
    set_aside_summaries(raw)
    kind = kind_of(raw.values)
    raw.values = usable(raw.values, kind, raw.source)
    name_cells(raw)
    name_genes(raw)

    all_cells = raw.obs.index
    if metadata is not None:
        join_metadata(raw, metadata)
    if keep_cells:
        select_cells(raw, keep_cells)
    if exclude_cells is not None:
        drop_listed(raw, exclude_cells, all_cells)
    return _as_anndata(raw, kind, colour_by)


def _read_raw(path: Path, layer: str | None, genome: str | None) -> RawMatrix:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_file() and h5py.is_hdf5(path):
        return read_hdf5(path, layer, genome)
    if layer is not None:
        raise InputError(f"{path} has no layers: only h5ad and loom files do. Remove `layer`.")
    if market_matrices(path) if path.is_dir() else is_market(path):
        return read_tenx(path, genome)
    if path.is_dir():
        return read_htseq_folder(path)
    for endings, remedy in OTHER_FORMATS.items():
        if path.name.lower().removesuffix(".gz").endswith(endings):
            raise InputError(f"{path} can't be read as a count matrix. {remedy}")
    return read_text_matrix(path)


def _as_anndata(raw: RawMatrix, kind: str, colour_by: str | None) -> AnnData:
    if 0 in raw.values.shape:
        reasons = "; ".join(dict.fromkeys(reason for *_, reason in raw.record.changes))
        raise InputError(
            f"{raw.source} has no {'genes' if len(raw.obs) else 'cells'}"
            + (f" left. They were dropped for these reasons: {reasons}." if reasons else ".")
        )
    obs, var = _storable(raw.obs, "cell"), _storable(raw.var, "gene")
    totals = row_totals(raw.values)
    obs["total_counts"] = totals.astype(np.int64) if kind == "counts" else totals
    obs["detected_genes"] = np.diff(raw.values.indptr).astype(np.int64)
    notes = {
        "values": kind,
        "changes": pd.DataFrame(raw.record.changes, columns=CHANGE_COLUMNS, dtype=object).astype("category"),
        "warnings": raw.record.warnings,
    }
    if colour_by is not None:
        notes["colour_by"] = prepare_colouring(obs, colour_by)
    return AnnData(raw.values, obs=obs, var=var, uns={"coexact": notes})


def _storable(table: pd.DataFrame, index_name: str) -> pd.DataFrame:
    """HDF5 reads a slash in a column's name as a path, and anndata keeps the index under its name."""
    reserved = (index_name, "_index", ".", "")
    names = [f"{name} (file)".strip() if name in reserved else str(name).replace("/", "_") for name in table]
    return table.set_axis(numbered_headers(names), axis=1).rename_axis(index_name)
