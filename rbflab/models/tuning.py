"""Choose a network's size, radius and penalty by leave-one-out error.

That error sees only the data. Very wide units with a tiny penalty often win it by a hair, with
weights that cancel on the data and nowhere else. Such a fit has a huge bias, and pays for it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rbflab.basis.kernels import kernel_named
from rbflab.basis.radial import RadialBasis
from rbflab.centers.radii import nearest_neighbor_radii
from rbflab.checking import Array
from rbflab.scaling import is_wild
from rbflab.weights.direct import Problem, triangularize
from rbflab.weights.selection import leave_one_out, penalty_grid
from rbflab.weights.smoother import LinearSmoother

WORTHWHILE = 0.99  # a larger network must cut the squared error at least to this share
EXACT = 1e-13  # of the targets' variance: no larger network is tried below this
POOR = 0.05  # of that variance: above this, one large network is tried as well
LONG_SHOT = 256
TALL = 4000  # with more rows, Φ is never held whole
WIDEST = 8  # in units of the data's own spread
FREE_BIAS = 5  # a bias within this many times the targets' largest deviation is not charged
BIAS_CHARGE = 6  # a bias b times that multiplies the error by b^(this / P): more rows excuse more
NEAR_EXACT = 2e-6  # of the targets' variance: what a factor of e in the bias costs with no noise


class Candidate(NamedTuple):
    """A hidden layer, its best penalty, and their error as a share of the targets' variance."""

    error: float
    basis: RadialBasis
    penalty: float


def network_smoother(Phi: Array, y: Array) -> LinearSmoother:
    """Ridge regression that leaves the bias alone."""
    return LinearSmoother(Phi, y, np.arange(Phi.shape[1]) > 0)


def spread(X: Array) -> float:
    """The typical distance between two points."""
    return float(np.sqrt(2 * X.var(axis=0).sum())) or 1.0


def spacing(centers: Array, X: Array) -> float:
    """The typical distance from a center to the next."""
    if (centers == centers[0]).all():
        return spread(X)
    gaps = np.asarray(nearest_neighbor_radii(centers))
    return float(gaps[~is_wild(gaps)].mean())


@dataclass
class Tuner:
    """Scores hidden layers on one data set. A penalty of None is chosen anew for each."""

    X: Array
    y: Array
    penalty: float | None
    condition_limit: float

    def __post_init__(self) -> None:
        # With unit variance every output has an equal say, and errors are shares of the variance.
        deviation = self.y.std(axis=0)
        self.y = (self.y - self.y.mean(axis=0)) / np.where(deviation > 0, deviation, 1)
        self._free_bias = FREE_BIAS * max(np.abs(self.y).max(), 1)

    def score(self, basis: RadialBasis) -> Candidate:
        """The error of this hidden layer, at its best penalty."""
        N = 1 + len(basis.centers)
        if in_blocks := len(self.X) > max(TALL, 4 * N):
            # R and Qᵀy stand in for Φ and y: they give the same weights at every penalty.
            Y = self.y.reshape(len(self.y), -1)
            problem = Problem(lambda rows: basis.matrix(self.X[rows]), Y, N)
            Phi, y = triangularize(problem)
        else:
            Phi, y = basis.matrix(self.X), self.y
        smoother = network_smoother(Phi, y)
        size = float(np.vdot(Phi, Phi))  # bounds the largest eigenvalue of ΦᵀΦ
        least = size / self.condition_limit
        if self.penalty is None:
            penalties = penalty_grid(least, 10 * size)
        else:
            penalties = np.array([self.penalty])
            full_rank = len(smoother.roughness) == Phi.shape[1]
            if self.penalty + (1 / smoother.roughness[-1] if full_rank else 0) < least:
                return Candidate(np.inf, basis, self.penalty)
        if in_blocks:
            errors = leave_one_out(_errors_and_slack(problem, smoother, penalties), steadied=True)
        else:
            errors = smoother.leave_one_out(penalties, steadied=True)
        dies_away = not kernel_named(basis.kernel).grows  # then f tends to w₀ beyond the data
        excess = dies_away * self._excess_bias(smoother, penalties, errors)
        errors *= np.exp(BIAS_CHARGE / len(self.y) * excess)
        best = np.argmax(errors <= errors.min() * 1.001)  # of near ties, the smoothest
        return Candidate(errors[best] + NEAR_EXACT * excess[best], basis, float(penalties[best]))

    def _excess_bias(self, smoother: LinearSmoother, penalties: Array, errors: Array) -> Array:
        """ln(|w₀| / what is free), or 0, at each penalty.

        A bias may be small by luck, so three of its standard errors are added in quadrature.
        """
        to_bias = smoother.to_weights[0, :, None] * _shrinkage(smoother, penalties)
        variance = np.minimum(errors, 1) * (to_bias**2).sum(axis=0)
        squares = ((smoother.Uty.T @ to_bias) ** 2).max(axis=0) + 3**2 * variance
        return np.log(np.maximum(squares / self._free_bias**2, 1)) / 2

    def best_radius(self, basis: RadialBasis, near: Candidate | None = None) -> Candidate:
        """Search by factors of two, from all over or from `near`'s radius, then by √2."""
        shaped = basis.covariances is not None
        if not kernel_named(basis.kernel).has_shape:
            return self.score(replace(basis, radius=1.0 if shaped else spread(self.X)))
        unit = 1.0 if shaped else spacing(basis.centers, self.X)
        top = 10 if shaped else max(4, round(2 * np.log2(WIDEST * spread(self.X) / unit)))
        tried: dict[int, Candidate] = {}

        def best_of(rungs: Iterable[int]) -> int:
            for k in {min(max(k, -2), top) for k in rungs} - tried.keys():
                tried[k] = self.score(replace(basis, radius=unit * 2 ** (k / 2)))
            return min(sorted(tried), key=lambda k: tried[k].error)

        if near is None:
            rung = best_of(range(0, top + 1, 2))
        else:
            rung = best_of([2, round(2 * np.log2(np.mean(near.basis.radius) / unit))])
        while (better := best_of([rung - 2, rung + 2])) != rung:
            rung = better
        return tried[best_of([rung - 1, rung + 1])]


def _shrinkage(smoother: LinearSmoother, penalties: Array) -> Array:
    """The share of each direction that the fit keeps, with a column for each penalty."""
    return 1 / (1 + smoother.roughness[:, None] * penalties)


def _errors_and_slack(
    problem: Problem, smoother: LinearSmoother, penalties: Array
) -> Iterator[tuple[Array, Array]]:
    """(y − ŷ)² and 1 − S_ii at each penalty, for one block of rows after another."""
    shrinkage = _shrinkage(smoother, penalties)
    for Phi, Y in problem.blocks():
        U = Phi @ smoother.to_weights
        errors = [
            y[:, None] - U @ (shrinkage * Uty[:, None]) for y, Uty in zip(Y.T, smoother.Uty.T)
        ]
        yield np.mean(np.square(errors), axis=0), 1 - U**2 @ shrinkage


def best_size(most: int, candidate: Callable[[int, Candidate | None], Candidate]) -> Candidate:
    """Double the number of centers, up to `most`, until that has twice failed to pay."""

    def grow(best: Candidate) -> Candidate:
        latest, failures = best, 0
        while (size := len(latest.basis.centers)) < most and best.error > EXACT and failures < 2:
            latest = candidate(min(2 * size, most), latest)
            failures = 0 if latest.error < WORTHWHILE * best.error else failures + 1
            best = best if failures else latest
        return best

    best = grow(candidate(min(8, (most + 1) // 2), None))
    # Where much is unexplained, the small networks may all have missed the same fine detail.
    if best.error > POOR:
        long_shot = candidate(min(LONG_SHOT, most), None)
        if long_shot.error < 0.9 * best.error:
            return grow(long_shot)
    return best
