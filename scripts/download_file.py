"""Download a file that the config names by URL."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.archives.download import RemoteFile, download_once

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    download_once(RemoteFile(**snakemake.params.file), Path(snakemake.output.file), snakemake.params.settings)
