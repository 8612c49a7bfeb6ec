"""What a user of `snakemake` waits for: start-up, compilation, E17.5, and each rule on simulated studies."""

import argparse
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.measure import measure_command, print_table
from benchmarks.studies import MATURITY_MARKERS, PRIMARY_MARKERS, STUDIES, simulate_study
from support.workflow import ENVIRONMENT, ROOT

E175 = ROOT.parent / "shared/data/cotan/e175/GSM2861514_E175_Only_Cortical_Cells_DGE.txt.gz"
JOB = re.compile(
    r"^local\w+ (\w+):\n(?: .*\n)*? +log: (.*)\n(?: .*\n)*? +resources: .*?mem_mb=(\d+)", re.MULTILINE
)
USED = re.compile(r"Used ([\d.]+) CPU seconds and (\d+) MB")


def run(config, *arguments, cores="all", **variables):
    """The cost of a run from nothing. Its result is a table of what each job used, and asked for."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(yaml.safe_dump(config))
        command = ["snakemake", "-s", ROOT / "Snakefile", "--configfile", "config.yaml", "--cores", cores]
        cost = measure_command([*command, *arguments], cwd=folder, env=ENVIRONMENT | variables)
        jobs = [
            (rule, *map(float, used.groups()), int(asked))
            for rule, log, asked in JOB.findall(cost.result)
            if Path(folder, log).exists() and (used := USED.search(Path(folder, log).read_text()))
        ]
    cost.result = pd.DataFrame(jobs, columns=["rule", "cpu", "mb", "asked_mb"])
    return cost


def time_demo():
    demo = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    yield "Demo, dry run", run(demo, "--dry-run")
    with tempfile.TemporaryDirectory() as kernels:
        yield "Demo, compiling every kernel", run(demo, NUMBA_CACHE_DIR=kernels)
        yield "Demo, compiled", run(demo, NUMBA_CACHE_DIR=kernels)


def time_e175():
    paper = yaml.safe_load((ROOT / "config/cotan2021.yaml").read_text())
    markers = paper["datasets"]["e175"]["cotan"]["markers"]
    config = {"datasets": {"e175": {"counts": str(E175)}}, "cotan": {"markers": markers}}
    # CPU time beyond the wall time would show a job that takes more threads than it was given.
    yield "E17.5, `all`, `--cores 1`, compiling what is new", run(config, cores=1)
    yield "E17.5, `cotan`", run(config, "cotan")
    yield "E17.5, `all`", run(config)


def time_study(protocol, cells):
    with tempfile.TemporaryDirectory() as folder:
        simulate_study(protocol, cells).write_h5ad(f"{folder}/study.h5ad")
        config = {
            "datasets": {"study": {"counts": f"{folder}/study.h5ad"}},
            "coactivation": {"markers": MATURITY_MARKERS},
            "cotan": {"markers": PRIMARY_MARKERS},
        }
        yield f"{protocol}, {cells:,} cells", run(config)


def overview(name, cost):
    jobs, row = cost.result, {"Run": name} | cost.columns()
    if jobs.empty:
        return row
    share = jobs["mb"] / jobs["asked_mb"]
    return row | {
        "Jobs": len(jobs),
        "Most of the memory asked": f"{share.max():.0%}, {jobs['rule'][share.idxmax()]}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "inputs", nargs="*", default=["demo", "e175", *STUDIES], help="demo, e175 or PROTOCOL:CELLS"
    )
    runs = {}
    for name in parser.parse_args().inputs:
        protocol, _, cells = name.partition(":")
        runs.update(
            time_study(protocol, int(cells)) if cells else {"demo": time_demo, "e175": time_e175}[name]()
        )
    print_table([overview(name, cost) for name, cost in runs.items()])

    by_rule = defaultdict(dict)
    for name, cost in runs.items():
        for rule, jobs in cost.result.groupby("rule", sort=False):
            by_rule[rule][name] = f"{jobs['cpu'].sum():.1f} / {jobs['mb'].max():,.0f}"
    print_table([{"Rule (CPU s / peak MB)": rule} | columns for rule, columns in by_rule.items()])


if __name__ == "__main__":
    main()
