"""Gaussians with a shape: distances measured by a covariance, densities, and Bayes' rule.

Below `mahalanobis`, tables have one row per Gaussian and one column per point, because sums and
maxima over a few long rows are many times faster than over many short ones.
"""

from typing import Any

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg import lapack

from rbflab.basis.kernels import FAR
from rbflab.basis.quadratics import SAFE_OFFSET, cancels, quadratic_forms, worth_expanding
from rbflab.blocks import row_blocks
from rbflab.checking import Array, as_centers, as_points, column_names, in_column_order

FARTHEST = 1e300  # a log density that overflows counts as minus this


def mahalanobis(X: Any, centers: Any, covariances: Any) -> Array:
    """√((x − c)ᵀ Σ⁻¹ (x − c)), the distance in standard deviations, as a (P, k) table.

    X is (P, n), `centers` is (k, n) and `covariances` is (k, n, n).
    """
    centers = in_column_order(centers, column_names(X), "centers")
    X = as_points(X)
    centers = as_centers(centers, X)
    Sigma = np.asarray(covariances, dtype=float)
    shape = (*centers.shape, X.shape[1])
    if Sigma.shape != shape:
        raise ValueError(f"covariances must have shape {shape}, one per center: {Sigma.shape}.")
    if not np.isfinite(Sigma).all():
        raise ValueError("covariances has NaN or infinity, where finite numbers are needed.")
    deviations = np.sqrt(np.abs(Sigma.diagonal(axis1=1, axis2=2)))
    if (np.abs(Sigma - Sigma.mT) > 1e-6 * deviations[:, None] * deviations[..., None]).any():
        raise ValueError("covariances must be symmetric matrices.")
    return np.sqrt(_squared_lengths(X, centers, _whiteners(Sigma))).T


@np.errstate(over="ignore", invalid="ignore")
def log_joint(X: Array, centers: Array, covariances: Array, priors: Array) -> Array:
    """ln[p(x|j) P(j)] as a (k, P) table, where p(x|j) is a Gaussian density."""
    log_scale = np.log(priors) - X.shape[1] / 2 * np.log(2 * np.pi)
    variances = covariances.diagonal(axis1=1, axis2=2)
    diagonal = variances.min() > 0 and np.count_nonzero(covariances) == variances.size
    if diagonal and (centers**2 < SAFE_OFFSET**2 * variances).all():
        table = (-0.5 / variances) @ (X**2).T  # (x − c)² expanded: two matrix products
        table += (centers / variances) @ X.T
        table += (log_scale - (centers**2 / variances + np.log(variances)).sum(axis=1) / 2)[:, None]
        return table

    W = _whiteners(covariances)
    log_peak = log_scale + np.log(W.diagonal(axis1=1, axis2=2)).sum(axis=1)

    def from_differences(j: Any) -> Array:
        return log_peak[j, None] - _squared_lengths(X, centers[j], W[j]) / 2

    if not worth_expanding(X, len(centers)):
        return from_differences(slice(None))
    G = np.concatenate([-W @ centers[:, :, None], W], axis=2)  # Gx̂ = W(x − c)
    H = -G.mT @ G / 2
    H[:, 0, 0] += log_peak
    table = quadratic_forms(X, H)
    if (narrow := cancels(centers, covariances)).any():
        table[narrow] = from_differences(narrow)
    return table


def bayes_rule(table: Array) -> tuple[Array, Array]:
    """The posteriors P(j|x), (k, P), in place of the table of `log_joint`, and ln p(x), (P,)."""
    # Far from every center all the densities underflow. Dividing by the largest avoids 0/0.
    largest = table.max(axis=0)
    if (overflowed := ~np.isfinite(largest)).any():
        table[:, overflowed] = largest[overflowed] = -FARTHEST
    table -= largest
    np.exp(table.clip(-FAR, 0.0, out=table), out=table)
    total = table.sum(axis=0)
    table *= 1 / total
    return table, largest + np.log(total)


def _whiteners(Sigma: Array) -> Array:
    """W = L⁻¹, where Σ = LLᵀ. Then W(x − c) is the offset in standard deviations."""
    try:
        L = np.linalg.cholesky(Sigma)
    except LinAlgError:
        raise LinAlgError(
            "A covariance is not positive definite: its Gaussian has no width in some direction. "
            "Use fewer centers or a simpler shape, or add a little to its diagonal."
        ) from None
    return np.array([lapack.dtrtri(factor, lower=True)[0] for factor in L])


def _squared_lengths(X: Array, centers: Array, W: Array) -> Array:
    """‖W(x − c)‖² as a (k, P) table."""
    table = np.empty((len(centers), len(X)))
    for rows in row_blocks(len(X), centers.size):
        D = W @ (np.ascontiguousarray(X[rows].T) - centers[:, :, None])  # (k, n, rows)
        np.einsum("knp,knp->kp", D, D, out=table[:, rows])
    return table
