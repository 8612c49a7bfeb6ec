"""Saving a run table without losing what the user changed in the last one."""

import shutil
from pathlib import Path
from typing import NamedTuple

from coexact.archives.finding import LEFT_OUT_COLUMNS, FoundRuns
from coexact.archives.locations import file_digest
from coexact.archives.run_sheets import read_runs
from coexact.errors import InputError
from coexact.storage import read_json, read_table, write_json, write_table


class RunFiles(NamedTuple):
    """Where found runs are saved. The summary holds the remarks, and a digest by which edits are noticed."""

    runs: str
    left_out: str
    summary: str


def save_runs(found: FoundRuns, files: RunFiles) -> None:
    write_table(found.runs, files.runs)
    write_table(found.left_out, files.left_out)
    write_json({"digest": file_digest(files.runs), "remarks": found.remarks}, files.summary)


def load_runs(files: RunFiles) -> FoundRuns:
    """What was saved, with the user's edits and a remark on them."""
    summary = read_json(files.summary)
    remarks = summary["remarks"]
    if file_digest(files.runs) != summary["digest"]:
        remarks.append(f"{files.runs} is used as you edited it.")
    left_out = read_table(files.left_out, text=LEFT_OUT_COLUMNS).fillna("")
    return FoundRuns(read_runs(files.runs), left_out, remarks)


def keep_edits(old: RunFiles, fresh: RunFiles, sheet: str | None) -> None:
    """Carry an edited table over if it was edited from the same runs as were just found, and else stop."""
    if not Path(old.runs).exists():
        return
    written = read_json(old.summary)["digest"] if Path(old.summary).exists() else None
    # A copy given as the sheet has brought the edits into the fresh table.
    if file_digest(old.runs) in (written, file_digest(fresh.runs), sheet and file_digest(sheet)):
        return
    if file_digest(fresh.runs) != written:
        raise InputError(
            f"You edited {old.runs}, and the dataset's settings or sheet now give other runs. To keep your "
            "edits, move the file out of results/ and give it as the dataset's `runs`. To start afresh, "
            "delete it."
        )
    shutil.copyfile(old.runs, fresh.runs)
