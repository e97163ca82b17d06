"""Which center is nearest? Near-ties go to the lowest index, so round-off never decides."""

import numpy as np

from rbflab.blocks import row_blocks
from rbflab.checking import Array, Indices
from rbflab.distances import squared_distances

TIE = 1e-9  # values that agree to this fraction count as equal
FEW_PAIRS = 8000  # up to here, measuring every distance beats being clever


def first_smallest(values: Array) -> int:
    """The first index at which the non-negative `values` tie with their minimum."""
    return int((values <= values[values.argmin()] * (1 + TIE)).argmax())


def first_largest(values: Array) -> int:
    """The first index at which the non-negative `values` tie with their maximum."""
    return int((values >= values.max() * (1 - TIE)).argmax())


def handicaps(count: int) -> Array:
    """Factors just above 1, after which a plain `argmin` gives near-ties to the lowest index."""
    return 1 + TIE * np.arange(count)


def nearest_center(X: Array, centers: Array) -> Indices:
    """The index of the nearest of `centers` (N_c, n) for each row of `X` (P, n)."""
    labels = np.empty(len(X), np.intp)
    for block in row_blocks(len(X), len(centers)):
        squares = squared_distances(centers, X[block])
        labels[block] = (squares <= squares.min(axis=0) * (1 + TIE)).argmax(axis=0)
    return labels


def squared_errors(X: Array, centers: Array, labels: Indices) -> Array:
    """‖x − c‖² from each point to the center that `labels` gives it."""
    differences = X - centers.take(labels, axis=0)
    return np.einsum("ij,ij->i", differences, differences)


class Winners:
    """`labels` is `nearest_center(X, centers)`, kept up to date cheaply while the centers move.

    Each pattern remembers a distance by which its winner surely leads every rival. While that
    lead lasts the pattern needs no search, and as the centers settle that is nearly all of them.
    """

    def __init__(self, X: Array, centers: Array) -> None:
        self.X, self.centers = X, centers.copy()
        self.labels = np.full(len(X), -1)
        self.leads = np.zeros(len(X))
        self.few = len(X) * len(centers) <= FEW_PAIRS
        if not self.few:
            self.origin = np.ones(len(X)) @ X / len(X)
            Z = X - self.origin
            self.unit = max(Z.max(), -Z.min()) or 1.0
            self.table = _with_squares(Z / self.unit)
        self.follow(centers)

    def follow(self, centers: Array) -> bool:
        """Update the labels for these centers, and say whether any changed."""
        if self.few:
            before, self.labels = self.labels, nearest_center(self.X, centers)
            return bool((self.labels != before).any())

        # By the triangle inequality, a lead shrinks by at most the winner's move plus a rival's.
        moves = np.linalg.norm(centers - self.centers, axis=1)
        self.centers = centers.copy()
        self.leads -= (moves + moves.max()).take(self.labels)
        rows = np.flatnonzero(self.leads <= 0)
        labels, leads = self._rough_search(rows)
        doubtful = np.flatnonzero(leads == 0)
        labels[doubtful] = nearest_center(self.X[rows[doubtful]], centers)
        changed = bool((labels != self.labels[rows]).any())
        self.labels[rows], self.leads[rows] = labels, leads
        return changed

    @np.errstate(over="ignore", invalid="ignore")  # a center too far for float32 leaves no lead
    def _rough_search(self, rows: Indices) -> tuple[Indices, Array]:
        """Winners and leads from ‖x‖² − 2xᵀc + ‖c‖² in float32: fast, but few digits survive.

        So the lead allows for the worst round-off, and is 0 wherever the winner is in doubt.
        """
        k, n = self.centers.shape
        C = _with_squares((self.centers - self.origin) / self.unit)
        C = np.column_stack([-2 * C[:, :n], C[:, n + 1], C[:, n]])
        table, index = self.table.take(rows, axis=0), np.arange(k, dtype=np.float32)
        labels = np.empty(len(rows), np.intp)
        best, second = np.empty((2, len(rows)), np.float32)
        for block in row_blocks(len(rows), k // 2):
            squares = C @ table[block].T  # (N_c, patterns)
            best[block] = squares.min(axis=0)
            labels[block] = np.minimum(index @ (squares == best[block]), k - 1)
            patterns = squares.shape[1]
            squares.put(labels[block] * patterns + np.arange(patterns), np.inf)
            second[block] = squares.min(axis=0)

        error = (n + 8) * 2.0**-24  # of each square, as a share of (‖x‖ + ‖c‖)² ≤ 8‖x‖² + 2‖x − c‖²
        slack = 8 * error * table[:, n] + 1e-30
        leads = np.sqrt(second - slack) * (1 - 2 * error) - np.sqrt(best + slack) * (1 + 2 * error)
        return labels, self.unit * np.fmax(leads, 0, dtype=float)


def _with_squares(Z: Array) -> np.ndarray:
    """The columns of Z, then ‖z‖², then 1, in float32."""
    table = np.ones((len(Z), Z.shape[1] + 2), np.float32)
    table[:, :-2], table[:, -2] = Z, np.einsum("ij,ij->i", Z, Z)
    return table
