"""The rows that a self-tuning fit learns from, and those that get a say in its choices.

A copied row fools the search, since its copy "predicts" it, and one wild row can dominate it.
"""

import numpy as np
from scipy.spatial import KDTree

from rbflab.checking import Array, Indices
from rbflab.distances import distinct_rows
from rbflab.scaling import is_wild

HARMLESS = 0.02  # copies up to this share of the rows sway no choice
MANY = 20  # among fewer values than this, equal ones arise by chance
MOST_COPIES = 10  # rows that recur more often may be a lookup table, which new rows will match
FEW_LEVELS = 10  # a lookup table has fewer distinct targets than this, or most of them recur
GAP = 10  # a mistake is this many times as far out as any tame value; a long tail has no such gap
NEIGHBORS = 4


def learning_rows(X: Array, y: Array) -> tuple[slice | Indices, Indices]:
    """The rows to learn from, as an index for X and y, and the numbers of the rows left out.

    A row is left out if it has a wild target that its nearest neighbors in X do not confirm.
    """
    Y = y.reshape(len(y), -1)
    wild, mistaken = is_wild(Y), np.zeros(len(Y), dtype=bool)
    if wild.any():
        witnesses = original_rows(X, y)
        for target, suspect in zip(Y.T, wild.T):
            mistaken[_unconfirmed(X, target, suspect, witnesses)] = True
    left_out = np.flatnonzero(mistaken)
    if 0 < len(left_out) < len(Y) / 2:
        return np.flatnonzero(~mistaken), left_out
    return every_row()


def every_row() -> tuple[slice, Indices]:
    """The same pair for a fit whose settings are all given."""
    return slice(None), np.empty(0, dtype=np.intp)


def _unconfirmed(X: Array, y: Array, wild: np.ndarray, witnesses: Indices) -> Indices:
    """The wild rows that lie beyond a gap, and have no neighbor that stands out on their side."""
    low, median, high = np.quantile(y, [0.1, 0.5, 0.9])
    off = y - median
    rows = np.flatnonzero(np.abs(off) > GAP * np.abs(off[~wild]).max())
    if len(rows) == 0 or len(witnesses) <= NEIGHBORS:
        return rows[:0]
    near = witnesses[KDTree(X[witnesses]).query(X[rows], 1 + NEIGHBORS)[1]]
    stands_out = np.sign(off[rows, None]) * off[near] > 2 * (high - low)
    # A row is its own neighbor, and two marks for "missing" may meet by chance: that takes three.
    equal = np.isclose(off[near], off[rows, None], rtol=1e-6, atol=0)
    return rows[~(stands_out & ~equal).any(axis=1) & (equal.sum(axis=1) < 3)]


def trusted_rows(X: Array, y: Array) -> Indices:
    """The original rows, less the rare ones with a wild input."""
    rows = original_rows(X, y)
    return rows[tame_rows(X[rows])]


def tame_rows(X: Array) -> np.ndarray:
    """Which rows have no wild entry. If many have one, the data are just skewed, and all count."""
    tame = ~is_wild(X).any(axis=1)
    return tame | (tame.mean() <= 0.9)


def original_rows(X: Array, y: Array) -> Indices:
    """All the rows, unless some were plainly copied.

    A tie repeats a point with a new target. Where copies are no more common than ties, or the
    targets take only a few values, equal rows are real observations, and they all count.
    """
    Y = y.reshape(len(y), -1)
    rounded = _in_single_precision(Y)
    everything, levels = np.arange(len(X)), len(distinct_rows(rounded))
    if len(X) - levels <= HARMLESS * len(X):
        return everything
    if levels < len(distinct_rows(Y)) - HARMLESS * len(X):  # then the inputs were rounded too
        originals = distinct_rows(np.column_stack([_to_four_digits(X), rounded]))
    else:
        originals = distinct_rows(np.column_stack([X, Y]))
    copies, ties = len(X) - len(originals), len(originals) - len(distinct_rows(X[originals]))
    by_chance = copies <= ties + HARMLESS * len(X) or (ties > 0 and levels < MANY)
    short = len(originals) < max(MANY, len(X) / MOST_COPIES)
    lookup_table = short and levels < max(FEW_LEVELS, len(originals) / 2)
    return everything if by_chance or lookup_table else originals


def _in_single_precision(X: Array) -> Array:
    """As a copy may have been stored. A column that this would blur, like times, stays as it is."""
    rounded = X.clip(-1e38, 1e38).astype(np.float32)
    harmless = np.abs(rounded - X).max(axis=0) <= 1e-5 * (X.max(axis=0) - X.min(axis=0))
    return np.where(harmless, rounded, X)


def _to_four_digits(X: Array) -> Array:
    """Of each column's range. X may have been scaled since it was rounded, so its bits differ."""
    width = np.ptp(X, axis=0)
    return np.round((X - X.min(axis=0)) / np.where(width > 0, width, 1), 4)
