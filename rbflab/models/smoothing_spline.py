"""The cubic smoothing spline: a knot at every x, and a penalty on curvature."""

from __future__ import annotations

from bisect import bisect
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
import scipy

from rbflab.basis.curvature import spline_curvature
from rbflab.basis.splines import as_line, natural_spline_basis
from rbflab.checking import Array, Indices, as_targets, is_auto, one_of, positive, squarable
from rbflab.estimator import Regressor
from rbflab.limits import finite, refuses_overflow
from rbflab.models.search_rows import every_row, learning_rows, original_rows
from rbflab.weights import selection
from rbflab.weights.banded import BandedVariance, banded_spline
from rbflab.weights.smoother import LinearSmoother

DENSE_ENTRIES = 15_000  # the largest Φ that is worth factorizing


class SmoothingSpline(Regressor):
    """The function of one input that minimizes Σ (y − f(x))² + λ ∫ (f″)² dx, in x's own units.

    λ is `penalty`, or is found from the degrees of freedom `df`, or else is chosen by GCV. The x
    may be tied and in any order. Beyond the data the spline is a straight line. Fitting sets
    `penalty_`, `df_`, `gcv_` and `spline_`, a SciPy `PPoly` with derivatives and integrals.
    With λ chosen by GCV, a wild target that its neighbors do not confirm is left out, and its
    row is listed in `left_out_`.

    >>> from rbflab import SmoothingSpline
    >>> x, y = [0, 1, 2], [0, 3, 0]
    >>> SmoothingSpline(penalty=0).fit(x, y).predict([0.5, 1]).round(4)  # through the points
    array([2.0625, 3.    ])
    >>> SmoothingSpline(df=2).fit(x, y).predict([0.5, 1]).round(2)  # the regression line
    array([1., 1.])
    """

    left_out_: Indices = np.empty(0, dtype=np.intp)

    def __init__(self, *, penalty: float | str = "auto", df: float | None = None) -> None:
        self.penalty = penalty
        self.df = df

    @refuses_overflow
    def fit(self, x: Any, y: Any) -> Self:
        """Fit to x and y, each of shape (P,) or (P, 1)."""
        line = as_line(x)
        f = as_line(squarable(as_targets(y, len(line), of="x"), "y"), "y")
        tunes_itself = is_auto(self.penalty) and self.df is None
        kept, left_out = learning_rows(line[:, None], f) if tunes_itself else every_row()
        data = _Data(line[kept], f[kept])
        if isinstance(self.penalty, str):
            one_of(self.penalty, ["auto"], "penalty, unless a number,")
            penalty = data.best_penalty() if self.df is None else data.penalty_for_df(self.df)
        elif self.df is None:
            penalty = positive(self.penalty, "penalty", or_zero=True)
        else:
            raise ValueError("Give penalty or df, not both: each determines the other.")

        self.spline_, self._rss, self.df_ = data.banded_fit(penalty)
        self.penalty_, self.left_out_, self._data = penalty, left_out, data
        self.gcv_ = float(selection.gcv(self._rss, self.df_, len(data.x)))
        self._remember_columns(x)
        return self

    def predict(self, x: Any) -> Array:
        """The spline at each x."""
        x = self._new_points(x, "x")[:, 0]
        return finite(self.spline_(x))

    @refuses_overflow
    def standard_error(self, x: Any, new_observation: bool = False) -> Array:
        """The standard error of the fitted value at each x, or of a new observation there."""
        x, data = self._new_points(x, "x")[:, 0], self._data
        if data.smoother and len(x) * len(data.knots) <= 100 * DENSE_ENTRIES:
            Phi = natural_spline_basis(x, data.knots)
            return data.smoother.at(self.penalty_).standard_error(Phi, new_observation)
        noise = selection.noise_variance(self._rss, self.df_, len(data.x))
        gain = BandedVariance(data.knots, data.counts, self.penalty_)(x)
        return np.sqrt(noise * (gain + new_observation))

    def __getstate__(self) -> dict[str, Any]:
        # A pickled PPoly does not open under another version of SciPy, so it is made again.
        return {name: value for name, value in vars(self).items() if name != "spline_"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_data" in state:
            self.spline_ = self._data.banded_fit(self.penalty_)[0]


class _Data:
    """The data, gathered on their distinct values of x, and the searches for a penalty."""

    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y = x.copy(), y.copy()
        self.knots, which, counts = np.unique(x, return_inverse=True, return_counts=True)
        if len(self.knots) < 2:
            raise ValueError(f"x needs at least 2 distinct values, but all of them are {x[0]:g}.")
        self.span, self.least_gap = np.ptp(self.knots), np.diff(self.knots).min()
        if not 1e-60 < self.span < 1e60:
            raise ValueError(
                "λ goes as the cube of x's span, which must lie within 1e±60. Change its units."
            )
        self.counts, self.level = counts.astype(float), y.mean()
        self.means = np.bincount(which, y - self.level) / counts
        self.scatter = np.sum((y - self.level - self.means[which]) ** 2)  # among the ties

    @cached_property
    def smoother(self) -> LinearSmoother | None:
        """One factorization for all penalties, if Φ is small and no knots crowd together."""
        if len(self.x) * len(self.knots) > DENSE_ENTRIES or self.least_gap < 1e-3 * self.span:
            return None
        Phi = natural_spline_basis(self.x, self.knots)
        return LinearSmoother(Phi, self.y - self.level, spline_curvature(self.knots))

    def banded_fit(self, penalty: float) -> tuple[scipy.interpolate.PPoly, float, float]:
        """The spline, its residual sum of squares and its degrees of freedom."""
        spline, df = banded_spline(self.knots, self.counts, self.means, penalty)
        rss = self.scatter + self.counts @ (self.means - spline.c[-1, 1:]) ** 2
        spline.c[-1] += self.level
        return spline, float(rss), df

    def rss_and_df(self, penalty: float) -> tuple[float, float]:
        """By whichever route is quicker."""
        if self.smoother:
            fit = self.smoother.at(penalty)
            return fit.rss, fit.df
        return self.banded_fit(penalty)[1:]

    def penalty_range(self) -> tuple[float, float]:
        """From a spline through every knot to a straight line."""
        gap = max(self.least_gap, 1e-20 * self.span)
        return 1e-8 * gap**3, 1e3 * len(self.x) * self.span**3

    def penalty_for_df(self, df: float) -> float:
        return selection.penalty_for_df(
            lambda penalty: self.rss_and_df(penalty)[1], positive(df, "df"), *self.penalty_range()
        )

    def best_penalty(self) -> float:
        """The minimum of GCV, preferring a valley with df < ¾P to anything rougher.

        Close to interpolation the score rests on the few closest pairs of points, and by chance
        it can dip below the true valley. So that end is searched only if the score leads there.
        """
        rows = original_rows(self.x[:, None], self.y)
        if len(rows) < len(self.x):  # copies multiply the RSS, so the penalty must keep up
            return _Data(self.x[rows], self.y[rows]).best_penalty() * len(self.x) / len(rows)

        fit, P = cache(self.rss_and_df), len(self.x)
        grid = selection.penalty_grid(*self.penalty_range(), per_decade=2)
        # df falls as the penalty grows, so bisection finds how much of the grid is smooth enough.
        smooth = bisect(grid, 0.75 * P, key=lambda penalty: fit(penalty)[1])
        if 0 < smooth < len(grid):
            best = selection.minimize_gcv(fit, P, grid[:smooth])
            if best > grid[smooth - 1]:  # not the last stop
                return best
            grid = grid[max(smooth - 3, 0) :]
        return selection.minimize_gcv(fit, P, grid)
