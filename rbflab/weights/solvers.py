"""The second stage of training: every way to find a network's weights, under one name each."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rbflab.blocks import safe_for_symmetric
from rbflab.checking import Array
from rbflab.distances import squared_lengths
from rbflab.limits import finite, refuses_overflow, require_memory
from rbflab.weights.descent import conjugate_gradient, steepest_descent
from rbflab.weights.direct import FEWER_COLUMNS, SOLVERS, Problem
from rbflab.weights.online import lms, rls

# The largest κ(ΦᵀΦ + λI) that each solver copes with. Automatic choices stay below it.
CONDITION_LIMITS = {
    "auto": 1e20,
    "qr": 1e20,
    "svd": 1e20,
    "cholesky": 1e12,
    "conjugate_gradient": 1e9,
    "rls": 1e9,
    "steepest_descent": 1e4,
    "lms": 1e4,
}
DESCENT_STEPS, LMS_STEPS = 3000, 50_000


@refuses_overflow
def network_weights(
    Phi: Callable[[slice], Array], N: int, y: Array, penalty: float, solver: str, seed: int
) -> Array:
    """Minimize ‖y − Φw‖² + λ‖w‖², where the bias goes unpenalized.

    `Phi` makes any block of the rows of Φ, which has N columns, the bias first.
    """
    mean = y.mean(axis=0)  # starting the bias here spares the iterative solvers a long walk
    penalties = np.r_[0.0, np.full(N - 1, penalty)] if penalty else None
    problem = Problem(Phi, (y - mean).reshape(len(y), -1), N, penalties, chosen_by="solver")
    W = SOLVERS[solver](problem) if solver in SOLVERS else _iterate(problem, solver, seed)
    W[0] += mean
    return W.reshape(N, *y.shape[1:])


def _iterate(problem: Problem, solver: str, seed: int) -> Array:
    require_memory(len(problem.F), problem.N, 'Use solver="auto", which never holds all of it.')
    Phi, F = map(np.vstack, zip(*problem.blocks()))
    if solver == "lms":
        return _by_lms(Phi, F, np.random.default_rng(seed))
    if solver == "rls":
        return rls(Phi, F, penalty=1e-12 * finite(np.sum(Phi**2))).weights
    descend: Any = steepest_descent if solver == "steepest_descent" else conjugate_gradient
    require_memory(problem.N, problem.N, FEWER_COLUMNS)
    with safe_for_symmetric(problem.N):
        C, B = finite((Phi.T @ Phi, Phi.T @ F))
    runs = [descend(C, b, np.zeros(len(C)), iterations=DESCENT_STEPS) for b in B.T]
    return np.transpose([run.weights for run in runs])


def _by_lms(Phi: Array, f: Array, rng: np.random.Generator) -> Array:
    """Shuffled passes with a falling step, so that the jitter dies down."""
    passes = int(np.clip(LMS_STEPS // len(Phi), 3, 200))
    weights = None
    for step_size in np.linspace(1, 0.02, passes) / finite(squared_lengths(Phi).max()):
        order = rng.permutation(len(Phi))
        weights = lms(Phi[order], f[order], step_size=step_size, start=weights).weights
    assert weights is not None
    return weights
