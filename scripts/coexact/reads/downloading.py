"""Getting the files of one batch, and keeping them if the user wants to."""

import shutil
from pathlib import Path

import pandas as pd
from xopen import xopen

from coexact.archives.client import Settings
from coexact.archives.download import is_gzip
from coexact.archives.fetch import fetch_runs
from coexact.archives.run_table import kind_of
from coexact.inputs.text import open_text
from coexact.reads.batches import Run, files_of, is_local
from coexact.reads.runs import DOWNLOADED
from coexact.storage import whole_file, write_json


def download_batch(runs: pd.DataFrame, folder: Path, store: Path, settings: Settings, *, keep: bool) -> None:
    """Fetch the runs that are not in `store` yet, and list in `folder` where the files of all lie."""
    runs = runs.copy()
    for key, run in runs.iterrows():
        first, second = _stored(store, key, run)
        if first.exists():
            runs.loc[key, ["fastq_1", "fastq_2"]] = [str(first), str(second) if second.exists() else ""]
    fetched = fetch_runs(runs, folder, settings)[["fastq_1", "fastq_2", "notes"]].to_dict("index")
    for key, run in runs.iterrows():
        if keep and not is_local(run):
            fetched[key] |= _keep(fetched[key], _stored(store, key, run), folder.absolute())
    write_json({"runs": fetched}, folder / DOWNLOADED)


def _stored(store: Path, key: str, run: Run) -> list[Path]:
    name = f"{run['run']}.{key}" if kind_of(run["run"]) else key
    return [store / f"{name}_{mate}.fastq.gz" for mate in (1, 2)]


def _keep(run: Run, targets: list[Path], downloads: Path) -> dict[str, str]:
    """Store a run's files as `targets`, and return its columns of files."""
    mates = list(zip(map(Path, files_of(run)), targets, strict=False))
    # The first mate goes last, as its presence marks the run as stored.
    for file, target in reversed(mates):
        with whole_file(target) as partial:
            if not is_gzip(file):  # readers go by the target's name
                with open_text(file) as text, xopen(partial, "wb", compresslevel=1, threads=0) as packed:
                    shutil.copyfileobj(text.buffer, packed)
            elif file.is_relative_to(downloads):
                shutil.move(file, partial)
            else:  # the user's own mate of a downloaded file
                shutil.copy(file, partial)
    return {f"fastq_{number}": str(target) for number, (_, target) in enumerate(mates, 1)}
