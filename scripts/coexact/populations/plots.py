"""Figures of the cells and their groups: the UMAP, the tree and the uniformity test."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array

from coexact.errors import InputError, UnsupportedError
from coexact.inputs.metadata import column_named
from coexact.inputs.plots import group_colours
from coexact.populations.cells import POPULATION, UMAP_COLUMNS, UMAP_SLOT, groups_of
from coexact.populations.markers import checked, linkage_of
from coexact.populations.uniformity import may_be_chance
from coexact.report.style import BLUE, GREY, RED, axes_or_new, colour, dot_style, short, styled
from coexact.report.trees import lay_out_tree

ROW_INCHES = 0.22


def rows_height(rows: int) -> float:
    return 1.3 + ROW_INCHES * rows


@styled
def umap(source: Any, *, colour_by: str = POPULATION, ax: Axes | None = None) -> Axes:
    """The cells of an AnnData after `tl.populations`, or of cells.tsv, coloured by one of their columns."""
    if not isinstance(source, pd.DataFrame):
        if UMAP_SLOT not in source.obsm:
            raise InputError("There is no UMAP yet. Run coexact.tl.populations(adata) first.")
        source = source.obs.assign(**dict(zip(UMAP_COLUMNS, source.obsm[UMAP_SLOT].T, strict=True)))
    # Shuffled, so that no group is drawn over the others.
    cells = source.dropna(subset=UMAP_COLUMNS).sample(frac=1, random_state=0)
    values, points = cells[column_named(cells, colour_by, "colour_by")], cells[UMAP_COLUMNS].to_numpy()
    ax = axes_or_new(ax, size=(5.4 if values.name == POPULATION else 6.8, 4.6))
    style = dot_style(len(cells), largest=24)
    if values.name == POPULATION:
        _draw_numbered(ax, points, values, style)
    elif pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values):
        shades = colormaps["viridis"].with_extremes(bad=GREY)
        dots = ax.scatter(
            points[:, 0], points[:, 1], c=values.astype(float), cmap=shades, plotnonfinite=True, **style
        )
        ax.figure.colorbar(dots, ax=ax, label=short(values.name))
    else:
        ax.scatter(*points.T, color=_rgba(group_colours(ax, values.astype("category"))), **style)
    ax.set(xlabel="UMAP 1", ylabel="UMAP 2", xticks=[], yticks=[])
    return ax


def _draw_numbered(ax: Axes, points: np.ndarray, labels: pd.Series, style: dict[str, Any]) -> None:
    groups, colours = groups_of(labels), np.full(len(points), GREY)
    for position, (name, members) in enumerate(groups.items()):
        colours[members] = colour(position)
        # On one of the group's cells, since the middle of a curved group may lie in another.
        offsets = points[members] - np.median(points[members], axis=0)
        ax.annotate(
            short(name),
            points[members[np.abs(offsets).sum(axis=1).argmin()]],
            ha="center",
            va="center",
            fontsize=10 if len(groups) <= 20 else 7,
            fontweight="bold",
            bbox={"boxstyle": "circle,pad=0.15", "facecolor": "white", "alpha": 0.85, "linewidth": 0},
        )
    ax.scatter(*points.T, color=_rgba(colours), **style)


def _rgba(colours: Any) -> np.ndarray:
    """Parse each colour once, not once a cell."""
    positions, distinct = pd.factorize(np.asarray(colours))
    return to_rgba_array(list(distinct))[positions]


@styled
def population_tree(dea: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """How alike the groups are, from the table of `tl.dea`."""
    joins, names = linkage_of(checked(dea))
    if len(names) < 2:
        raise UnsupportedError("A tree needs at least two groups.")
    ax = axes_or_new(ax, size=(5.2, rows_height(len(names))))
    places, branches = lay_out_tree(joins)
    sideways = list(branches[..., ::-1])
    ax.add_collection(LineCollection(sideways, color="black", linewidth=1, capstyle="projecting"))
    ax.autoscale_view()
    ax.set_yticks(places, map(short, names))
    ax.set(xlabel="Cosine distance of the genes' scores", xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax


@styled
def uniformity(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each group's 99th percentile of GDI against the threshold, from the table of `tl.uniformity`."""
    tested = table.dropna(subset="gdi_q99").reset_index(drop=True)
    if tested.empty:
        raise UnsupportedError("No group is large enough for the uniformity test.")
    ax = axes_or_new(ax, size=(6.8, rows_height(len(tested))))
    threshold, passed = tested["gdi_q99"][0] - tested["shift"][0], tested["uniform"].astype(bool)
    ax.hlines(tested.index, threshold, tested["gdi_q99"], color=GREY, linewidth=1)
    doubtful = may_be_chance(tested)
    for rows, label, shade, marker in (
        (passed, "passes", BLUE, "o"),
        (doubtful, "fails, perhaps by chance", GREY, "s"),
        (~passed & ~doubtful, "fails", RED, "D"),
    ):
        if rows.any():
            ax.scatter(
                tested["gdi_q99"][rows], tested.index[rows], 26, shade, marker=marker, label=label, zorder=3
            )
    ax.axvline(threshold, color="black", linestyle="--", linewidth=0.8, label="threshold")
    names = [f"{short(row.group)} ({row.cells:,} cells)" for row in tested.itertuples()]
    ax.set_yticks(tested.index, names)
    ax.set(xlabel="GDI that 1% of the genes exceed", ylim=(len(tested) - 0.4, -0.6))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax
