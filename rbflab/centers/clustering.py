"""What the clustering rules share: their result, their order of patterns, their dead centers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rbflab.centers.nearest import first_largest, nearest_center, squared_errors
from rbflab.centers.starts import too_many_centers
from rbflab.checking import Array, Indices, count, positive
from rbflab.distances import distinct_rows, squared_distances
from rbflab.limits import require_memory

MOST_PATTERNS = 500_000_000  # their order alone fills the memory that one matrix may take


@dataclass(frozen=True)
class Clustering:
    """Centers, and how they share out the patterns."""

    centers: Array  # (N_c, n)
    labels: Indices  # (P,): each pattern's nearest center
    distortion: float  # the mean squared distance from a pattern to that center
    iterations: int  # how many were run
    path: Array | None = None  # (iterations + 1, N_c, n), from the start on, if it was kept

    @classmethod
    def of(
        cls,
        X: Array,
        centers: Array,
        iterations: int,
        path: list[Array] | None,
        labels: Indices | None = None,
    ) -> Self:
        """Give every pattern to its nearest center, unless those `labels` are known already."""
        labels = nearest_center(X, centers) if labels is None else labels
        error = float(squared_errors(X, centers, labels).mean())
        return cls(centers, labels, error, iterations, np.array(path) if path else None)


def distortion(X: Array, centers: Array) -> float:
    """The mean squared distance from a row of `X` to the nearest of `centers`."""
    return Clustering.of(X, centers, 0, None).distortion


def fraction(value: Any, name: str, *, or_zero: bool = False) -> float:
    """`value` as a share of the way from a center to a pattern."""
    if positive(value, name, or_zero=or_zero) > 1:
        raise ValueError(f"{name} must be at most 1, not {value!r}: centers would overshoot.")
    return float(value)


def pattern_count(iterations: Any) -> int:
    """`iterations` as a number of patterns to present."""
    return count(iterations, "iterations", least=0, most=MOST_PATTERNS)


def start_path(centers: Array, steps: int) -> list[Array]:
    """A path that holds a copy of `centers`, if memory has room for `steps` more."""
    require_memory(steps + 1, centers.size, "Use fewer iterations, or keep_path=False.")
    return [centers.copy()]


def shuffled_passes(patterns: int, iterations: int, seed: int) -> Indices:
    """`iterations` row numbers: every pattern once in random order, then again in another."""
    passes = np.tile(np.arange(patterns), (-(-iterations // patterns), 1))
    return np.random.default_rng(seed).permuted(passes, axis=1).ravel()[:iterations]


def reseed_dead_centers(X: Array, centers: Array) -> list[int]:
    """Move each center that wins nothing onto the worst served pattern, in place; list them."""
    moved: list[int] = []
    while True:  # a moved center may leave another with nothing, but the distortion always falls
        labels = nearest_center(X, centers)
        dead = np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0)
        if not dead.size:
            return moved
        squares = squared_errors(X, centers, labels)
        for m in dead.tolist():
            if not squares.any():
                raise too_many_centers(len(centers), len(distinct_rows(X)))
            centers[m] = X[first_largest(squares)]
            squares = np.minimum(squares, squared_distances(centers[[m]], X)[0])
            moved.append(m)
