"""Sheets and lists of names, as people and spreadsheets save them. Everything stays text."""

import csv
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import pandas as pd

from coexact.errors import InputError
from coexact.inputs.text import SAMPLE_LINES, find_separator, header_key, is_blank, numbered_lines
from coexact.storage import FORMULA

MAX_FAULTS_SHOWN = 30
NAME_HEADERS = {
    *("gene", "genes", "geneid", "genename", "genesymbol", "symbol", "marker", "markers"),
    *("cell", "cells", "cellid", "cellname", "barcode", "barcodes", "sample", "name", "names", "id", "x"),
}
Rows = dict[int, list[str]]


def read_rows(path: str | Path, *, spaces: bool = True, separator: str | None = None) -> Rows:
    """The stripped fields of each row that holds anything, by line number.

    Without `spaces`, a space separates fields only in a file that quotes them, as R does.
    """
    lines = [line for _, line in numbered_lines(path)]
    sample = [line for line in lines[: 4 * SAMPLE_LINES] if not is_blank(line) and not _is_comment(line)]
    spaces = spaces or any(line.startswith('"') for line in sample[:1])
    separator = separator or find_separator(sample, spaces=spaces)
    text = (f"{line}\n" for line in lines)
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    rows: Rows = {}
    start = 1
    try:
        for row in reader:
            spanned = lines[start - 1 : reader.line_num]
            if len(spanned) > 1 and sum(line.count('"') for line in spanned) % 2:
                raise csv.Error("a quotation mark is never closed")
            fields = [_unguarded(field.strip()) for field in row]
            if any(fields) and not _is_comment(lines[start - 1]):
                rows[start] = fields
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {start}: {error}. Check the quotation marks there.") from error
    return rows


def _unguarded(field: str) -> str:
    """A field of one of our own tables, without the apostrophe that keeps spreadsheets from running it."""
    return field[1:] if field.startswith("'") and re.match(FORMULA, field) else field


def _is_comment(line: str) -> bool:
    return line.lstrip('"').startswith(("# ", "##")) or line.lower().startswith("sep=")


def read_sheet(path: str | Path, *, columns: Iterable[str] = ()) -> pd.DataFrame:
    """A table of text, indexed by line number. Titles above the header and empty rows are skipped.

    Headers that equal one of `columns` but for case, spaces and punctuation get that spelling.
    """
    return sheet_of(read_rows(path), path, columns)


def sheet_of(rows: Rows, path: str | Path, columns: Iterable[str] = ()) -> pd.DataFrame:
    if not rows:
        raise InputError(f"{path} is empty. It needs a row of column names, and rows below it.")
    spellings = {header_key(column): column for column in columns}
    start = _header_line(rows, spellings)
    header = [spellings.get(header_key(name), name) for name in rows[start]]
    body = {line: row for line, row in rows.items() if line > start and row != rows[start]}
    one_wider = all(len(row) == len(header) + 1 for row in body.values())
    if one_wider and any(row[-1] for row in body.values()):
        header.insert(0, "")  # R writes no heading over the row names
    width = len(header)
    faults = [
        f"line {line}: {len(row)} fields, but the header on line {start} has {width}. "
        "Put quotation marks around a value that holds the separator."
        for line, row in body.items()
        if any(row[width:])
    ]
    raise_faults(path, faults)
    padded = [(row + [""] * width)[:width] for row in body.values()]
    sheet = pd.DataFrame(padded, index=pd.Index(list(body), name="line"), columns=range(width), dtype=object)
    used = [position for position, name in enumerate(header) if name or sheet[position].any()]
    return sheet[used].set_axis(numbered_headers([header[position] for position in used]), axis=1)


def _header_line(rows: Rows, known: dict[str, str]) -> int:
    """The first line with the most known headers, else the first that is about as full as the rest."""
    top = list(rows)[:SAMPLE_LINES]
    matches = {line: len(known.keys() & map(header_key, rows[line])) for line in top}
    if any(matches.values()):
        return max(top, key=matches.__getitem__)
    filled = {line: sum(map(bool, rows[line])) for line in top}
    usual = Counter(reversed(filled.values())).most_common(1)[0][0]
    # A title fills one field. So does the header over one column of values and its row names.
    titles = [line for line, below in pairwise(top) if filled[line] == 1 and filled[below] <= 1 < usual]
    return next(
        line
        for line in top
        if line not in titles and (2 * filled[line] > usual or (usual == 2 and _heads_row_names(rows[line])))
    )


def _heads_row_names(row: list[str]) -> bool:
    return not row[0] or (len(row) == 1 and " " not in row[0])


def numbered_headers(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for name in header:
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def read_names(path: str | Path, *, known: Container[str] = ()) -> list[str]:
    """Names of genes or cells, each once: one to a line, several to a line, or a column of a table.

    A line or name in `known` is taken as it stands, and never for a header or for several names.
    """
    lines = [line.strip() for _, line in numbered_lines(path) if not is_blank(line)]
    if all(line in known for line in lines):
        return list(dict.fromkeys(lines))
    rows = list(read_rows(path, spaces=False).values())
    for position, header in enumerate(rows[:5]):
        headed = [
            i for i, field in enumerate(header) if header_key(field) in NAME_HEADERS and field not in known
        ]
        # Further down, a short word such as x or id is more likely a name.
        if headed and (position == 0 or len(header[headed[0]]) > 3):
            rows = rows[position + 1 :]
            row_names = bool(rows) and all(len(row) == len(header) + 1 and row[-1] for row in rows)
            return _column(rows, headed[0] + row_names)
    if len(rows) == 1 or len(set(map(len, rows[1:]))) > 1:
        return list(dict.fromkeys(field for row in rows for field in row if field))
    return _column(rows, min((next(i for i, field in enumerate(row) if field) for row in rows), default=0))


def _column(rows: list[list[str]], position: int) -> list[str]:
    return list(dict.fromkeys(row[position] for row in rows if len(row) > position and row[position]))


def raise_faults(source: str | Path, faults: Sequence[str]) -> None:
    """Stop with all of a file's faults together, if it has any."""
    if len(faults) == 1:
        raise InputError(f"{source}, {faults[0]}")
    if faults:
        shown = [*faults[:MAX_FAULTS_SHOWN]]
        if len(faults) > len(shown):
            shown.append(f"and {len(faults) - len(shown):,} more")
        raise InputError("\n  ".join([f"{source} has {len(faults):,} faults:", *shown]))
