"""Asking ENA and NCBI which runs lie behind accessions."""

import csv
import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pandas as pd

from coexact.archives.client import PassingError, Settings, get, with_retries
from coexact.archives.exports import ENA_FILE_LISTS, EXPORT_HEADINGS, from_export
from coexact.archives.locations import PUBLIC_ADDRESSES
from coexact.archives.run_table import as_runs, join_runs, kind_of
from coexact.errors import logger
from coexact.inputs.text import header_key

Result = TypeVar("Result")
Record = dict[str, Any]

ENA_FIELDS = [
    *("run_accession", "experiment_accession", "sample_accession", "secondary_sample_accession"),
    *("study_accession", "secondary_study_accession", "experiment_alias", "sample_alias"),
    *("scientific_name", "sample_title", "study_title", "read_count", "submitted_ftp", *ENA_FILE_LISTS),
    *("library_name", "library_strategy", "library_source", "library_layout"),
    "library_construction_protocol",
]
# With more accessions than this still to find, one request for their study beats one for each.
ASK_FOR_STUDY_ABOVE = 10
# A GEO record's number in NCBI's `gds` database is its accession's number plus one of these.
GEO_OFFSETS = {"GSE": 200_000_000, "GSM": 300_000_000}
RECORDS_PER_REQUEST = 200
SPELLINGS = {header_key(heading): heading for heading in EXPORT_HEADINGS}


class Archives:
    """ENA's and NCBI's metadata services. Each run that they report is filed under all its accessions."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known: dict[str, dict[str, dict[str, str]]] = {}
        self._asked: set[str] = set()
        self._geo: dict[str, Record] = {}

    def runs_of(self, accessions: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
        """The runs of ENA or SRA accessions, and those accessions that have none."""
        for position, accession in enumerate(accessions):
            if not self._is_whole(accession):
                self._look_up(accession, others=accessions[position + 1 :])
        found = [run for accession in accessions for run in self._known.get(accession, {}).values()]
        return join_runs([as_runs(found)]), [name for name in accessions if name not in self._known]

    def geo_records(self, accessions: Sequence[str]) -> dict[str, Record]:
        """GEO's summaries of those series and samples that it has."""
        new = [name for name in accessions if name not in self._geo]
        for start in range(0, len(new), RECORDS_PER_REQUEST):
            batch = new[start : start + RECORDS_PER_REQUEST]
            numbers = {name: str(GEO_OFFSETS[name[:3]] + int(name[3:])) for name in batch}
            reply = self._ncbi("esummary", "result", db="gds", id=",".join(numbers.values()))
            self._geo |= {name: reply.get(number, {}) for name, number in numbers.items()}
        return {name: self._geo[name] for name in accessions if self._geo[name].get("accession") == name}

    def _ncbi(self, tool: str, key: str, **query: str) -> Any:
        """The entry `key` of an E-utility's JSON reply."""
        url = f"{PUBLIC_ADDRESSES['ncbi_api']}/{tool}.fcgi"
        return self._ask(url, query | {"retmode": "json"}, lambda text: json.loads(text)[key])

    def _studies(self, accession: str) -> set[str]:
        return {run["study"] for run in self._known.get(accession, {}).values() if run["study"]}

    def _look_up(self, accession: str, others: Sequence[str]) -> None:
        self._ask_ena(accession)
        in_ena = accession in self._known
        if not in_ena:
            self._ask_sra(accession)
        if sum(other not in self._known for other in others) > ASK_FOR_STUDY_ABOVE:
            for study in self._studies(accession):
                self._ask_ena(study)
                if not in_ena:
                    self._ask_sra(study)

    def _is_whole(self, accession: str) -> bool:
        """Whether we have all its runs, and not just those that came with another accession."""
        studies = self._studies(accession)
        return bool(studies) and (kind_of(accession) == "run" or studies <= self._asked)

    def _ask_ena(self, accession: str) -> None:
        if accession not in self._asked:
            self._asked.add(accession)
            query = {"accession": accession, "result": "read_run", "fields": ",".join(ENA_FIELDS)}
            url = f"{PUBLIC_ADDRESSES['ena_api']}/filereport"
            rows = self._ask(url, query | {"format": "tsv", "limit": "0"}, _ena_rows)
            logger.info("ENA lists %d runs for %s", len(rows), accession)
            self._remember(rows, also_under=[accession])

    def _ask_sra(self, accession: str) -> None:
        """New and some older runs are in SRA but not in ENA."""
        search = self._ncbi("esearch", "esearchresult", db="sra", term=accession, usehistory="y")
        if search.get("count", "0") != "0":
            query = {"db": "sra", "rettype": "runinfo", "retmode": "text"}
            query |= {"WebEnv": search["webenv"], "query_key": search["querykey"]}
            self._remember(self._ask(f"{PUBLIC_ADDRESSES['ncbi_api']}/efetch.fcgi", query, _run_info_rows))

    def _remember(self, rows: list[dict[str, str]], also_under: Sequence[str] = ()) -> None:
        export = pd.DataFrame(rows).rename(columns=lambda name: SPELLINGS.get(header_key(name), name))
        for row, run in zip(rows, from_export(export).to_dict("records"), strict=True):
            if run["run"]:
                for accession in [*also_under, *filter(kind_of, row.values())]:
                    self._known.setdefault(accession, {}).setdefault(run["run"], run)

    def _ask(self, url: str, query: dict[str, str], parse: Callable[[str], Result]) -> Result:
        def once() -> Result:
            with get(url, self._settings, accept=(400,), params=query) as response:
                text = response.content.decode(errors="replace")
            try:
                return parse(text)
            except (ValueError, KeyError, csv.Error) as error:
                raise PassingError(f"the reply is not the data asked for, but {text[:150]!r}") from error

        return with_retries(once, url, self._settings)


def _ena_rows(text: str) -> list[dict[str, str]]:
    """ENA says "nothing" with an empty reply, a header alone, or a refusal of the accession."""
    if not text.strip() or "not valid for search requests" in text[:500]:
        return []
    return _rows(text, "run_accession", delimiter="\t", quoting=csv.QUOTE_NONE)


def _run_info_rows(text: str) -> list[dict[str, str]]:
    return _rows(text, "Run") if text.strip() else []


def _rows(text: str, heading: str, **dialect: Any) -> list[dict[str, str]]:
    header, *rows = filter(None, csv.reader(text.split("\n"), **dialect))
    if heading not in header:
        raise KeyError(heading)
    return [dict(zip(header, row, strict=True)) for row in rows]  # a short row means a cut reply
