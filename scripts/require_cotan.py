"""Stop if COTAN, which was asked for by name, had to be left out."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.errors import InputError

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    reasons = [
        f"{dataset}: {reason}"
        for dataset, summary in zip(snakemake.params.datasets, snakemake.input.summaries, strict=True)
        if (reason := json.loads(Path(summary).read_bytes())["left_out"])
    ]
    if reasons:
        raise InputError("\n".join([*reasons, "The target `all` leaves COTAN out there, and runs the rest."]))
    Path(snakemake.output.done).touch()
