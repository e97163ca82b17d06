"""An interpolant's radius and penalty, by leave-one-out error. None means still to be chosen."""

from contextlib import suppress

import numpy as np
from numpy.linalg import LinAlgError

from rbflab.basis.kernels import Kernel
from rbflab.centers.radii import nearest_neighbor_radii
from rbflab.checking import Array
from rbflab.distances import distinct_rows
from rbflab.models.search_rows import trusted_rows
from rbflab.progress import counting
from rbflab.weights.interpolation import Solution, System, Tail, spread


def tuned_solution(
    X: Array, F: Array, kernel: Kernel, radius: float | None, penalty: float | None, tail: Tail
) -> tuple[float, float, Solution]:
    """The radius and the penalty, given or chosen, and the weights that go with them."""
    if penalty != 0 and None in (radius, penalty) and len(rows := trusted_rows(X, F)) < len(X):
        # Copies multiply the squared error, so the penalty must keep up.
        times, few = len(X) / len(rows), (X[rows], F[rows], kernel)
        per_copy, short_tail = penalty and penalty / times, Tail(X[rows], tail.degree)
        radius = radius or _best_radius(*few, per_copy, short_tail)
        penalty = penalty or times * _solve(*few, radius, None, short_tail)[1]
    radius = radius or _best_radius(X, F, kernel, penalty, tail)
    return radius, *_solve(X, F, kernel, radius, penalty, tail)[1:]


def _solve(
    X: Array, F: Array, kernel: Kernel, radius: float, penalty: float | None, tail: Tail
) -> tuple[System, float, Solution]:
    system = System(X, kernel, radius, tail)
    if penalty is None:
        penalty = system.best_penalty(F)
    return system, penalty, system.solve(F, penalty)


def _best_radius(X: Array, F: Array, kernel: Kernel, penalty: float | None, tail: Tail) -> float:
    """The radius with the least leave-one-out error: double it, then look between the doublings."""
    distinct = X[distinct_rows(X)]
    if len(distinct) == 1:
        return 1.0
    gaps, widest = np.asarray(nearest_neighbor_radii(distinct)), 8 * np.linalg.norm(tail.extent)
    errors: dict[float, float] = {}

    def works(radius: float) -> bool:
        with suppress(LinAlgError):
            system = _solve(X, F, kernel, radius, penalty, tail)[0]
            errors[radius] = float(np.mean((system.leave_one_out(F) / spread(F)) ** 2))
        tried()
        return radius in errors

    def best() -> float:
        # Among near ties the narrowest is the best conditioned, and round-off has no say.
        good = 1.01 * min(errors.values()) + 1e-24
        return min(radius for radius, error in errors.items() if error <= good)

    # Not a power of two, so that on a regular grid no radius ties with `widest`.
    start = radius = 0.7 * float(np.median(gaps))
    with counting("Trying radii") as tried:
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
