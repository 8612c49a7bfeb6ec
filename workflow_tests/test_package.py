"""coexact away from its checkout: installed from a wheel or a git URL, and as a Snakemake module."""

import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from coexact.cli import main
from coexact.storage import read_table
from support.installation import Installation, run
from support.workflow import ROOT

CONDA_NAMES = {"matplotlib-base": "matplotlib", "python-igraph": "igraph"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_read_only_installation_runs_the_demo(installed, demo):
    assert (demo / "results" / "report.html").exists()
    assert not list(installed.package.rglob("*.nbi"))
    assert list(installed.cache.rglob("*.nbi")), "the compiled kernels must be kept for the next job"


def test_a_git_url_installs_the_same_as_the_wheel(installed, tmp_path):
    from_git = Installation(tmp_path).create(f"git+file://{installed.source}")
    assert contents(from_git.package) == contents(installed.package)
    from_git.init(tmp_path / "project")
    assert "simulate_demo" in from_git.snakemake(tmp_path / "project", "--dry-run")


def test_a_hosted_module_brings_its_own_code(installed, tmp_path, demo):
    without_coexact = Installation(tmp_path).create()
    # Snakemake takes a clone in its cache for the host's, so no network is used.
    clones = without_coexact.cache / "snakemake/snakemake/source-cache/snakemake-git-cache"
    run("git", "clone", "--bare", installed.source, clones / "local.invalid/owner/coexact")
    (tmp_path / "Snakefile").write_text(
        "module coexact:\n"
        '    snakefile: github("owner/coexact", path="Snakefile", tag="v1", host="local.invalid")\n'
        f"    config: { {'datasets': {'deep': {'counts': str(demo / 'simulated/deep.tsv.gz')}}} }\n"
        "use rule * from coexact as coexact_*\n"
    )
    without_coexact.snakemake(tmp_path, "coexact_cotan")

    genes = "results/deep/cotan/genes.tsv"
    assert read_table(tmp_path / genes)["gdi"].equals(read_table(demo / genes)["gdi"])


@pytest.mark.parametrize("paper", ["ghazanfar2016", "cotan2021"])
def test_a_project_starts_from_either_paper(installed, tmp_path, paper):
    installed.init(tmp_path, "--from", paper)
    assert yaml.safe_load((tmp_path / "config/config.yaml").read_text())["paper"] == paper
    assert (tmp_path / "config/profiles/slurm").is_dir()
    assert "write_report" in installed.snakemake(tmp_path, "--dry-run")


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("mine")
    with pytest.raises(SystemExit, match=r"Nothing was written.*config\.yaml"):
        main(["init", str(tmp_path)])
    assert contents(tmp_path) == {Path("config/config.yaml"): b"mine"}


def test_importing_coexact_loads_no_library():
    loaded = run(
        sys.executable, "-c", "import sys, coexact; print(*sys.modules)", cwd=ROOT / "scripts"
    ).split()
    assert not {"numpy", "pandas", "numba", "matplotlib"} & set(loaded)


def test_conda_environments_and_the_lock_agree_with_the_requirements():
    def by_name(lines):
        return {CONDA_NAMES.get(found.name, found.name): found.specifier for found in map(Requirement, lines)}

    required = by_name(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    in_environments = set()
    for path in (ROOT / "envs").glob("*.yaml"):
        listed = yaml.safe_load(path.read_text())["dependencies"]
        lines = [line for entry in listed for line in (entry["pip"] if isinstance(entry, dict) else [entry])]
        for name, specifier in by_name(lines).items():
            if name not in {"python", "pip", "gzip", "star", "sra-tools"}:
                assert specifier == required[name], f"{name} in {path.name}"
                in_environments.add(name)
    assert in_environments == set(required) - {"snakemake"}

    for pinned in map(Requirement, (ROOT / "requirements.lock").read_text().splitlines()):
        assert next(iter(pinned.specifier)).version in required.get(pinned.name, pinned.specifier), pinned
