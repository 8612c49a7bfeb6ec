"""The probability of a zero, and the dispersion that matches each gene's zeros.

See "Dispersion" in docs/methods/cotan.md.
"""

import numpy as np
from numpy.typing import NDArray

from coexact.compute import map_threads
from coexact.cotan.filters import Floats
from coexact.cotan.quadrature import Quadrature

GENES_PER_BLOCK = 2048
MAX_STEPS = 200
TOLERANCE = 1e-11
NEARLY_POISSON = 1e-30


def log_zero_probability(mean: Floats, dispersion: Floats, nu: Floats) -> Floats:
    """ln P, genes × efficiencies."""
    # The negative binomial tends to the Poisson, so that one expression serves both signs.
    shape = np.maximum(dispersion, NEARLY_POISSON)
    logs = np.multiply.outer(shape * mean * (1 - np.minimum(dispersion, 0)), nu)
    np.log1p(logs, out=logs)
    logs /= -shape[:, None]
    return logs


def solve_dispersion(
    mean: Floats, zeros: NDArray[np.integer], rule: Quadrature, threads: int | None = 1
) -> Floats:
    """The dispersion at which each gene's expected zeros equal `zeros`, which is neither none nor all."""
    # Genes with equal counts, as most rare ones have, share one solution.
    distinct, position = np.unique(mean + 1j * zeros, return_inverse=True)
    parts = np.array_split(distinct, 1 + len(distinct) // GENES_PER_BLOCK)
    solved = map_threads(lambda part: _solve(part.real, part.imag, rule), parts, threads, "Dispersion")
    return np.concatenate(solved)[position]


def _solve(mean: Floats, zeros: Floats, rule: Quadrature) -> Floats:
    mu = np.multiply.outer(mean, rule.nodes)
    negative = _over_cells(np.exp(-mu), rule) >= zeros
    dispersion = np.empty(len(mean))
    dispersion[negative] = 1 - _poisson_factor(mu[negative], zeros[negative], rule)
    dispersion[~negative] = _positive_root(mu[~negative], zeros[~negative], rule)
    return dispersion


def _over_cells(values: Floats, rule: Quadrature) -> Floats:
    return np.einsum("gk,k->g", values, rule.weights)


def _poisson_factor(mu: Floats, zeros: Floats, rule: Quadrature) -> Floats:
    """Newton's method on the log of the expected zeros, which is convex: no step overshoots."""
    factor, active = np.ones(len(mu)), np.arange(len(mu))
    for _ in range(MAX_STEPS):
        probability = np.exp(-factor[active, None] * mu[active])
        expected = _over_cells(probability, rule)
        step = np.log(expected / zeros[active]) * expected / _over_cells(probability * mu[active], rule)
        factor[active] += step
        active = active[step > np.sqrt(TOLERANCE) * factor[active]]
        if not len(active):
            return factor
    raise ArithmeticError("The dispersions did not converge.")


def _positive_root(mu: Floats, zeros: Floats, rule: Quadrature) -> Floats:
    """Newton's method on 1 / ln(expected share of zeros), which is nearly linear, inside a bracket."""
    cells = rule.weights.sum()
    target = np.log(zeros / cells)
    root, low, high = np.ones(len(mu)), np.zeros(len(mu)), np.full(len(mu), np.inf)
    active = np.arange(len(mu))
    for _ in range(MAX_STEPS):
        a, means = root[active], mu[active]
        scaled = a[:, None] * means
        logs = np.log1p(scaled)
        probability = np.exp(logs / -a[:, None])
        expected = _over_cells(probability, rule)
        slope = _over_cells(probability * (logs - scaled / (1 + scaled)), rule) / a**2
        with np.errstate(all="ignore"):  # a step that isn't finite gives way to bisection
            share = np.log(expected / cells)
            proposed = a + (target[active] - share) * (share / target[active]) * expected / slope
        gap = expected - zeros[active]
        low[active], high[active] = np.where(gap < 0, a, low[active]), np.where(gap < 0, high[active], a)
        inside = (proposed >= low[active]) & (proposed <= high[active]) & (proposed > 0) & (proposed < np.inf)
        bisected = np.where(high[active] < np.inf, (7 * low[active] + high[active]) / 8, 4 * a)
        solved = np.abs(gap) <= TOLERANCE * np.minimum(zeros[active], cells - zeros[active]) + 1e-14 * cells
        root[active] = np.where(solved, a, np.where(inside, proposed, bisected))
        # Newton's method doubles the correct digits, so a step this small needs no check.
        active = active[~(solved | (inside & (np.abs(proposed - a) <= np.sqrt(TOLERANCE) * a)))]
        if not len(active):
            return root
    raise ArithmeticError("The dispersions did not converge.")
