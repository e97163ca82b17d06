"""Radii from the spacing of the centers."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from rbflab.checking import Array, as_points, positive, squarable
from rbflab.limits import refuses_overflow


@refuses_overflow
def nearest_neighbor_radii(
    centers: Any, *, factor: float = 1.0, shared: bool = False
) -> float | Array:
    """r_m = α · (distance from c_m to the nearest other center), with α = `factor`.

    `centers` is (N_c, n) and the radii are (N_c,); with `shared`, their mean, as one number.
    A copy of a center is not its neighbor.

    >>> from rbflab import nearest_neighbor_radii
    >>> nearest_neighbor_radii([0, 1, 3, 7]).tolist()
    [1.0, 1.0, 2.0, 4.0]
    """
    centers = squarable(as_points(centers, "centers"), "centers")
    factor = positive(factor, "factor")
    distinct, which = np.unique(centers, axis=0, return_inverse=True)
    if len(distinct) == 1:
        raise ValueError(
            "Nearest-neighbor radii need at least 2 distinct centers, but there is only 1. "
            "Use more centers, or give the radius as a number."
        )
    tree = KDTree(distinct, leafsize=10 + distinct.shape[1] ** 2)  # many dimensions prune little
    nearest = tree.query(distinct, k=[2])[0][which.ravel(), 0]
    return factor * float(nearest.mean()) if shared else factor * nearest
