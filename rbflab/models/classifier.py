"""An RBF network whose outputs are probabilities: P(C_k|x) = Σ_j P(C_k|j) P(j|x)."""

from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import block_diag

from rbflab.basis.ellipsoids import bayes_rule, log_joint
from rbflab.blocks import row_blocks
from rbflab.centers.mixture import GaussianMixture
from rbflab.centers.shapes import COVARIANCES, FLOOR, column_variances, constrained, moments
from rbflab.centers.starts import as_clusterable
from rbflab.checking import Array, Indices, count, is_auto, one_of, positive
from rbflab.distances import distinct_rows
from rbflab.estimator import Estimator
from rbflab.models.search_rows import original_rows, tame_rows
from rbflab.scaling import Scaling

SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)  # the numbers of components that "auto" tries
POOLINGS = (1.0, 0.5, 0.0)
SHRINKAGES = (0.6, 0.3, 0.1, 0.02, 0.0)
FOLDS = 5
SEARCH_ROWS = 2000  # the most rows that a search looks at; the final fit uses them all


class Shape(NamedTuple):
    """How the components' scatter becomes their covariances."""

    covariance: str
    pooling: float  # from each component's own covariance (0) to their average (1)
    shrinkage: float  # from that covariance (0) to a sphere of the average variance (1)

    def of(self, S: Array, sizes: Array, least: Array) -> Array:
        average = np.tensordot(sizes / sizes.sum(), S, axes=1)
        sphere = average.diagonal().mean() * np.eye(len(average))
        S = (1 - self.pooling) * S + self.pooling * average
        S = (1 - self.shrinkage) * S + self.shrinkage * sphere + np.diag(least)
        return S if self.covariance == "full" else constrained(S, self.covariance, least)


class RBFClassifier(Estimator):
    """Normalized Gaussians φ_j = P(j|x), with the weights P(C_k|j).

    Each class gets its own mixture of `centers` components, or with "auto" as many as BIC asks
    for. With `shared`, one mixture of `centers` components is fitted without the labels.
    `covariance`, `pooling` and `shrinkage` (see `Shape`) are given, or chosen by cross-validation.
    The columns are scaled first, so their units do not matter.

    After `fit`: `classes_`, `centers_` (N_c, n), `covariances_` (N_c, n, n), `priors_` (N_c,),
    `weights_` (N_c, classes), and the choices `covariance_`, `pooling_` and `shrinkage_`.
    """

    kind = "classifier"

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

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to the rows of X and their labels y, which may be numbers or text."""
        points = as_clusterable(X)
        classes, labels = _encoded(y, len(points))
        tame = np.ones(len(points), dtype=bool)  # one wild row would swell its class's covariance
        for k in range(len(classes)):
            tame[labels == k] = tame_rows(points[labels == k])
        points, labels = points[tame], labels[tame]
        scaling = Scaling.of(points)
        Z, T = scaling.apply(points), np.eye(len(classes))[labels]
        original = np.zeros(len(Z), dtype=bool)  # only these rows have a say in the searches
        original[original_rows(Z, labels.astype(float))] = True
        shapes = self._shapes(int(original.sum()), Z.shape[1])

        # Share the patterns among the components: one table, (N_c, P), for each candidate.
        if self.shared:
            candidates = [self._shares(Z, original, "X")]
        else:
            tables = [
                self._shares(Z[labels == k], original[labels == k], f"class {c}")
                for k, c in enumerate(classes)
            ]
            in_row_order = np.argsort(np.argsort(labels, kind="stable"))
            candidates = [block_diag(*tables)[:, in_row_order]]
            if self.centers == "auto" and len(candidates[0]) > len(classes):
                candidates.insert(0, T.T)  # a better density need not make a better classifier

        least = FLOOR * column_variances(Z)
        shares, shape = candidates[0], shapes[0]
        if len(candidates) * len(shapes) > 1 and len(Z) > 1:
            rows = _sample(original, self.seed)
            rows = rows[np.argsort(labels[rows], kind="stable")]  # so each fold gets every class
            errors = np.array(
                [_held_out_errors(Z[rows], T[rows], R[:, rows], shapes, least) for R in candidates]
            )
            best = _simplest_of_the_best(errors.reshape(-1, len(rows)))
            shares, shape = candidates[best // len(shapes)], shapes[best % len(shapes)]

        sizes, means, S = moments(Z, shares)
        Sigma = shape.of(S, sizes, least)
        self._scaling, self._means, self._Sigma = scaling, means, Sigma
        self.classes_ = classes
        self.covariance_, self.pooling_, self.shrinkage_ = shape
        self.priors_ = sizes / len(Z)
        self.weights_ = shares @ T / sizes[:, None]
        self.centers_ = scaling.undo(means)
        units = np.divide(1, scaling.stretch, out=0 * scaling.stretch, where=scaling.stretch > 0)
        to_data = np.diag(units)[scaling.columns]
        self.covariances_ = to_data.T @ Sigma @ to_data
        self._remember_columns(X)
        return self

    def design_matrix(self, X: Any) -> Array:
        """The normalized basis functions P(j|x), one row per point. There is no bias column."""
        points = self._new_points(X)
        Z = self._scaling.apply(points)
        return bayes_rule(log_joint(Z, self._means, self._Sigma, self.priors_))[0].T

    def predict_proba(self, X: Any) -> Array:
        """P(C_k|x), one row per point and one column for each of `classes_`."""
        points = self._new_points(X)
        blocks = row_blocks(len(points), len(self.priors_))
        p = np.concatenate([self.design_matrix(points[rows]) @ self.weights_ for rows in blocks])
        return p / p.sum(axis=1, keepdims=True)  # or round-off could leave one just above 1

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each point."""
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

    def score(self, X: Any, y: Any) -> float:
        """The fraction of the points that are classified correctly."""
        predicted = self.predict(X)
        classes, labels = _encoded(y, len(predicted))
        if isinstance(classes[0], str) != isinstance(self.classes_[0], str):
            raise ValueError(
                f"y has labels such as {classes.tolist()[0]!r}, but the model learned "
                f"{self.classes_.tolist()[0]!r}. Text never equals a number."
            )
        return float(np.mean(predicted.astype(object) == classes[labels].astype(object)))

    def _shapes(self, P: int, n: int) -> list[Shape]:
        """Every shape that the arguments allow, the simplest first."""
        one_of(self.covariance, ("auto", *COVARIANCES), "covariance")
        kinds = COVARIANCES if self.covariance == "auto" else [self.covariance]
        poolings = _fractions(self.pooling, POOLINGS, "pooling")
        # With few rows a column, a shape that is hardly shrunk wins the search only by luck.
        prudent = tuple(s for s in SHRINKAGES if s > min(n / (n + P), 0.5) - 0.06)
        shrinkages = _fractions(self.shrinkage, prudent, "shrinkage")
        for_spheres = _fractions(self.shrinkage, (0.0,), "shrinkage")  # it would only pool them
        return [
            Shape(kind, pooling, shrinkage)
            for kind, pooling in product(kinds, poolings)
            for shrinkage in (for_spheres if kind == "spherical" else shrinkages)
        ]

    def _shares(self, Z: Array, original: np.ndarray, name: str) -> Array:
        """The responsibilities, (components, rows), of a mixture fitted to the rows Z."""
        kinds = ["diagonal", "full"] if self.covariance == "auto" else [self.covariance]

        def mixture(k: int, kind: str, rows: Array) -> GaussianMixture:
            # A high floor, or a component would gain by collapsing onto a few tied values.
            model = GaussianMixture(k, covariance=kind, tol=1e-3, floor=1e-3, seed=self.seed)
            return model.fit(rows)

        if not is_auto(self.centers):
            k, distinct = count(self.centers, "centers"), len(distinct_rows(Z))
            if k > distinct:
                raise ValueError(f"centers is {k}, but {name} has {distinct} distinct point(s).")
            fits = [mixture(k, kind, Z) for kind in kinds if _enough(len(Z), k, kind, Z.shape[1])]
            fits = fits or [mixture(k, kinds[0], Z)]
            return min(fits, key=lambda fit: fit.bic(Z)).predict_proba(Z).T

        rows = Z[_sample(original, self.seed)]
        distinct = len(distinct_rows(rows))
        best, least_bic = None, np.inf
        for kind in kinds:
            bics: list[float] = []
            for k in (k for k in SIZES if _enough(distinct, k, kind, Z.shape[1])):
                fit = mixture(k, kind, rows)
                bics.append(fit.bic(rows))
                if bics[-1] < least_bic - 1e-6:
                    best, least_bic = fit, bics[-1]
                if np.argmin(bics) < len(bics) - 2:  # two sizes in a row were no better
                    break
        return best.predict_proba(Z).T if best else np.ones((1, len(Z)))


def _held_out_errors(Z: Array, T: Array, shares: Array, shapes: list[Shape], least: Array) -> Array:
    """The squared error of the probabilities, (shapes, P), at each row while it is left out.

    The shares stay as EM left them; only the means, shapes and weights are fitted again.
    """
    errors = np.zeros((len(shapes), len(Z)))
    for fold in range(min(FOLDS, len(Z))):
        out = np.arange(len(Z)) % FOLDS == fold
        sizes, means, S = moments(Z[~out], shares[:, ~out])
        W = shares[:, ~out] @ T[~out] / sizes[:, None]
        held, targets = Z[out], T[out]
        for i, shape in enumerate(shapes):
            phi = bayes_rule(log_joint(held, means, shape.of(S, sizes, least), sizes))[0]
            errors[i, out] = ((phi.T @ W - targets) ** 2).sum(axis=1)
    return errors


def _simplest_of_the_best(errors: Array) -> int:
    """The first row of errors whose total is within one standard error of the least."""
    excess = errors - errors[errors.sum(axis=1).round(9).argmin()]
    luck = np.sqrt(errors.shape[1]) * excess.std(axis=1)
    return int(np.argmax(excess.sum(axis=1) <= luck + 1e-6))


def _enough(rows: int, components: int, covariance: str, n: int) -> bool:
    """Whether that many rows can pin down that many components."""
    return rows >= components * (2 * n + 3 if covariance == "full" else 5)


def _sample(allowed: np.ndarray, seed: int) -> Indices:
    return np.random.default_rng(seed).permutation(np.flatnonzero(allowed))[:SEARCH_ROWS]


def _fractions(value: Any, tried: tuple[float, ...], name: str) -> tuple[float, ...]:
    if is_auto(value):
        return tried
    if isinstance(value, str) or positive(value, name, or_zero=True) > 1:
        raise ValueError(f'{name} must be "auto" or a number from 0 to 1, not {value!r}.')
    return (float(value),)


def _encoded(y: Any, rows: int) -> tuple[np.ndarray, Indices]:
    """The distinct labels in order, and the position among them of each row's label."""
    given = np.asarray(y, dtype=object)  # otherwise a NaN among strings would become "nan"
    if given.shape[1:] not in [(), (1,)] or given.ndim == 0:
        raise ValueError(f"y must have one label per row, not the shape {given.shape}.")
    if len(given) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(given)}; the lengths must match.")
    values = given.ravel().tolist()
    distinct = set(values)
    for label in distinct:
        if not isinstance(label, str) and str(label) in ("nan", "None", "<NA>", "NaT"):
            row = next(row for row, value in enumerate(values) if str(value) == str(label))
            raise ValueError(f"y has a missing label in row {row}. Correct it or drop the row.")
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise ValueError(
                f"y has {label} in row {values.index(label)}, which looks like a measurement, "
                "not a class. Use RBFNetwork to predict numbers, or pass the labels as text."
            )
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise ValueError("y mixes text and numbers; make the labels all of one kind.")
    classes, labels = np.unique(np.asarray(y).ravel(), return_inverse=True)
    return classes, labels
