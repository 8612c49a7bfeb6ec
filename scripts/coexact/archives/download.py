"""Downloading one file, which gets its name only once it is whole and checked."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import requests
from tqdm import tqdm

from coexact.archives.client import PassingError, Settings, get, is_web_page, with_retries
from coexact.archives.locations import digest, file_name
from coexact.archives.sharing import make_once
from coexact.errors import logger

CHUNK = 1 << 20
GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class RemoteFile:
    """A URL, and what is known of the file behind it."""

    url: str
    md5: str = ""
    size: int | None = None


def progress_bar(label: str, total: int | None) -> tqdm:
    """A bar of bytes, shown on a terminal once the work proves long."""
    return tqdm(desc=label, total=total, unit="B", unit_scale=True, delay=3, leave=False, disable=None)


def download(file: RemoteFile, path: Path, settings: Settings, bar: tqdm | None = None) -> None:
    """Save `file` as `path`. What a failed call received stays in a hidden file, for the next call."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with progress_bar(file_name(file.url), file.size) as own_bar:
        transfer = _Transfer(file, path.parent, settings, own_bar if bar is None else bar)
        with_retries(transfer.complete, file.url, settings)
    transfer.partial.replace(path)
    transfer.version.unlink(missing_ok=True)
    logger.info("Downloaded %s (%d bytes)", file.url, path.stat().st_size)


def download_once(file: RemoteFile, path: Path, settings: Settings) -> None:
    """Download `file` unless some project has. Two at once would append to the same hidden file."""
    make_once(path, path.parent, partial(download, file, path, settings))


class _Transfer:
    def __init__(self, file: RemoteFile, folder: Path, settings: Settings, bar: tqdm) -> None:
        self.file, self.settings, self.bar = file, settings, bar
        self.partial = folder / f".partial-{digest(file.url, file.md5)}"
        # The server's mark for the version that `partial` is the start of.
        self.version = self.partial.with_suffix(".version")

    def complete(self) -> None:
        while True:
            before = self._held()
            try:
                self._receive()
                break
            except PassingError as error:
                # A connection that brought the file forward costs no retry, or large files would never end.
                if self._held() <= before:
                    raise
                logger.info("%s: %s; going on from byte %d", self.file.url, error, self._held())
        if fault := self._fault():
            self.partial.unlink(missing_ok=True)
            raise PassingError(fault)

    def _held(self) -> int:
        return self.partial.stat().st_size if self.partial.exists() else 0

    def _receive(self) -> None:
        headers = {"Accept-Encoding": "identity"}
        if self.version.exists():
            headers["If-Range"] = self.version.read_text()
        # Without a checksum or a version, the old start and the new end might be of two different files.
        offset = self._held() if self.file.md5 or self.version.exists() else 0
        if offset:
            headers["Range"] = f"bytes={offset}-"
        with get(self.file.url, self.settings, accept=(416,), headers=headers) as response:
            if response.status_code == 416:  # nothing lies beyond what we hold
                return
            resumed = response.status_code == 206
            if resumed and not response.headers.get("Content-Range", "").startswith(f"bytes {offset}-"):
                self.partial.unlink(missing_ok=True)
                raise PassingError("the server sent another part of the file than was asked for")
            self._write(response, resumed)

    def _write(self, response: requests.Response, resumed: bool) -> None:
        # read1 hands over what has arrived, so a cut connection loses nothing.
        read = partial(response.raw.read1, CHUNK, decode_content=False)
        start = read()
        if not resumed:
            if is_web_page(start):
                raise PassingError("the server sent a web page in place of the file")
            self.partial.write_bytes(b"")
            self._note_version(response)
        with self.partial.open("ab") as out:
            for chunk in chain([start], iter(read, b"")):
                out.write(chunk)
                self.bar.update(len(chunk))

    def _note_version(self, response: requests.Response) -> None:
        tag = response.headers.get("ETag", "")
        # If-Range takes no weak tags (RFC 9110, section 13.1.5).
        if version := tag if tag.startswith('"') else response.headers.get("Last-Modified"):
            self.version.write_text(version)
        else:
            self.version.unlink(missing_ok=True)

    def _fault(self) -> str | None:
        size = self._held()
        if size == 0:
            return "the file is empty"
        if self.file.size not in (None, size):
            return f"the file has {size} bytes, not the {self.file.size} expected"
        if self.file.md5:
            with self.partial.open("rb") as content:
                found = hashlib.file_digest(content, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
            return None if found == self.file.md5.lower() else f"its MD5 is {found}, not {self.file.md5}"
        return _gzip_fault(self.partial) if is_gzip(self.partial) else None


def is_gzip(path: Path) -> bool:
    with path.open("rb") as content:
        return content.read(2) == GZIP_MAGIC


def _gzip_fault(path: Path) -> str | None:
    """Without an MD5, gzip's own checksum is the next best check."""
    try:
        with gzip.open(path) as content:
            while content.read(CHUNK):
                pass
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        return f"the gzip file is damaged ({error})"
    return None
