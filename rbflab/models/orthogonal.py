"""Orthogonal least squares: choose centers among the patterns, the most useful one first."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.linalg import LinAlgError

from rbflab.basis.design import radial_columns, radial_sum
from rbflab.basis.kernels import Kernel, kernel_named
from rbflab.centers.forward import EXPLAINED, forward_selection
from rbflab.checking import Array, Indices, as_examples, count, is_auto, positive
from rbflab.distances import distinct_rows, squared_lengths
from rbflab.estimator import Regressor
from rbflab.limits import finite, refuses_overflow, require_memory
from rbflab.models.search_rows import learning_rows, original_rows, tame_rows
from rbflab.progress import progress
from rbflab.scaling import Scaling
from rbflab.weights.direct import least_squares

PATIENCE = 12  # centers that may pass without a better score before the search gives up
SEARCH_ROWS = 20_000  # the most rows that a search by leave-one-out error looks at
MOST_CHARGE = 10  # a fit that swings wildly must beat a calm one by up to this factor
LONG_TAIL = 5  # targets that span more deviations than this may well go farther still
OUTERMOST = 10  # the patterns beyond which a fit is watched for wild swings
STRIDES = np.array([1, 2, 4, 6])  # how far beyond, in lengths of the tail of the patterns


class OrthogonalLeastSquares(Regressor):
    """f̃(x) = w₀ + Σ_m w_m φ(‖x − c_m‖ / r), grown by greedy selection (Chen, Cowan, Grant, 1991).

    Each step takes the pattern whose column has the largest gain (qᵀf)² / qᵀq, where q is the part
    of that column that is new. Growth stops at `centers` centers, or when the unexplained share of
    the variance falls below `tolerance`, or when only round-off is left to gain. With neither
    given, the size is chosen by leave-one-out error, and so is an "auto" radius; a fit is charged
    for swinging wildly just beyond the data. Every distinct pattern is a candidate, up to
    `candidates` of them, drawn at random. `scale` equalizes the inputs, and likewise the outputs.

    Fitted: `centers_` (N_c, n) in the order chosen, their rows of X `indices_` and their `ratios_`;
    `radius_`; `weights_` (1 + N_c,) or (1 + N_c, outputs), bias first; and `left_out_`, the rows
    whose targets a fit that tunes itself took for mistakes.

    >>> import numpy as np
    >>> from rbflab import OrthogonalLeastSquares
    >>> x = np.arange(7)
    >>> model = OrthogonalLeastSquares(1, radius=1).fit(x, 5 + 2 * np.exp(-((x - 4) ** 2)))
    >>> model.centers_, model.weights_.round(6)
    (array([[4.]]), array([5., 2.]))
    """

    def __init__(
        self,
        centers: int | str = "auto",
        *,
        kernel: str = "gaussian",
        radius: float | str = "auto",
        tolerance: float | None = None,
        candidates: int = 1000,
        scale: bool = True,
        seed: int = 0,
    ) -> None:
        self.centers = centers
        self.kernel = kernel
        self.radius = radius
        self.tolerance = tolerance
        self.candidates = candidates
        self.scale = scale
        self.seed = seed

    @refuses_overflow
    def fit(self, X: Any, y: Any) -> Self:
        """Choose the centers and solve for the weights; X is (P, n), y is (P,) or (P, outputs)."""
        points, f = as_examples(X, y)
        kernel = kernel_named(self.kernel)
        if self.tolerance is not None:
            positive(self.tolerance, "tolerance")
        scaling = Scaling.of(points, self.scale)
        Z, learned, left_out = scaling.apply(points), np.arange(len(f)), np.empty(0, dtype=np.intp)
        if self._tunes_itself():
            kept, left_out = learning_rows(Z, f)
            Z, f, learned = Z[kept], f[kept], learned[kept]

        rows = self._candidate_rows(points[learned])
        best = self._best_trial(Z, f.reshape(len(f), -1), Z[rows], kernel)
        if best.shortfall and self.centers == "auto":
            raise LinAlgError(
                f"The candidates ran out with {1 - sum(best.ratios):.2g} of the variance "
                f"unexplained, above the tolerance {self.tolerance:g}. Raise the tolerance, or "
                "use a smaller radius or more candidates."
            )

        chosen = rows[best.order]
        self.weights_ = least_squares(finite(radial_columns(Z, Z[chosen], kernel, best.radius)), f)
        self.indices_, self.ratios_ = learned[chosen], np.array(best.ratios)
        self.centers_, self.radius_, self.left_out_ = points[self.indices_], best.radius, left_out
        self._scaling, self._kernel = scaling, self.kernel
        self._remember_columns(X, y)
        return self

    @refuses_overflow
    def predict(self, X: Any) -> Array:
        """The network's output at each row of X, shaped like the targets."""
        points = self._new_points(X)
        Z, centers = self._scaling.apply(points), self._scaling.apply(self.centers_)
        w = self.weights_
        return w[0] + radial_sum(Z, centers, kernel_named(self._kernel), self.radius_, w[1:])

    def _tunes_itself(self) -> bool:
        return self.tolerance is None and (is_auto(self.centers) or is_auto(self.radius))

    def _best_trial(self, Z: Array, F: Array, candidates: Array, kernel: Kernel) -> "_Trial":
        """Run the selection at each radius, and keep the best."""
        judged = self._judged_rows(Z, F)
        Z, F = Z[judged], Scaling.of(F, self.scale and F.shape[1] > 1).apply(F[judged])
        tame = tame_rows(Z)  # a wild point may take a center, but has no say in radius or size
        radii = self._radii(Z[tame])

        trials: list[_Trial] = []
        for radius in progress(radii, "Trying radii", len(radii)):
            columns = radial_columns(Z, candidates, kernel, radius, bias=False)
            trials.append(self._grow(columns, F, slice(None) if tame.all() else tame, radius))
            best = min(trials, key=lambda trial: (trial.shortfall, trial.score))
            if not best.shortfall and best.radius > 3 * radius and best.score < trials[-1].score:
                break  # halving the radius twice has not helped

        if not self._tunes_itself() or len(trials) == 1:
            return best
        both = np.vstack([Z, _just_beyond(Z[tame])])

        def charged(trial: _Trial) -> float:
            """Wide units with huge weights can win by a hair, and swing wildly off the data."""
            Phi = radial_columns(both, candidates[trial.order], kernel, trial.radius)
            swing = _swing(Phi[len(Z) :] @ least_squares(Phi[: len(Z)], F), F)
            return trial.score * min(max(1, swing**2), MOST_CHARGE)

        bar = charged(best)  # usually no charge, and then no other trial can be better
        rivals = [trial for trial in trials if trial.score < bar]
        return min(rivals, key=charged, default=best)

    def _candidate_rows(self, X: Array) -> Indices:
        rows, most = distinct_rows(X), count(self.candidates, "candidates")
        if not is_auto(self.centers):
            if count(self.centers, "centers") > len(rows):
                raise ValueError(
                    f"{self.centers} centers were asked for, but X has only {len(rows)} distinct "
                    "points."
                )
            most = max(most, int(self.centers))
        if len(rows) > most:
            rows = np.sort(np.random.default_rng(self.seed).choice(rows, most, replace=False))
        require_memory(len(X), len(rows), "Use fewer candidates.")
        return rows

    def _judged_rows(self, Z: Array, F: Array) -> Indices | slice:
        """The rows that choose the centers. The weights are fitted to all of them."""
        if not self._tunes_itself():
            return slice(None)
        rows = original_rows(Z, F)
        if len(rows) > SEARCH_ROWS:
            return np.random.default_rng(self.seed).choice(rows, SEARCH_ROWS, replace=False)
        return rows

    def _radii(self, Z: Array) -> list[float]:
        """The radii to try, widest first."""
        if not is_auto(self.radius):
            return [positive(self.radius, "radius")]
        spread = float(np.sqrt(Z.var(axis=0).sum())) or 1.0
        powers = range(2, -10, -1) if kernel_named(self.kernel).has_shape else [0]
        return [spread * 2.0**power for power in powers]

    def _grow(self, columns: Array, F: Array, scored: Any, radius: float) -> "_Trial":
        """Run the selection at one radius until the stopping rule fires."""
        automatic = self.centers == "auto" and self.tolerance is None
        centered = F - F.mean(axis=0)
        total = left = float(np.vdot(centered, centered))
        enough = (self.tolerance or 0) * total
        order, ratios = [], []
        scores = [_score(centered[scored], np.full(len(F), 1 / len(F))[scored], 0)]
        for step in progress(forward_selection(columns, F), "Choosing centers"):
            order.append(step.column)
            ratios.append(step.ratio)
            scores.append(_score(step.residual[scored], step.leverage[scored], len(order)))
            left = float(np.vdot(step.residual, step.residual))
            stalled = automatic and len(order) - np.argmin(scores) >= PATIENCE
            if stalled or left <= enough or len(order) == self.centers:
                break
        size = int(np.argmin(scores)) if automatic else len(order)
        missed = self.tolerance is not None and left > max(enough, EXPLAINED * total)
        return _Trial(left if missed else 0.0, scores[size], radius, order[:size], ratios[:size])


class _Trial(NamedTuple):
    """The selection at one radius."""

    shortfall: float  # the squared error, if it is above the tolerance
    score: float
    radius: float
    order: list[int]
    ratios: list[float]


def _score(residual: Array, leverage: Array, centers: int) -> float:
    """The leave-one-out error, with each center charged once more for having been picked."""
    if leverage.max() > 1 - 1e-10 or centers >= len(residual):
        return np.inf
    left_out = residual / (1 - leverage)[:, None]
    return float(np.mean(left_out**2)) / (1 - centers / len(residual)) ** 2


def _just_beyond(Z: Array) -> Array:
    """Where new points may well fall: past the outermost ones, and farther if those thin out."""
    offsets = Z - Z.mean(axis=0)
    distance = np.sqrt(squared_lengths(offsets))
    farthest = np.sort(distance)[-OUTERMOST:]
    outer = distance > (1 - 1e-9) * farthest[0]  # with its ties, so that round-off has no say
    tail = farthest[len(farthest) // 2 :].mean() - farthest[(len(farthest) - 1) // 2]
    outward = offsets[outer] / distance[outer, None]
    return np.concatenate([Z[outer] + stride * tail * outward for stride in STRIDES])


def _swing(predictions: Array, F: Array) -> float:
    """How far predictions stray from the middle of bounded targets, in ranges of those."""
    low, high = F.min(axis=0), F.max(axis=0)
    strays = np.abs(predictions - (low + high) / 2).max(axis=0, initial=0)
    bounded = high - low < LONG_TAIL * F.std(axis=0)
    return float((strays[bounded] / (high - low)[bounded]).max(initial=0))
