"""Finding genes by ID or symbol, in any letter case."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coexact.errors import InputError, UnsupportedError
from coexact.inputs.text import as_list, listed

GENE_ID = re.compile(r"(ENS[A-Z]*G\d{6,}|FBgn\d+|WBGene\d+)(?:\.\d+)?", re.IGNORECASE)


def gene_key(name: str) -> str:
    """A name without its letter case, and an ID without its version."""
    identifier = GENE_ID.fullmatch(name)
    return (identifier[1] if identifier else name).casefold()


def are_gene_ids(names: Iterable[str]) -> bool:
    """Whether most of the first names start with an Ensembl, FlyBase or WormBase gene ID."""
    first = list(islice(names, 1000))
    return 2 * sum(bool(GENE_ID.match(name)) for name in first) > len(first)


def symbols_in(var: pd.DataFrame) -> list[str]:
    return list(map(str, var.get("symbol", var.index)))


class GeneIndex:
    """The genes of `var` by name. An exact name wins over an exact symbol, and that over another case."""

    def __init__(self, var: pd.DataFrame) -> None:
        self.names = list(map(str, var.index))
        self.symbols = symbols_in(var)
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._loose: dict[str, list[int]] = defaultdict(list)
        taken = set(self.names)
        for position, (name, symbol) in enumerate(zip(self.names, self.symbols, strict=True)):
            self._exact[name].append(position)
            # Where scanpy has made Tbce and Tbce-1 of one symbol, Tbce means the first.
            if symbol not in taken:
                self._exact[symbol].append(position)
            for key in {gene_key(name), gene_key(symbol)}:
                self._loose[key].append(position)

    def positions(self, name: str) -> list[int]:
        name = str(name)
        return self._exact.get(name) or self._loose.get(gene_key(name.strip()), [])

    def spellings(self) -> dict[str, str]:
        return {name.casefold(): name for name in (*self.names, *self.symbols)}

    def ambiguity(self, name: str) -> str | None:
        """Why `name` means no single gene, if it means several."""
        candidates = [self.names[position] for position in self.positions(name)]
        if len(candidates) < 2:
            return None
        return f"{name!r} names {len(candidates)} genes: {listed(candidates, 10)}. Give one of those instead."


def near_spellings(name: str, spellings: Mapping[str, str]) -> str:
    """A hint for an unknown name. `spellings` maps the known names' lower case to their own."""
    near = [spellings[key] for key in get_close_matches(str(name).casefold(), spellings, n=3)]
    return f"Did you mean {' or '.join(map(repr, near))}?" if near else "No gene is spelt much like it."


def find_genes(var: pd.DataFrame, names: Iterable[str], *, what: str) -> NDArray[np.intp]:
    """The position in `var` of each of `names`. `what` says in messages what the names are for.

    Raises `UnsupportedError` if genes are absent, and `InputError` if a symbol names several.
    """
    names = as_list(names)
    index = GeneIndex(var)
    ambiguous = [fault for name in names if (fault := index.ambiguity(name))]
    missing = [name for name in names if not index.positions(name)]
    if ambiguous or missing:
        spellings = index.spellings()
        absent = [
            f"{name!r} is not among the genes. {near_spellings(name, spellings)}" for name in missing[:10]
        ]
        if len(missing) > len(absent):
            absent.append(f"Nor are {listed(missing[len(absent) :])}.")
        raise (InputError if ambiguous else UnsupportedError)(f"{what}: {' '.join(ambiguous + absent)}")
    return np.array([index.positions(name)[0] for name in names], dtype=np.intp)


def match_genes(var: pd.DataFrame, names: Iterable[str]) -> tuple[NDArray[np.intp], list[str]]:
    """For long lists: the sorted positions of all genes that match, and the names that match none."""
    index = GeneIndex(var)
    matches = {name: index.positions(name) for name in names}
    positions = sorted({position for found in matches.values() for position in found})
    return np.array(positions, dtype=np.intp), [name for name, found in matches.items() if not found]
