"""Least squares in one step: three factorizations, one projection.

Each solver reads [Φ F] a block of rows at a time, so a tall Φ need never be held whole. Each keeps
to one BLAS: NumPy and SciPy have their own, and the threads of the two would fight.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg import blas, lapack, qr, svd

from rbflab.blocks import across_cores, row_blocks, safe_for_symmetric
from rbflab.checking import Array, as_points, as_targets, one_of
from rbflab.limits import OVERFLOW, finite, refuses_overflow, require_memory
from rbflab.progress import announced, progress

EPSILON = float(np.finfo(float).eps)
SLAB = 2**20  # entries of Φ that are factored at once
# Cholesky's weights are off by about κ(ΦᵀΦ) · EPSILON; solving again for the residual squares that.
# These are the largest κ at which "auto" solves once, and twice. With a penalty it solves once for
# longer, since the error is then that of changing the penalty in its seventh digit.
PLAIN_LIMIT, PENALIZED_LIMIT, REFINED_LIMIT = 1e6, 1e9, 1e11
FEWER_COLUMNS = "Use fewer basis functions."


@dataclass(frozen=True)
class Problem:
    """Minimize ‖ΦW − F‖² + Σ_m λ_m ‖W_m‖², where Φ has N columns."""

    Phi: Callable[[slice], Array]  # makes any block of rows
    F: Array  # (P, outputs)
    N: int
    penalties: Array | None = None  # λ, (N,)
    chosen_by: str = "method"  # the argument that names the solver, for the advice in an error

    def __post_init__(self) -> None:
        require_memory(self.N, self.F.shape[1], "Solve for fewer outputs at a time.")
        if self.penalties is not None:
            require_memory(self.N, self.N, FEWER_COLUMNS)

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        """Pairs of blocks of Φ and F."""
        slices = self._slices()
        for rows in progress(slices, "Solving for the weights", len(slices)):
            yield self.Phi(rows), self.F[rows]
        yield from self._penalty_rows()

    def total(self, term: Callable[[Array, Array], Array]) -> Any:
        """The sum of term(Φ, F) over the blocks, on every core if they are small."""
        if self.N**2 > SLAB:
            return sum(term(*pair) for pair in self.blocks())
        data = sum(across_cores(lambda rows: term(self.Phi(rows), self.F[rows]), self._slices()))
        return data + sum(term(*pair) for pair in self._penalty_rows())

    def _slices(self) -> list[slice]:
        return row_blocks(len(self.F), self.N, max(SLAB, 4 * self.N**2))

    def _penalty_rows(self) -> Iterator[tuple[Array, Array]]:
        """A penalty is the squared error on extra rows that ask for √λ_m w_m = 0."""
        if self.penalties is not None:
            yield np.diag(np.sqrt(self.penalties)), np.zeros((self.N, self.F.shape[1]))

    @property
    def noise(self) -> float:
        """The relative round-off in a factorization of Φ: it grows with the length of the sums."""
        return 2 * max(len(self.F), self.N) ** 0.5 * EPSILON


@refuses_overflow
def least_squares(Phi: Any, f: Any, *, method: str = "qr") -> Array:
    """The weights w that minimize ‖Φw − f‖, for Φ of shape (P, N) and f of shape (P,) or (P, m).

    `method` is "qr", "svd", "cholesky", or "auto": Cholesky where it is safe, and otherwise QR.
    If the columns are dependent, QR and SVD give the shortest w that fits, and Cholesky fails.
    It also fails from about κ(Φ) = 1e7, where its weights would have hardly a correct digit.

    >>> from rbflab import least_squares
    >>> least_squares([[1, 0], [1, 1], [1, 2]], [0, 2, 1]).round(6)
    array([0.5, 0.5])
    """
    solve = SOLVERS[one_of(method, SOLVERS, "method")]
    Phi = as_points(Phi, "Phi")
    f = as_targets(f, len(Phi), "f", of="Phi")
    problem = Problem(Phi.__getitem__, f.reshape(len(f), -1), Phi.shape[1])
    return solve(problem).reshape(problem.N, *f.shape[1:])


def pseudoinverse(Phi: Any, *, method: str = "svd") -> Array:
    """Φ⁺, of shape (N, P), which turns any targets into their least-squares weights: w = Φ⁺f.

    If the columns of Φ are independent, Φ⁺ = (ΦᵀΦ)⁻¹Φᵀ. `method` is as in `least_squares`.

    >>> from rbflab import pseudoinverse
    >>> pseudoinverse([[1], [2]]).round(6)
    array([[0.2, 0.4]])
    """
    Phi = as_points(Phi, "Phi")
    with announced("Finding the pseudoinverse", Phi.size * (6 * min(Phi.shape) + 2000)):
        Q = finite(qr(Phi, mode="economic")[0])
        # Φ⁺ ignores what lies outside these columns, so Φ⁺ = (Φ⁺Q)Qᵀ.
        return finite(blas.dgemm(1.0, least_squares(Phi, Q, method=method), Q, trans_b=True))


def projector(Phi: Any, *, method: str = "svd") -> Array:
    """ΦΦ⁺, of shape (P, P), which projects any targets orthogonally onto the range of Φ.

    >>> from rbflab import projector
    >>> projector([[1], [2]]).round(6)
    array([[0.2, 0.4],
           [0.4, 0.8]])
    """
    Phi = as_points(Phi, "Phi")
    require_memory(len(Phi), len(Phi), "Use Phi @ least_squares(Phi, f) instead.")
    with announced("Finding the projector", 2 * Phi.size * len(Phi)):
        return Phi @ pseudoinverse(Phi, method=method)


def _by_cholesky(problem: Problem, refine: bool = False) -> Array:
    """ΦᵀΦ = RᵀR, then two triangular solves."""
    require_memory(problem.N, problem.N, FEWER_COLUMNS)

    def normal_equations(Phi: Array, F: Array) -> Array:
        with announced("Forming ΦᵀΦ", Phi.size * problem.N), safe_for_symmetric(problem.N):
            return np.hstack([Phi.T @ Phi, Phi.T @ F])

    both = problem.total(normal_equations)
    C, B = both[:, : problem.N], both[:, problem.N :]
    length = _nonzero(np.sqrt(C.diagonal()))[:, None]
    if not length.max() < np.inf:
        raise LinAlgError(OVERFLOW)  # QR squares nothing, so "auto" goes on to that
    C = C / length / length.T
    with announced("Factoring ΦᵀΦ", problem.N**3 / 3), safe_for_symmetric(problem.N):
        try:
            R = np.linalg.cholesky(C).T
            rcond = lapack.dpocon(R, lapack.dlange("1", C.T))[0]  # 1 / κ
        except LinAlgError:
            rcond = 0.0
    if rcond < max(problem.noise, 1 / REFINED_LIMIT if refine else 0):
        raise LinAlgError(
            "Cholesky failed: ΦᵀΦ is not positive definite in floating point, because the "
            f'columns of Φ are nearly dependent. Use {problem.chosen_by}="qr" or "svd".'
        )

    def solve(B: Any) -> Array:
        return lapack.dpotrs(R, B / length)[0] / length

    W = solve(B)
    if refine and rcond < 1 / (PLAIN_LIMIT if problem.penalties is None else PENALIZED_LIMIT):
        W += solve(problem.total(lambda Phi, F: Phi.T @ (F - Phi @ W)))
    return W


def _by_qr(problem: Problem) -> Array:
    """Φ = QR, then Rw = Qᵀf."""
    R, QtF = triangularize(problem)
    if len(R) == problem.N and lapack.dtrcon(R / column_lengths(R))[0] > len(R) * problem.noise:
        return blas.dtrsm(1.0, R, QtF)
    return _shortest_solution(R, QtF, problem.noise)


def _by_svd(problem: Problem) -> Array:
    """Φ = UΣVᵀ, then w = VΣ⁺Uᵀf. Φ and its R share Σ and V, and R is much smaller."""
    return _shortest_solution(*triangularize(problem), problem.noise)


def _by_safest(problem: Problem) -> Array:
    if len(problem.F) < problem.N:  # ΦᵀΦ would be larger than Φ
        return _by_qr(problem)
    try:
        return _by_cholesky(problem, refine=True)
    except LinAlgError:
        return _by_qr(problem)


def triangularize(problem: Problem) -> tuple[Array, Array]:
    """R and QᵀF. Factoring [Φ F] gives both, and [R QᵀF] then stands in for the rows so far."""
    N = problem.N
    top = np.empty((0, N + problem.F.shape[1]))
    for Phi, F in problem.blocks():
        both = np.empty((len(top) + len(Phi), top.shape[1]), order="F")
        both[: len(top)], both[len(top) :, :N], both[len(top) :, N:] = top, Phi, F
        with announced("Factoring Φ", 2 * both.size * min(both.shape)):
            top = np.triu(lapack.dgeqrt(min(32, *both.shape), both, overwrite_a=True)[0][:N])
    finite(top)
    return top[:, :N], top[:, N:]


def _shortest_solution(R: Array, F: Array, noise: float) -> Array:
    # Judge the rank with unit columns, or a column in small units would be taken for round-off.
    length = column_lengths(R)
    W, rank = _truncated_solution(R / length, F, noise)
    if rank < R.shape[1]:
        # Many w fit. Take the shortest in the user's units, unless those units hide a column.
        shortest, rank_seen = _truncated_solution(R, F, noise)
        if rank_seen >= rank:
            return shortest
    return W / length[:, None]


def _truncated_solution(R: Array, F: Array, noise: float) -> tuple[Array, int]:
    """VΣ⁺UᵀF, and the number of singular values that stand clear of round-off."""
    with announced("Finding the singular values", R.size * (20 * min(R.shape) + 2000)):
        U, sigma, Vt = svd(R, full_matrices=False, check_finite=False)
    kept = sigma > noise * finite(sigma[0])
    return (Vt[kept].T / sigma[kept]) @ (U[:, kept].T @ F), int(kept.sum())


def column_lengths(R: Array) -> Array:
    """‖column‖, without squaring anything, or 1 for a column of zeros."""
    return _nonzero(finite(np.hypot.reduce(R, axis=0, initial=0)))


def _nonzero(length: Array) -> Array:
    return np.where(length > 0, length, 1.0)


SOLVERS: dict[str, Callable[[Problem], Array]] = {
    "qr": _by_qr,
    "svd": _by_svd,
    "cholesky": _by_cholesky,
    "auto": _by_safest,
}
