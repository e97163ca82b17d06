"""Radii from the spacing of the centers."""

from typing import Any

import numpy as np

from rbflab.blocks import row_blocks
from rbflab.checking import Array, as_points, positive
from rbflab.distances import distances


def nearest_neighbor_radii(
    centers: Any, *, factor: float = 1.0, shared: bool = False
) -> float | Array:
    """r_m = α · (distance from c_m to the nearest other center), with α = `factor`.

    With `shared`, their mean, as one number. A copy of a center is not its neighbor.
    """
    centers, factor = as_points(centers, "centers"), positive(factor, "factor")
    nearest = np.empty(len(centers))
    for rows in row_blocks(len(centers), len(centers)):
        apart = distances(centers[rows], centers)
        nearest[rows] = apart.min(axis=1, where=apart > 0, initial=np.inf)
    if np.isinf(nearest).any():
        raise ValueError(
            "Nearest-neighbor radii need at least 2 distinct centers, but there is only 1. "
            "Use more centers, or give the radius as a number."
        )
    return factor * float(nearest.mean()) if shared else factor * nearest
