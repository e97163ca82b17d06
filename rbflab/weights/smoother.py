"""Any penalized linear fit, seen as a smoother: ŷ = Sy.

Minimizing ‖y − Φw‖² + λ wᵀΩw gives S = U diag(1 / (1 + λd)) Uᵀ, where the orthonormal U and the
roughnesses d do not depend on λ. So one factorization serves every penalty.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy import linalg  # not SciPy's: it has a thread pool of its own, and the two would fight

from rbflab.checking import (
    Array,
    as_new_rows,
    as_numbers,
    as_points,
    as_targets,
    column_names,
    one_of,
    positive,
    squarable,
)
from rbflab.limits import finite, refuses_overflow, require_memory
from rbflab.progress import announced
from rbflab.weights import selection
from rbflab.weights.direct import EPSILON, FEWER_COLUMNS, SOLVERS, Problem, column_lengths


@refuses_overflow
def ridge(Phi: Any, y: Any, penalty: float, Omega: Any = None) -> Array:
    """Generalized ridge regression: w = (ΦᵀΦ + λΩ)⁻¹Φᵀy, with Ω = I by default.

    The shapes are those of `LinearSmoother`, and w is (N,) or (N, outputs).

    >>> from rbflab import ridge
    >>> ridge([[1], [1]], [2, 4], penalty=1).round(6)
    array([2.])
    """
    Phi, penalty = as_points(Phi, "Phi"), positive(penalty, "penalty", or_zero=True)
    if Omega is not None or penalty == 0 or len(Phi) < Phi.shape[1]:
        return LinearSmoother(Phi, y, Omega).at(penalty).weights
    y, N = as_targets(y, len(Phi), of="Phi"), Phi.shape[1]
    problem = Problem(Phi.__getitem__, y.reshape(len(y), -1), N, np.full(N, penalty))
    return SOLVERS["auto"](problem).reshape(N, *y.shape[1:])


class LinearSmoother:
    """All the fits of y by Φ, of shape (P, N), under the penalty λ wᵀΩw.

    `Omega` is (N, N), or its diagonal, or None for the identity. y is (P,) or (P, outputs).
    The fitted values are Sy, with S = Φ(ΦᵀΦ + λΩ)⁻¹Φᵀ.

    >>> from rbflab import LinearSmoother
    >>> fit = LinearSmoother([[1], [1]], [2, 4]).at(penalty=2)
    >>> fit.fitted.round(6), round(fit.df, 6)
    (array([1.5, 1.5]), 0.5)
    """

    @refuses_overflow
    def __init__(self, Phi: Any, y: Any, Omega: Any = None) -> None:
        self.names, Phi = column_names(Phi), as_points(Phi, "Phi")
        self.y = as_targets(y, len(Phi), of="Phi").copy()
        P, N = Phi.shape
        require_memory(N, N, FEWER_COLUMNS)
        with announced("Diagonalizing the smoother", 20 * (P + N) * N * min(P, N)):
            self.U, self.roughness, self.to_weights = _diagonalize(Phi, Omega)
        self.Uty = finite(self.U.T @ self.y.reshape(len(Phi), -1))
        # What no choice of weights can reach: that part of y, and of each row's own indicator.
        outside = self.U.shape[1] < len(Phi)
        self._missed = outside * (self.y.reshape(len(Phi), -1) - self.U @ self.Uty)
        self._slack = outside * np.maximum(1 - np.einsum("ij,ij->i", self.U, self.U), 0)

    def at(self, penalty: float) -> "LinearFit":
        """The fit for one penalty."""
        return LinearFit(self, positive(penalty, "penalty", or_zero=True))

    @property
    @refuses_overflow
    def penalty_range(self) -> tuple[float, float]:
        """Penalties outside this range change the fit no further."""
        d = self.roughness[self.roughness > 0]
        return (1e-6 / d.max(), 1e6 / d.min()) if len(d) else (1.0, 1.0)

    def penalty_for_df(self, df: float) -> float:
        """The penalty at which the trace of S is `df`."""
        df = positive(df, "df")
        return selection.penalty_for_df(lambda p: self.at(p).df, df, *self.penalty_range)

    def best_penalty(self, criterion: str = "gcv") -> float:
        """The penalty that minimizes "gcv" or "leave_one_out"."""
        one_of(criterion, ("gcv", "leave_one_out"), "criterion")
        low, high = self.penalty_range
        low = max(low, high * 1e-28)  # below that, the fit would lean on round-off
        grid = selection.penalty_grid(low, high)
        return selection.minimize_over_penalty(lambda p: getattr(self.at(p), criterion), grid)

    @np.errstate(over="ignore")
    def leave_one_out(self, penalties: Array, *, steadied: bool = False) -> Array:
        """For each penalty, the mean of ((y − ŷ) / (1 − S_ii))²: each row predicted by the rest."""
        squarable(self.y, "y")
        removed = np.minimum(np.outer(self.roughness, penalties), 1e300)
        removed /= 1 + removed  # 1 − shrinkage, without cancellation
        slack = self._slack[:, None] + self.U**2 @ removed
        squares = sum(
            (missed[:, None] + self.U @ (removed * Uty[:, None])) ** 2
            for missed, Uty in zip(self._missed.T, self.Uty.T)
        )
        return selection.leave_one_out([(squares / self.Uty.shape[1], slack)], steadied)


@dataclass(frozen=True)
class LinearFit:
    """One penalty's fit. `Phi_new` always means the same basis, evaluated at other points."""

    smoother: LinearSmoother
    penalty: float

    @cached_property
    @np.errstate(over="ignore")  # an infinite λd keeps exactly nothing
    def shrinkage(self) -> Array:
        """The share of each direction of U that the fit keeps."""
        return 1 / (1 + self.penalty * self.smoother.roughness)

    @property
    @refuses_overflow
    def weights(self) -> Array:
        """w, of shape (N,) or (N, outputs)."""
        return self._like_y(self.smoother.to_weights * self.shrinkage @ self.smoother.Uty)

    @property
    def fitted(self) -> Array:
        """ŷ = Sy, shaped like y."""
        return self._like_y(self.smoother.U @ (self.shrinkage[:, None] * self.smoother.Uty))

    @property
    def df(self) -> float:
        """The effective degrees of freedom: the trace of S."""
        return float(self.shrinkage.sum())

    @property
    def leverage(self) -> Array:
        """The diagonal of S: how much each target counts toward its own fitted value."""
        return self.smoother.U**2 @ self.shrinkage

    @property
    @refuses_overflow
    def rss(self) -> Any:
        """The residual sum of squares of each output."""
        return np.sum((self.smoother.y - self.fitted) ** 2, axis=0)

    @property
    def gcv(self) -> float:
        """Generalized cross-validation, (RSS/P) / (1 − df/P)², averaged over the outputs."""
        return float(selection.gcv(self.rss.mean(), self.df, len(self.smoother.y)))

    @property
    def leave_one_out(self) -> float:
        """The mean squared error of predicting each row from all the others."""
        return float(self.smoother.leave_one_out(np.array([self.penalty]))[0])

    @property
    def noise_variance(self) -> Any:
        """σ² = RSS / (P − df), for each output."""
        return selection.noise_variance(self.rss, self.df, len(self.smoother.y))

    def smoother_matrix(self) -> Array:
        """S, of shape (P, P)."""
        U = self.smoother.U
        require_memory(len(U), len(U), "Use equivalent_kernel for the rows that you need.")
        return U * self.shrinkage @ U.T

    def equivalent_kernel(self, Phi_new: Any) -> Array:
        """K, of shape (new points, P), such that the predictions are Ky."""
        with np.errstate(over="ignore", invalid="ignore"):
            rows = self._coordinates(Phi_new)
            finite(np.abs(rows).sum(axis=1))  # no entry of K is larger, since |U| ≤ 1
        require_memory(len(rows), len(self.smoother.y), "Ask for fewer points at a time.")
        return rows @ self.smoother.U.T

    def eigen(self) -> tuple[Array, Array]:
        """The eigenvalues of S that can be nonzero, largest first, and eigenvectors as columns."""
        return self.shrinkage, self.smoother.U

    @refuses_overflow
    def standard_error(self, Phi_new: Any, new_observation: bool = False) -> Array:
        """σ‖k(x)‖ for the fitted mean; a new observation adds its own noise: σ√(‖k(x)‖² + 1)."""
        gain = np.sum(self._coordinates(Phi_new) ** 2, axis=1) + new_observation
        return np.multiply.outer(np.sqrt(gain), np.sqrt(self.noise_variance))

    def _coordinates(self, Phi_new: Any) -> Array:
        """The equivalent kernels in the basis U."""
        to_weights = self.smoother.to_weights
        Phi_new = as_new_rows(Phi_new, len(to_weights), self.smoother.names)
        return Phi_new @ to_weights * self.shrinkage

    def _like_y(self, columns: Array) -> Array:
        return columns.reshape(len(columns), *self.smoother.y.shape[1:])


def _diagonalize(Phi: Array, Omega: Any) -> tuple[Array, Array, Array]:
    """U, d and W such that ΦW = U, UᵀU = I and WᵀΩW = diag(d), with d ascending."""
    free, penalized = _unit_penalty_directions(Phi, Omega)
    A, B = Phi @ free, Phi @ penalized
    length = column_lengths(A)
    U0, W0, _ = _orthonormalize(A / length, free / length, 1.0)
    # The free directions fit whatever they can at no cost, so take that out of the others.
    overlap, size = U0.T @ B, finite(linalg.norm(B))
    U1, W1, sigma = _orthonormalize(B - U0 @ overlap, penalized - W0 @ overlap, size)
    U1 -= U0 @ (U0.T @ U1)  # round-off leans the weakest directions back toward the free ones
    d = np.r_[np.zeros(U0.shape[1]), finite(sigma**-2)]
    keep = slice(len(Phi))
    return np.hstack([U0, U1])[:, keep], d[keep], finite(np.hstack([W0, W1])[:, keep])


def _orthonormalize(columns: Array, weights: Array, size: Any) -> tuple[Array, Array, Array]:
    """An orthonormal basis of `columns`, the weights that give it, and the singular values."""
    U, sigma, Vt = linalg.svd(columns, full_matrices=False)
    kept = sigma > 8 * EPSILON * size
    return U[:, kept], weights @ Vt[kept].T / sigma[kept], sigma[kept]


def _unit_penalty_directions(Phi: Array, Omega: Any) -> tuple[Array, Array]:
    """Weight vectors, as columns: those that Ω leaves free, and the rest scaled to wᵀΩw = 1."""
    N = Phi.shape[1]
    Omega = np.ones(N) if Omega is None else as_numbers(Omega, "Omega")
    if Omega.shape not in [(N,), (N, N)]:
        raise ValueError(f"Omega must be {N} × {N} to match Phi, not of shape {Omega.shape}.")
    if Omega.ndim == 1:
        omega, V, floor = Omega, np.eye(N), 0.0
    else:
        # With a unit diagonal, a few very stiff functions do not drown the others in round-off.
        unit = np.sqrt(np.where(Omega.diagonal() > 0, Omega.diagonal(), 1))
        omega, V = linalg.eigh(finite((Omega + Omega.T) / 2 / np.outer(unit, unit)))
        V, floor = V / unit[:, None], 16 * EPSILON * np.abs(omega).max()
    if omega.min() < -1e-8 * np.abs(omega).max():
        raise ValueError("Omega must be positive semidefinite, or the penalty would be a reward.")

    is_free = omega <= floor
    if floor:
        # Wide Gaussians have directions that both Ω and Φ nearly annul. Those are not free.
        seen = linalg.norm(Phi @ V, axis=0) / np.maximum(
            linalg.norm(abs(Phi) @ abs(V), axis=0), 1e-300
        )
        is_free &= seen > 1e-5
    return V[:, is_free], V[:, ~is_free] / np.sqrt(np.maximum(omega[~is_free], floor))
