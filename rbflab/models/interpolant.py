"""Interpolation: one radial function on every pattern, and a polynomial tail."""

from typing import Any, Self

import numpy as np
from numpy.linalg import LinAlgError
from scipy.spatial import KDTree

from rbflab.basis.design import radial_sum
from rbflab.basis.kernels import Kernel, kernel_named
from rbflab.basis.polynomials import monomial_count
from rbflab.blocks import row_blocks
from rbflab.centers.radii import nearest_neighbor_radii
from rbflab.checking import Array, as_examples, count, is_auto, positive, require_memory
from rbflab.distances import distinct_rows
from rbflab.estimator import Regressor
from rbflab.models.search_rows import trusted_rows
from rbflab.scaling import Scaling
from rbflab.weights.direct import EPSILON
from rbflab.weights.interpolation import Solution, System, Tail

TOLERANCE = 1e-6  # the largest miss that counts as exact, relative to the range of the targets


class Interpolant(Regressor):
    """f̃(x) = Σ_μ w_μ φ(‖x − x_μ‖ / r) + a polynomial, through every one of the data.

    kernel   one of the six names in `KERNELS`.
    radius   r. "auto" takes the one with the least leave-one-out error, or 1 for the linear,
             cubic and thin plate kernels, whose shape does not depend on it.
    penalty  λ, added to the diagonal: 0 is exact, and more is smoother. "auto" chooses it by
             leave-one-out error.
    degree   of the polynomial tail; −1 for none. "auto" is 1 for the cubic and the thin plate,
             which need it, and 0 (a bias) for the others.
    scale    whether to equalize the spreads of the columns before measuring distances.

    `fit` sets `centers_`, `weights_` (one row per center), `radius_`, `penalty_` and `degree_`.
    It raises LinAlgError rather than return an exact fit that misses its data.
    """

    def __init__(
        self,
        kernel: str = "thin_plate",
        *,
        radius: float | str = "auto",
        penalty: float | str = 0,
        degree: int | str = "auto",
        scale: bool = True,
    ) -> None:
        self.kernel = kernel
        self.radius = radius
        self.penalty = penalty
        self.degree = degree
        self.scale = scale

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to the points X, (P, n) or (P,), and the targets y, (P,) or (P, outputs)."""
        points, f = as_examples(X, y)
        kernel, radius, penalty, degree = self._settings()
        P, n = points.shape
        require_memory(P, P, "Use RBFNetwork, which needs far fewer centers than points.")
        require_memory(P, monomial_count(n, max(degree, 0)), "Lower the degree of the tail.")

        scaling = Scaling.of(points, self.scale)
        Z, F = scaling.apply(points), f.reshape(P, -1)
        rows = _without_repeats(Z, F) if penalty == 0 else np.arange(P)
        Z, F = Z[rows], F[rows]
        tail = Tail(Z, degree)
        try:
            if penalty != 0 and None in (radius, penalty):
                radius, penalty = _choose_on_trusted_rows(Z, F, kernel, radius, penalty, degree)
            if radius is None:
                radius = _best_radius(Z, F, kernel, penalty, tail)
            _, penalty, solution = _solve(Z, F, kernel, radius, penalty, tail)
        except LinAlgError as failure:
            raise LinAlgError(f"{failure} {_diagnosis(Z, rows, kernel, degree)}") from None

        self._kernel_name, self._scaling, self._tail = self.kernel, scaling, tail
        self._Z, self._F = Z, F
        self._tail_weights = solution.a.reshape(-1, *f.shape[1:])
        self.weights_ = kernel.sign * solution.w.reshape(-1, *f.shape[1:])
        self.centers_ = points[rows]
        self.radius_, self.penalty_, self.degree_ = radius, penalty, degree
        self._remember_columns(X, y)
        return self

    def predict(self, X: Any) -> Array:
        """f̃ at each point: shape (len(X),) or (len(X), outputs), like the targets."""
        points = self._new_points(X)
        Z = self._scaling.apply(points)
        values = radial_sum(
            Z, self._Z, kernel_named(self._kernel_name), self.radius_, self.weights_
        )
        for rows in row_blocks(len(Z), len(self._tail_weights)):
            values[rows] += self._tail.at(Z[rows]) @ self._tail_weights
        return values

    def leave_one_out_errors(self) -> Array:
        """For each center, its target minus the prediction of a fit to all the other centers."""
        self._require_fit()
        system = System(self._Z, kernel_named(self._kernel_name), self.radius_, self._tail)
        system.solve(self._F, self.penalty_)
        return system.leave_one_out(self._F).reshape(self.weights_.shape)

    def _settings(self) -> tuple[Kernel, float | None, float | None, int]:
        """The checked kernel, radius, penalty and degree; None is still to be chosen."""
        kernel = kernel_named(self.kernel)
        radius, penalty, degree = None if kernel.has_shape else 1.0, None, max(kernel.tail, 0)
        if not is_auto(self.radius):
            radius = positive(self.radius, 'radius, if not "auto",')
        if not is_auto(self.degree):
            degree = count(self.degree, 'degree, if not "auto",', least=-1)
        if not is_auto(self.penalty):
            penalty = positive(self.penalty, 'penalty, if not "auto",', or_zero=True)
        elif degree < kernel.tail:
            raise ValueError(
                f'penalty="auto" needs degree {kernel.tail} or more with the {self.kernel} kernel: '
                "with a shorter tail, a penalty need not smooth."
            )
        return kernel, radius, penalty, degree


def _solve(
    X: Array, F: Array, kernel: Kernel, radius: float, penalty: float | None, tail: Tail
) -> tuple[System, float, Solution]:
    """Solve at one radius, choosing the penalty if it is None, and refuse a fit that misses."""
    system = System(X, kernel, radius, tail)
    if penalty is None:
        penalty = system.best_penalty(F / _spread(F))
    solution = system.solve(F, penalty)
    if not (solution.miss <= _allowed_miss(F)).all():
        raise LinAlgError(f"Round-off makes this fit miss its data, by {solution.miss.max():.1g}.")
    return system, penalty, solution


def _choose_on_trusted_rows(
    X: Array, F: Array, kernel: Kernel, radius: float | None, penalty: float | None, degree: int
) -> tuple[float | None, float | None]:
    """If some rows are copies or wild, choose on the rest; otherwise leave the choices open."""
    rows = trusted_rows(X, F)
    if len(rows) == len(X):
        return radius, penalty
    # Copies multiply the squared error, so the penalty must keep up.
    times, X, F, tail = len(X) / len(rows), X[rows], F[rows], Tail(X[rows], degree)
    radius = radius or _best_radius(X, F, kernel, penalty and penalty / times, tail)
    return radius, penalty or times * _solve(X, F, kernel, radius, None, tail)[1]


def _best_radius(X: Array, F: Array, kernel: Kernel, penalty: float | None, tail: Tail) -> float:
    """The radius with the least leave-one-out error: double it, then look between the doublings."""
    distinct = X[distinct_rows(X)]
    if len(distinct) == 1:
        return 1.0
    gaps = np.asarray(nearest_neighbor_radii(distinct))
    widest = 8 * np.linalg.norm(np.ptp(X, axis=0))
    errors: dict[float, float] = {}

    def works(radius: float) -> bool:
        try:
            system = _solve(X, F, kernel, radius, penalty, tail)[0]
        except LinAlgError:
            return False
        errors[radius] = float(np.mean((system.leave_one_out(F) / _spread(F)) ** 2))
        return True

    def best() -> float:
        # Among near ties the narrowest is the best conditioned, and round-off has no say.
        good = 1.01 * min(errors.values()) + 1e-24
        return min(radius for radius, error in errors.items() if error <= good)

    # Not a power of two, so that on a regular grid no radius ties with `widest`.
    start = radius = 0.7 * float(np.median(gaps))
    while radius < widest and works(radius):
        radius *= 2
    while not errors:  # a few points are far closer together than the rest
        start /= 2
        if not works(start) and start < gaps.min() / 4:
            return start
    for step in (2**0.5, 2**0.25):
        middle = best()
        works(middle / step)
        works(middle * step)
    return best()


def _without_repeats(X: Array, F: Array) -> np.ndarray:
    """The rows to keep: the first copy of each point, provided that its copies agree."""
    rows = distinct_rows(X)
    if len(rows) < len(X):
        _, first, group = np.unique(X, axis=0, return_index=True, return_inverse=True)
        first = first[group.ravel()]
        for row in np.flatnonzero((np.abs(F - F[first]) > _allowed_miss(F)).any(axis=1))[:1]:
            raise ValueError(
                f"Rows {first[row]} and {row} of X are the same point but have different targets, "
                'and no function passes through both. Average them, or pass penalty="auto".'
            )
    return rows


def _spread(F: Array) -> Array:
    """The range of each output, so that none counts for more because of its units."""
    high, low = F.max(axis=0), F.min(axis=0)
    return np.where(high > low, high - low, np.where(high == 0, 1.0, np.abs(high)))


def _allowed_miss(F: Array) -> Array:
    return TOLERANCE * _spread(F) + 100 * EPSILON * np.abs(F).max(axis=0)


def _diagnosis(X: Array, rows: np.ndarray, kernel: Kernel, degree: int) -> str:
    """The likely cause of a failed solve, and its remedy."""
    if degree < kernel.tail and (kernel.tail > 0 or len(X) == 1):
        return f'This kernel needs a polynomial tail of degree {kernel.tail}: pass degree="auto".'
    gaps, neighbors = KDTree(X).query(X, k=[2])
    nearest = gaps.argmin()
    if kernel.has_shape and gaps.min() >= 1e-3 * np.median(gaps):
        return "The functions are too wide to tell apart. Use a smaller radius, or a penalty."
    first, second = sorted(rows[[nearest, neighbors[nearest, 0]]])
    return (
        f"Some points are too close to tell apart, such as rows {first} and {second}. "
        'Merge them, or pass penalty="auto".'
    )
