"""A figure that can't be drawn from what it is given says why."""

import pandas as pd
import pytest

from coexact import pl
from coexact.errors import InputError, UnsupportedError

GENES = pd.DataFrame({"gene": ["Omp"], "leaf": [0], "cluster": ["mature"], "stability": [1.0]})


@pytest.mark.parametrize(("draw", "missing"), [(pl.cotan_model, "cells"), (pl.gene_tree, "tree")])
def test_a_figure_of_two_tables_names_the_missing_one(draw, missing):
    with pytest.raises(InputError, match=f"`{missing}`"):
        draw(GENES)


def test_stability_is_of_clusters_or_modules():
    with pytest.raises(InputError, match="'cluster' or 'module', not 'clusters'"):
        pl.gene_stability(GENES, of="clusters")


@pytest.mark.parametrize("draw", [pl.null_check, pl.coactivation_counts])
def test_an_empty_table_is_not_drawn(draw):
    with pytest.raises(UnsupportedError, match="nothing to draw"):
        draw(pd.DataFrame())


def test_many_gene_sets_that_are_all_nearly_absent_give_no_blank_figure():
    names = [f"set {number}" for number in range(40)]
    table = pd.DataFrame({"group": "1", "gene_set": names, "score": 0.02, "genes_found": 2, "set_size": 80})
    with pytest.raises(UnsupportedError, match="No gene set holds 3"):
        pl.gene_set_scores(table)
