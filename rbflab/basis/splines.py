"""Bases of piecewise polynomials on a line. Each returns Φ, with one row per value of x.

Every basis here spans the constant, so none needs a bias column.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from rbflab.basis.polynomials import as_degree
from rbflab.blocks import row_blocks
from rbflab.checking import Array, as_points, count
from rbflab.limits import finite, refuses_overflow, require_memory
from rbflab.progress import announced

FEWER_KNOTS = "Use fewer knots, or SmoothingSpline, which forms no large matrix."


@refuses_overflow
def piecewise_polynomial_basis(
    x: Any, knots: Any, *, degree: int = 3, continuity: int = -1
) -> Array:
    """1, x, …, x^degree, then (x − ξ)₊^j at each interior knot ξ, for continuity < j ≤ degree.

    `continuity` is the highest derivative that must match at the knots: 0 joins the pieces, 1
    their slopes too, and −1 lets them jump. A point on a knot belongs to the piece on its right.
    For P values of x and K knots, Φ is (P, degree + 1 + K · (degree − continuity)).

    >>> from rbflab import piecewise_polynomial_basis
    >>> piecewise_polynomial_basis([0, 1, 3], knots=[1], degree=1)
    array([[1., 0., 0., 0.],
           [1., 1., 1., 0.],
           [1., 3., 1., 2.]])
    """
    x, knots = as_line(x), as_knots(knots, least=0)
    degree = as_degree(degree)
    if count(continuity, "continuity", least=-1) > degree:
        raise ValueError(f"continuity must be at most the degree, {degree}, not {continuity}.")
    require_memory(len(x), (len(knots) + 1) * (degree + 1), FEWER_KNOTS)
    free = range(continuity + 1, degree + 1)  # the derivatives that may jump
    columns = np.empty((degree + 1 + len(knots) * len(free), len(x)))
    columns[: degree + 1] = np.vander(x, degree + 1, increasing=True).T
    truncated = columns[degree + 1 :].reshape(len(knots), len(free), len(x))
    for some in row_blocks(len(knots), len(x)):
        right, distance = x >= knots[some, None], np.abs(x - knots[some, None])
        for i, j in enumerate(free):
            np.multiply(right, distance**j, out=truncated[some, i])
    return columns.T


def truncated_power_basis(x: Any, knots: Any, *, degree: int = 3) -> Array:
    """1, x, …, x^degree, then (x − ξ)₊^degree at each interior knot ξ.

    Easy to read, but badly conditioned with many knots or far from x = 0. `b_spline_basis` spans
    the same splines without either fault. For P values of x and K knots, Φ is (P, degree + 1 + K).

    >>> from rbflab import truncated_power_basis
    >>> truncated_power_basis([0, 3], knots=[1], degree=2)
    array([[1., 0., 0., 0.],
           [1., 3., 9., 4.]])
    """
    degree = as_degree(degree)
    return piecewise_polynomial_basis(x, knots, degree=degree, continuity=degree - 1)


def b_spline_basis(x: Any, knots: Any, *, degree: int = 3) -> Array:
    """The K + degree − 1 B-splines on K knots, which include both boundary knots.

    Each row sums to 1. Beyond the boundary knots, the first and last polynomial pieces continue.
    Degree 0 marks each interval, and degree d blends neighbors of degree d − 1, as in
    B_k ← ω_k B_k + (1 − ω_k₊₁) B_k₊₁ with ω_k = (x − ξ_k) / (ξ_k₊d − ξ_k).

    >>> from rbflab import b_spline_basis
    >>> b_spline_basis([0.25, 1.5], knots=[0, 1, 2], degree=1)
    array([[0.75, 0.25, 0.  ],
           [0.  , 0.5 , 0.5 ]])
    """
    x, knots = as_line(x), as_knots(knots)
    degree = as_degree(degree)
    require_memory(len(x), len(knots) + degree - 1, FEWER_KNOTS)
    padded = np.pad(knots, degree, mode="edge")
    with announced("Evaluating the B-splines", 50 * len(x) * degree**2):
        Phi = scipy.interpolate.BSpline.design_matrix(x, padded, degree, extrapolate=True)
    finite(Phi.data)
    return Phi.toarray()


@refuses_overflow
def natural_spline_basis(x: Any, knots: Any) -> Array:
    """Cubic splines that are straight beyond the boundary knots: one column for each knot.

    `knots` includes both boundary knots. The columns are local, and each row sums to 1.
    They are the mixtures of cubic B-splines with f″ = 0 at both ends; Φ is (P, K).

    >>> from rbflab import natural_spline_basis
    >>> natural_spline_basis([0.25, 2], knots=[0, 1]).round(2)
    array([[ 0.75,  0.25],
           [-1.  ,  2.  ]])
    """
    x, knots = as_line(x), as_knots(knots)
    require_memory(len(x), len(knots), FEWER_KNOTS)
    splines = cubic_splines(knots, natural=True)
    Phi = splines(x.clip(knots[0], knots[-1]))
    for end, beyond in [(knots[0], x < knots[0]), (knots[-1], x > knots[-1])]:
        Phi[beyond] += np.outer(x[beyond] - end, splines(end, nu=1))
    return Phi


def cubic_splines(knots: Array, *, natural: bool) -> scipy.interpolate.BSpline:
    """All the cubic B-splines on checked knots, or their natural combinations, as one function."""
    require_memory(len(knots), len(knots), FEWER_KNOTS)
    t = np.pad(knots, 3, mode="edge")
    mix = np.eye(len(knots) + 2)  # column m holds the B-spline weights of function m
    if natural and len(knots) == 2:
        mix = np.array([[3, 0], [2, 1], [1, 2], [0, 3]]) / 3
    elif natural:
        # f″ = 0 at an end fixes the second weight from that end as an average of its neighbors.
        for (end, second, third), k in [((0, 1, 2), knots), ((-1, -2, -3), knots[::-1])]:
            near, far = k[1] - k[0], k[2] - k[0]
            mix[second] = (far * mix[end] + near * mix[third]) / (near + far)
        mix = np.delete(mix, [1, -2], axis=1)
    return scipy.interpolate.BSpline(t, mix, 3)


def as_line(x: Any, name: str = "x") -> Array:
    """`x` as a flat array of points on a line."""
    points = as_points([x] if np.isscalar(x) else x, name)
    if points.shape[1] != 1:
        raise ValueError(f"{name} must be one column of numbers, but it has {points.shape[1]}.")
    return points[:, 0]


def as_knots(knots: Any, *, least: int = 2) -> Array:
    """At least `least` distinct knots, in ascending order."""
    knots = np.sort(as_line(knots, "knots")) if np.asarray(knots, object).size else np.empty(0)
    if len(knots) < least:
        raise ValueError(
            f"knots needs at least {least} positions, the two boundary knots; it has {len(knots)}."
        )
    if len(repeated := knots[1:][knots[1:] == knots[:-1]]):
        raise ValueError(f"knots has {repeated[0]:g} more than once; pass np.unique(knots).")
    if least:  # these are B-splines' knots, whose formulas divide by the distances between them
        finite(2 * (float(knots[-1]) - float(knots[0])))
    return knots
