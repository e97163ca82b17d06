"""The fast contours draw what matplotlib's own would."""

import numpy as np
import pytest

from rbflab.display import style
from rbflab.display.plots import plane_grid
from rbflab.display.stage import Stage
from rbflab.scenes.contours import contour_bands, contour_lines

X, Y, _ = plane_grid((-1, 1), (-1, 1), 30)
LEVELS = np.linspace(-1, 1, 6)


def picture(paint):
    def build(figure):
        ax = figure.subplots()
        ax.set(xlim=(-1, 1), ylim=(-1, 1))
        return lambda: paint(ax)

    return np.asarray(Stage(build, (2, 2)).frame({})[0], dtype=float)


@pytest.mark.parametrize("height", [0.1, 3], ids=["empty bands", "beyond the levels"])
def test_bands_match_contourf(height):
    z = height * np.cos(6 * np.hypot(X, Y))  # rings, so that the bands have holes
    ours = picture(lambda ax: contour_bands(ax, X, Y, z, LEVELS, style.MAGNITUDE))
    theirs = picture(
        lambda ax: ax.contourf(X, Y, z.clip(-0.99, 0.99), LEVELS, cmap=style.MAGNITUDE)
    )
    assert np.abs(ours - theirs).mean() < 1


def test_lines_follow_the_level_and_skip_one_that_is_never_reached():
    drawn = []

    def paint(ax):
        contour_lines(ax, X, Y, np.hypot(X, Y), [0.5, 9])
        drawn.extend(ax.collections[0].get_segments())

    picture(paint)
    (circle,) = drawn
    assert np.hypot(*circle.T) == pytest.approx(0.5, abs=0.005)
