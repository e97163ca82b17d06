"""The resource-allocating network: a novel pattern becomes a unit; any other tunes the units."""

from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree

from rbflab.basis.design import radial_sum
from rbflab.basis.kernels import FAR, KERNELS
from rbflab.checking import Array, as_examples, as_numbers, count, is_auto, positive
from rbflab.distances import distinct_rows
from rbflab.estimator import Regressor
from rbflab.progress import progress
from rbflab.scaling import Scaling

PRESENTATIONS = 8000  # passes="auto" repeats a small data set until this many patterns are seen


class ResourceAllocatingNetwork(Regressor):
    """A Gaussian network that starts empty and grows as patterns arrive (Platt, 1991).

    A pattern becomes a unit if its error exceeds `threshold` and the nearest center is farther
    than the resolution δ. The unit's weight is the error, and its radius is `overlap` times that
    distance. Any other pattern moves the bias, the weights and the centers by one LMS step.
    `resolution` is δ's (start, floor); δ shrinks by the factor `decay` with every pattern.

    `fit` starts afresh and makes `passes` passes, in random order if `shuffle`. `partial_fit`
    goes on with one pass in order; its first batch fixes the scaling and whatever is "auto".
    A stream must be well mixed: on sorted rows the network follows the newest and forgets the rest.

    Fitted: `centers_`, `radius_` (one each), `weights_` (bias first), `threshold_`, `resolution_`
    (δ now), `seen_` (patterns so far), `born_` (the pattern that made each unit, from 1), and
    `errors_` (for each pattern of the last pass, before learning from it).
    """

    def __init__(
        self,
        threshold: float | str = "auto",
        *,
        resolution: Any = "auto",
        decay: float = 0.998,
        overlap: float = 1.0,
        step_size: float = 0.05,
        passes: int | str = "auto",
        shuffle: bool = True,
        scale: bool = True,
        seed: int = 0,
    ) -> None:
        self.threshold = threshold
        self.resolution = resolution
        self.decay = decay
        self.overlap = overlap
        self.step_size = step_size
        self.passes = passes
        self.shuffle = shuffle
        self.scale = scale
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        """Grow a new network; y is (P,) or (P, outputs)."""
        points, f = as_examples(X, y)
        P = len(points)
        passes = -(-PRESENTATIONS // P) if is_auto(self.passes) else count(self.passes, "passes")
        rng = np.random.default_rng(self.seed)
        orders = [rng.permutation(P) if self.shuffle else np.arange(P) for _ in range(passes)]
        self._check_rates()
        self._start(points, f, first=f[orders[0][0]])
        for order in orders:
            self._learn(points[order], f[order])
        self._remember_columns(X, y)
        return self

    def partial_fit(self, X: Any, y: Any) -> Self:
        """Learn from these rows, once each and in order."""
        self._check_rates()
        if hasattr(self, "n_features_in_"):
            points = self._new_points(X)
            f = self._new_targets(y, len(points))
        else:
            points, f = as_examples(X, y)
            self._check_first_batch(points, f)
            self._start(points, f, first=f[0])
            self._remember_columns(X, y)
        if f[0].size != self.weights_[0].size:
            raise ValueError(f"y has {f[0].size} column(s); the model has {self.weights_[0].size}.")
        self._learn(points, f)
        return self

    def predict(self, X: Any) -> Array:
        """The network's output at each row of X."""
        points = self._new_points(X)
        Z, w = self._scaling.apply(points), self.weights_
        return w[0] + radial_sum(Z, self._centers, KERNELS["gaussian"], self.radius_, w[1:])

    def _start(self, X: Array, f: Array, first: Array) -> None:
        """No units yet, and the first target as the bias."""
        scaling = Scaling.of(X, self.scale)
        Z, F = scaling.apply(X), f.reshape(len(f), -1)
        threshold = _threshold_for(Z, F) if is_auto(self.threshold) else self.threshold
        resolution = _resolution_for(Z) if is_auto(self.resolution) else self.resolution
        threshold = positive(threshold, "threshold", or_zero=True)
        self.resolution_, self._floor = _as_resolution(resolution)
        self.threshold_, self._scaling, self._coarsest = threshold, scaling, self.resolution_
        self._centers, self.radius_ = np.empty((0, Z.shape[1])), np.empty(0)
        self.weights_, self.born_, self.seen_ = np.array([first]), np.empty(0, dtype=int), 0
        self._low = self._high = np.ravel(first)

    def _learn(self, X: Array, f: Array) -> None:
        """One pass through the rows, in order."""
        Z, F = self._scaling.apply(X), f.reshape(len(f), -1)
        C, r2 = self._centers.copy(), self.radius_**2
        W = self.weights_.reshape(-1, F.shape[1]).copy()
        errors, delta = np.empty_like(F), self.resolution_
        patterns = progress(zip(Z, F, self._squared_ranges(F)), "Growing", len(F))
        for t, (z, target, s2) in enumerate(patterns):
            offsets = z - C
            d2 = np.vecdot(offsets, offsets)
            phi = np.exp(-np.minimum(d2 / r2, FAR))
            errors[t] = e = target - W[0] - phi @ W[1:]
            if e @ e > self.threshold_**2 and d2.min(initial=np.inf) > delta**2:
                nearest2 = d2.min() if len(C) else self._coarsest**2
                C, W = np.vstack([C, z]), np.vstack([W, e])
                r2 = np.append(r2, self.overlap**2 * nearest2)
                self.born_ = np.append(self.born_, self.seen_ + t + 1)
            else:
                # Past 1 / (1 + φᵀφ), a step would overshoot the target that it is aiming at.
                step = min(self.step_size, 1 / (1 + phi @ phi)) * e
                # The center's step is scaled by r²/s², which frees it from the units of x and f.
                C += ((2 / s2) * phi * (W[1:] @ step))[:, None] * offsets
                W[1:] += phi[:, None] * step
                W[0] += step
            delta = max(delta * self.decay, self._floor)

        self._centers, self.centers_, self.radius_ = C, self._scaling.undo(C), np.sqrt(r2)
        self.weights_ = W.reshape(-1, *self.weights_.shape[1:])
        self.errors_, self.resolution_ = errors.reshape(f.shape), delta
        self.seen_ += len(F)

    def _squared_ranges(self, F: Array) -> list[float]:
        """For each row, s²: the squared range of the targets up to and including it."""
        low = np.minimum(np.minimum.accumulate(F), self._low)
        high = np.maximum(np.maximum.accumulate(F), self._high)
        self._low, self._high = low[-1], high[-1]
        s2 = ((high - low) ** 2).sum(axis=1)
        return np.where(s2 > 0, s2, 1.0).tolist()

    def _check_rates(self) -> None:
        positive(self.overlap, "overlap")
        positive(self.step_size, "step_size", or_zero=True)
        if positive(self.decay, "decay") > 1:
            raise ValueError(f"decay must be at most 1, not {self.decay!r}.")

    def _check_first_batch(self, X: Array, f: Array) -> None:
        """A stream cannot be scaled by a batch in which it has not yet varied."""
        varies = np.ptp(X, axis=0) > 0
        for unknown, remedy in [
            (self.scale and not varies.all(), "scale=False"),
            (is_auto(self.resolution) and not varies.any(), "a resolution"),
            (is_auto(self.threshold) and not np.ptp(f, axis=0).any(), "a threshold"),
        ]:
            if unknown:
                raise ValueError(
                    "The first batch sets the scales, but a column of X or y is constant in it. "
                    f"Start with more rows, or pass {remedy}."
                )


def _threshold_for(Z: Array, F: Array) -> float:
    """An error that is small beside the spread of the targets."""
    return 0.05 * float(np.sqrt(F.var(axis=0).sum()))


def _resolution_for(Z: Array) -> tuple[float, float]:
    """From the spread of the points down to a ball that holds a few of them."""
    Z = Z[distinct_rows(Z)]
    if len(Z) == 1:
        return 1.0, 1.0
    neighbor = int(np.ceil(np.sqrt(len(Z)) / 4))
    sample = Z[:: -(-len(Z) // 200)]
    floor = 0.99 * float(np.median(KDTree(Z).query(sample, [neighbor + 1])[0]))
    return max(float(np.sqrt(Z.var(axis=0).sum())), floor), floor


def _as_resolution(resolution: Any) -> tuple[float, float]:
    ends = as_numbers(np.atleast_1d(resolution), "resolution").ravel()
    if len(ends) > 2 or not ends[0] >= ends[-1] > 0:
        raise ValueError(
            "resolution must be a positive number, or (start, floor) with start ≥ floor > 0; "
            f"got {resolution!r}."
        )
    return float(ends[0]), float(ends[-1])
