"""Taking an AnnData as it is: where its counts are, and what its genes are called."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from coexact.errors import InputError, UnsupportedError, logger
from coexact.inputs.limits import check_size
from coexact.inputs.text import header_key, listed, repeated
from coexact.inputs.values import as_csr, kind_of, usable

if TYPE_CHECKING:
    from anndata import AnnData

COUNT_LAYERS = ("counts", "count", "rawcounts", "countsraw", "raw", "umi", "umis", "umicounts")
SYMBOL_HEADERS = (
    *("symbol", "symbols", "genesymbol", "genesymbols", "genename", "genenames", "featurename"),
    *("geneshortname", "externalgenename", "mgisymbol", "hgncsymbol"),
)


def counts_of(adata: "AnnData", *, layer: str | None = None, integers: bool = True) -> csr_matrix:
    """The cells × genes counts as int32 CSR, which may share memory with `adata`.

    They come from `layer`, else from the first of X, a layer named like "counts" and `raw` that holds counts.
    With `integers=False`, normalised values are accepted too, and come as float32.
    """
    check_size("The AnnData", cells=adata.n_obs, genes=adata.n_vars)
    for axis, names in (("var", adata.var_names), ("obs", adata.obs_names)):
        if not names.is_unique:
            raise InputError(
                f"{axis}_names repeats {listed(repeated(names))}. Call adata.{axis}_names_make_unique()."
            )
    slots: dict[str, Callable[[], object]] = {}
    if adata.X is not None:
        slots["X"] = lambda: adata.X
    for name in filter(None, adata.layers):
        slots[f"layers/{name}"] = partial(adata.layers.get, name)
    raw = adata.raw
    if raw is not None and raw.var_names.is_unique and adata.var_names.isin(raw.var_names).all():
        slots["raw/X"] = lambda: as_csr(raw.X, "adata.raw")[:, raw.var_names.get_indexer(adata.var_names)]
    _, matrix = choose_counts(slots, layer, "The AnnData")
    if integers and matrix.dtype.kind == "f":
        raise UnsupportedError(
            "This analysis needs raw counts, and the values are normalised (they are not whole numbers)."
        )
    return matrix


def choose_counts(
    slots: Mapping[str, Callable[[], object]], layer: str | None, source: str, *, cells_in_rows: bool = True
) -> tuple[str, csr_matrix]:
    """The slot to use and its matrix. `slots` maps X, raw/X and layers/NAME to functions that load them."""
    choices = {slot.removeprefix("layers/").removesuffix("/X"): slot for slot in sorted(slots, reverse=True)}
    if layer is not None and layer not in choices:
        raise InputError(f"{source} has no layer {layer!r}. It has {listed(sorted(choices), 20)}.")
    count_layers = [slot for slot in slots if header_key(slot.removeprefix("layers/")) in COUNT_LAYERS]
    tried = [choices[layer]] if layer else [slot for slot in ("X", *count_layers, "raw/X") if slot in slots]
    best: tuple[str, csr_matrix, str] | None = None
    for slot in tried:
        matrix = as_csr(_unless_scaled(slots[slot]()), source)
        matrix = matrix if cells_in_rows else matrix.T.tocsr()
        kind = kind_of(matrix)
        # Some files keep an empty X as a placeholder, and the counts elsewhere.
        if kind == "counts" and matrix.nnz:
            best = slot, matrix, kind
            break
        if best is None or (kind == "normalised" and best[2] != "normalised"):
            best = slot, matrix, kind
    if best is None:
        raise InputError(f"{source} has nothing in X. Set `layer` to one of {listed(choices, 20)}.")
    slot, matrix, kind = best
    logger.info("%s: the values come from %s.", source, slot)
    try:
        return slot, usable(matrix, kind, f"{source} ({slot})")
    except InputError as error:
        untried = [name for name, other in choices.items() if other not in tried]
        hint = f" If one of {listed(untried, 20)} holds them, name it with `layer`." if untried else ""
        raise InputError(f"{error}{hint}") from None


def _unless_scaled(matrix: Any) -> Any:
    """Scaled values fill a dense matrix. Their first rows are enough to turn them down."""
    if not hasattr(matrix, "format"):  # as sparse matrices have, in memory or on disk
        first_rows = np.asarray(matrix[:16])
        if first_rows.dtype.kind == "f" and (first_rows < 0).any():
            return first_rows
    return matrix


def find_column(columns: Iterable[object], headers: Iterable[str]) -> object | None:
    """The column whose `header_key` comes first in `headers`."""
    by_key = {header_key(str(column)): column for column in reversed(list(columns))}
    return next((by_key[header] for header in headers if header in by_key), None)


def symbols_of(adata: "AnnData") -> pd.Index:
    """Each gene's symbol, from a column of `var` such as symbol or feature_name, else its name."""
    return pd.Index(fill_symbols(adata.var, find_column(adata.var, SYMBOL_HEADERS)), name="symbol")


def fill_symbols(var: pd.DataFrame, column: object | None) -> list[str]:
    if column is None:
        return list(map(str, var.index.tolist()))
    symbols = var[column]
    pairs = zip(var.index.tolist(), symbols.tolist(), pd.isna(symbols).tolist(), strict=True)
    return [str(name if absent or symbol in ("", "NA") else symbol) for name, symbol, absent in pairs]


def genes_of(adata: "AnnData") -> pd.DataFrame:
    """The genes' names as the index, and their `symbol`: what `find_genes` searches."""
    return pd.DataFrame({"symbol": symbols_of(adata)}, index=adata.var_names)
