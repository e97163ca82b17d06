"""The nearest centers of the same patterns, found again and again while the centers move."""

import numpy as np

from rbflab.blocks import TASK_ENTRIES, across_cores, row_blocks
from rbflab.centers.nearest import nearest_center
from rbflab.checking import Array, Indices
from rbflab.distances import expansion

FEW_PAIRS = 8000  # up to here, measuring every distance beats being clever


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
            self.table = expansion(Z / self.unit, Z[:0])[0].astype(np.float32)  # [x, ‖x‖², 1]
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
        shares = row_blocks(len(rows), len(centers), TASK_ENTRIES)
        return sum(across_cores(lambda share: self._search(rows[share]), shares)) > 0

    def _search(self, rows: Indices) -> int:
        """Find the winners and leads of these patterns anew, and count those that change sides."""
        labels, leads = self._rough_search(rows)
        doubtful = np.flatnonzero(leads == 0)
        labels[doubtful] = nearest_center(self.X[rows[doubtful]], self.centers)
        changes = int(np.count_nonzero(labels != self.labels[rows]))
        self.labels[rows], self.leads[rows] = labels, leads
        return changes

    @np.errstate(over="ignore", invalid="ignore")  # a center too far for float32 leaves no lead
    def _rough_search(self, rows: Indices) -> tuple[Indices, Array]:
        """Winners and leads from ‖x‖² − 2xᵀc + ‖c‖² in float32: fast, but few digits survive.

        So the lead allows for the worst round-off, and is 0 wherever the winner is in doubt.
        """
        k, n = self.centers.shape
        C = (self.centers - self.origin) / self.unit
        center_table = expansion(C[:0], C)[1].T.astype(np.float32)  # [−2c, 1, ‖c‖²]
        table = self.table.take(rows, axis=0)
        labels = np.empty(len(rows), np.intp)
        best, second = np.empty((2, len(rows)), np.float32)
        for block in row_blocks(len(rows), k, 2**18):
            labels[block], best[block], second[block] = _two_smallest(center_table @ table[block].T)

        error = (n + 8) * 2.0**-24  # of each square, as a share of (‖x‖ + ‖c‖)² ≤ 8‖x‖² + 2‖x − c‖²
        slack = 8 * error * table[:, n] + 1e-30
        rival_at_least = np.sqrt(second - slack) * (1 - 2 * error)
        winner_at_most = np.sqrt(best + slack) * (1 + 2 * error)
        return labels, self.unit * np.fmax(rival_at_least - winner_at_most, 0, dtype=float)


def _two_smallest(squares: np.ndarray) -> tuple[Indices, np.ndarray, np.ndarray]:
    """For each column: the row of its smallest entry, that entry, and the next. Spoils `squares`.

    A product finds the row faster than `argmin`. In a tie it names a wrong one, but then the two
    entries come back equal, which leaves no lead.
    """
    k, columns = squares.shape
    best = squares.min(axis=0)
    row = np.minimum(np.arange(k, dtype=np.float32) @ (squares == best), k - 1).astype(np.intp)
    squares.put(row * columns + np.arange(columns), np.inf)
    return row, best, squares.min(axis=0)
