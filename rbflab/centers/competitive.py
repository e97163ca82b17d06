"""Competitive learning: each pattern in turn pulls its nearest center toward itself."""

from typing import Any

import numpy as np

from rbflab.centers.clustering import (
    Clustering,
    fraction,
    pattern_count,
    reseed_dead_centers,
    shuffled_passes,
    start_path,
)
from rbflab.centers.nearest import handicaps
from rbflab.centers.starts import points_and_start, require_distinct
from rbflab.checking import Indices
from rbflab.progress import progress


def competitive_learning(
    X: Any,
    centers: Any,
    *,
    step_size: float | None = None,
    iterations: int | None = None,
    order: Any = None,
    leak: float = 0.0,
    reseed: bool = True,
    seed: int = 0,
    keep_path: bool = False,
) -> Clustering:
    """Move the winner of each pattern x by ε (x − c).

    `X` is (P, n). `centers` is the start (N_c, n), or a count for `spread_centers` to place.
    `step_size` is ε, at most 1; None gives each center 1/(its own wins), which is k-means.
    `iterations` counts patterns presented, by default 100 a center and at least one pass. They
    come in shuffled passes, or as the row numbers in `order`, repeated as needed.

    There are two cures for dead centers: `reseed` moves them onto the data after each pass, and
    `leak` lets every loser take that fraction of the winner's ε.

    >>> from rbflab import competitive_learning
    >>> competitive_learning([2, 8], [0, 10], step_size=0.5, order=[0, 1, 0]).centers.tolist()
    [[1.5], [9.0]]
    """
    X, centers = points_and_start(X, centers, seed)
    if step_size is not None:
        step_size = fraction(step_size, "step_size")
    leak = fraction(leak, "leak", or_zero=True)
    if reseed:
        require_distinct(X, len(centers))
    rows = _rows_to_present(len(X), len(centers), iterations, order, seed)

    wins, handicap = [0] * len(centers), handicaps(len(centers))
    path = start_path(centers, len(rows)) if keep_path else None
    C = centers.T.copy()  # one column per center, so that NumPy's inner loops are long
    ones, patterns = np.ones(len(C)), X[:, :, None]
    for t, row in enumerate(progress(rows, "Competing", len(rows)), 1):
        pull = patterns[row] - C
        winner = (ones.dot(pull * pull) * handicap).argmin()
        wins[winner] += 1
        epsilon = step_size or 1 / wins[winner]
        if leak:
            C += leak * epsilon * pull
        C[:, winner] += (1 - leak) * epsilon * pull[:, winner]
        if reseed and (t % len(X) == 0 or t == len(rows)):
            for m in reseed_dead_centers(X, C.T):
                wins[m] = 0
        if path:
            path.append(C.T.copy())
    return Clustering.of(X, C.T.copy(), len(rows), path)


def _rows_to_present(P: int, centers: int, iterations: Any, order: Any, seed: int) -> Indices:
    if iterations is not None:
        iterations = pattern_count(iterations)
    if order is None:
        return shuffled_passes(P, max(P, 100 * centers) if iterations is None else iterations, seed)
    rows = np.asarray(order)
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or not np.isin(rows, np.arange(P)).all():
        raise ValueError(f"order must be a list of row numbers of X, from 0 to {P - 1}.")
    return rows if iterations is None else np.resize(rows, iterations)
