"""How the benchmarks measure: CPU time of all threads and children, wall time, and peak memory (Linux)."""

import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

# The matrix product against which the R programs were timed. OpenBLAS reads its settings on import.
YARDSTICK = """
import time, timeit, numpy
matrix = numpy.random.default_rng(0).random((8000, 2000))
print(min(timeit.repeat(lambda: matrix @ matrix.T, timer=time.process_time, repeat=3, number=1)))
"""


@cache
def yardstick():
    """CPU seconds of one yardstick. Each benchmark measures its own, as a shared machine's speed drifts."""
    kernel = {"OPENBLAS_CORETYPE": "Haswell"} if os.uname().machine == "x86_64" else {}
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | kernel
    seconds = float(subprocess.check_output([sys.executable, "-c", YARDSTICK], env=environment))
    print(f"A yardstick is {seconds:.2f} CPU seconds; {len(os.sched_getaffinity(0))} cores.\n")
    return seconds


@dataclass
class Cost:
    cpu: float
    wall: float
    peak_mb: float  # of the whole process, or of a command's largest process
    added_mb: float  # beyond what the process held before
    result: Any = None

    @property
    def yardsticks(self):
        return self.cpu / yardstick()

    def columns(self):
        return {
            "CPU s": self.cpu,
            "Yardsticks": self.yardsticks,
            "Wall s": self.wall,
            "Peak MB": round(self.peak_mb),
        }


def measure(work):
    """The cost of calling `work()` in this process."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    held, cpu, wall = _peak_mb(), _cpu(), time.perf_counter()
    result = work()
    return Cost(_cpu() - cpu, time.perf_counter() - wall, _peak_mb(), _peak_mb() - held, result)


def measure_command(command, **options):
    """The cost of a command and its children. Its output is the result."""
    with tempfile.NamedTemporaryFile("w+") as output:
        # A child starts with its parent's peak memory, so a small go-between does the measuring.
        go_between = (
            "import os, subprocess, sys; child = subprocess.Popen(sys.argv[1:], stdout=sys.stderr);"
            "_, status, usage = os.wait4(child.pid, 0);"
            "print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)"
        )
        start = time.perf_counter()
        usage = subprocess.check_output(
            [sys.executable, "-c", go_between, *map(str, command)], stderr=output, **options
        )
        wall = time.perf_counter() - start
        printed = Path(output.name).read_text()
    status, cpu, peak_mb = map(float, usage.split())
    if status:
        raise RuntimeError(printed)
    return Cost(cpu, wall, peak_mb, peak_mb, printed)


def print_table(rows):
    """Print a list of dicts as a Markdown table."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [
        columns,
        ["---"] * len(columns),
        *([_cell(row.get(column, "")) for column in columns] for row in rows),
    ]
    print(*(f"| {' | '.join(line)} |" for line in lines), sep="\n", end="\n\n", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _cpu():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _peak_mb():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
