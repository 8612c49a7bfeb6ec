"""Naming points and positions in a figure without the names colliding."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from scipy.optimize import isotonic_regression

from coexact.report.style import literal

FONT_SIZE = 7.5
LEADER = {"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 0}
# Where a name may sit, in points from its gene: rings of growing radius.
SPOTS = [radius * np.exp(1j * np.pi * turn / 4) for radius in (12, 24, 36, 50, 66) for turn in range(1, 9)]


def label_points(ax: Axes, points: np.ndarray, names: Iterable[str]) -> None:
    """Put each name at the nearest free spot. A name that finds none is left out."""
    ax.autoscale_view()
    ax.apply_aspect()
    frame = ax.get_window_extent().padded(-2)
    pixels = ax.figure.dpi / 72
    centres = ax.transData.transform(points)
    taken = [Bbox([centre, centre]).padded(2 * pixels) for centre in centres]
    for point, centre, name in zip(points, centres, names, strict=True):
        half = np.array([0.33 * len(name) + 0.3, 0.75]) * FONT_SIZE * pixels
        for spot in SPOTS:
            offset = np.array([spot.real + np.sign(spot.real.round()) * 1.5 * len(name), spot.imag])
            box = Bbox(centre + offset * pixels + [-half, half])
            if frame.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                ax.annotate(
                    literal(name),
                    point,
                    tuple(offset),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    fontsize=FONT_SIZE,
                    arrowprops=LEADER,
                    bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.6},
                ).set_in_layout(False)
                break


def spread(positions: np.ndarray, gap: float) -> np.ndarray:
    """Increasing positions, moved as little as possible to lie `gap` apart."""
    steps = gap * np.arange(len(positions))
    return isotonic_regression(positions - steps).x + steps
