"""The polynomial basis: every product of the inputs, up to a total degree."""

import math
from typing import Any

import numpy as np

from rbflab.checking import Array, as_points, count
from rbflab.limits import require_memory

MOST_DEGREE = 20_000  # of any polynomial or spline


def polynomial_basis(X: Any, degree: int) -> Array:
    """One row per pattern and one column per monomial: 1, x₁, x₂, x₁², x₁x₂, x₂², …

    X is (P, n), or (P,) for points on a line. There are (n + degree)! / (n! degree!) columns.

    >>> from rbflab import polynomial_basis
    >>> polynomial_basis([[2, 3]], degree=2)
    array([[1., 2., 3., 4., 6., 9.]])
    """
    X, degree = as_points(X), as_degree(degree)
    require_memory(len(X), monomial_count(X.shape[1], degree), "Lower the degree.")
    return monomials(X, degree)


@np.errstate(over="ignore", invalid="ignore")
def monomials(X: Array, degree: int) -> Array:
    """`polynomial_basis` for arguments that are already checked. Degree −1 has no columns."""
    n = X.shape[1]
    Phi = np.ones((len(X), monomial_count(n, degree) if degree >= 0 else 0), order="F")
    # The terms that start with x_i are x_i times those of one degree less in x_i, …, x_n alone.
    starts, filled = [0] * n, 1
    for _ in range(degree):
        end = filled
        for i in range(n):
            lower, starts[i] = Phi[:, starts[i] : end], filled
            filled += lower.shape[1]
            np.multiply(lower, X[:, i, None], out=Phi[:, starts[i] : filled])
    if not np.isfinite(Phi).all():
        raise ValueError(f"X to the power {degree} overflows. Scale X to about [-1, 1] first.")
    return Phi


def as_degree(degree: Any) -> int:
    """The degree of a polynomial or a spline."""
    return count(degree, "degree", least=0, most=MOST_DEGREE)


def monomial_count(n: int, degree: int) -> int:
    """The number of weights in a polynomial of n inputs, with its constant term."""
    return math.comb(n + as_degree(degree), n)
