"""Taking turns in a reference folder that several projects share."""

import fcntl
from collections.abc import Callable
from pathlib import Path

from coexact.errors import logger


def make_once(path: Path, folder: Path, make: Callable[[], None]) -> None:
    """Unless `path` exists, call `make` while no other project writes in `folder`."""
    if path.exists():  # so a project that only reads needs no right to write
        return
    folder.mkdir(parents=True, exist_ok=True)
    # The file stays: were it deleted, a waiting project and a new one would lock two different files.
    with folder.with_name(f".{folder.name}.lock").open("a") as lock:
        logger.info("Waiting for any other project that writes in %s.", folder)
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            make()
