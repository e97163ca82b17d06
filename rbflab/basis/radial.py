"""A network's hidden layer: centers, a kernel, radii, and perhaps a shape for each unit."""

from dataclasses import dataclass

import numpy as np

from rbflab.basis.design import radial_columns, radial_sum
from rbflab.basis.ellipsoids import mahalanobis
from rbflab.basis.kernels import kernel_named
from rbflab.blocks import row_blocks
from rbflab.checking import Array
from rbflab.limits import refuses_overflow
from rbflab.progress import progress


@dataclass(frozen=True)
class RadialBasis:
    """The functions φ(‖x − c‖ / r), for arguments that are already checked."""

    centers: Array
    kernel: str
    radius: float | Array = 1.0
    covariances: Array | None = None  # with these, radius 1 gives exp(−½ (x − c)ᵀΣ⁻¹(x − c))

    def matrix(self, X: Array) -> Array:
        """Φ, with its bias column first."""
        if self.covariances is None:
            return radial_columns(X, self.centers, kernel_named(self.kernel), self.radius)
        return np.column_stack([np.ones(len(X)), self._shaped(X)])

    @refuses_overflow
    def combine(self, X: Array, weights: Array) -> Array:
        """Φw, a block of rows at a time."""
        if self.covariances is None:
            kernel = kernel_named(self.kernel)
            return weights[0] + radial_sum(X, self.centers, kernel, self.radius, weights[1:])
        blocks = row_blocks(len(X), len(self.centers))
        shown = progress(blocks, "Predicting", len(blocks))
        return np.concatenate([self.matrix(X[rows]) @ weights for rows in shown])

    @refuses_overflow
    def _shaped(self, X: Array) -> Array:
        s = mahalanobis(X, self.centers, self.covariances) / (np.sqrt(2) * self.radius)
        return kernel_named(self.kernel).phi(s)
