"""Exercises on smoother matrices and their eigenvalues."""

from collections.abc import Callable

import numpy as np

from rbflab.checking import Array
from rbflab.exercises.framework import exercise


@exercise(
    hint="Smoothing is linear, so S y for y = (0, …, 1, …, 0) is one column of S. Call smooth on "
    "each row of np.eye(P), and put the results side by side.",
    cases=lambda rng: [
        (lambda y: np.cumsum(y) / np.arange(1, len(y) + 1), 3),
        (lambda y: np.convolve(np.pad(y, 1, mode="edge"), [0.5, 0.3, 0.2], "valid"), 6),
    ],
)
def probe_smoother(smooth: Callable[[Array], Array], P: int) -> Array:
    return np.column_stack([smooth(unit) for unit in np.eye(P)])


@probe_smoother.mistake("Your S is transposed: smoothing a unit vector gives a column, not a row.")
def _(smooth: Callable[[Array], Array], P: int) -> Array:
    return probe_smoother.reference(smooth, P).T


@probe_smoother.mistake("Smoothing a vector of ones gives only the row sums. Use unit vectors.")
def _(smooth: Callable[[Array], Array], P: int) -> Array:
    return smooth(np.ones(P))


@exercise(
    hint="The residual along u_k is (1 − s_k) z_k, and the u_k are orthonormal, so RSS is the sum "
    "of the squares of those. df is the sum of the s_k.",
    cases=lambda rng: [
        (np.array([0.0, 0.0, 9.0]), np.array([1.0, 0.0, 2.0]), 0.25),
        (np.r_[0, 0, np.arange(1.0, 7) ** 4], rng.normal(size=8), 0.02),
    ],
)
def gcv_from_spectrum(d: Array, z: Array, penalty: float) -> float:
    s, P = 1 / (1 + penalty * d), len(z)
    rss = np.sum(((1 - s) * z) ** 2)
    return rss / P / (1 - s.sum() / P) ** 2


@gcv_from_spectrum.mistake("That is the training error, RSS/P. Divide it by (1 − df/P)².")
def _(d: Array, z: Array, penalty: float) -> float:
    return float(np.mean((penalty * d / (1 + penalty * d) * z) ** 2))


@gcv_from_spectrum.mistake("The factor 1 − df/P must be squared.")
def _(d: Array, z: Array, penalty: float) -> float:
    return gcv_from_spectrum.reference(d, z, penalty) * np.mean(penalty * d / (1 + penalty * d))


@gcv_from_spectrum.mistake("GCV is a mean: divide RSS by P.")
def _(d: Array, z: Array, penalty: float) -> float:
    return gcv_from_spectrum.reference(d, z, penalty) * len(z)


@gcv_from_spectrum.mistake("s_k z_k is the part that the fit keeps; the residual is (1 − s_k) z_k.")
def _(d: Array, z: Array, penalty: float) -> float:
    s = 1 / (1 + penalty * d)
    return np.mean((s * z) ** 2) / (1 - s.mean()) ** 2
