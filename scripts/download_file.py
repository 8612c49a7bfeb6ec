"""Download a file that the config names by URL."""

from pathlib import Path
from typing import TYPE_CHECKING

from coexact.job import logged

from coexact.archives.download import RemoteFile, download

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    path = Path(snakemake.output.file)
    if not path.exists():
        download(RemoteFile(**snakemake.params.file), path, snakemake.params.settings)
