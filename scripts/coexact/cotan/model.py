"""The fitted model: an efficiency for each cell, and a mean and a dispersion for each gene."""

from dataclasses import astuple, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coexact.bits import Bits, count_bits, unpack_rows
from coexact.cotan.dispersion import log_zero_probability, solve_dispersion
from coexact.cotan.efficiency import DepthFit, expected_detections, fit_to_detections, judge_depth
from coexact.cotan.filters import Floats, Positions, Tally, fewest_cells, filter_counts
from coexact.cotan.quadrature import Quadrature, gauss_quadrature
from coexact.errors import InputError, UnsupportedError
from coexact.storage import read_arrays, write_arrays

EFFICIENCY_MODELS = ("auto", "linear", "detections")
MIN_CELLS = 20
MIN_GENES = 10


@dataclass(frozen=True)
class Model:
    """COTAN's model of n genes in m cells. Functions that take a model address genes by 0 to n − 1."""

    genes: Positions  # columns of the count matrix, without the genes that every cell detects
    fully_expressed: Positions  # those columns, which count toward the efficiencies only
    cells: Positions  # rows of the count matrix
    names: NDArray[np.str_]
    mean: Floats
    dispersion: Floats
    normalised_total: Floats  # Σ counts / ν, with the linear ν
    bits: Bits  # the cells that detect each gene
    nu: Floats
    linear_nu: Floats  # library size over its mean
    efficiency: str  # where `nu` comes from: "linear" or "detections"
    amplification: float  # mean count over `mean`, which is 1 with the linear efficiency
    depth_fit: DepthFit

    @cached_property
    def detections(self) -> Positions:
        """The number of cells that detect each gene."""
        return count_bits(self.bits)

    @cached_property
    def by_name(self) -> Positions:
        """The genes in the order of their names, which breaks ties whatever the order of the input."""
        return np.argsort(self.names, kind="stable")

    @cached_property
    def name_rank(self) -> Positions:
        return np.argsort(self.by_name)

    @cached_property
    def quadrature(self) -> Quadrature:
        return gauss_quadrature(self.nu)

    @cached_property
    def factors(self) -> Floats:
        """Genes × nodes. The product of two rows is the expected number of cells that detect both."""
        logs = log_zero_probability(self.mean, self.dispersion, self.quadrature.nodes)
        return -np.expm1(logs) * np.sqrt(self.quadrature.weights)

    def detected(self, genes: Any = slice(None)) -> NDArray[np.bool_]:
        """Y, as a dense genes × cells array."""
        return unpack_rows(self.bits[genes], len(self.cells))

    def zero_probability(self, genes: Any = slice(None), cells: Any = slice(None)) -> Floats:
        """P, as a dense genes × cells array."""
        return np.exp(log_zero_probability(self.mean[genes], self.dispersion[genes], self.nu[cells]))

    def expected_zeros(self, cells: ArrayLike) -> Floats:
        """Each gene's sum of P over some of the model's cells (positions or a mask, at least one cell)."""
        rule = gauss_quadrature(self.nu[np.asarray(cells)])
        logs = log_zero_probability(self.mean, self.dispersion, rule.nodes)
        return np.einsum("gk,k->g", np.exp(logs), rule.weights)

    def save(self, path: str | Path) -> None:
        content = {field.name: getattr(self, field.name) for field in fields(self)}
        content["depth_fit"] = astuple(self.depth_fit)
        write_arrays(content, path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        content = read_arrays(path)
        content |= {name: content[name].item() for name in ("efficiency", "amplification")}
        content["depth_fit"] = DepthFit(*content["depth_fit"].tolist())
        return cls(**content)


def fit_model(
    counts: Any,
    names: ArrayLike | None = None,
    *,
    genes: ArrayLike | None = None,
    cells: ArrayLike | None = None,
    efficiency: str = "auto",
    threads: int | None = None,
) -> Model:
    """Filter and fit a cells × genes CSR matrix of counts, whose columns are called `names`.

    `genes` and `cells` restrict the fit to some positions without copying the matrix. Cells may repeat.
    """
    names = np.arange(counts.shape[1]) if names is None else names
    return fit_tally(filter_counts(counts, genes, cells, threads), names, efficiency, threads)


def fit_tally(tally: Tally, names: ArrayLike, efficiency: str, threads: int | None) -> Model:
    if efficiency not in EFFICIENCY_MODELS:
        raise InputError(f"efficiency is {efficiency!r}; use one of {', '.join(EFFICIENCY_MODELS)}.")
    cells = len(tally.cells)
    zeros = cells - tally.detections
    varies = zeros > 0
    require_enough(int(varies.sum()), cells)
    zeros, mean, nu = zeros[varies], tally.totals[varies] / cells, tally.linear_nu

    dispersion = solve_dispersion(mean, zeros, gauss_quadrature(nu), threads)
    detections = tally.cell_detections - np.count_nonzero(~varies)
    depth_fit = judge_depth(detections, *expected_detections(mean, dispersion, nu, threads), len(mean))
    if efficiency == "auto":
        efficiency = "detections" if depth_fit.poor else "linear"
    amplification = 1.0
    if efficiency == "detections":
        nu, dispersion, amplification = fit_to_detections(mean, zeros, detections, threads)
    return Model(
        genes=tally.genes[varies],
        fully_expressed=tally.genes[~varies],
        cells=tally.cells,
        names=np.asarray(names)[tally.genes[varies]].astype(str),
        mean=mean / amplification,
        dispersion=dispersion,
        normalised_total=tally.shares[varies] * tally.library.mean(),
        bits=tally.bits if varies.all() else tally.bits[varies],
        nu=nu,
        linear_nu=tally.linear_nu,
        efficiency=efficiency,
        amplification=amplification,
        depth_fit=depth_fit,
    )


def require_enough(genes: int, cells: int) -> None:
    if cells < MIN_CELLS:
        raise UnsupportedError(
            f"COTAN needs at least {MIN_CELLS} cells with counts; the filters leave {cells}."
        )
    if genes < MIN_GENES:
        raise UnsupportedError(
            f"COTAN needs at least {MIN_GENES} genes that are detected in {fewest_cells(cells)} or more "
            f"of the {cells:,} cells but not in all; the filters leave {genes}."
        )
