"""Distances between points, with no digits lost to cancellation."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from rbflab.blocks import BLOCK_ENTRIES, row_blocks
from rbflab.checking import Array

PRODUCT_ENTRIES = 500_000  # up to this many multiplications, BLAS starts no threads of its own
CLOSE = 1 / 64  # where ‖x − c‖² is above this share of ‖x‖², the expansion keeps 13 digits


def distances(X: Array, centers: Array) -> Array:
    """‖x − c‖ with one row per point and one column per center."""
    return cdist(X, centers)


def squared_distances(X: Array, centers: Array) -> Array:
    """‖x − c‖² with one row per point and one column per center."""
    return cdist(X, centers, "sqeuclidean")


def squared_distance_blocks(
    X: Array, centers: Array, factor: float | Array = 1.0
) -> Iterator[tuple[slice, Array]]:
    """`factor` · ‖x − c‖² for one block of rows after another. Each overwrites the one before.

    From four dimensions on, ‖x‖² − 2xᵀc + ‖c‖² is several times faster, being a matrix product.
    It cancels for a point close to a center, so such a point is measured again from differences.
    """
    k, n = centers.shape
    if len(X) * k <= BLOCK_ENTRIES // 4:
        yield slice(0, len(X)), factor * squared_distances(X, centers)
        return
    blocks = row_blocks(len(X), k, min(BLOCK_ENTRIES, PRODUCT_ENTRIES // (n + 2)))
    buffer = np.empty((len(X[blocks[0]]), k))
    expand = (
        n >= 4
        and min(k, len(X)) >= 16
        and max(abs(X).max(), abs(centers).max()) * np.max(factor) ** 0.5 < 1e130
    )
    if expand:
        origin = centers.mean(axis=0)
        left, right = expansion(X - origin, centers - origin)
        right *= factor
        least = CLOSE * np.max(factor) * left[:, n]
    for rows in blocks:
        squares = buffer[: len(X[rows])]
        if expand:
            np.matmul(left[rows], right, out=squares)
            nearest = np.minimum.reduceat(squares.ravel(), np.arange(0, squares.size, k))
            if (close := ~(nearest > least[rows])).any():
                squares[close] = factor * squared_distances(X[rows][close], centers)
        else:
            cdist(X[rows], centers, "sqeuclidean", out=squares)
            squares *= factor
        yield rows, squares


def expansion(X: Array, centers: Array) -> tuple[Array, Array]:
    """[x, ‖x‖², 1] as rows and [−2c, 1, ‖c‖²] as columns, whose products are ‖x − c‖²."""
    left = np.column_stack([X, squared_lengths(X), np.ones(len(X))])
    return left, np.vstack([-2 * centers.T, np.ones(len(centers)), squared_lengths(centers)])


def squared_lengths(X: Array) -> Array:
    """‖x‖² for each row."""
    return np.einsum("ij,ij->i", X, X)


def rms(errors: Array) -> float:
    """The root mean square: the typical size of an error."""
    return float(np.sqrt(np.mean(errors**2)))


def distinct_rows(X: Array) -> np.ndarray:
    """The index of the first copy of each distinct point, in ascending order."""
    first = np.sort(X[:, 0])
    if (first[1:] != first[:-1]).all():  # with measured data, one column usually settles it
        return np.arange(len(X))
    order = np.lexsort(X.T)
    is_new = np.r_[True, (X[order[1:]] != X[order[:-1]]).any(axis=1)]
    return np.sort(order[is_new])
