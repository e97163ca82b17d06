"""A network's hidden layer: centers, a kernel, radii, and perhaps a shape for each unit."""

from dataclasses import dataclass

import numpy as np

from rbflab.basis.design import radial_columns, radial_sum
from rbflab.basis.ellipsoids import mahalanobis
from rbflab.basis.kernels import kernel_named
from rbflab.blocks import row_blocks
from rbflab.checking import Array


@dataclass(frozen=True)
class RadialBasis:
    centers: Array
    kernel: str
    radius: float | Array = 1.0
    covariances: Array | None = None  # with these, radius 1 gives exp(−½ (x − c)ᵀΣ⁻¹(x − c))

    def matrix(self, X: Array) -> Array:
        """Φ, with its bias column first."""
        kernel = kernel_named(self.kernel)
        if self.covariances is None:
            return radial_columns(X, self.centers, kernel, self.radius)
        s = mahalanobis(X, self.centers, self.covariances) / (np.sqrt(2) * self.radius)
        return np.column_stack([np.ones(len(X)), kernel.phi(s)])

    def combine(self, X: Array, weights: Array) -> Array:
        """Φw, a block of rows at a time."""
        if self.covariances is None:
            kernel = kernel_named(self.kernel)
            return weights[0] + radial_sum(X, self.centers, kernel, self.radius, weights[1:])
        blocks = row_blocks(len(X), len(self.centers))
        return np.concatenate([self.matrix(X[rows]) @ weights for rows in blocks])
