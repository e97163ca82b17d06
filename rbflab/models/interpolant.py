"""Interpolation: one radial function on every pattern, and a polynomial tail."""

from typing import Any, Self

import numpy as np
from numpy.linalg import LinAlgError
from scipy.spatial import KDTree

from rbflab.basis.design import radial_sum
from rbflab.basis.kernels import Kernel, kernel_named
from rbflab.basis.polynomials import monomial_count
from rbflab.blocks import row_blocks
from rbflab.checking import Array, Indices, as_examples, count, is_auto, positive
from rbflab.estimator import Regressor
from rbflab.limits import refuses_overflow, require_memory
from rbflab.models.interpolant_search import tuned_solution
from rbflab.models.search_rows import learning_rows, tame_rows
from rbflab.progress import progress
from rbflab.scaling import ROUND_OFF, Scaling
from rbflab.weights.interpolation import System, Tail, allowed_miss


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

    `fit` sets `centers_` (P, n), `weights_` (P,) or (P, outputs), `radius_`, `penalty_` and
    `degree_`. It raises LinAlgError rather than return an exact fit that misses its data. A fit
    that smooths and tunes itself ignores plain mistakes, and lists their rows in `left_out_`.

    >>> from rbflab import Interpolant
    >>> Interpolant("linear").fit([0, 1, 3], [1, 3, 2]).predict([0.5, 1, 2]).round(6)
    array([2. , 3. , 2.5])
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

    @refuses_overflow
    def fit(self, X: Any, y: Any) -> Self:
        """Fit to the points X, (P, n) or (P,), and the targets y, (P,) or (P, outputs)."""
        points, f = as_examples(X, y)
        kernel, radius, penalty, degree = self._settings()
        P, n = points.shape
        require_memory(P, P, "Use RBFNetwork, which needs far fewer centers than points.")
        require_memory(P, monomial_count(n, max(degree, 0)), "Lower the degree of the tail.")

        scaling = Scaling.of(points, self.scale)
        scaled, targets = scaling.apply(points), f.reshape(P, -1)
        rows = _without_repeats(points, scaling, targets) if penalty == 0 else np.arange(P)
        left_out = np.empty(0, dtype=np.intp)
        if tunes_itself := penalty != 0 and None in (radius, penalty):
            learned, left_out = learning_rows(scaled, targets)
            rows = rows[learned]
        while True:
            Z, F = scaled[rows], targets[rows]
            tail = Tail(Z, degree)
            try:
                radius, penalty, solution = tuned_solution(Z, F, kernel, radius, penalty, tail)
                break
            except LinAlgError as failure:
                if not tunes_itself or (tame := tame_rows(Z)).all():
                    raise LinAlgError(f"{failure} {_diagnosis(Z, rows, kernel, degree)}") from None
                # A point can be so far off that the others are lost in its round-off.
                rows, left_out = rows[tame], np.union1d(left_out, rows[~tame])

        self._kernel_name, self._scaling, self._tail = self.kernel, scaling, tail
        self._Z, self._F, self.left_out_ = Z, F, left_out
        self._tail_weights = solution.a.reshape(-1, *f.shape[1:])
        self.weights_ = kernel.sign * solution.w.reshape(-1, *f.shape[1:])
        self.centers_ = points[rows]
        self.radius_, self.penalty_, self.degree_ = radius, penalty, degree
        self._remember_columns(X, y)
        return self

    @refuses_overflow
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

    @refuses_overflow
    def leave_one_out_errors(self) -> Array:
        """For each center, its target minus the prediction of a fit to all the other centers."""
        self._require_fit()
        Z, F, tail = self._Z, self._F, Tail(self._Z, self.degree_)
        if len(Z) == 1:  # a fit to nothing is 0
            return F.reshape(self.weights_.shape).copy()
        system = System(Z, kernel_named(self._kernel_name), self.radius_, tail)
        system.solve(F, self.penalty_)
        errors = system.leave_one_out(F)

        # Without one of these points the tail has fewer terms, and the shortcut does not hold.
        needed = np.flatnonzero(tail.held_up_by())
        settings = dict(radius=self.radius_, penalty=self.penalty_, degree=self.degree_)
        for mu in progress(needed, "Refitting", len(needed)):
            model = Interpolant(self._kernel_name, scale=False).set_params(**settings)
            others = np.arange(len(Z)) != mu
            errors[mu] = F[mu] - model.fit(Z[others], F[others]).predict(Z[[mu]])[0]
        return errors.reshape(self.weights_.shape)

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


def _without_repeats(X: Array, scaling: Scaling, F: Array) -> Indices:
    """The rows to keep: the first copy of each point, provided that its copies agree."""
    x = np.sort(X[:, 0])
    if (x[1:] - x[:-1] > ROUND_OFF * max(-x[0], x[-1])).all():  # one column usually settles it
        return np.arange(len(X))
    _, kept, group = np.unique(_ranks(X, scaling), axis=0, return_index=True, return_inverse=True)
    first = kept[group.ravel()]
    for row in np.flatnonzero((np.abs(F - F[first]) > allowed_miss(F)).any(axis=1))[:1]:
        raise ValueError(
            f"Rows {first[row]} and {row} of X are the same point but have different targets, "
            'and no function passes through both. Average them, or pass penalty="auto".'
        )
    return np.sort(kept)


def _ranks(X: Array, scaling: Scaling) -> Array:
    """The rank of each scaled value in its column, where 0.3 and 0.1 + 0.2 are equal."""
    Z, level = scaling.apply(X), (np.median(np.abs(X), axis=0) * scaling.stretch)[scaling.columns]
    # Times far from their origin may differ only in their last digits, and mean it.
    blur = np.minimum(ROUND_OFF * level, 1e-6 * np.ptp(Z, axis=0))
    steps = np.diff(np.sort(Z, axis=0), axis=0) > blur
    ranks = np.zeros(Z.shape)
    np.put_along_axis(ranks, Z.argsort(axis=0)[1:], steps.cumsum(axis=0), axis=0)
    return ranks


def _diagnosis(X: Array, rows: Indices, kernel: Kernel, degree: int) -> str:
    """The likely cause of a failed solve, and its remedy."""
    if degree < kernel.tail and (kernel.tail > 0 or len(X) == 1):
        return f'This kernel needs a polynomial tail of degree {kernel.tail}: pass degree="auto".'
    if len(wild := rows[~tame_rows(X)]):
        return f"Row {wild[0]} of X lies very far from the rest. Correct it or drop it."
    gaps, neighbors = KDTree(X).query(X, k=[2])
    nearest = gaps.argmin()
    if kernel.has_shape and gaps.min() >= 1e-3 * np.median(gaps):
        return "The functions are too wide to tell apart. Use a smaller radius, or a penalty."
    first, second = sorted(rows[[nearest, neighbors[nearest, 0]]])
    return (
        f"Some points are too close to tell apart, such as rows {first} and {second}. "
        'Merge them, or pass penalty="auto".'
    )
