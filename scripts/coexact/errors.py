"""Errors that are the user's to mend, and the logger that warnings go to."""

import logging

logger = logging.getLogger("coexact")


class InputError(ValueError):
    """Input that can't be used. The message names the file, row, value and remedy."""


class UnsupportedError(InputError):
    """Sound input that can't support one analysis. The workflow leaves that out and reports why."""
