import fcntl
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.installation import Installation, run

os.environ["MPLBACKEND"] = "Agg"
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Started last, any of these would keep one process busy for minutes after the others end.
LONGEST = [
    "test_demo.py",
    "test_golden.py",
    "test_paper.py",
    "test_cortex_to_report.py",
    "test_slurm.py",
    "test_awkward_study.py",
]


def pytest_collection_modifyitems(items):
    """The longest files first, and last those that would wait for the demo."""
    waiting = {item.path for item in items if "demo" in item.fixturenames}
    ranks = {name: rank for rank, name in enumerate(LONGEST)}
    items.sort(key=lambda item: ranks.get(item.path.name, len(LONGEST) + (item.path in waiting)))


@pytest.fixture(scope="session")
def data():
    """The folder of real reads, matrices and R results."""
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the reference data in ../shared/data")
    return SHARED_DATA


@contextmanager
def one_process_at_a_time(tmp_path_factory, name):
    """A folder that all test processes share."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A read-only installation from a wheel of the working tree."""
    with one_process_at_a_time(tmp_path_factory, "installed") as folder:
        if not folder.exists():
            run("chmod", "-R", "a-w", Installation(folder).create_from_wheel().package)
    return Installation(folder)


@pytest.fixture(scope="session")
def demo(installed, tmp_path_factory):
    """A new project in which that installation has run the demo, once for all tests. They only read it."""
    with one_process_at_a_time(tmp_path_factory, "my demo") as folder:
        if not folder.exists():
            installed.init(folder)
        if not (folder / "results" / "report.html").exists():
            installed.snakemake(folder)
    return folder
