"""Walking down the bowl q(w) = ½wᵀCw − wᵀb, whose gradient is g = Cw − b.

For least squares, C = ΦᵀΦ and b = Φᵀf. With several outputs, b and w have a column for each, and
the columns descend together as one long vector.
"""

import math
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg.blas import daxpy, ddot, dnrm2, dscal, dsymv

from rbflab.checking import Array, as_numbers, as_targets, count, positive
from rbflab.limits import finite, refuses_overflow, require_memory
from rbflab.progress import progress

ROUND_OFF = 8 * float(np.finfo(float).eps)
RUNAWAY = 1e30  # a walk is abandoned before its gradient grows by this factor
MOST_FIXED_STEPS = 10**8  # a tiny step never arrives, so only the count would end the walk


@dataclass(frozen=True)
class Descent:
    """Where a walk ended. It stops early at the minimum, and before it would overflow."""

    weights: Array  # shaped like b, and always finite
    path: Array  # the start, then the weights after each step; empty without `keep_path`
    step_sizes: Array  # one for each step taken
    converged: bool  # the gradient has vanished, to within the tolerance
    diverged: bool  # a fixed step made the gradient grow, and it would grow forever


@refuses_overflow
def steepest_descent(
    C: Any,
    b: Any,
    start: Any,
    *,
    step_size: float | None = None,
    iterations: int = 1000,
    tolerance: float = 1e-12,
    keep_path: bool = False,
) -> Descent:
    """Repeat w ← w − εg until ‖g‖ ≤ tolerance · ‖b‖, at most `iterations` times.

    C is (N, N), symmetric and positive definite; b and `start` are (N,) or (N, outputs).
    A fixed `step_size` converges if it is below 2/λmax. None means an exact line search.
    The gradient is g = Cw − b.

    >>> from rbflab import steepest_descent
    >>> C, b = [[1, 0], [0, 2]], [1, 2]
    >>> steepest_descent(C, b, [0, 0], step_size=0.25, iterations=2, keep_path=True).path
    array([[0.    , 0.    ],
           [0.25  , 0.5   ],
           [0.4375, 0.75  ]])
    """
    fixed = None if step_size is None else positive(step_size, "step_size")
    walk = _Walk(C, b, start, tolerance, keep_path)
    if fixed:
        walk.require_room(count(iterations, "iterations", least=0, most=MOST_FIXED_STEPS))
    g = walk.gradient()
    first = size = finite(dnrm2(g))
    diverged = False
    for _ in _steps(iterations):
        if size <= walk.level:
            break
        Cg = walk.times_C(g)
        epsilon = fixed or walk.line_search(g, Cg, size**2)
        if not epsilon:
            break
        g_next = daxpy(Cg, g.copy(), a=-epsilon)  # g − εCg, which saves a second product with C
        before, size = size, dnrm2(g_next)
        # A fixed step multiplies g by I − εC. If that ever lengthens g, it always will.
        diverged = fixed is not None and not size <= before * (1 + 1e-9)
        if not size < RUNAWAY * first:
            break
        walk.step(epsilon, g, sign=-1)
        g = g_next
    return walk.result(size, diverged)


@refuses_overflow
def conjugate_gradient(
    C: Any,
    b: Any,
    start: Any,
    *,
    iterations: int = 1000,
    tolerance: float = 1e-12,
    keep_path: bool = False,
) -> Descent:
    """Line searches along conjugate directions, which in exact arithmetic end within N steps.

    Each step is w ← w + εd, and then d ← βd − g with β = ‖g‖² / ‖g before‖². The arguments and
    their shapes are those of `steepest_descent`.

    >>> from rbflab import conjugate_gradient
    >>> walk = conjugate_gradient([[1, 0], [0, 2]], [1, 2], start=[0, 0])
    >>> walk.weights.round(6), len(walk.step_sizes)
    (array([1., 1.]), 2)
    """
    walk = _Walk(C, b, start, tolerance, keep_path)
    g = walk.gradient()
    d, size = -g, finite(dnrm2(g))
    for _ in _steps(iterations):
        if size <= walk.level:
            break
        Cd = walk.times_C(d)
        epsilon = walk.line_search(d, Cd, size**2)
        if not epsilon:
            break
        walk.step(epsilon, d)
        g = daxpy(Cd, g, a=epsilon)  # g + εCd
        before, size = size, dnrm2(g)
        beta = (size / before) ** 2
        d = daxpy(g, dscal(beta, d), a=-1.0)  # βd − g
    return walk.result(size)


def quadratic(C: Array, b: Array, w: Array) -> Array:
    """q at a point w of shape (N,), or at each row of w, such as a path."""
    return np.sum(w * (w @ C / 2 - b), axis=-1)


def _steps(iterations: Any) -> Iterable[int]:
    return progress(range(count(iterations, "iterations", least=0)), "Descending")


class _Walk:
    """What the two methods share: the checked problem, the line search, the record of steps."""

    def __init__(self, C: Any, b: Any, start: Any, tolerance: float, keep_path: bool) -> None:
        C = as_numbers(C, "C")
        if C.shape != (len(C), len(C)):
            raise ValueError(f"C must be square, such as Phi.T @ Phi, not of shape {C.shape}.")
        b, start = as_targets(b, len(C), "b", of="C"), as_numbers(start, "start")
        if start.shape != b.shape:
            raise ValueError(f"start must have the shape of b, {b.shape}, not {start.shape}.")
        self.shape, self.b, self.w = b.shape, b.ravel(), start.flatten()
        self.norm_C = finite(dnrm2(C.ravel("K")))
        self.times_C = _multiplier(C, self.norm_C, outputs=b.size // len(b))
        # A gradient this small counts as zero: by request, or because it is only round-off.
        wanted = positive(tolerance, "tolerance", or_zero=True) * dnrm2(self.b)
        self.level = max(finite((wanted, ROUND_OFF * self.norm_C * dnrm2(self.w))))
        self.path = array("d", self.w.tobytes() if keep_path else b"")  # grows, with no overhead
        self.step_sizes = array("d")

    def require_room(self, steps: int) -> None:
        if self.path:
            require_memory(steps + 1, len(self.w), "Use fewer iterations, or keep_path=False.")

    def gradient(self) -> Array:
        return self.times_C(self.w) - self.b

    def line_search(self, d: Array, Cd: Array, gg: float) -> float:
        """ε = gᵀg / dᵀCd, or 0 if round-off hides the curvature of a bowl that is nearly level."""
        curvature = ddot(d, Cd)
        unclear = ROUND_OFF * self.norm_C * ddot(d, d)
        if unclear < curvature < math.inf:
            return gg / curvature
        slope = math.sqrt(gg) / (dnrm2(self.b) + self.norm_C * dnrm2(self.w))
        if abs(curvature) <= unclear and slope < 1e-6:
            return 0.0
        raise LinAlgError(
            "The line search found no bottom: C is not positive definite in floating point. "
            "Check C, rescale the problem, or add a small number to the diagonal of C."
        )

    def step(self, epsilon: float, d: Array, sign: int = 1) -> None:
        self.w = daxpy(d, self.w, a=sign * epsilon)
        self.step_sizes.append(epsilon)
        if self.path:
            self.require_room(len(self.step_sizes))
            self.path.frombytes(self.w.tobytes())

    def result(self, size: float, diverged: bool = False) -> Descent:
        if not np.isfinite(self.w).all():
            raise LinAlgError("The weights overflowed. Rescale C and b to be nearer to 1.")
        path = np.frombuffer(self.path).reshape(-1, *self.shape)
        converged = bool(size <= self.level)
        return Descent(
            self.w.reshape(self.shape), path, np.array(self.step_sizes), converged, diverged
        )


def _multiplier(C: Array, norm_C: float, outputs: int) -> Callable[[Array], Array]:
    """The function v ↦ Cv, once C has proved symmetric."""
    probe = np.cos(np.arange(len(C)) ** 2)  # two products cost far less than comparing C with Cᵀ
    A = C if C.flags.f_contiguous else np.asfortranarray(C.T)  # the order that BLAS works in
    if dnrm2(dsymv(1.0, A, probe) - dsymv(1.0, A, probe, lower=True)) > 1e-7 * norm_C:
        raise ValueError("C must be symmetric; (C + C.T) / 2 describes the same bowl.")
    if outputs > 1:
        return lambda v: (C @ v.reshape(-1, outputs)).ravel()
    # BLAS reads only one triangle of a symmetric matrix, which halves the time for a large one.
    return partial(dsymv, 1.0, A)
