"""The LBG algorithm, also known as Lloyd's iteration or batch k-means."""

from typing import Any

import numpy as np
from scipy.sparse import csc_array

from rbflab.centers.clustering import Clustering, reseed_dead_centers
from rbflab.centers.nearest import squared_errors
from rbflab.centers.starts import points_and_start
from rbflab.centers.winners import Winners
from rbflab.checking import Array, Indices, count, positive
from rbflab.distances import squared_lengths
from rbflab.progress import progress
from rbflab.scaling import middle


def lbg(
    X: Any,
    centers: Any,
    *,
    iterations: int = 300,
    tol: float = 0.0,
    seed: int = 0,
    keep_path: bool = False,
) -> Clustering:
    """Move every center to the mean of the patterns that it wins, until none changes sides.

    That is c_m ← Σ x_μ / P_m over its P_m patterns, which lowers the distortion, the mean of
    min_m ‖x − c_m‖². `X` is (P, n). `centers` is the start (N_c, n), or a count for
    `spread_centers` to place. A center that wins nothing is reseeded. The run ends early after
    `iterations`, or once a move lowers the distortion by less than the fraction `tol`.

    >>> from rbflab import lbg
    >>> result = lbg([0, 2, 10, 12], [0, 2])
    >>> result.centers.tolist(), result.labels.tolist(), result.distortion
    ([[1.0], [11.0]], [0, 0, 1, 1], 1.0)
    """
    iterations = count(iterations, "iterations", least=0)
    tol = positive(tol, "tol", or_zero=True)
    X, centers = points_and_start(X, centers, seed)
    path = [centers.copy()] if keep_path else None
    origin = middle(X)
    Z = X - origin

    winners = Winners(X, centers)
    changed, total_error = True, np.inf
    for done in progress(range(iterations + 1), "LBG", iterations + 1):
        while not (sizes := np.bincount(winners.labels, minlength=len(centers))).all():
            reseed_dead_centers(X, centers)
            winners = Winners(X, centers)
        if not changed or done == iterations:
            break

        before, centers = centers, origin + _sums(Z, winners.labels, len(sizes)) / sizes[:, None]
        changed = winners.follow(centers)
        if path:
            path.append(centers.copy())
        if tol and (gain := sizes @ squared_lengths(centers - before)) < tol * total_error:
            # The error only falls, so it need be measured only when its last value says to stop.
            total_error = squared_errors(X, centers, winners.labels).sum()
            changed = changed and gain >= tol * total_error
    return Clustering.of(X, centers, done, path, winners.labels)


def _sums(X: Array, labels: Indices, centers: int) -> Array:
    """M X, where the membership matrix M (N_c, P) has a 1 wherever a center wins a pattern."""
    P, n = X.shape
    if n <= 3:
        return np.array([np.bincount(labels, column) for column in X.T], dtype=float).T
    return csc_array((np.ones(P), labels, np.arange(P + 1)), shape=(centers, P)) @ X
