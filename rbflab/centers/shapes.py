"""The shape of each center's Gaussian, from the patterns that belong to it."""

from typing import Any

import numpy as np

from rbflab.basis.kernels import TINY
from rbflab.basis.quadratics import SAFE_OFFSET, cancels, weighted_products, worth_expanding
from rbflab.blocks import row_blocks
from rbflab.checking import Array, as_points, as_targets, count, one_of, positive
from rbflab.limits import require_memory
from rbflab.scaling import is_wild, middle, varies

COVARIANCES = ("spherical", "diagonal", "full")
FLOOR = 1e-9  # the least variance in any direction, as a fraction of the data's own
THINNEST = 1e-13  # the same, as a fraction of the Gaussian's own: float64 can hold no flatter one


def cluster_covariances(
    X: Any,
    labels: Any,
    covariance: str = "full",
    *,
    clusters: int | None = None,
    borrowed: float = 1.0,
) -> Array:
    """The covariance of each cluster, (k, n, n), for X of shape (P, n) and labels 0 … k − 1.

    Each cluster counts `borrowed` extra patterns that have the average cluster's covariance, so
    that one with few patterns or none still has a width. With 0 it is the plain covariance.
    """
    X = as_points(X)
    labels = as_targets(labels, len(X), "labels")
    one_of(covariance, COVARIANCES, "covariance")
    borrowed = positive(borrowed, "borrowed", or_zero=True)
    k = int(labels.max()) + 1 if clusters is None else count(clusters, "clusters")
    if labels.ndim != 1 or (labels % 1).any() or labels.min() < 0 or labels.max() >= k:
        raise ValueError("labels must give each row the number of its cluster, counting from 0.")

    require_room(X, k)
    sizes, _, S = moments(X - middle(X), memberships(labels, k), covariance)
    variances = column_variances(X)
    average = np.average(S, axis=0, weights=sizes)
    if (average.diagonal() <= FLOOR * variances).all():  # every cluster is a single point
        average = np.diag(variances) / k ** (2 / X.shape[1])
    own = (sizes / (sizes + borrowed))[:, None, None]
    return constrained(own * S + (1 - own) * average, covariance, FLOOR * variances)


def require_room(X: Array, k: int) -> None:
    """Refuse k Gaussians whose shares of the patterns, or whose covariances, would not fit."""
    P, n = X.shape
    require_memory(k, P, "Use fewer Gaussians, or a sample of the rows.")
    require_memory(k * n, n, "Each Gaussian has a square covariance; use fewer columns.")


def memberships(labels: np.ndarray, k: int) -> Array:
    """The shares (k, P) of groups that each take a pattern whole or not at all."""
    return 1.0 * (labels == np.arange(k)[:, None])


def moments(X: Array, shares: Array, covariance: str = "full") -> tuple[Array, Array, Array]:
    """The size (k,), mean (k, n) and covariance (k, n, n) of k groups that share the patterns.

    Group j holds the fraction shares[j, μ] of pattern μ. Only "full" fills the off-diagonal.
    """
    if covariance == "full" and worth_expanding(X, len(shares)):
        M = weighted_products(X, shares)
        sizes = np.maximum(M[:, 0, 0], TINY)
        M /= sizes[:, None, None]
        means = M[:, 0, 1:]
        S = M[:, 1:, 1:] - means[:, None] * means[:, :, None]
        if (narrow := cancels(means, S)).any():
            S[narrow] = _scatter(X, shares[narrow], means[narrow]) / sizes[narrow, None, None]
        return sizes, means, S

    sizes = np.maximum(shares.sum(axis=1), TINY)
    means = shares @ X / sizes[:, None]
    if covariance == "full":
        return sizes, means, _scatter(X, shares, means) / sizes[:, None, None]
    variances = shares @ X**2 / sizes[:, None] - means**2
    for j in np.flatnonzero((means**2 > SAFE_OFFSET**2 * variances).any(axis=1)):
        variances[j] = shares[j] @ (X - means[j]) ** 2 / sizes[j]  # the short form cancels
    return sizes, means, variances[:, :, None] * np.eye(X.shape[1])


def _scatter(X: Array, shares: Array, means: Array) -> Array:
    """Σ_μ shares[j, μ] (x_μ − c_j)(x_μ − c_j)ᵀ, from differences."""
    S = np.zeros((*means.shape, means.shape[1]))
    for rows in row_blocks(len(X), means.size):
        D = np.ascontiguousarray(X[rows].T) - means[:, :, None]  # (k, n, rows)
        S += (D * shares[:, None, rows]) @ D.mT
    return (S + S.mT) / 2


def constrained(S: Array, covariance: str, least: Array) -> Array:
    """The likeliest covariances of one type for scatter S, no narrower than the variances `least`.

    Adding `least` to the diagonal would be simpler, but could make a step of EM go downhill.
    """
    if covariance == "full":
        try:
            np.linalg.cholesky(S - np.diag(least))  # a cheap proof that nothing is too narrow
        except np.linalg.LinAlgError:
            width = np.sqrt(np.maximum(least, THINNEST * S.diagonal(axis1=1, axis2=2)))
            unit = width[:, :, None] * width[:, None]
            values, V = np.linalg.eigh(S / unit)
            return (V * np.maximum(values, 1)[:, None]) @ V.mT * unit
        return S
    variances = S.diagonal(axis1=1, axis2=2)
    if covariance == "spherical":
        variances, least = variances.mean(axis=1, keepdims=True), least.mean(keepdims=True)
    return np.maximum(variances, least)[:, :, None] * np.eye(S.shape[1])


def column_variances(X: Array) -> Array:
    """Each column's variance without its wild values. If constant, the others' least, or 1."""
    X, origin = np.asfortranarray(X), middle(X)
    variances = np.where(is_wild(X), 0, X - origin).var(axis=0)
    real = varies(np.sqrt(variances), origin)
    return np.where(real, variances, variances[real].min() if real.any() else 1.0)
