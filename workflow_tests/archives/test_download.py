import gzip
import hashlib
import random
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from coexact.archives.client import DownloadError
from coexact.archives.download import RemoteFile, download, download_once
from coexact.archives.locations import PUBLIC_ADDRESSES, file_name, redirected
from support.schema import SCHEMA

CONTENT = gzip.compress(random.Random(0).randbytes(40_000), mtime=0)
MD5 = hashlib.md5(CONTENT).hexdigest()


@pytest.fixture
def file(server):
    return RemoteFile(server.add_file("reads.fastq.gz", CONTENT), MD5, len(CONTENT))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reads.fastq.gz"


@pytest.mark.parametrize("checksum", [True, False])
@pytest.mark.parametrize("fault", [500, 503, 408, "cut", "stall", "corrupt", "html", "empty"])
def test_a_passing_fault_is_retried(server, file, path, fault, checksum):
    server.misbehave("reads", fault)
    download(file if checksum else RemoteFile(file.url), path, server.settings(timeout=0.5))
    assert path.read_bytes() == CONTENT
    assert len(server.requests) >= 2
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(500, "status 500"), ("corrupt", f"not {MD5}"), ("html", "web page"), ("empty", "is empty")],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, file, path, fault, cause):
    server.misbehave("reads", *[fault] * 3)
    with pytest.raises(DownloadError, match=f"reads.fastq.gz in 3 tries: .*{cause}"):
        download(file, path, server.settings())
    assert not path.exists()


def test_a_wrong_size_is_refused(server, file, path):
    with pytest.raises(DownloadError, match=f"{len(CONTENT)} bytes, not the 7 expected"):
        download(RemoteFile(file.url, size=7), path, server.settings())


def test_a_gzip_file_that_is_cut_short_on_the_server_is_refused(server, path):
    url = server.add_file("short.gz", CONTENT[:-100])
    with pytest.raises(DownloadError, match="gzip file is damaged"):
        download(RemoteFile(url), path, server.settings())
    assert not path.exists()


def test_a_missing_file_is_not_asked_for_again(server, path):
    with pytest.raises(DownloadError, match=r"status 404\. Check the address"):
        download(RemoteFile(f"{server.url}/absent"), path, server.settings())
    assert len(server.requests) == 1


def test_a_refused_connection_is_named(server, path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match="Connection refused"):
            download(RemoteFile(f"http://127.0.0.1:{deaf.getsockname()[1]}/x"), path, server.settings())


def test_retry_after_is_obeyed(server, file, path):
    server.misbehave("reads", "429")
    download(file, path, server.settings())
    assert server.requests[1].time - server.requests[0].time >= 1


def test_the_wait_doubles(server, file, path, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    server.misbehave("reads", *[500] * 4)
    download(file, path, server.settings(retries=4, retry_wait=100))
    assert waits == [100, 200, 400, 600]


def test_cut_connections_resume_and_cost_no_retry(server, file, path):
    server.misbehave("reads", "cut", "cut", "cut")
    download(file, path, server.settings(retries=0))
    assert path.read_bytes() == CONTENT
    starts = [int(request.range[6:-1]) for request in server.requests[1:]]
    assert starts == pytest.approx([len(CONTENT) * share for share in (1 / 2, 3 / 4, 7 / 8)], abs=2)


def test_an_ignored_range_starts_the_file_again(server, file, path):
    server.misbehave("reads", "cut", "no range")
    download(file, path, server.settings(retries=0))
    assert path.read_bytes() == CONTENT


def test_a_later_call_resumes_even_after_a_web_page(server, file, path):
    server.misbehave("reads", "cut", "html")
    with pytest.raises(DownloadError):
        download(file, path, server.settings(retries=0))
    download(file, path, server.settings())
    assert server.requests[-1].range == f"bytes={len(CONTENT) // 2}-"
    assert path.read_bytes() == CONTENT


def test_two_versions_of_a_file_are_never_joined(server, path):
    file = RemoteFile(server.add_file("counts.tsv", b"a" * 1000))
    server.misbehave("counts", "cut", 500)
    with pytest.raises(DownloadError):
        download(file, path, server.settings(retries=0))
    server.add_file("counts.tsv", b"b" * 1000)
    download(file, path, server.settings())
    assert path.read_bytes() == b"b" * 1000


@pytest.mark.parametrize("faults", [[], [404]], ids=["the first succeeds", "the first fails"])
def test_projects_that_share_a_folder_take_turns(server, tmp_path, faults):
    content, path = b"ACGT" * 1_000_000, tmp_path / "key/genome.fa"
    file = RemoteFile(server.add_file("genome.fa", content))  # nothing but the lock protects such a file
    server.delay = 0.2
    server.misbehave("genome", *faults)
    with ThreadPoolExecutor(3) as pool:
        projects = [pool.submit(download_once, file, path, server.settings()) for _ in range(3)]
    assert sum(project.exception() is not None for project in projects) == len(faults)
    assert len(server.requests) == 1 + len(faults)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://host/a/counts.tsv.gz?download=1", "counts.tsv.gz"),
        (
            "https://host/geo/download/?acc=GSE1&format=file&file=GSE1%5Fcounts%2Etxt%2Egz",
            "GSE1_counts.txt.gz",
        ),
        ("https://host/..%2F..%2F-a b$(c){d}.tsv", "a_b__c__d_.tsv"),
        ("https://host/a/..", "file"),
    ],
)
def test_file_names_keep_their_extension_and_are_harmless(url, name):
    assert file_name(url) == name


def test_every_base_address_is_a_setting(server):
    settings = SCHEMA["properties"]["downloads"]["properties"]["addresses"]["properties"]
    assert {name: setting["default"] for name, setting in settings.items()} == PUBLIC_ADDRESSES
    pasted = "ftp://ftp.ncbi.nlm.nih.gov/geo/series/x.gz"
    assert redirected(pasted, server.addresses) == f"{server.url}/geo_files/series/x.gz"
