"""Gaussians as matrix products: every quadratic in x is linear in the entries of x̂x̂ᵀ, x̂ = (1, x).

So both steps of EM are one product with a table of those entries. Expanding (x − c)² this way
cancels for a Gaussian that is narrow and far from zero; `cancels` says which those are.
"""

from collections.abc import Iterator

import numpy as np

from rbflab.blocks import row_blocks
from rbflab.checking import Array

SAFE_OFFSET = 100.0  # within this many deviations of zero, x² − 2cx + c² keeps twelve digits


def worth_expanding(X: Array, gaussians: int) -> bool:
    """Whether the table of products costs less than taking x − c for each Gaussian."""
    return X.shape[1] < 3 * gaussians and len(X) * gaussians > 5000


def cancels(centers: Array, covariances: Array) -> np.ndarray:
    """Which Gaussians are, in some direction, too narrow for their distance from zero."""
    variances = np.abs(covariances.diagonal(axis1=1, axis2=2))
    size = np.maximum(np.hypot(centers, np.sqrt(variances)), np.finfo(float).tiny)
    relative = covariances / size[:, None] / size[:, :, None]
    return np.linalg.eigvalsh(relative)[:, 0] < SAFE_OFFSET**-2


def quadratic_forms(X: Array, H: Array) -> Array:
    """x̂ᵀ H_j x̂ as a (k, P) table, for X of shape (P, n) and symmetric H, (k, n + 1, n + 1)."""
    a, b = np.triu_indices(H.shape[1])
    coefficients = H[:, a, b] * np.where(a == b, 1, 2)
    table = np.empty((len(H), len(X)))
    for rows, products in _products(X):
        np.matmul(coefficients, products, out=table[:, rows])
    return table


def weighted_products(X: Array, shares: Array) -> Array:
    """Σ_μ shares[j, μ] x̂_μ x̂_μᵀ for each of the k rows of `shares`: (k, n + 1, n + 1)."""
    side = X.shape[1] + 1
    a, b = np.triu_indices(side)
    M = np.empty((len(shares), side, side))
    M[:, a, b] = M[:, b, a] = sum(shares[:, rows] @ products.T for rows, products in _products(X))
    return M


def _products(X: Array) -> Iterator[tuple[slice, Array]]:
    """The upper triangle of x̂x̂ᵀ, with a column per point, for one block of points at a time."""
    n = X.shape[1]
    entries = (n + 1) * (n + 2) // 2
    blocks = row_blocks(len(X), min(entries, 64))
    buffer = np.ones((entries, len(X[blocks[0]])))
    for rows in blocks:
        products = buffer[:, : len(X[rows])]
        x, filled = products[1 : n + 1], n + 1
        x[:] = X[rows].T
        for a in range(n):
            np.multiply(x[a], x[a:], out=products[filled : filled + n - a])
            filled += n - a
        yield rows, products
