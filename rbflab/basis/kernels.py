"""The six radial functions φ(s), where s = ξ/r is the distance in units of the radius."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from rbflab.checking import Array, one_of
from rbflab.distances import squared_distance_blocks

TINY = np.finfo(float).tiny  # q·log(q + TINY) is 0 at q = 0, and q·log(q) everywhere else
FAR = 300.0  # exp(−FAR) is 1e-130; smaller numbers change nothing and slow arithmetic badly


class Kernel(NamedTuple):
    """A radial function, its derivative, and what an interpolant needs to know about it.

    `KERNELS` holds the six by name. `phi` is φ(s) and `derivative` is dφ/ds, both shaped like s.

    >>> from rbflab import KERNELS
    >>> KERNELS["cubic"].phi([0, 1, 2]), KERNELS["cubic"].derivative([0, 1, 2])
    (array([0., 1., 8.]), array([ 0.,  3., 12.]))
    """

    of_square: Callable[[Array], Array]  # φ from q = s², which spares a square root; overwrites q
    slope: Callable[[Array], Array]  # dφ/ds
    sign: int  # sign·φ is (conditionally) positive definite, so that a penalty smooths
    tail: int  # the least degree of polynomial tail with which that holds; −1 for none
    has_shape: bool  # whether the radius changes the shape of φ, not only its scale

    @property
    def grows(self) -> bool:
        """Whether φ grows without bound. Those are the kernels that need a tail."""
        return self.tail >= 0

    def phi(self, s: Any) -> Array:
        """φ(s), for a number or any array of them."""
        return self.of_square(np.asarray(np.square(s, dtype=float)))[()]

    def derivative(self, s: Any) -> Array:
        """dφ/ds, likewise."""
        return self.slope(np.asarray(s, dtype=float))

    def blocks(
        self, X: Array, centers: Array, radius: float | Array
    ) -> Iterator[tuple[slice, Array]]:
        """φ(‖x − c‖ / r), a row per point and a column per center, one block of rows at a time."""
        for rows, q in squared_distance_blocks(X, centers, 1 / radius**2):
            yield rows, self.of_square(q)


# These work in place, since fetching fresh memory takes longer than the arithmetic.


def _gaussian(q: Array) -> Array:
    """exp(−s²)"""
    q *= -1
    return np.exp(q.clip(-FAR, 0.0, out=q), out=q)


def _linear(q: Array) -> Array:
    """s"""
    return np.sqrt(q, out=q)


def _cubic(q: Array) -> Array:
    """s³ = q √q"""
    q *= np.sqrt(q)
    return q


def _thin_plate(q: Array) -> Array:
    """s² ln s = ½ q ln q"""
    half = q / 2
    q += TINY
    return np.multiply(half, np.log(q, out=q), out=q)


def _multiquadric(q: Array) -> Array:
    """√(1 + s²)"""
    q += 1
    return np.sqrt(q, out=q)


def _inverse_multiquadric(q: Array) -> Array:
    """1 / √(1 + s²)"""
    return np.divide(1, _multiquadric(q), out=q)


KERNELS = {
    "gaussian": Kernel(
        of_square=_gaussian,
        slope=lambda s: -2 * s * np.exp(-np.minimum(s**2, FAR)),
        sign=1, tail=-1, has_shape=True,
    ),
    "linear": Kernel(
        of_square=_linear,
        slope=lambda s: np.ones_like(s),
        sign=-1, tail=0, has_shape=False,
    ),
    "cubic": Kernel(
        of_square=_cubic,
        slope=lambda s: 3 * s**2,
        sign=1, tail=1, has_shape=False,
    ),
    "thin_plate": Kernel(
        of_square=_thin_plate,
        slope=lambda s: s * (2 * np.log(s + TINY) + 1),
        sign=1, tail=1, has_shape=False,
    ),
    "multiquadric": Kernel(
        of_square=_multiquadric,
        slope=lambda s: s / np.sqrt(1 + s**2),
        sign=-1, tail=0, has_shape=True,
    ),
    "inverse_multiquadric": Kernel(
        of_square=_inverse_multiquadric,
        slope=lambda s: -s / (1 + s**2) ** 1.5,
        sign=1, tail=-1, has_shape=True,
    ),
}  # fmt: skip


def kernel_named(name: str) -> Kernel:
    """The kernel called `name`, or an error that lists the six."""
    return KERNELS[one_of(name, KERNELS, "kernel")]
