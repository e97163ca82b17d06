"""The RBF network, trained in two stages: place the centers, then solve for the weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rbflab.basis.design import as_radius
from rbflab.basis.kernels import kernel_named
from rbflab.basis.radial import RadialBasis
from rbflab.blocks import row_blocks
from rbflab.centers.gradient import gradient_training
from rbflab.centers.placement import PLACEMENTS, place
from rbflab.centers.radii import nearest_neighbor_radii
from rbflab.checking import (
    Array,
    Indices,
    as_centers,
    as_examples,
    column_names,
    count,
    in_column_order,
    is_auto,
    one_of,
    positive,
)
from rbflab.distances import distinct_rows
from rbflab.estimator import Regressor
from rbflab.limits import MEMORY_LIMIT, require_memory
from rbflab.models.search_rows import every_row, learning_rows, tame_rows, trusted_rows
from rbflab.models.tuning import Candidate, Tuner, best_size, network_smoother, spacing
from rbflab.progress import counting, progress
from rbflab.scaling import Scaling
from rbflab.weights.direct import SOLVERS
from rbflab.weights.smoother import LinearFit
from rbflab.weights.solvers import CONDITION_LIMITS, network_weights

MOST_AUTO_CENTERS = 1024
GRADIENT_STEPS = 50
SEARCH_ROWS = 4000  # "auto" compares networks on a sample of this size, then fits on all the rows


@dataclass(frozen=True)
class OutputFit(LinearFit):
    """A fit to the rows that were kept. `leverage` still has an entry for every row of the data."""

    left_out: Indices

    @property
    def leverage(self) -> Array:
        """How much each target counts toward its own fitted value: 0 if it was left out."""
        return np.insert(super().leverage, self.left_out - np.arange(len(self.left_out)), 0)


class RBFNetwork(Regressor):
    """f(x) = w₀ + Σ w_m φ(‖x − c_m‖ / r), minimizing ‖y − Φw‖² + penalty · (w₁² + w₂² + …).

    centers:    how many, or the centers themselves in the data's units
    radius:     a number, one per center, "nearest" (center's distance) or "mean_nearest"
    placement:  lattice, random, competitive, kmeans, lbg, sofm, gradient or mixture
    solver:     auto, cholesky, qr, svd, steepest_descent, conjugate_gradient, lms or rls
    covariance: spherical, diagonal or full gives each unit the shape of its cluster or mixture
                component, and the radius then multiplies that shape
    scale:      equalize the spreads of the columns before measuring distances

    "auto" chooses `centers`, `radius` or `penalty` by leave-one-out error. Such a fit leaves out a
    wild target that its neighbors do not confirm; with all three given, every row counts.

    Fitting sets `centers_` (N_c, n), `radius_`, `penalty_`, `weights_` (1 + N_c,) or
    (1 + N_c, outputs) with the bias first, and `left_out_`, the numbers of the rows left out.

    >>> from rbflab import RBFNetwork
    >>> corners, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> network = RBFNetwork([[0, 0], [1, 1]], radius=1, penalty=0).fit(corners, xor)
    >>> network.weights_.round(2)
    array([ 2.84, -2.5 , -2.5 ])
    >>> network.predict([[0, 1]]).round(2)
    array([1.])
    """

    left_out_: Indices = np.empty(0, dtype=np.intp)

    def __init__(
        self,
        centers: Any = "auto",
        *,
        kernel: str = "gaussian",
        radius: Any = "auto",
        penalty: float | str = "auto",
        placement: str = "kmeans",
        solver: str = "auto",
        covariance: str | None = None,
        scale: bool = True,
        seed: int = 0,
    ) -> None:
        self.centers = centers
        self.kernel = kernel
        self.radius = radius
        self.penalty = penalty
        self.placement = placement
        self.solver = solver
        self.covariance = covariance
        self.scale = scale
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to X of shape (P,) or (P, n), and y of shape (P,) or (P, outputs)."""
        points, f = as_examples(X, y)
        self._check_settings()
        scaling = Scaling.of(points, self.scale)
        everywhere = scaling.apply(points)
        kept, left_out = learning_rows(everywhere, f) if self._tunes_itself else every_row()
        Z, f = everywhere[kept], f[kept]

        centers = self.centers
        if np.ndim(centers) > 0:
            given = as_centers(in_column_order(centers, column_names(X), "centers"), points)
            centers = scaling.apply(given)
        basis, penalty = self._hidden_layer(Z, f, centers, everywhere)
        weights = network_weights(
            lambda rows: basis.matrix(Z[rows]),
            1 + len(basis.centers),
            f,
            penalty,
            self.solver,
            self.seed,
        )

        self._scaling, self._basis, self._training = scaling, basis, (Z, f.copy())
        vars(self).pop("linear_fit_", None)
        self.centers_ = given.copy() if basis.centers is centers else scaling.undo(basis.centers)
        self.radius_, self.penalty_, self.weights_ = basis.radius, penalty, weights
        self.left_out_ = left_out
        self._remember_columns(X, y)
        return self

    def predict(self, X: Any) -> Array:
        """The network's output at each row of X."""
        Z = self._scaled(X)
        return self._basis.combine(Z, self.weights_)

    def design_matrix(self, X: Any) -> Array:
        """Φ at the rows of X, with the bias column first."""
        Z = self._scaled(X)
        require_memory(len(Z), len(self.centers_), "Pass X a block at a time.")
        return self._basis.matrix(Z)

    def standard_error(self, X: Any, new_observation: bool = False) -> Array:
        """Of the fitted mean, or of a new observation, taking the hidden layer as given."""
        Z = self._scaled(X)
        slices = row_blocks(len(Z), len(self.centers_))
        blocks = (self._basis.matrix(Z[s]) for s in progress(slices, "Error bars", len(slices)))
        return np.concatenate([self.linear_fit_.standard_error(b, new_observation) for b in blocks])

    @cached_property
    def linear_fit_(self) -> LinearFit:
        """The output layer as a linear smoother of the rows that were kept. It costs an SVD."""
        self._require_fit()
        Z, y = self._training
        N = len(self.centers_)
        require_memory(max(len(Z), N), N, "Fit fewer centers, or a sample of the rows.")
        return OutputFit(network_smoother(self._basis.matrix(Z), y), self.penalty_, self.left_out_)

    @property
    def df_(self) -> float:
        """The effective degrees of freedom."""
        return self.linear_fit_.df

    @property
    def leave_one_out_(self) -> float:
        """The mean squared error of predicting each row from the others, with these centers."""
        return self.linear_fit_.leave_one_out

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "linear_fit_"}

    def _scaled(self, X: Any) -> Array:
        points = self._new_points(X)
        return self._scaling.apply(points)

    @property
    def _tunes_itself(self) -> bool:
        return is_auto(self.centers) or is_auto(self.radius) or is_auto(self.penalty)

    @property
    def _holds_design_matrix(self) -> bool:
        return self.solver not in SOLVERS or self.placement == "gradient"

    def _check_size(self, P: int, size: int) -> None:
        """Refuse, before any center is placed, what the search or the solver could not hold."""
        rows = P if self._holds_design_matrix else min(P, 4 * size)  # a block of Φ
        require_memory(rows, size, "Use fewer centers, or a sample of the rows.")
        if self._tunes_itself or self.penalty:  # a penalty is one more row for each weight
            require_memory(size, size, "Use fewer centers.")

    def _check_settings(self) -> None:
        kernel_named(self.kernel)
        one_of(self.placement, PLACEMENTS, "placement")
        one_of(self.solver, CONDITION_LIMITS, "solver")
        count(self.seed, "seed", least=0)
        if np.ndim(self.centers) == 0 and not is_auto(self.centers):
            count(self.centers, 'centers, unless "auto" or an array,')
        if not is_auto(self.penalty):
            positive(self.penalty, 'penalty, unless "auto",', or_zero=True)
        if isinstance(self.radius, str):
            one_of(self.radius, ("auto", "nearest", "mean_nearest"), "radius, unless a number,")
        elif np.ndim(self.radius) > 0 and is_auto(self.centers):
            raise ValueError('One radius per center needs the centers or their count, not "auto".')
        if self.covariance is not None:
            one_of(self.covariance, ("spherical", "diagonal", "full"), "covariance, unless None,")
            if self.placement == "gradient" or str(self.radius).endswith("nearest"):
                raise ValueError(
                    "covariance takes each unit's shape from its cluster, so it cannot be combined "
                    'with placement="gradient" or with a nearest-neighbor radius.'
                )

    def _hidden_layer(
        self, Z: Array, y: Array, centers: Any, everywhere: Array
    ) -> tuple[RadialBasis, float]:
        """The basis and the penalty, with whatever is "auto" chosen.

        A given number of centers is placed `everywhere`, which includes the rows left out of Z.
        """
        penalty = None if isinstance(self.penalty, str) else float(self.penalty)
        limit = CONDITION_LIMITS[self.solver]
        sample = rows = trusted_rows(Z, y) if self._tunes_itself else np.arange(len(Z))
        if len(rows) > SEARCH_ROWS:
            sample = np.random.default_rng(self.seed).choice(rows, SEARCH_ROWS, replace=False)
        tuner = Tuner(Z[sample], y[sample], penalty, limit)

        if isinstance(centers, str):
            basis = self._best_size(tuner, Z).basis
        else:
            size = len(centers) if np.ndim(centers) else int(centers)
            if np.ndim(centers) == 0 and size > (distinct := len(distinct_rows(everywhere))):
                raise ValueError(
                    f"centers={size} is more than the {distinct} distinct points in X. "
                    'Ask for fewer, or use centers="auto".'
                )
            self._check_size(len(Z), size)
            basis = self._place(everywhere, centers if np.ndim(centers) else size)
            basis = tuner.best_radius(basis).basis if is_auto(self.radius) else basis

        if self.placement == "gradient":
            trained = gradient_training(
                Z,
                y - y.mean(axis=0),
                basis.centers,
                radius=basis.radius,
                kernel=self.kernel,
                method="lbfgs",
                iterations=GRADIENT_STEPS,
                solve_weights=True,
                # Unpenalized or prolonged, the descent merges centers and magnifies round-off.
                # The noisier the fit, the more penalty it can afford.
                penalty=1e-4 * len(Z) * min(1.0, tuner.score(basis).error),
                tol=2e-3,
            )
            basis = replace(basis, centers=trained.centers)
        if penalty is None:  # copies multiply the squared error, so the penalty must keep up
            penalty = Tuner(Z[rows], y[rows], None, limit).score(basis).penalty
            penalty *= len(Z) / len(rows)
        return basis, penalty

    def _best_size(self, tuner: Tuner, Z: Array) -> Candidate:
        # Far-flung rows do not judge the networks, but they still need units of their own.
        points = np.vstack([tuner.X, Z[~tame_rows(Z)][: SEARCH_ROWS // 10]])
        # Φ stays within reach of `linear_fit_`, and well within if the fit itself must hold it.
        room = MEMORY_LIMIT / 8 / len(Z) / (8 if self._holds_design_matrix else 1)
        most = min(len(distinct_rows(points)), MOST_AUTO_CENTERS, int(room))
        if self.covariance or self.placement == "mixture":
            most = min(most, len(tuner.X) // (tuner.X.shape[1] + 2))  # a shape needs several points

        with counting("Trying networks") as tick:

            def candidate(size: int, smaller: Candidate | None) -> Candidate:
                tick()
                basis = self._place(points, size)
                return (
                    tuner.best_radius(basis, smaller)
                    if is_auto(self.radius)
                    else tuner.score(basis)
                )

            return best_size(max(most, 1), candidate)

    def _place(self, Z: Array, centers: int | Array) -> RadialBasis:
        """Units with their radius, unless that is still to be chosen."""
        basis = place(Z, centers, self.kernel, self.placement, self.covariance, self.seed)
        if not isinstance(self.radius, str):
            return replace(basis, radius=np.copy(as_radius(self.radius, len(basis.centers)))[()])
        if self.radius == "nearest" and len(basis.centers) > 1:
            return replace(basis, radius=nearest_neighbor_radii(basis.centers))
        return basis if is_auto(self.radius) else replace(basis, radius=spacing(basis.centers, Z))
