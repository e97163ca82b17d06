"""Small drawing chores that many scenes share."""

import numpy as np

from rbflab.checking import Array


def plane_grid(
    xlim: tuple[float, float], ylim: tuple[float, float], side: int
) -> tuple[Array, Array, Array]:
    """A side × side grid, as two meshes for `contour` and as one row per point for a model."""
    x1, x2 = np.meshgrid(np.linspace(*xlim, side), np.linspace(*ylim, side))
    return x1, x2, np.column_stack([x1.ravel(), x2.ravel()])


def broken_line(curves: Array) -> Array:
    """Curves (k, points, 2) as the x and y of one line with gaps, which draws much faster."""
    return np.hstack([curves, np.full((len(curves), 1, 2), np.nan)]).reshape(-1, 2).T


def one_line(x: Array, y: Array) -> Array:
    """The same for curves given as the columns of y, against one x or a column of x for each."""
    return broken_line(np.stack(np.broadcast_arrays(x.T, y.T), axis=2))
