"""Whether library size explains what cells detect, and efficiencies for when it doesn't.

See "Efficiency" in docs/methods/cotan.md.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.chebyshev import chebpts1, chebvander

from coexact.compute import blocks, map_threads
from coexact.cotan.dispersion import log_zero_probability, solve_dispersion
from coexact.cotan.filters import Floats, Positions
from coexact.cotan.quadrature import degree_needed, gauss_quadrature

LARGE_SPREAD = 3.0
WEAK_CORRELATION = 0.9
LARGE_BIAS = 0.2
MAX_ROUNDS = 30
SETTLED = 0.01  # in standard deviations of a cell's detections
LOG_NU_LIMIT = 8.0
USUAL_EXCESS = 1.5  # of a gene's mean over the Poisson mean that gives its zeros; UMI counts stay below it


@dataclass(frozen=True)
class DepthFit:
    """How well the linear efficiency predicts the number of genes that each cell detects."""

    spread: float  # of the standardised differences, which is about 1 if the model holds
    correlation: float
    bias: float  # what the differences add to the average pair's z score

    @property
    def poor(self) -> bool:
        return self.spread > LARGE_SPREAD and (self.correlation < WEAK_CORRELATION or self.bias > LARGE_BIAS)


def expected_detections(
    mean: Floats, dispersion: Floats, nu: Floats, threads: int | None = 1
) -> tuple[Floats, Floats]:
    """The expected number of detected genes at each of `nu`, and its variance."""
    low, high = np.log(nu.min()) - 1e-3, np.log(nu.max()) + 1e-3
    # Sums over genes are smoother than single genes, so that half the degree is ample.
    points = chebpts1(degree_needed(high - low) // 2 + 3)
    nodes = np.exp(low + (points + 1) / 2 * (high - low))

    def add(part: range) -> Floats:
        span = slice(part.start, part.stop)
        zero = np.exp(log_zero_probability(mean[span], dispersion[span], nodes))
        return np.stack([np.einsum("gk->k", 1 - zero), np.einsum("gk,gk->k", zero, 1 - zero)])

    sums = np.sum(map_threads(add, blocks(range(len(mean)), 2048), threads, "Efficiency"), axis=0)
    series = 2 / len(points) * np.log(np.maximum(sums, 1e-9)) @ chebvander(points, len(points) - 1)
    series[:, 0] /= 2
    expected, variance = (np.exp(Chebyshev(terms, (low, high))(np.log(nu))) for terms in series)
    return expected, variance


def judge_depth(observed: Positions, expected: Floats, variance: Floats, genes: int) -> DepthFit:
    spread = np.std((observed - expected) / np.sqrt(variance))
    scale = observed.std() * expected.std()
    covariance = np.mean((observed - observed.mean()) * (expected - expected.mean()))
    bias = max(spread**2 - 1, 0) / genes * np.sqrt(len(observed))
    return DepthFit(float(spread), float(covariance / scale) if scale > 1e-9 else 0.0, float(bias))


def fit_to_detections(
    mean: Floats, zeros: Positions, detections: Positions, threads: int | None = 1
) -> tuple[Floats, Floats, float]:
    """Efficiencies and dispersions that match the zeros of every cell and of every gene.

    Also returns the amplification, by which `mean` must be divided to go with them.
    """
    # Reads overstate molecules. Left in, that makes every dispersion huge and the fit unstable.
    poisson_mean = -np.log(zeros / len(detections))
    amplification = max(1.0, np.median(mean / poisson_mean) / USUAL_EXCESS)
    mean = mean / amplification
    grid = np.linspace(-LOG_NU_LIMIT, LOG_NU_LIMIT, 4000)
    wanted = np.clip(detections, 0.5, len(mean) - 0.5)  # no finite efficiency gives none of the genes, or all
    logs = np.log(wanted)
    for _ in range(MAX_ROUNDS):
        logs -= np.median(logs)
        nu = np.exp(logs)
        dispersion = solve_dispersion(mean, zeros, gauss_quadrature(nu), threads)
        curve, variance = expected_detections(mean, dispersion, np.exp(grid), threads)
        curve = np.maximum.accumulate(curve)
        gaps = np.interp(logs, grid, curve) - np.clip(wanted, curve[0], curve[-1])
        if np.std(gaps / np.sqrt(np.interp(logs, grid, variance))) < SETTLED:
            break
        logs = np.interp(wanted, curve, grid)
    scale = np.sort(nu).mean()
    return nu / scale, dispersion, float(amplification / scale)
