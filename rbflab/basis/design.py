"""The design matrix Φ of a radial basis: one row per pattern, one column per function."""

from typing import Any

import numpy as np

from rbflab.basis.kernels import Kernel, kernel_named
from rbflab.blocks import fill_across_cores
from rbflab.checking import (
    Array,
    as_centers,
    as_numbers,
    as_points,
    column_names,
    in_column_order,
    positive,
)
from rbflab.limits import finite, refuses_overflow, require_memory


@np.errstate(all="ignore")
def design_matrix(
    X: Any, centers: Any, *, kernel: str = "gaussian", radius: Any = 1.0, bias: bool = True
) -> Array:
    """Φ[μ, m] = φ(‖x_μ − c_m‖ / r_m), after a first column of ones if `bias`.

    X is (P, n), `centers` is (N_c, n), and `radius` is one number or one per center.

    >>> from rbflab import design_matrix
    >>> design_matrix([0, 1, 2], centers=[0, 1]).round(3)
    array([[1.   , 1.   , 0.368],
           [1.   , 0.368, 1.   ],
           [1.   , 0.018, 0.368]])
    """
    centers = in_column_order(centers, column_names(X), "centers")
    X = as_points(X)
    centers = as_centers(centers, X)
    require_memory(len(X), len(centers), "Use fewer centers, or pass X a block at a time.")
    radius = as_radius(radius, len(centers))
    finite(np.log(1 / np.square(radius)))  # r² and 1/r² both fit in float64
    return radial_columns(X, centers, kernel_named(kernel), radius, bias)


@np.errstate(over="ignore", invalid="ignore")
def radial_columns(
    X: Array, centers: Array, kernel: Kernel, radius: float | Array, bias: bool = True
) -> Array:
    """`design_matrix` for arguments that are already checked."""
    first = int(bias)
    Phi = np.empty((len(X), first + len(centers)))
    Phi[:, :first] = 1

    def fill(share: slice) -> None:
        for rows, phi in kernel.blocks(X[share], centers, radius):
            Phi[share][rows, first:] = finite(phi) if kernel.grows else phi

    fill_across_cores(fill, len(X), len(centers))
    return Phi


@refuses_overflow
def radial_sum(
    X: Array, centers: Array, kernel: Kernel, radius: float | Array, weights: Array
) -> Array:
    """Σ_m w_m φ(‖x − c_m‖ / r_m) at each point, without ever holding all of Φ."""
    sums = np.empty((len(X), *weights.shape[1:]))

    def fill(share: slice) -> None:
        for rows, phi in kernel.blocks(X[share], centers, radius):
            sums[share][rows] = phi @ weights

    fill_across_cores(fill, len(X), len(centers))
    return sums


def as_radius(radius: Any, centers: int) -> float | Array:
    """One positive radius for all the centers, or one for each."""
    if np.isscalar(radius) or not np.iterable(radius):
        return positive(radius, "radius")
    radii = as_numbers(radius, "radius")
    if radii.shape != (centers,):
        raise ValueError(f"radius must be one number or {centers}, one per center: {radii.shape}.")
    positive(float(radii.min()), "every radius")
    return radii
