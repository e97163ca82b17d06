"""Put the columns on an equal footing, so that their units do not decide what is near."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rbflab.checking import Array
from rbflab.limits import refuses_overflow

ROUND_OFF = 16 * float(np.finfo(float).eps)
NARROWEST = 1e-150  # the square of a smaller spread underflows
WILD = 20  # in widths of the middle 80% of a column


def varies(spread: Array, level: Array) -> np.ndarray:
    """Which columns really vary. One that mixes 0.3 with 0.1 + 0.2 does not."""
    return spread > ROUND_OFF * np.abs(level)


def is_wild(X: Array) -> np.ndarray:
    """Which entries lie absurdly far from the rest of their column, like 9999 among ages."""
    least, most = _tame_range(np.sort(X, axis=0))
    return (least > X) | (most < X)


def _tame_range(ordered: Array) -> tuple[Array, Array]:
    tenth = len(ordered) // 10
    low, high = ordered[tenth], ordered[-1 - tenth]
    reach = np.where(varies(high - low, low), WILD * (high - low), np.inf)
    return low - reach, high + reach


def middle(X: Array) -> Array:
    """A point amid the data. Measured from here, sums of values near 10⁹ keep their digits."""
    sample = np.sort(X[:: len(X) // 100 + 1], axis=0)
    return sample[len(sample) // 2]


@dataclass(frozen=True)
class Scaling:
    """z = (x − origin) · stretch, for the columns that vary."""

    origin: Array
    stretch: Array  # zero for a constant column

    @classmethod
    def of(cls, X: Array, scale: bool = True) -> Self:
        """Equalize the spreads of the columns and keep their geometric mean.

        With one column, or equal spreads, distances do not change, so a radius means what it
        means in the formulas. `scale=False` gives the identity.
        """
        if not scale:
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        X = np.array(X, order="F")  # each column in one piece, for speed
        X.sort(axis=0)
        least, most = _tame_range(X)
        if ((X[0] < least) | (X[-1] > most)).any():  # one wild value would flatten its column
            X = np.sort(np.where(is_wild(X), np.median(X, axis=0), X), axis=0)
        low, width = X[0].copy(), X[-1] - X[0]
        kept = varies(width, low)  # stretched, a column of round-off would be pure noise
        for column in np.flatnonzero(kept & (width < NARROWEST))[:1]:
            raise ValueError(
                f"Column {column} of X varies by only {width[column]:.0e}, whose square float64 "
                "cannot hold; change its units."
            )
        stretch = np.zeros(X.shape[1])
        if kept.any():
            # A rare yes/no column has a tiny deviation; dividing by that would make it dominate.
            two_valued = ((X[0] == X) | (X[-1] == X)).all(axis=0)
            X -= low
            X -= X.sum(axis=0) / len(X)
            deviation = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
            spread = np.where(two_valued, width, deviation)[kept]
            stretch[kept] = np.exp(np.log(spread).sum() / len(spread)) / spread
        return cls(low + width / 2, stretch)

    @property
    def columns(self) -> np.ndarray:
        """The columns that are kept. If none varies, the first stands in, as zeros."""
        return np.flatnonzero(self.stretch) if self.stretch.any() else np.array([0])

    @refuses_overflow
    def apply(self, X: Array) -> Array:
        """From the data's units to scaled coordinates; constant columns are dropped."""
        Z = X - self.origin
        Z *= self.stretch
        return Z if self.stretch.all() else np.ascontiguousarray(Z[:, self.columns])

    def undo(self, Z: Array) -> Array:
        """From scaled coordinates back to the data's units."""
        X = np.tile(self.origin, (len(Z), 1))
        if self.stretch.any():
            X[:, self.columns] += Z / self.stretch[self.columns]
        return X
