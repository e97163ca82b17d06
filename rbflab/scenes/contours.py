"""Contours as plain collections. matplotlib's own spend 2 ms each on setting up their colors."""

from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import Colormap
from matplotlib.path import Path

from rbflab.checking import Array


def contour_bands(ax: Axes, x: Array, y: Array, z: Array, levels: Array, colors: Colormap) -> None:
    """Shade between evenly spaced levels. The two end bands also take all that is beyond them."""
    tracer: Any = contour_generator(x, y, z, fill_type="ChunkCombinedCode")
    bands = []
    for low, high in pairwise([-np.inf, *levels[1:-1], np.inf]):
        (outline,), (codes,) = tracer.filled(low, high)
        bands.append(Path(np.empty((0, 2)) if outline is None else outline, codes))
    shades = colors((np.arange(len(bands)) + 0.5) / len(bands))
    look: dict[str, Any] = dict(facecolors=shades, edgecolors="none", antialiaseds=False)
    ax.add_collection(PathCollection(bands, **look), autolim=False)


def contour_lines(ax: Axes, x: Array, y: Array, z: Array, levels: Any, **look: Any) -> None:
    """Draw the curves on which z equals one of the levels."""
    tracer = contour_generator(x, y, z, line_type="Separate")
    curves: list[Any] = [curve for level in levels for curve in tracer.lines(level)]
    ax.add_collection(LineCollection(curves, **look), autolim=False)
