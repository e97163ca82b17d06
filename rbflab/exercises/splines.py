"""Exercises on splines and penalties."""

import numpy as np

from rbflab.checking import Array
from rbflab.exercises.framework import exercise


@exercise(
    hint="Loop over the interior knots, knots[1:-1]. For each, compute the three truncated cubes "
    "with np.maximum(x - knot, 0) ** 3. There are as many columns as knots.",
    cases=lambda rng: [
        (np.array([-1.0, 0.5, 2.0, 4.0]), np.array([0.0, 1.0, 3.0])),
        (rng.uniform(-1, 6, 9), np.array([0.0, 0.5, 2.0, 3.0, 4.5])),
    ],
)
def natural_truncated_basis(x: Array, knots: Array) -> Array:
    first, last = knots[0], knots[-1]
    columns = [np.ones(len(x)), x]
    for knot in knots[1:-1]:
        a = (last - knot) / (last - first)
        cubes = [np.maximum(x - xi, 0) ** 3 for xi in (knot, first, last)]
        columns.append(cubes[0] - a * cubes[1] - (1 - a) * cubes[2])
    return np.column_stack(columns)


@natural_truncated_basis.mistake("The columns 1 and x are missing; they come first.")
def _(x: Array, knots: Array) -> Array:
    return natural_truncated_basis.reference(x, knots)[:, 2:]


@natural_truncated_basis.mistake(
    "a and 1 − a are swapped. The x² terms cancel only if ξ_k = a ξ_1 + (1 − a) ξ_K."
)
def _(x: Array, knots: Array) -> Array:
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    a = (knots[1:-1] - knots[0]) / (knots[-1] - knots[0])
    return np.column_stack([x**0, x, cubes[:, 1:-1] - a * cubes[:, :1] - (1 - a) * cubes[:, -1:]])


@natural_truncated_basis.mistake("The cubes are not truncated: each must be 0 left of its knot.")
def _(x: Array, knots: Array) -> Array:
    cubes = (x[:, None] - knots) ** 3
    a = (knots[-1] - knots[1:-1]) / (knots[-1] - knots[0])
    return np.column_stack([x**0, x, cubes[:, 1:-1] - a * cubes[:, :1] - (1 - a) * cubes[:, -1:]])


@exercise(
    hint="np.diff(np.eye(P), 2, axis=0) is the matrix D whose rows are 1, −2, 1. The penalty is "
    "‖Dw‖², so what is Ω? Here Φ is the identity.",
    cases=lambda rng: [(np.array([0.0, 3.0, 0.0]), 0.5), (rng.normal(size=8), 4.0)],
)
def difference_smoother(y: Array, penalty: float) -> Array:
    identity = np.eye(len(y))
    D = np.diff(identity, 2, axis=0)
    Omega = D.T @ D
    return np.asarray(np.linalg.solve(identity + penalty * Omega, y))


@difference_smoother.mistake("Those are first differences, which penalize slope, not curvature.")
def _(y: Array, penalty: float) -> Array:
    D = np.diff(np.eye(len(y)), axis=0)
    return np.asarray(np.linalg.solve(np.eye(len(y)) + penalty * D.T @ D, y))


@difference_smoother.mistake("With Ω = I every value shrinks toward 0. Here Ω is DᵀD.")
def _(y: Array, penalty: float) -> Array:
    return y / (1 + penalty)


@difference_smoother.mistake("You multiplied y by I + λΩ; solve the system with it instead.")
def _(y: Array, penalty: float) -> Array:
    D = np.diff(np.eye(len(y)), 2, axis=0)
    return y + penalty * D.T @ D @ y
