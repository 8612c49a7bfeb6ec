"""`make bench` times everything; `make bench BENCH="NAME ARGUMENTS"` runs one script of this folder."""

import os
import subprocess
import sys

TIMINGS = [
    "whole_workflow",
    "python_api",
    "cotan_speed",
    "mixtures",
    "coactivity",
    "populations_speed",
    "reading",
    "read_dry_run",
    "read_batches",
]

environment = os.environ | {"MPLBACKEND": "Agg"}
for name, *arguments in [sys.argv[1:]] if sys.argv[1:] else map(str.split, TIMINGS):
    print(f"## {name}\n", flush=True)
    subprocess.run(
        [sys.executable, "-P", "-m", f"benchmarks.{name}", *arguments], env=environment, check=True
    )
