"""Text matrices and workbooks, as programs, spreadsheets and people write them."""

import bz2
import csv
import datetime
import gzip
import lzma
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coexact.errors import InputError
from coexact.inputs.matrices import read_counts
from support.matrices import IDS, TABLE, assert_holds, changes_of, read_text, written

TSV = TABLE.to_csv(sep="\t", index_label="gene")
CSV = TABLE.to_csv(index_label="gene")
R_STYLE = {"index_label": False, "quoting": csv.QUOTE_NONNUMERIC}
FORMS = {
    "tabs": TSV,
    "commas": CSV,
    "semicolons": CSV.replace(",", ";"),
    "aligned with spaces": TABLE.to_string(),
    "empty corner": TABLE.to_csv(sep="\t"),
    "header one field short": TABLE.to_csv(sep="\t", index_label=False),
    "R's write.table": TABLE.to_csv(sep=" ", **R_STYLE),
    "R's write.csv": TABLE.to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "row numbers": TABLE.rename_axis("gene").reset_index().to_csv(),
    "all quoted": TABLE.to_csv(quoting=csv.QUOTE_ALL),
    "byte-order mark and CRLF": "\ufeff" + CSV.replace("\n", "\r\n"),
    "CR": TSV.replace("\n", "\r"),
    "no last line end": TSV.rstrip(),
    "stray spaces": CSV.replace(",", " , "),
    "empty rows": "\n,,,\n" + CSV.replace("\n", "\n,,,\n\n"),
    "title": "Table S1: counts, all cells\n" + TSV,
    "padded title and footer": "Table S1,,,\n,,,\n" + CSV + "Exported on Monday,,,\n",
    "comments": "# made by a, b\n#gene" + TSV.removeprefix("gene"),
    "separator at each line's end": TSV.replace("\n", "\t\n"),
    "separator at each row's end": TSV.replace("\n", "\t\n").replace("\t\n", "\n", 1),
    "empty first column": "".join(f",{line}\n" for line in CSV.splitlines()),
    "header repeated": TSV.replace("mt-Co1", "gene\tA1\tB2\tC3\nmt-Co1"),
    "decimal point": TABLE.astype(float).to_csv(),
    "three decimals": TABLE.astype(float).to_csv(float_format="%.3f"),
    "decimal comma": TABLE.astype(float).to_csv(sep=";", decimal=","),
    "exponents": TABLE.astype(float).to_csv(float_format="%.18e"),
    "total row": TSV + "Total\t2352\t13\t1520\n",
    "total column": TABLE.assign(Sum=TABLE.sum(axis=1)).to_csv(),
    "names in the last column": TABLE.assign(gene=TABLE.index).to_csv(index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_counts(tmp_path, form):
    adata = read_text(tmp_path, FORMS[form])
    assert_holds(adata, TABLE)
    assert (adata.X.format, adata.X.dtype, adata.uns["coexact"]["values"]) == ("csr", np.int32, "counts")
    assert list(adata.obs["total_counts"]) == [2352, 13, 1520]
    assert list(adata.obs["detected_genes"]) == [2, 2, 2]


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("txt", gzip)])
def test_compressed(tmp_path, ending, module):
    assert_holds(read_counts(written(tmp_path, f"m.{ending}", module.compress(TSV.encode()))), TABLE)


@pytest.mark.parametrize(
    "annotate",
    [
        lambda table: table.set_axis(IDS).assign(Gene_Name=TABLE.index)[["Gene_Name", *TABLE]],
        lambda table: table.set_axis(IDS).assign(symbol=TABLE.index),
        lambda table: table.assign(ensembl=IDS)[["ensembl", *TABLE]],
    ],
)
def test_ids_name_the_genes_and_symbols_stay_beside_them(tmp_path, annotate):
    adata = read_text(tmp_path, annotate(TABLE).to_csv())
    assert_holds(adata, TABLE, genes=IDS)
    assert list(adata.var["symbol"]) == list(TABLE.index)


def test_symbol_joined_to_an_id(tmp_path):
    names = [f"{gene}|{symbol}" for gene, symbol in zip(IDS, TABLE.index, strict=True)]
    adata = read_text(tmp_path, TABLE.set_axis(names).to_csv())
    assert_holds(adata, TABLE, genes=names)
    assert list(adata.var["symbol"]) == list(TABLE.index)


@pytest.mark.parametrize("separator", "\t,")
def test_feature_counts_annotation_is_not_cells(tmp_path, separator):
    about = pd.DataFrame(
        {"Chr": "1;1", "Start": "5;90", "End": 99, "Strand": "+;+", "Length": 70}, TABLE.index
    )
    text = about.join(TABLE).to_csv(sep=separator, index_label="Geneid")
    adata = read_text(tmp_path, '# Program:featureCounts v2.0.6; Command:"featureCounts" "-a"\n' + text)
    assert_holds(adata, TABLE)
    assert [name for _, name, *_ in changes_of(adata)] == list(about)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "It is empty"),
        ("gene\tA1\n", "no rows of numbers"),
        ("<html><body>Not found</body></html>\n", "starts with '<html>"),
        (TSV.replace("\t12\t", "\tNA\t"), r"line 2, column 'B2': 'NA' is not a number"),
        (TSV.replace("\t12\t", "\t\t"), r"line 2, column 'B2': the value is missing"),
        (TSV.replace("\t12\t", "\tinf\t"), "'inf' is not a number"),
        (TSV.replace("1500", "1,500"), "1,500, which may be fractions or thousands"),
        (TSV.replace("1500", "1.500"), "1.500, which may be fractions or thousands"),
        (TSV.replace("1500", "1 500"), "'1 500' is not a number"),
        (TSV.replace("1500", "-15"), "negative values"),
        (TSV.replace("1500", "15000000000"), "can't be counts"),
        (TSV[:-3], "line 5 .* 3 fields, where the other rows have 4.*cut short"),
        (TSV.replace("\t7", "\t7\t7").replace("\t20", "\tx"), r"(?s)2 faults.*line 3.*line 4"),
        (TSV.replace("\tC3", ""), "the header has 3 fields, but the rows below it have 4"),
        (TSV.replace("B2", "A1"), "several cells named 'A1'"),
        (TSV.replace("B2", ""), "cell number 2 has no name"),
        (TSV.replace("Gap43", '"Gap\n43"'), "quotation mark is not closed"),
        (TSV.replace("Omp", "tissue\tnose\tnose\tear\nOmp"), "'nose' is not a number.*`metadata`"),
        (TABLE.to_csv(header=False), "expected cell names, but found 'Omp'"),
        (TABLE.to_csv(index=False), "no gene names"),
        (TSV.encode("utf-16"), "not UTF-8"),
        (gzip.compress(TSV.encode(), mtime=0)[:-12], "can't be read to its end"),
        (gzip.compress(TSV.encode(), mtime=0)[:20] + b"\xff" * 60, "can't be read to its end"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as error:
        read_text(tmp_path, text)
    assert "matrix.txt" in str(error.value)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook_with_a_title_notes_and_a_date(tmp_path):
    genes = ["Omp", "Gap43", "mt-Co1", datetime.date(2020, 3, 1)]
    rows = [[gene, *row] for gene, row in zip(genes, TABLE.to_numpy().tolist(), strict=True)]
    table = [["Table S1"], [], [None, *TABLE], *rows]
    adata = read_counts(workbook(tmp_path / "m.xlsx", notes=[["Read me"]], counts=table))
    assert_holds(adata, TABLE, genes=map(str, genes))
    assert "2020-03-01" in adata.uns["coexact"]["warnings"][0]
    with pytest.raises(InputError, match=r"several tables .'a', 'b'"):
        read_counts(workbook(tmp_path / "m.xlsx", a=table, b=table))


NAMES = st.text("abcXY019 '\"$;,<>é-.|#=", min_size=1, max_size=6).map(lambda text: f"n{text}n")


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(
    genes=st.lists(NAMES, min_size=1, max_size=6, unique=True),
    cells=st.lists(NAMES, min_size=1, max_size=6, unique=True),
    separator=st.sampled_from("\t,;"),
    number=st.sampled_from(["%d", "%.1f", "%.6e"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    seed=st.integers(0, 99),
)
def test_any_table_comes_back_as_written(tmp_path_factory, genes, cells, separator, number, quoting, seed):
    values = np.random.default_rng(seed).choice(
        [0.0, 0, 0, 1, 10, 100, 305, 70_000], (len(genes), len(cells))
    )
    table = pd.DataFrame(values, index=genes, columns=cells)
    text = table.to_csv(sep=separator, float_format=number, quoting=quoting)
    assert_holds(read_text(tmp_path_factory.getbasetemp(), text), table)


def test_many_batches_with_fractions_only_late(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).poisson(2, (1500, 900)).astype(object))
    table.iloc[-1, -1] = 1234.5
    table = table.rename(index="g{}".format, columns="c{}".format)
    adata = read_text(tmp_path, table.to_csv())
    assert adata.X.dtype == np.float32
    assert adata.X.has_canonical_format
    assert_holds(adata, table)


def test_memory_stays_near_the_sparse_size(tmp_path):
    rows = ["\t".join(map(str, row)) for row in np.random.default_rng(0).poisson(0.1, (10, 8000))]
    lines = ["\t".join(f"c{cell}" for cell in range(8000)), *(f"g{i}\t{rows[i % 10]}" for i in range(10_000))]
    path = written(tmp_path, "large.tsv", "\n".join(lines))
    tracemalloc.start()
    counts = read_counts(path).X
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * (counts.data.nbytes + counts.indices.nbytes)
