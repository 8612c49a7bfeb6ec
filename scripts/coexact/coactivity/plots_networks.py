"""Figure 5 and the gallery. Each takes the AnnData after `tl.networks`, or its `uns` entry."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from igraph import Graph
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from coexact.coactivity.gallery import even_steps, networks_by_group
from coexact.coactivity.names import GROUPS
from coexact.coactivity.plots_markers import GROUP_COLOURS
from coexact.coactivity.results import results_of
from coexact.errors import UnsupportedError
from coexact.report.style import GREY, axes_or_new, colours_of, legend_below, letter_panels, panels, styled

EXAMPLES, MOST_POINTS = 3, 400
HEADING_HEIGHT, ROW_HEIGHT = 0.35, 1.15  # in the grid of networks, whose columns are 1 wide
CLOSEST = 0.11  # that two nodes are drawn, as a share of their network's width
TEST_NAMES = {"depth": "by dataset and depth", "dataset": "by dataset", "pooled": "pooled (Welch)"}


def _drawn_cells(results: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    """By group, the cells whose edges the gallery table holds."""
    drawn = results["gallery"][["dataset", "cell"]].drop_duplicates()
    groups = networks_by_group(results["cells"].merge(drawn))
    if not groups:
        raise UnsupportedError(f"No network has {results['settings']['min_nodes']} nodes or more.")
    return groups


def _draw_networks(
    ax: Axes, results: Mapping[str, Any], groups: dict[str, pd.DataFrame], columns: int
) -> None:
    """Lay the networks on a grid inside one Axes: an Axes for each would take many times longer."""
    colours, edges = colours_of(results["cells"]["dataset"]), results["gallery"].groupby(["dataset", "cell"])
    segments, opacities, points, shades, top = [], [], [], [], 0.0
    for group, cells in groups.items():
        ax.text(-0.45, top + 0.2, f"{group.capitalize()} cells", fontsize=10)
        for number, cell in enumerate(cells.itertuples()):
            x, y = number % columns, top + 0.75 + ROW_HEIGHT * (number // columns)
            pairs = edges.get_group((cell.dataset, cell.cell))[["gene_a", "gene_b"]].to_numpy()
            ends = pd.factorize(pairs.ravel())[0].reshape(-1, 2)
            nodes = 0.4 * _layout(ends) + (x, y)
            segments += list(nodes[ends])
            opacities += [min(0.7, 5 / np.sqrt(len(ends)))] * len(ends)
            points.append(nodes)
            shades += [colours[cell.dataset]] * len(nodes)
            ax.text(x, y + 0.57, f"C {cell.centralization:.2f}, n {cell.nodes:,}", ha="center", fontsize=7)
        top += _grid_height(len(cells), columns)
    lines = LineCollection(segments, color="#555555", linewidth=0.4, alpha=opacities)
    lines.set_rasterized(len(opacities) > 10_000)
    ax.add_collection(lines)
    across, down = np.concatenate(points).T
    ax.scatter(across, down, s=10, c=shades, linewidths=0, zorder=3)
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(top, 0), aspect="equal")
    ax.set_axis_off()
    legend_below(ax.get_figure(root=True), colours)


def _grid_height(networks: int, columns: int) -> float:
    return HEADING_HEIGHT + ROW_HEIGHT * math.ceil(networks / columns)


def _layout(ends: np.ndarray) -> np.ndarray:
    """Node positions inside a square from -1 to 1. Kamada and Kawai's layout draws no random numbers."""
    graph = Graph(edges=ends.tolist())
    nodes = np.array(graph.layout_kamada_kawai(maxiter=15 * graph.vcount()).coords)
    # Hubs with the same partners land on one spot, where they would pass for a single hub.
    points = nodes @ (1, 1j) / np.ptp(nodes, axis=0).max() + 1e-4 * np.exp(1j * np.arange(len(nodes)))
    for _ in range(10):
        offsets = points[:, None] - points
        points += (np.sign(offsets) * np.maximum(0, CLOSEST - np.abs(offsets))).sum(axis=1) / 2
    nodes = np.column_stack([points.real, points.imag])
    nodes -= (nodes.max(axis=0) + nodes.min(axis=0)) / 2
    return nodes / np.abs(nodes).max()


@styled
def network_centralization(adata: Any) -> Figure:
    """Figure 5: networks near each group's median centralization (a), and its distribution (b)."""
    results = results_of(adata, "networks")
    groups = networks_by_group(results["cells"])
    examples = {}
    for group, own in _drawn_cells(results).items():
        distance = (own["centralization"] - groups[group]["centralization"].median()).abs()
        examples[group] = own.loc[distance.nsmallest(EXAMPLES).index.sort_values()]
    figure, (left, right) = pyplot.subplots(
        1, 2, figsize=(8.6, 3.2 + 0.8 * len(groups)), width_ratios=[1.3, 1]
    )
    _draw_networks(left, results, examples, EXAMPLES)
    colours, jitter = colours_of(results["cells"]["dataset"]), np.random.default_rng(0)
    for position, own in enumerate(groups.values()):
        values = own["centralization"].to_numpy()
        if np.ptp(values) > 0:
            body = right.violinplot(values, [position], widths=0.85, showextrema=False)["bodies"][0]
            body.set(facecolor=GREY, alpha=0.45)
        shown = own.iloc[even_steps(len(own), MOST_POINTS)]
        x = position + jitter.uniform(-0.16, 0.16, len(shown))
        right.scatter(x, shown["centralization"], s=8, c=shown["dataset"].map(colours).tolist(), linewidths=0)
        right.hlines(np.median(values), position - 0.3, position + 0.3, color="black")
    right.set_xticks(range(len(groups)), [f"{group}\n{len(own):,} networks" for group, own in groups.items()])
    right.set(ylabel="Centralization (C)", xlim=(-0.6, len(groups) - 0.4))
    if not np.isnan(p := main_row(results)["p"]):
        right.set_title(f"p = {p:.2g}")
    letter_panels([left, right])
    return figure


def sweep_of(results: Mapping[str, Any]) -> pd.DataFrame:
    return results["sweep"][results["sweep"]["measure"] == "centralization"]


def main_row(results: Mapping[str, Any]) -> pd.Series:
    sweep = sweep_of(results)
    return sweep.loc[(sweep["threshold"] - results["settings"]["threshold"]).abs().idxmin()]


@styled
def network_gallery(adata: Any) -> Axes:
    """The networks that `gallery` kept, by group and rising centralization."""
    results = results_of(adata, "networks")
    groups = _drawn_cells(results)
    most = max(map(len, groups.values()))
    columns = max(3, min(most, 8 if most <= 40 else 12))
    height = sum(_grid_height(len(own), columns) for own in groups.values())
    ax = axes_or_new(None, size=(1.1 * columns, 1.1 * height + 0.4))
    _draw_networks(ax, results, groups, columns)
    return ax


@styled
def threshold_sweep(adata: Any) -> Figure:
    """Each group's mean centralization (a), and the tests of their difference (b), at each threshold."""
    sweep = sweep_of(results_of(adata, "networks"))
    if sweep["p_pooled"].isna().all():
        raise UnsupportedError("No threshold leaves two mature and two immature networks to compare.")
    figure, ((left, right),) = panels(1, 2, sharex=True)
    for group in GROUPS:
        left.plot(sweep["threshold"], sweep[f"{group}_mean"], "o-", color=GROUP_COLOURS[group], label=group)
    for (test, name), style in zip(TEST_NAMES.items(), ("o-", "s--", "x:"), strict=True):
        right.plot(
            sweep["threshold"], -np.log10(sweep[f"p_{test}"]), style, color="black", mfc="white", label=name
        )
    right.axhline(-np.log10(0.05), color=GREY, label="p = 0.05")
    left.set(xlabel="Threshold, % of cells", ylabel="Mean centralization")
    right.set(xlabel="Threshold, % of cells", ylabel="−log10 p", ylim=(0, None))
    letter_panels([left, right])
    figure.legend(loc="outside lower center", ncols=6, columnspacing=1)
    return figure
