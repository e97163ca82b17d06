"""Which center is nearest? Near-ties go to the lowest index, so round-off never decides."""

import numpy as np

from rbflab.blocks import row_blocks
from rbflab.checking import Array, Indices
from rbflab.distances import squared_distances, squared_lengths
from rbflab.progress import progress

TIE = 1e-9  # values that agree to this fraction count as equal


def first_smallest(values: Array) -> int:
    """The first index at which the non-negative `values` tie with their minimum."""
    return int((values <= values[values.argmin()] * (1 + TIE)).argmax())


def first_largest(values: Array) -> int:
    """The first index at which the non-negative `values` tie with their maximum."""
    return int((values >= values.max() * (1 - TIE)).argmax())


def handicaps(count: int) -> Array:
    """Factors just above 1, after which a plain `argmin` gives near-ties to the lowest index."""
    return 1 + TIE * np.arange(count)


def nearest_center(X: Array, centers: Array) -> Indices:
    """The index of the nearest of `centers` (N_c, n) for each row of `X` (P, n)."""
    labels = np.empty(len(X), np.intp)
    blocks = row_blocks(len(X), len(centers))
    for block in progress(blocks, "Finding the nearest centers", len(blocks)):
        squares = squared_distances(centers, X[block])
        labels[block] = (squares <= squares.min(axis=0) * (1 + TIE)).argmax(axis=0)
    return labels


def squared_errors(X: Array, centers: Array, labels: Indices) -> Array:
    """‖x − c‖² from each point to the center that `labels` gives it."""
    return squared_lengths(X - centers.take(labels, axis=0))
