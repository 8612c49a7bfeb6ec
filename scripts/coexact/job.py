"""Running a script as a job of the workflow. Scripts import this first, and the Python API never does."""

import gc
import logging
import resource
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coexact.errors import InputError, logger

# At Python's usual rate, searching the libraries' objects for cycles takes a sixth of a short job.
gc.set_threshold(200_000)


@contextmanager
def logged(log_file: str | Path) -> Iterator[None]:
    """Run a job with its messages in `log_file`, and warnings and the cause of a stop on the terminal too."""
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logger.handlers = [logging.FileHandler(log_file, mode="w", encoding="utf-8"), terminal]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    except (InputError, OSError) as error:
        logger.info(traceback.format_exc())
        logger.error("\ncoexact stopped: %s\n", error)
        sys.exit(1)
    except Exception:
        logger.info(traceback.format_exc())
        raise
    finally:
        logger.info(_usage())
        gc.freeze()  # spares the last search, at exit


def _usage() -> str:
    """What this process and its children have used, imports included: a guide for a cluster's settings."""
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    megabytes = max(usage.ru_maxrss for usage in usages) / (2**20 if sys.platform == "darwin" else 2**10)
    return f"Used {seconds:.2f} CPU seconds and {megabytes:.0f} MB."
