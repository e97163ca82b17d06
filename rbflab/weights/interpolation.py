"""The square system of interpolation:  (A + λI) w + Q a = f,  with the side condition Qᵀw = 0.

A is the P × P matrix of a kernel, signed so that wᵀAw > 0 wherever the side condition holds.
Q holds the polynomial tail, and U is an orthonormal basis of its columns. With Π = I − UUᵀ,

    M = Π A Π + size · UUᵀ + λI

is positive definite, and w = M⁻¹ Π f. So Cholesky's method solves the system, with half of the
arithmetic that elimination on the bordered matrix [[A, Q], [Qᵀ, 0]] would take.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg import blas, eigh, lapack

from rbflab.basis.kernels import Kernel
from rbflab.basis.polynomials import monomials
from rbflab.blocks import fill_across_cores, safe_for_symmetric
from rbflab.checking import Array
from rbflab.limits import OVERFLOW, finite
from rbflab.progress import announced
from rbflab.weights.direct import EPSILON

FLAT = 1e-10  # a direction in which the points spread less than this, relatively, has no slope
PENALTIES = np.logspace(-14, 2, 129)  # the ones tried, in units of the trace of ΠAΠ
TOLERANCE = 1e-6  # the largest miss that counts as exact, relative to the range of the targets


class Tail:
    """The polynomials of a degree on the points X, in coordinates that keep them near 1."""

    def __init__(self, X: Array, degree: int) -> None:
        self.degree, self.origin = degree, X.sum(axis=0) / len(X)
        self.extent = X.max(axis=0) - X.min(axis=0)
        self.width = np.where(self.extent > 0, self.extent / 2, np.inf)
        U, sigma, Vt = np.linalg.svd(self.at(X), full_matrices=False)
        # Points on a line, say, do not determine a whole plane.
        rank = np.count_nonzero(sigma > FLAT * sigma[:1])
        self.U, self.to_monomials = np.asfortranarray(U[:, :rank]), Vt[:rank].T / sigma[:rank]

    def at(self, X: Array) -> Array:
        """Q, with one row for each point of X."""
        return monomials((X - self.origin) / self.width, self.degree)

    def held_up_by(self) -> np.ndarray:
        """For each point, whether the tail would be undetermined without it."""
        return (self.U**2).sum(axis=1) > 1 - 1e-9

    def removed_from(self, F: Array) -> Array:
        """ΠF: the part of each column that no polynomial of the tail can fit."""
        return F - _product(self.U, _product(self.U.T, F)) if self.U.size else F


class Solution(NamedTuple):
    w: Array  # (P, outputs)
    a: Array  # (terms of the tail, outputs)


class System:
    """The system for one kernel and radius. Call `solve` once: it factors the matrix in place."""

    def __init__(self, X: Array, kernel: Kernel, radius: float, tail: Tail) -> None:
        self.tail, self.definite = tail, tail.degree >= kernel.tail
        self.matrix = A = _kernel_matrix(X, kernel, radius)
        self.phi_at_0, self.diagonal = A[0, 0], np.einsum("ii->i", A)  # a view, to write through

        # The entries of A are about this large, and uncertain by this much times EPSILON.
        s = np.array([math.hypot(*tail.extent.tolist()) / radius])
        sizes = [self.phi_at_0, kernel.phi(s)[0], s[0] * kernel.derivative(s)[0]]
        self.size = max(map(abs, sizes)) if s[0] else 1.0
        if not 1e-280 < self.size < 1e280:
            raise ValueError(OVERFLOW)
        # Round-off can push the smallest eigenvalues below zero; adding this lifts them back.
        self.lift = 4 * math.sqrt(len(X)) * EPSILON * self.size

        # M replaces the lower triangle, as A − UVᵀ − VUᵀ. Above the diagonal, A stays.
        if (U := tail.U).size:
            AU = _product(A, U)
            V = AU - (U.dot(U.T.dot(AU)) + self.size * U) / 2
            blas.dsyr2k(-1.0, U, V, beta=1.0, c=A, lower=True, overwrite_c=True)

    def solve(self, F: Array, penalty: float) -> Solution:
        """The weights for the targets F, of shape (P, outputs). LinAlgError if they miss F."""
        M, tail = self.matrix, self.tail
        self.shift = penalty + self.lift
        self.diagonal += self.shift
        with announced("Factoring the interpolation matrix", len(M) ** 3 / 3):
            if self.definite:
                with safe_for_symmetric(len(M)):
                    failed = lapack.dpotrf(M, lower=True, clean=False, overwrite_a=True)[1]
            else:
                _, self.pivots, failed = lapack.dsytrf(M, 1, 64 * len(M), overwrite_a=True)
        if failed:
            raise LinAlgError("The interpolation matrix is singular in floating point.")

        w, left = np.zeros(F.shape), tail.removed_from(F)
        exact_enough = 1e-11 * np.abs(left).max(axis=0)
        for _ in range(3):  # solving again for what is left undoes the effect of the lift
            w += tail.removed_from(self._divide(left))
            for_the_tail = F - self._kernel_times(w) - penalty * w
            left = tail.removed_from(for_the_tail)
            miss = np.abs(left).max(axis=0)
            if (miss <= exact_enough).all():
                break
        if not (finite(miss) <= allowed_miss(F)).all():
            raise LinAlgError(f"Round-off makes this fit miss its data, by {miss.max():.1g}.")
        return Solution(w, tail.to_monomials.dot(tail.U.T.dot(for_the_tail)))

    def leave_one_out(self, F: Array) -> Array:
        """After `solve`: by how much each target is missed by the fit to all the others.

        With w = GF, that is w_μ / G_μμ, so no refitting is needed. For a point that holds up the
        tail it is 0 / 0, which counts as 0.
        """
        with announced("Inverting the interpolation matrix", len(F) ** 3 / 3):
            if self.definite:
                root = np.tril(lapack.dtrtri(self.matrix, lower=True)[0])
                inverse_diagonal = np.einsum("ij,ij->j", root, root)
            else:
                inverse_diagonal = self._divide(np.eye(len(F))).diagonal()
        G = inverse_diagonal - (self.tail.U**2).sum(axis=1) / (self.size + self.shift)
        w = self.tail.removed_from(self._divide(self.tail.removed_from(F)))
        return self._ratio(w, G[:, None])

    def best_penalty(self, F: Array) -> float:
        """Before `solve`: the λ with the least leave-one-out error, from one eigendecomposition."""
        with announced("Diagonalizing the interpolation matrix", 9 * len(F) ** 3):
            eigenvalues, V = eigh(self.matrix, lower=True, driver="evd", check_finite=False)
        trace = eigenvalues.sum() - self.size * self.tail.U.shape[1]
        if trace < self.lift:  # the tail fits every distinct point, and only round-off is left
            trace = self.size
        V, penalties = self.tail.removed_from(V), np.maximum(trace * PENALTIES, 100 * self.lift)
        gain = 1 / (eigenvalues.clip(0)[:, None] + penalties)  # one column for each λ
        G, errors = _product(V**2, gain), np.zeros(len(penalties))
        for part in _product((F / spread(F)).T, V):
            w = _product(V, gain * part[:, None])
            errors += (self._ratio(w, G) ** 2).sum(axis=0)
            # Weights this large would leave fewer than eight digits in the predictions.
            errors[EPSILON * np.linalg.norm(self.size * w, axis=0) > 1e-8] = np.inf
        return float(penalties[errors.argmin()])

    def _ratio(self, w: Array, G: Array) -> Array:
        return np.divide(w, G, out=np.zeros_like(w), where=~self.tail.held_up_by()[:, None])

    def _divide(self, F: Array) -> Array:
        """M⁻¹F, from the factors."""
        if self.definite:
            return lapack.dpotrs(self.matrix, F, lower=True)[0]
        return lapack.dsytrs(self.matrix, self.pivots, F, lower=True)[0]

    def _kernel_times(self, w: Array) -> Array:
        """Aw, from the upper triangle and the remembered diagonal."""
        factored = self.diagonal.copy()
        self.diagonal[:] = self.phi_at_0
        if w.shape[1] == 1:  # several times faster than the general product
            product = blas.dsymv(1.0, self.matrix, w[:, 0])[:, None]
        else:
            product = blas.dsymm(1.0, self.matrix, w)
        self.diagonal[:] = factored
        return product


def spread(F: Array) -> Array:
    """The range of each output, so that none counts for more because of its units."""
    width = F.max(axis=0) - F.min(axis=0)
    return width if width.all() else np.select([width > 0, F[0] != 0], [width, abs(F[0])], 1.0)


def allowed_miss(F: Array) -> Array:
    """For each output, the largest error that still counts as exact."""
    return TOLERANCE * spread(F) + 100 * EPSILON * abs(F[0])


def _product(A: Array, B: Array) -> Array:
    """A @ B on SciPy's BLAS. NumPy has its own, whose threads would fight the factorizations'."""
    flip = not A.flags.f_contiguous
    if B.shape[1] == 1:
        return blas.dgemv(1.0, A.T if flip else A, B[:, 0], trans=flip)[:, None]
    return blas.dgemm(1.0, A.T if flip else A, B, trans_a=flip)


def _kernel_matrix(X: Array, kernel: Kernel, radius: float) -> Array:
    """A, in the column order that LAPACK works in. Each distance is computed only once."""
    A = np.empty((len(X), len(X)))

    def fill(share: slice) -> None:
        for columns in [slice(share.start), share] if share.start else [share]:
            for rows, phi in kernel.blocks(X[share], X[columns], radius):
                if kernel.sign < 0:
                    phi *= -1
                A[share, columns][rows] = phi
                A[columns, share][:, rows] = phi.T

    fill_across_cores(fill, len(X), 8 * len(X))  # thin shares follow the diagonal closely
    return A.T
