"""An RBF network whose outputs are probabilities: P(C_k|x) = Σ_j P(C_k|j) P(j|x)."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from rbflab.basis.ellipsoids import bayes_rule, log_joint
from rbflab.blocks import row_blocks
from rbflab.centers.shapes import FLOOR, column_variances, moments, require_room
from rbflab.centers.starts import as_clusterable
from rbflab.checking import Array, count, is_auto
from rbflab.distances import squared_lengths
from rbflab.estimator import Estimator
from rbflab.limits import finite, refuses_overflow, require_memory
from rbflab.models.classifier_search import Search
from rbflab.models.labels import encoded
from rbflab.models.search_rows import tame_rows
from rbflab.progress import progress
from rbflab.scaling import Scaling

REACH = 3  # in radii of the training data; farther out, a tuned classifier grows unsure


class RBFClassifier(Estimator):
    """P(C_k|x) = Σ_j P(C_k|j) P(j|x): normalized Gaussians, with class probabilities as weights.

    Each class gets its own mixture of `centers` components, or with "auto" as many as BIC asks
    for. With `shared`, one mixture of `centers` components is fitted without the labels.
    `covariance`, `pooling` toward the average covariance and `shrinkage` toward a sphere are
    given, or chosen by cross-validation. The columns are scaled first, so their units do not
    matter. Far from the data Bayes' rule is certain on no evidence, so unless the shape is given
    in full, the probabilities fade there toward equal odds.

    After `fit`: `classes_`, `centers_` (N_c, n), `covariances_` (N_c, n, n), `priors_` (N_c,),
    `weights_` (N_c, classes), the choices `covariance_`, `pooling_` and `shrinkage_`, and
    `left_out_`, the rows that were ignored for being wild within their class.

    >>> from rbflab import RBFClassifier
    >>> model = RBFClassifier().fit([0, 1, 2, 6, 7, 8], ["low"] * 3 + ["high"] * 3)
    >>> model.predict([3, 5]).tolist()
    ['low', 'high']
    >>> model.predict_proba([4, 7]).round(3)  # the columns are "high" and "low"
    array([[0.5, 0.5],
           [1. , 0. ]])
    """

    kind = "classifier"
    _squared_reach = np.inf

    def __init__(
        self,
        centers: int | str = "auto",
        *,
        covariance: str = "auto",
        pooling: float | str = "auto",
        shrinkage: float | str = "auto",
        shared: bool = False,
        seed: int = 0,
    ) -> None:
        self.centers = centers
        self.covariance = covariance
        self.pooling = pooling
        self.shrinkage = shrinkage
        self.shared = shared
        self.seed = seed

    @refuses_overflow
    def fit(self, X: Any, y: Any) -> Self:
        """Fit to the rows of X and their labels y, which may be numbers or text."""
        points = as_clusterable(X)
        classes, labels = encoded(y, len(points))
        require_memory(len(points), len(classes), "If y is a measurement, use RBFNetwork.")
        each = 1 if is_auto(self.centers) else count(self.centers, "centers")
        require_room(points, each if self.shared else each * len(classes))
        tame = np.ones(len(points), dtype=bool)  # one wild row would swell its class's covariance
        for k in range(len(classes)):
            tame[labels == k] = tame_rows(points[labels == k])
        points, labels = points[tame], labels[tame]
        scaling = Scaling.of(points)
        Z, T = scaling.apply(points), np.eye(len(classes))[labels]
        least = FLOOR * column_variances(Z)

        search = Search(Z, T, self.centers, self.covariance, self.seed)
        shapes = search.shapes(self.pooling, self.shrinkage)
        candidates = search.shared() if self.shared else search.per_class(classes)
        shares, shape = search.best(candidates, shapes, least)

        sizes, means, S = moments(Z, shares)
        Sigma = shape.of(S, sizes, least)
        self._scaling, self._means, self._Sigma = scaling, means, Sigma
        is_tuned = any(map(is_auto, [self.covariance, self.pooling, self.shrinkage]))
        self._squared_reach = REACH**2 * squared_lengths(Z).max() if is_tuned else np.inf
        self.classes_, self.left_out_ = classes, np.flatnonzero(~tame)
        self.covariance_, self.pooling_, self.shrinkage_ = shape
        self.priors_ = sizes / len(Z)
        self.weights_ = shares @ T / sizes[:, None]
        self.centers_ = scaling.undo(means)
        units = np.divide(1, scaling.stretch, out=0 * scaling.stretch, where=scaling.stretch > 0)
        to_data = np.diag(units)[scaling.columns]
        self.covariances_ = finite(to_data.T @ Sigma @ to_data)
        self._remember_columns(X)
        return self

    @refuses_overflow
    def design_matrix(self, X: Any) -> Array:
        """The normalized basis functions P(j|x), one row per point. There is no bias column."""
        points = self._new_points(X)
        require_memory(len(points), len(self.priors_), "Pass X a block at a time.")
        return self._posteriors(self._scaling.apply(points))

    @refuses_overflow
    def predict_proba(self, X: Any) -> Array:
        """P(C_k|x), one row per point and one column for each of `classes_`."""
        points = self._new_points(X)
        require_memory(len(points), len(self.classes_), "Pass X a block at a time.")
        p = np.concatenate([self._faded(*block) for block in self._in_blocks(points)])
        return p / p.sum(axis=1, keepdims=True)  # or round-off could leave one just above 1

    @refuses_overflow
    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each point."""
        most_probable = [p.argmax(axis=1) for _, p in self._in_blocks(self._new_points(X))]
        return self.classes_[np.concatenate(most_probable)]

    def score(self, X: Any, y: Any) -> float:
        """The fraction of the points that are classified correctly."""
        predicted = self.predict(X)
        classes, labels = encoded(y, len(predicted))
        if isinstance(classes[0], str) != isinstance(self.classes_[0], str):
            raise ValueError(
                f"y has labels such as {classes.tolist()[0]!r}, but the model learned "
                f"{self.classes_.tolist()[0]!r}. Text never equals a number."
            )
        return float(np.mean(predicted.astype(object) == classes[labels].astype(object)))

    def _posteriors(self, Z: Array) -> Array:
        """P(j|z) for scaled points, with one row per point."""
        return bayes_rule(log_joint(Z, self._means, self._Sigma, self.priors_))[0].T

    def _in_blocks(self, points: Array) -> Iterator[tuple[Array, Array]]:
        """The scaled points and their P(C_k|x) by Bayes' rule, a block at a time."""
        blocks = row_blocks(len(points), len(self.priors_))
        for rows in progress(blocks, "Classifying", len(blocks)):
            Z = self._scaling.apply(points[rows])
            yield Z, self._posteriors(Z) @ self.weights_

    def _faded(self, Z: Array, p: Array) -> Array:
        """Beyond the reach, p keeps only the share (reach / distance)². The leader stays ahead."""
        d2 = squared_lengths(Z)
        if (far := d2 > self._squared_reach).any():
            kept = self._squared_reach / d2[far, None]
            p[far] = kept * p[far] + (1 - kept) / p.shape[1]
        return p
