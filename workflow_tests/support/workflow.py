"""Running the workflow as a user would."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def snakemake(folder, config, *arguments, succeeds=True, cores=2):
    """Run in `folder` with `config` (a dict, or a file's path), and return all that was printed."""
    if isinstance(config, dict):
        text = yaml.safe_dump(config, sort_keys=False)
        config = Path(folder) / "config.yaml"
        config.write_text(text)
    command = ["snakemake", "-s", ROOT / "Snakefile", "--configfile", config, "--cores", cores, *arguments]
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout
