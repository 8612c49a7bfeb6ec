import fcntl
import os
from pathlib import Path

import pytest

from support.workflow import ROOT, snakemake

os.environ["MPLBACKEND"] = "Agg"
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Started last, any of these would keep one process busy for minutes after the others end.
LONGEST = ["test_demo.py", "test_slurm.py", "test_cortex_to_report.py", "test_golden.py", "test_package.py"]


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: LONGEST.index(item.path.name) if item.path.name in LONGEST else len(LONGEST))


@pytest.fixture(scope="session")
def data():
    """The folder of real reads, matrices and R results."""
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the reference data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder of a finished demo, run once for all test processes. Tests only read it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "demo"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "results" / "report.html").exists():
            snakemake(folder, ROOT / "config" / "config.yaml")
    return folder
