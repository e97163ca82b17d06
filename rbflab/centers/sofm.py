"""Kohonen's self-organizing feature map: the winner drags its neighbors on a grid along."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rbflab.basis.kernels import FAR
from rbflab.blocks import row_blocks
from rbflab.centers.clustering import (
    Clustering,
    fraction,
    pattern_count,
    shuffled_passes,
    start_path,
)
from rbflab.centers.nearest import handicaps
from rbflab.centers.starts import points_and_start, random_centers
from rbflab.checking import Array, Indices, count, positive
from rbflab.distances import squared_distances
from rbflab.limits import require_memory
from rbflab.progress import progress

Schedule = float | Callable[[float], float]  # a constant, or a function of t/T in [0, 1)

MOST_AXES = 32  # a table of pairs of places has twice as many, and NumPy allows 64


def shrinking(first: float, last: float) -> Callable[[float], float]:
    """The schedule that goes from `first` to `last` by the same factor at every step."""
    return lambda done: first * (last / first) ** done


def gaussian_neighborhood(s_squared: Array) -> Array:
    """h = exp(−s²/2), at s = d/r radii from the winner. Unlike the kernel, it has the 2."""
    return np.exp(-np.minimum(s_squared / 2, FAR))


def sofm(
    X: Any,
    shape: Any,
    *,
    iterations: int | None = None,
    step_size: Schedule | None = None,
    radius: Schedule | None = None,
    neighborhood: Callable[[Array], Array] = gaussian_neighborhood,
    start: Any = None,
    seed: int = 0,
    keep_path: bool = False,
) -> Clustering:
    """Move every center by ε h (x − c), where h = exp(−d²/2r²) at d grid steps from the winner.

    `X` is (P, n). `shape` is the length of a chain or the sides of a grid; the centers come
    back in rows, so `.centers.reshape(*shape, n)` is the grid. `iterations` counts patterns
    presented, in shuffled passes: by default 100 a center, and at least 2000.

    `step_size` (ε) and `radius` (r) are constants or functions of the share of training done.
    By default ε falls from 0.9 to 0 and r shrinks from half the longest side to 0.1.
    `neighborhood` gives another h as a function of (d/r)². `start` is (N_c, n), by default random
    rows of `X`. A center that wins nothing is not reseeded, since that would tear the map.

    The winner of this one pattern moves halfway, and its neighbor exp(−½) of halfway:

    >>> from rbflab import sofm
    >>> result = sofm([0], 2, start=[2, 10], step_size=0.5, radius=1, iterations=1)
    >>> result.centers.round(2).tolist()
    [[1.0], [6.97]]
    """
    sides = [count(side, "shape") for side in (shape if np.ndim(shape) and len(shape) else [shape])]
    count(len(sides), "The number of sides in shape", most=MOST_AXES)
    size = math.prod(sides)
    T = max(2000, 100 * size) if iterations is None else pattern_count(iterations)
    start = random_centers(X, size, seed=seed) if start is None else start
    X, start = points_and_start(X, start, seed, "start")
    if len(start) != size:
        raise ValueError(f"A map of shape {shape} has {size} centers, but start has {len(start)}.")
    path = start_path(start, T) if keep_path else None
    epsilons = _values(step_size, lambda done: 0.9 * (1 - done), T, fraction, "step_size")
    radii = _values(radius, shrinking(max(sides) / 2, 0.1), T, positive, "radius")

    d_squared, which = _squared_grid_distances(sides)
    places, handicap = list(np.ndindex(*sides)), handicaps(size)
    C = start.T.copy()  # one column per center, so that NumPy's inner loops are long
    ones, order = np.ones(len(C)), shuffled_passes(len(X), T, seed)
    blocks = row_blocks(T, len(d_squared) + len(C), 2**13)
    with np.errstate(over="ignore", invalid="ignore"):
        for t in progress(blocks, "Training the map", len(blocks)):
            r = radii[t, None]
            steps = epsilons[t, None] * neighborhood(d_squared / r / r)  # εh, at each distance
            for x, step in zip(X[order[t], :, None], steps):
                pull = x - C
                winner = (ones.dot(pull * pull) * handicap).argmin()
                pull *= step.take(which[places[winner]]).ravel()
                C += pull
                if path:
                    path.append(C.T.copy())
    if not np.abs(C).max() < 1e150:
        raise np.linalg.LinAlgError(
            "The centers flew off to infinity. Use a neighborhood that stays between 0 and 1."
        )
    return Clustering.of(X, C.T.copy(), T, path)


def topographic_error(X: Array, centers: Array, shape: int | tuple[int, ...]) -> float:
    """The share of patterns whose two nearest centers do not touch on the grid, even diagonally."""
    two_nearest = squared_distances(X, centers).argsort(axis=1, kind="stable")[:, :2]
    places = np.array(np.unravel_index(two_nearest, shape))  # (grid axes, P, 2)
    return float((np.ptp(places, axis=2).max(axis=0) > 1).mean())


def _values(
    given: Schedule | None, default: Schedule, T: int, check: Callable[..., float], name: str
) -> Array:
    """A schedule's value at each of T steps."""
    schedule = default if given is None else given
    if not callable(schedule):
        return np.full(T, check(schedule, name))
    values = np.fromiter((schedule(t / T) for t in range(T)), float, T)
    for extreme in (values.min(), values.max()) if T else ():
        check(float(extreme), name)
    return values


def _squared_grid_distances(sides: list[int]) -> tuple[Array, Indices]:
    """The distinct values of d² on the grid, and for any two places, which of them it is."""
    require_memory(math.prod(2 * side - 1 for side in sides), 1, "Use a grid with fewer axes.")
    offsets = np.ix_(*(np.arange(1.0 - side, side) for side in sides))
    table = np.asarray(sum(offset**2 for offset in offsets))
    distinct = np.unique(table)
    windows = sliding_window_view(distinct.searchsorted(table), sides)  # views of one small table
    return distinct, np.flip(windows, tuple(range(len(sides))))
