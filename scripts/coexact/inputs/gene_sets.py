"""Gene sets: GMT files, and the Gene Ontology as an OBO file with a GAF file of annotations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from coexact.errors import InputError
from coexact.inputs.sheets import raise_faults
from coexact.inputs.text import as_list, is_blank, listed, numbered_lines

GAF_COLUMNS = 15  # of 17; the last two are optional


def read_gmt(path: str | Path) -> dict[str, list[str]]:
    """The genes of each set. A line holds a name, a description and the genes, separated by tabs."""
    sets: dict[str, list[str]] = {}
    faults = []
    for number, line in numbered_lines(path):
        if is_blank(line) or line.startswith("#"):
            continue
        name, *rest = (field.strip(' "\xa0') for field in line.split("\t"))
        # Enrichr's libraries write a weight after each gene, as in Omp,1.0.
        genes = list(dict.fromkeys(gene.partition(",")[0] for gene in rest[1:] if gene))
        if not rest:
            faults.append(f"line {number}: expected a name, a description and genes, separated by tabs.")
        elif sets.setdefault(name, genes) != genes:
            faults.append(f"line {number}: the name {name!r} is taken by another set. Rename one.")
    raise_faults(path, faults)
    if not any(sets.values()):
        raise InputError(f"{path} holds no gene sets. Each line needs a name, a description and genes.")
    return sets


@dataclass(frozen=True)
class Ontology:
    """GO terms and their genes, by term ID. A term's descendants follow is_a and part_of."""

    names: dict[str, str]
    children: dict[str, list[str]]
    annotated: dict[str, set[str]]  # the symbols annotated to the term itself

    def search(self, text: str) -> list[str]:
        """The terms with `text` in their name, in any case, or with `text` as their ID."""
        text = text.strip().casefold()
        return [
            term for term, name in self.names.items() if text in name.casefold() or text == term.casefold()
        ]

    def genes(self, terms: str | Iterable[str], *, descendants: bool = False) -> list[str]:
        """The sorted symbols annotated to any of `terms`."""
        terms = as_list(terms)
        if unknown := [term for term in terms if term not in self.names]:
            raise InputError(f"This Gene Ontology release has no current term {listed(unknown)}.")
        inherited: dict[str, set[str]] = {}
        sets = (self._inherit(t, inherited) if descendants else self.annotated.get(t, ()) for t in terms)
        return sorted({gene for genes in sets for gene in genes})

    def gene_sets(self) -> dict[str, set[str]]:
        """The symbols of every term that has any, with those of its descendants."""
        inherited: dict[str, set[str]] = {}
        return {term: genes for term in self.names if (genes := self._inherit(term, inherited))}

    def _inherit(self, term: str, inherited: dict[str, set[str]]) -> set[str]:
        if term not in inherited:
            inherited[term] = set(self.annotated.get(term, ()))
            for child in self.children.get(term, ()):
                inherited[term] |= self._inherit(child, inherited)
        return inherited[term]


def read_ontology(obo: str | Path, gaf: str | Path) -> Ontology:
    """Read a GO release. Obsolete terms and NOT annotations are left out."""
    names = {}
    current: dict[str, str] = {}  # from any ID that a term has had
    children = defaultdict(list)
    for tags in _terms(obo):
        if tags["is_obsolete"] == ["true"] or not tags["id"]:
            continue
        term = tags["id"][0]
        names[term] = "".join(tags["name"])
        current |= dict.fromkeys([term, *tags["alt_id"]], term)
        parts = [
            link.removeprefix("part_of ") for link in tags["relationship"] if link.startswith("part_of ")
        ]
        for parent in tags["is_a"] + parts:
            children[parent.split()[0]].append(term)
    if not names:
        raise InputError(f"{obo} has no [Term] entries. Expected an OBO file such as go-basic.obo.")
    annotated = defaultdict(set)
    for symbol, term in _annotations(gaf):
        if term in current:
            annotated[current[term]].add(symbol)
    if not annotated:
        raise InputError(f"{gaf} annotates no term of {obo}. Take both files from one release.")
    return Ontology(names, dict(children), dict(annotated))


def _terms(path: str | Path) -> Iterator[dict[str, list[str]]]:
    tags: dict[str, list[str]] | None = None
    for _, line in numbered_lines(path):
        if line.startswith("["):
            if tags:
                yield tags
            tags = defaultdict(list) if line.strip() == "[Term]" else None
        elif tags is not None:
            tag, _, value = line.partition(":")
            tags[tag].append(value.strip())
    if tags:
        yield tags


def _annotations(path: str | Path) -> Iterator[tuple[str, str]]:
    for number, line in numbered_lines(path):
        if line.startswith("!") or is_blank(line):
            continue
        fields = line.split("\t")
        if len(fields) < GAF_COLUMNS:
            raise InputError(
                f"{path}, line {number}: {len(fields)} tab-separated fields, where a GAF file has "
                f"{GAF_COLUMNS} to 17. Download it again."
            )
        symbol, qualifier, term = (field.strip() for field in fields[2:5])
        if "NOT" not in qualifier.split("|"):
            yield symbol, term
