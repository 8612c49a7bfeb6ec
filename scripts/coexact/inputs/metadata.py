"""Joining cell metadata by name, and choosing cells."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from coexact.errors import InputError
from coexact.inputs.raw import RawMatrix
from coexact.inputs.sheets import Rows, raise_faults, read_names, read_rows, sheet_of
from coexact.inputs.text import headers_like, listed

MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "#DIV/0!", "#VALUE!")
MAX_GROUPS = 50  # a column of whole numbers with more values than this is a measurement
OWN_COLUMNS = ("cell", "total_counts", "detected_genes")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?")


def join_metadata(raw: RawMatrix, path: str | Path) -> None:
    """Add the table's columns to `raw.obs`. The column that holds most of the cells' names is the key."""
    cells = raw.obs.index
    sheet = sheet_of(_with_header(read_rows(path), set(cells)), path)
    key = max(sheet, key=lambda column: cells.isin(sheet[column]).sum())
    # Accents and spaces have several encodings that look the same.
    as_in_matrix = {normalize("NFKC", cell): cell for cell in cells}
    sheet[key] = [n if n in cells else as_in_matrix.get(normalize("NFKC", n), n) for n in sheet[key]]
    _check_names(cells, sheet, key, path, raw.source)
    sheet = sheet[sheet[key].isin(cells)].drop_duplicates()
    twice = sheet[sheet[key].duplicated(keep=False)]
    raise_faults(
        path,
        [
            f"lines {', '.join(map(str, rows.index))}: differing rows for the cell {cell!r}. Keep one."
            for cell, rows in twice.groupby(key, sort=False)
        ],
    )
    table = sheet.set_index(key).reindex(cells, fill_value="")
    for column in filter(None, table):
        name = f"{column} (metadata)" if column in raw.obs or column in OWN_COLUMNS else column
        raw.obs[name] = _typed(table[column])
    if absent := list(cells[~cells.isin(sheet[key])]):
        raw.record.warn(f"{path} has no row for {len(absent):,} of {len(cells):,} cells: {listed(absent)}.")


def _with_header(rows: Rows, cells: set[str]) -> Rows:
    """A table that starts straight with a cell gets the column names label, label (2) and so on."""
    first = next(iter(rows.values()), [""])
    return {0: ["cell"] + ["label"] * (len(first) - 1)} | rows if first[0] in cells else rows


def _check_names(cells: pd.Index, sheet: pd.DataFrame, key: str, path: str | Path, source: str) -> None:
    """Stop if no name matches, or if more would match but for what R or Cell Ranger does to names."""
    unmatched = cells[~cells.isin(sheet[key])]
    if unmatched.empty:
        return
    loose = {_loosely(cell): cell for cell in unmatched}
    for column in [key] if len(unmatched) < len(cells) else sheet:
        spare = sheet[column][~sheet[column].isin(cells)]
        if near := {loose[_loosely(name)]: name for name in spare if name and _loosely(name) in loose}:
            raise InputError(
                f"{len(near):,} cells are spelt differently in {source} ({listed(near, 3)}) and in {path} "
                f"({listed(near.values(), 3)}). R turns - and spaces into dots and puts X before digits "
                "(unless check.names = FALSE), and spreadsheets drop leading zeros. Make the names agree."
            )
    if len(unmatched) == len(cells):
        raise InputError(
            f"No column of {path} holds the cell names of {source}. The cells are {listed(cells, 3)}, "
            f"and the table's first column has {listed(sheet[key], 3)}."
        )


def _loosely(name: str) -> str:
    return re.sub(r"^x?0*(?=\d)|(?<=[acgt]{8})\.1$", "", re.sub(r"[\W_]", ".", name.casefold()))


def _typed(text: pd.Series) -> object:
    """Measurements as numbers, and everything else as categories of unchanged text."""
    text = text.mask(text.isin(MISSING))
    values = list(text.dropna().unique())
    # 1,234 may be a thousand or a fraction, so a column of such values stays text.
    with_comma = [value for value in values if "," in value]
    doubtful = with_comma and all(re.fullmatch(r"\d{1,3},\d{3}", value) for value in with_comma)
    if values and all(map(_PLAIN_NUMBER.fullmatch, values)) and not doubtful:
        numbers = text.str.replace(",", ".").astype(float)
        groups = sorted(numbers.dropna().unique())
        if len(groups) > MAX_GROUPS or not all(group.is_integer() for group in groups):
            return numbers.to_numpy()
        return pd.Categorical(numbers, categories=groups).rename_categories(lambda group: f"{group:.0f}")
    return pd.Categorical(text, categories=pd.Index(sorted(values), dtype=object))


def column_named(obs: pd.DataFrame, name: str, setting: str) -> str:
    """The column of `obs` that `name` means, in any letter case."""
    same = headers_like(name, obs.columns)
    if len(same) == 1:
        return str(same[0])
    near = get_close_matches(name, list(obs), n=1)
    known = f"The columns are {listed(obs, 30)}." if obs.shape[1] else "Give a table of them as `metadata`."
    hint = f"Did you mean {near[0]!r}?" if near else known
    raise InputError(f"`{setting}`: the cells have no metadata column {name!r}. {hint}")


def prepare_colouring(obs: pd.DataFrame, colour_by: str) -> str:
    """The column that `colour_by` means, turned into categories unless it is a measurement."""
    name = column_named(obs, colour_by, "colour_by")
    if obs[name].dtype.kind != "f" and (obs[name].dtype.kind != "i" or obs[name].nunique() <= MAX_GROUPS):
        obs[name] = obs[name].astype("category").cat.remove_unused_categories()
    return name


def select_cells(raw: RawMatrix, wanted: Mapping[str, object]) -> None:
    """Keep the cells that have, in every column of `wanted`, the value or one of the values given for it."""
    masks = {}
    for name, choice in wanted.items():
        column = raw.obs[column_named(raw.obs, name, "keep_cells")]
        choices = choice if isinstance(choice, list | tuple | set) else [choice]
        masks[f"{column.name} is not {' or '.join(map(str, choices))}"] = _has_value(column, choices)
    kept = np.ones(len(raw.obs), dtype=bool)
    for reason, mask in masks.items():
        raw.drop_cells(~mask[kept], reason)
        kept &= mask
    if not kept.any():
        raise InputError(f"`keep_cells`: no cell of {raw.source} meets all of {dict(wanted)}.")


def _has_value(column: pd.Series, choices: Iterable[object]) -> np.ndarray:
    present = list(column.dropna().unique())
    matches = []
    for choice in choices:
        same = [value for value in present if str(value) == str(choice) or value == choice]
        same = same or [value for value in present if str(value).casefold() == str(choice).casefold()]
        if not same:
            raise InputError(
                f"`keep_cells`: no cell has {str(choice)!r} as its {column.name!r}. "
                f"The values are {listed(sorted(map(str, present)), 30)}."
            )
        matches += same
    return column.isin(matches).to_numpy()


def drop_listed(raw: RawMatrix, path: str | Path, all_cells: pd.Index) -> None:
    """Drop the cells that a file lists. `all_cells` are the names before any were dropped."""
    names = read_names(path, known=set(all_cells))
    unknown = [name for name in names if name not in all_cells]
    if names and len(unknown) == len(names):
        raise InputError(
            f"{path} lists {listed(names, 3)}, and {raw.source} has none of them: "
            f"its cells are {listed(all_cells, 3)}."
        )
    if unknown:
        raw.record.warn(f"{path} lists cells that {raw.source} doesn't have: {listed(unknown)}.")
    raw.drop_cells(raw.obs.index.isin(names), f"listed in {Path(path).name}")
