"""Seeded data for the benchmarks. Set BENCH_SEED for data that nothing was tuned on."""

import os

import numpy as np

SEED = int(os.environ.get("BENCH_SEED", 0))


def surface(rows: int, columns: int, noise: float = 0.1) -> tuple[np.ndarray, np.ndarray]:
    """Points in a cube, and a smooth function of the first three columns with noise."""
    rng = np.random.default_rng([SEED, rows, columns])
    X = rng.uniform(-1, 1, (rows, columns))
    return X, np.sin(3 * X[:, :3] + 0.5).prod(axis=1) + noise * rng.normal(size=rows)


def clusters(rows: int, columns: int, count: int) -> np.ndarray:
    """Points from overlapping Gaussians, each with a shape of its own."""
    rng = np.random.default_rng([SEED, rows, columns])
    means = 3 * rng.normal(size=(count, columns))
    shapes = np.eye(columns) + rng.normal(size=(count, columns, columns)) / (2 * columns**0.5)
    X, labels = rng.normal(size=(rows, columns)), rng.integers(count, size=rows)
    for j in range(count):
        X[labels == j] = means[j] + X[labels == j] @ shapes[j]
    return X
