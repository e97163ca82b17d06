"""The clusters that EM starts from.

k-means looks for round clusters, so it cuts across long ones that lie side by side, and EM seldom
recovers. Where the data look like that, k-means has a second try with the clusters made round.
"""

import numpy as np
from scipy.spatial import KDTree

from rbflab.basis.ellipsoids import bayes_rule, log_joint
from rbflab.centers.lbg import lbg
from rbflab.centers.nearest import nearest_center
from rbflab.centers.shapes import FLOOR, constrained, memberships, moments
from rbflab.centers.starts import spread_centers
from rbflab.checking import Array, Indices
from rbflab.distances import distinct_rows
from rbflab.scaling import Scaling, is_wild

KMEANS_STEPS = 10
KMEANS_ROWS = 5000  # the centers settle on a sample of this size, or of 100 rows for each
TRIAL_ROWS = 400  # the second try is made and judged on a sample of this size
NEIGHBOR = 5  # a step to the very nearest point would be round in a cluster of any shape
ROUND = 1.6  # the steps count as alike up to this ratio of variances
CLEAR_GAIN = 0.1  # in the mean log-likelihood, for the second try to be preferred


def first_clusters(X: Array, k: int, covariance: str, starts: int, seed: int) -> Indices:
    """A label from 0 to k − 1 for each row of X (P, n). The columns' units do not matter."""
    if k == 1:
        return np.zeros(len(X), dtype=np.intp)
    Z = Scaling.of(X).apply(X)
    labels, n = _kmeans(Z, k, seed), Z.shape[1]
    enough = 5 * k * (n + 1)  # rows to judge k shapes by
    if starts == 1 or covariance == "spherical" or n == 1 or min(len(Z), TRIAL_ROWS) < enough:
        return labels

    rows = _sample(len(Z), TRIAL_ROWS, seed)
    rows = rows[distinct_rows(Z[rows])]
    trial = Z[rows]
    if len(rows) < enough or is_wild(trial).any() or (W := _rounding(trial)) is None:
        return labels
    second = lbg(trial @ W, k, iterations=KMEANS_STEPS, seed=seed)
    usual, _ = _likelihood(trial, labels[rows], k, covariance)
    rounded, is_flat = _likelihood(trial, second.labels, k, covariance)
    if is_flat or rounded < usual + CLEAR_GAIN:
        return labels
    return nearest_center(Z @ W, second.centers)


def _kmeans(Z: Array, k: int, seed: int) -> Indices:
    start = spread_centers(Z, k, seed=seed)  # from all the rows, or a rare cluster would be missed
    if len(Z) <= (size := max(KMEANS_ROWS, 100 * k)):
        return lbg(Z, start, iterations=KMEANS_STEPS).labels
    sample = np.vstack([start, Z[_sample(len(Z), size, seed)]])
    return nearest_center(Z, lbg(sample, start, iterations=KMEANS_STEPS).centers)


def _sample(P: int, size: int, seed: int) -> Indices:
    return np.random.default_rng(seed).choice(P, size, replace=False) if size < P else np.arange(P)


def _rounding(Z: Array) -> Array | None:
    """W such that the steps between neighbors in ZW are alike in all directions.

    Those steps show the shape within the clusters, whatever the gaps between them. None if they
    are about alike already, or if there are none in some direction.
    """
    W = np.eye(Z.shape[1])
    for attempt in range(4):  # each stretch reveals truer neighbors
        neighbors = KDTree(Z).query(Z, k=[NEIGHBOR + 1])[1][:, 0]
        steps = Z - Z[neighbors]
        variances, axes = np.linalg.eigh(steps.T @ steps / len(Z))
        is_round = variances[-1] < ROUND * variances[0]
        if variances[0] <= FLOOR * variances[-1] or (is_round and attempt == 0):
            return None
        stretch = axes / np.sqrt(variances)
        Z, W = Z @ stretch, W @ stretch
        if is_round:
            break
    return W


def _likelihood(Z: Array, labels: Indices, k: int, covariance: str) -> tuple[float, bool]:
    """The mean ln p(z) with a Gaussian on each cluster, and whether one has collapsed on ties."""
    sizes, means, S = moments(Z, memberships(labels, k), covariance)
    least = FLOOR * Z.var(axis=0)
    table = log_joint(Z, means, constrained(S, covariance, least), sizes / len(Z))
    return float(bayes_rule(table)[1].mean()), np.linalg.eigvalsh(S).min() < least.max()
