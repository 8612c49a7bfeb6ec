import re
import sys

import yaml

from coexact.errors import InputError
from coexact.inputs.config import resolve_config


def stop(cause):
    """End the run, while it is being planned, with a message and no traceback."""
    sys.exit(f"\ncoexact stopped: {cause}\n")


# The C parser is ten times as fast, and every cluster job parses the workflow again.
schema = yaml.load(fetch_source("config/config.schema.yaml").read_bytes(), yaml.CSafeLoader)
try:
    config.update(resolve_config(config, schema))
except InputError as error:
    stop(error)

DATASETS = config["datasets"]
MATRIX_DATASETS = [name for name, dataset in DATASETS.items() if "counts" in dataset]
READ_DATASETS = [name for name in DATASETS if name not in MATRIX_DATASETS]
# Each stage adds the folders of its report sections; the report shows them in this order.
SECTIONS = []


def one_of(names):
    """A wildcard constraint that matches these names and nothing else."""
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of(DATASETS),
    shard=r"\d+",


def with_sources(results):
    """A target's input: `results`, or what that function returns, and those of their sources that are gone.

    Snakemake forgets the settings of a job that failed or was interrupted. Unless its outputs are asked
    for, the next run would pass off the old results downstream of it as current.
    """

    def files(wildcards):
        analyses = [each for each in workflow.rules if "code" in each.params.keys()]
        wanted = list(map(str, flatten(results(wildcards) if callable(results) else results)))
        sources, gone = list(wanted), []
        for file in sources:
            maker = next((each for each in analyses if each.is_producer(file)), None)
            # Downloads come and go with their batches, so the search ends at the batches' plan.
            if maker and not maker.is_checkpoint:
                inputs = list(map(str, maker.expand_input(maker.get_wildcards(file))[0]))
                sources.extend(path for path in inputs if path not in sources)
                gone.extend(path for path in inputs if Path(file).exists() and not Path(path).exists())
        return wanted + [
            path for path in sorted(set(gone)) if any(each.is_producer(path) for each in analyses)
        ]

    return files


def section(folder, category):
    """The output of a rule that draws a report section, listed in `snakemake --report` too."""
    return report(
        directory(folder),
        patterns=["{name}.png"],
        caption="../resources/captions/figure.rst",
        category=category,
        subcategory="{dataset}" if "{dataset}" in folder else "All datasets",
        labels={"figure": "{name}"},
    )


def cores(most, per_input_mb):
    """Threads for a job: one, plus so many per megabyte of input. Small jobs then run side by side.

    Snakemake asks again once the input exists. Until then `input.size_mb` gives no number.
    """

    def threads(wildcards, input):
        if not all(Path(path).exists() for path in input):
            return most
        return min(most, int(1 + per_input_mb * sum(Path(path).stat().st_size for path in input) / 1e6))

    return threads


def memory(base_mb, per_input_mb=0):
    """Megabytes for a job: a base, plus so many per megabyte of input. Grows with each retry."""
    return lambda wildcards, input, attempt: attempt * int(base_mb + per_input_mb * input.size_mb)


def minutes(base, per_input_gb=0):
    """Run time for a job: a base, plus so many minutes per gigabyte of input. Grows with each retry."""
    return lambda wildcards, input, attempt: attempt * int(base + per_input_gb * input.size_mb / 1000)
