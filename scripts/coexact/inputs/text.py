"""The lines of a text file or workbook, and how they split into fields."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from xopen import xopen

from coexact.errors import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SAMPLE_LINES = 50
Line = tuple[int, str]


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Open UTF-8 text, plain or compressed."""
    try:
        with xopen(path, "rt", encoding="utf-8-sig", threads=0) as file:
            yield file
    except UnicodeError:
        raise InputError(f'{path} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from None
    except (IsADirectoryError, PermissionError) as error:
        raise InputError(f"{path} can't be opened: {error.strerror}.") from error
    except Exception as error:  # each of xopen's decompressors has its own error class
        raise InputError(f"{path} can't be read to its end ({error}). Copy or download it again.") from error


def numbered_lines(path: str | Path) -> Iterator[Line]:
    """Each line with its number, without its ending. A workbook's rows come as tab-separated lines."""
    if not Path(path).exists():
        raise InputError(f"{path} does not exist.")
    if str(path).lower().endswith(WORKBOOK_SUFFIXES):
        yield from _workbook_lines(path)
        return
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if "\0" in line:
                raise UnicodeError
            yield number, line.rstrip("\n")


def _workbook_lines(path: str | Path) -> Iterator[Line]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_path(str(path))
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
    except CalamineError as error:
        raise InputError(
            f"{path} can't be read as a workbook ({error}). Save it again, or as CSV."
        ) from error
    filled = [sheet for sheet in sheets if sheet.height]
    # Beside a table, a sheet of one row or column holds notes.
    tables = [sheet for sheet in filled if min(sheet.height, sheet.width) > 1] or filled
    if len(tables) > 1:
        names = listed(sheet.name for sheet in tables)
        raise InputError(f"{path} has several tables ({names}). Save the one to use as a file of its own.")
    for sheet in tables:
        for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
            line = io.StringIO()
            shown = (int(v) if isinstance(v, float) and v.is_integer() else v for v in row)
            csv.writer(line, delimiter="\t").writerow(shown)
            yield number, line.getvalue().rstrip("\r\n")


def is_blank(line: str) -> bool:
    return not line.lstrip(' \t,;"\xa0')


def split_line(line: str, separator: str) -> list[str]:
    """The fields of one line, without their quotes and the spaces around them."""
    if separator == " ":
        line = line.strip()
    return [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def find_separator(lines: Sequence[str], *, spaces: bool) -> str:
    """What cuts most of `lines` into fields: a tab, else a semicolon or comma, else perhaps a space."""

    def lines_cut(separator: str) -> int:
        cut = [separator in line and len(split_line(line[:10_000], separator)) > 1 for line in lines]
        # Titles stand above a table, so the count starts at the first line that is cut.
        most = any(cut) and 2 * sum(cut) > len(cut) - cut.index(True) and (sum(cut) > 1 or len(cut) <= 2)
        return sum(cut) if most else 0

    separators = ("\t", max(";,", key=lines_cut), " " if spaces else "\t")
    return next(filter(lines_cut, separators), "\t")


def header_key(header: str) -> str:
    """A header without the letter case, spaces and punctuation that people vary."""
    return "".join(filter(str.isalnum, header)).casefold()


def headers_like(name: str, headers: Collection[str]) -> list[str]:
    """The header `name`, or else those that differ from it only in case and punctuation."""
    return [name] if name in headers else [each for each in headers if header_key(each) == header_key(name)]


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def listed(names: Iterable[object], limit: int = 5) -> str:
    """The first few names, for a message."""
    names = list(names)
    shown = ", ".join(repr(str(name)[:80]) for name in names[:limit])
    return shown + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
