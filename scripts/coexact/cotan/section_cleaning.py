"""The report's section on what COTAN's filters and cleaning rounds kept."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from coexact.cotan.cleaning import KEPT, Cuts, suggest_elbow
from coexact.cotan.filters import RAREST_SHARE
from coexact.cotan.plots_cleaning import cleaning
from coexact.inputs.text import counted
from coexact.report.section import Section
from coexact.storage import read_table

# Below this share of the cells, group B is a few odd cells and not one side of the data.
OUTLIER_SHARE = 0.05


def report_cleaning(section: Section, dataset: str, fit: dict[str, Any], files: Mapping[str, str]) -> None:
    cuts = Cuts(**fit["cuts"])
    cells, dropped = read_table(files["cells"]), read_table(files["dropped"])
    section.paragraph(
        f"COTAN models {fit['genes']:,} of {fit['genes'] + len(dropped):,} genes in {fit['cells']:,} of "
        f"{len(cells):,} cells. No cell is dropped as an outlier unless the config says so."
    )
    reasons = {"cells": cells.loc[cells["status"] != KEPT, "status"], "genes": dropped["reason"]}
    rows = [(kind, *row) for kind, why in reasons.items() for row in why.value_counts().sort_index().items()]
    if rows:
        section.table(
            "dropped",
            pd.DataFrame(rows, columns=["dropped", "reason", "number"]),
            "What was left out",
            "cotan/cells.tsv and cotan/dropped_genes.tsv name each one. A gene that every cell detects "
            "counts toward the efficiencies, but has no zeros to compare.",
        )
    if fit["cells"] < len(cells) / 2:
        section.attention(
            f"COTAN's cleaning dropped most cells: {fit['cells']:,} of {len(cells):,} are left."
        )
    if cuts.max_mitochondrial_share < 1 and not fit["mitochondrial_genes"]:
        section.attention(
            "cotan.max_mitochondrial_share did nothing: no gene's symbol starts with mt- or MT-."
        )

    round_cells, round_genes = read_table(files["round_cells"]), read_table(files["round_genes"])
    for number, rows_of_round in round_cells.groupby("round"):
        section.figure(
            f"round_{number}",
            cleaning(round_cells, round_genes, round=number),
            f"Cleaning round {number}: {len(rows_of_round):,} cells",
            "The cells are cut in two on ten principal components, of which two are shown; B is the smaller "
            "group. B is suspect if its highest genes are foreign to the tissue, such as haemoglobins. "
            "Efficiency is library size over its mean: cells under a sharp elbow may be debris.",
            data=files["round_cells"],
        )
        _advise(section, dataset, cuts, number, rows_of_round)
    section.methods(_methods(cuts))


def _advise(section: Section, dataset: str, cuts: Cuts, number: int, cells: pd.DataFrame) -> None:
    """Say what the config did in a round, or what it could do."""
    in_b = int((cells["group"] == "B").sum())
    group, is_large = f"Group B ({counted(in_b, 'cell')})", in_b > OUTLIER_SHARE * len(cells)
    if number <= cuts.outlier_rounds:
        setting = _setting(dataset, "outlier_rounds", cuts.outlier_rounds)
        section.paragraph(f"{group} was dropped, by this setting:", code=setting)
        if is_large:
            section.attention(
                f"Cleaning round {number} dropped {in_b:,} of {len(cells):,} cells as outliers. So large a "
                "group may be a cell type: check its genes, or lower cotan.outlier_rounds."
            )
    elif number == cuts.outlier_rounds + 1:
        remark = " It is too large for outliers, so it is best kept." if is_large else ""
        setting = _setting(dataset, "outlier_rounds", number)
        section.paragraph(f"{group} was kept.{remark} To drop it, add:", code=setting)
        text, level = _efficiency_advice(cuts, cells)
        section.paragraph(text, code=_setting(dataset, "min_efficiency", level))
    else:
        section.paragraph(f"These are the cells of the model. {group} was kept.")


def _efficiency_advice(cuts: Cuts, cells: pd.DataFrame) -> tuple[str, float]:
    """A sentence, and the min_efficiency that it leads up to."""
    if cuts.min_efficiency:
        text = f"Cells dropped for their low efficiency: {cells['dropped'].sum():,}, by this setting:"
        return text, cuts.min_efficiency
    nu = cells["linear_nu"]
    if (elbow := suggest_elbow(nu.to_numpy())) is not None:
        elbow = float(f"{elbow:.3g}")
        return f"Cells under the suggested elbow: {(nu < elbow).sum():,}. To drop them, add:", elbow
    text = "The efficiencies have no sharp elbow. To drop cells under a level of your choice, add one like:"
    return text, float(f"{nu.quantile(0.01):.2g}")


def _setting(dataset: str, key: str, value: float) -> str:
    return f"datasets:\n  {json.dumps(dataset)}:\n    cotan: {{{key}: {value:g}}}"


def _methods(cuts: Cuts) -> str:
    dropped = {
        "mitochondrial genes": cuts.drop_mitochondrial,
        f"genes detected in at most {RAREST_SHARE:.1%} of the cells": True,
        f"cells with over {100 * cuts.max_mitochondrial_share:g}% mitochondrial counts": (
            cuts.max_mitochondrial_share < 1
        ),
        f"cells with under {cuts.min_library_size} counts": cuts.min_library_size,
        f"cells with over {cuts.max_library_size} counts": cuts.max_library_size,
        f"outlying cells ({cuts.outlier_rounds} rounds of complete linkage on ten principal components)": (
            cuts.outlier_rounds
        ),
        f"cells with an efficiency below {cuts.min_efficiency:g}": cuts.min_efficiency,
    }
    listed = ", ".join(text for text, applies in dropped.items() if applies)
    return f"For COTAN we left out {listed}, and genes detected in every cell."
