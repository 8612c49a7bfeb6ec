import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest

from coexact.errors import InputError
from coexact.reads.annotation import read_exons, read_gtf, write_exons
from coexact.reads.genome import describe_fasta, describe_index, ensure_index
from coexact.reads.memory import index_mb, prefix_length
from support.reads import exon_line, random_bases

GTF = (
    "#!genome-build sim\n"
    'chr1\tsim\tgene\t1\t900\t.\t+\t.\tgene_id "007"; gene_name "NA";\n'
    + exon_line("chr1", 1, 100, "+", "007")
    + exon_line("chr1", 50, 200, "+", "007")
    + exon_line("chr1", 60, 70, "+", "007")
    + exon_line("chr1", 202, 300, "+", "007")
    + exon_line("chr1", 250, 400, ".", "a; b")
)
FASTA = f">chr1 a description\n{random_bases(5000)}\n{'N' * 5000}\n>chrM\n{random_bases(500, 1)}\n"


def describe(folder, fasta=FASTA, gtf=GTF, **options):
    (folder / "genome.fa").write_text(fasta)
    (folder / "genes.gtf").write_text(gtf)
    exons = read_gtf(folder / "genes.gtf")[1]
    options = {"sparsity": 1, "prefix": None} | options
    return describe_fasta(folder / "genome.fa", folder / "genes.gtf", exons, folder / "indexes", **options)


@pytest.mark.parametrize(
    "content", [GTF.encode(), gzip.compress(GTF.replace("\n", "\r\n").encode("utf-8-sig"))], ids=len
)
def test_exons_are_merged_within_genes(tmp_path, content):
    (tmp_path / "genes").write_bytes(content)
    genes, exons = read_gtf(tmp_path / "genes")
    assert genes.to_numpy().tolist() == [["007", "NA"], ["a; b", "a; b"]]
    assert exons.drop(columns="sequence").to_numpy().tolist() == [
        ["+", "007", 1, 200],
        ["+", "007", 202, 300],
        ["+", "a; b", 250, 400],
        ["-", "a; b", 250, 400],
    ]
    write_exons(exons, tmp_path / "exons.gtf")
    assert read_exons(tmp_path / "exons.gtf").to_dict("records") == exons.to_dict("records")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gtf": "chr1\tsim\texon\t1\t9\t.\t+\t.\tID=e1;Parent=t1\n"}, "line 1.*GFF3"),
        ({"gtf": GTF.replace("\t", " ")}, "line 2.*9 tab-separated"),
        ({"gtf": GTF.replace("exon", "CDS")}, "no lines of type 'exon'"),
        ({"gtf": exon_line("chr1", 9, 1, "+", "g")}, "from 9 to 1"),
        ({"fasta": FASTA.replace("chr", "")}, "annotation has 'chr1', and the genome has '1', 'M'"),
        ({"fasta": FASTA.replace("chrM", "chr1")}, "two sequences named 'chr1'"),
        ({"fasta": GTF}, "not FASTA"),
    ],
)
def test_a_bad_reference_stops_before_indexing(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        describe(tmp_path, **files)


def test_genes_that_the_genome_cannot_serve_are_reported(tmp_path):
    assert describe(tmp_path)["warnings"] == []
    more = exon_line("MT", 1, 90, "+", "mt-Co1") + exon_line("chr1", 9990, 10001, "+", "last")
    absent, beyond = describe(tmp_path, gtf=GTF + more)["warnings"]
    assert "('MT')" in absent
    assert "genome has 'chrM'" in absent
    assert "past the end of 'chr1'" in beyond


def test_index_parameters_follow_the_genome(tmp_path):
    assert [prefix_length(bases) for bases in (10_000, 1_000_000, 2_700_000_000)] == [5, 8, 14]
    assert describe(tmp_path)["options"]["genomeSAindexNbases"] == 5
    assert describe(tmp_path, prefix=3)["options"]["genomeSAindexNbases"] == 3


def test_each_reference_has_its_own_index(tmp_path):
    changes = [{}, {"fasta": FASTA.replace("N", "A")}, {"gtf": GTF.replace("400", "401")}, {"sparsity": 2}]
    assert len({describe(tmp_path, **change)["index"] for change in changes}) == len(changes)


def test_the_size_of_a_mouse_index_is_foreseen():
    assert 24_000 < index_mb(2_730_871_774) < 27_000
    assert index_mb(2_730_871_774, sparsity=2) < 0.6 * index_mb(2_730_871_774)


def test_too_little_memory_stops_before_star_starts(tmp_path):
    genome = describe(tmp_path) | {"index_mb": 26_000}
    with pytest.raises(InputError, match=r"about 32,200 MB.*star_sparsity"):
        ensure_index(genome, tmp_path / "genome.fa", tmp_path / "genes.gtf", threads=1, memory_mb=8000)
    assert not (tmp_path / "indexes").exists()


def test_without_star_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt install rna-star"):
        ensure_index(
            describe(tmp_path), tmp_path / "genome.fa", tmp_path / "genes.gtf", threads=1, memory_mb=2000
        )
    assert list((tmp_path / "indexes").iterdir()) == []


def test_projects_that_share_a_folder_build_an_index_once(tmp_path, caplog):
    caplog.set_level("INFO", "coexact")
    genome, files = describe(tmp_path), (tmp_path / "genome.fa", tmp_path / "genes.gtf")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: ensure_index(genome, *files, threads=1, memory_mb=2000), range(2)))
    assert caplog.text.count("genomeGenerate") == 1
    assert list(map(str, (tmp_path / "indexes").iterdir())) == [genome["index"]]


def test_half_an_index_is_refused(tmp_path):
    (tmp_path / "Genome").touch()
    with pytest.raises(InputError, match="lacks SA, SAindex"):
        describe_index(tmp_path, "genes.gtf", None)
