"""A classifier's choices: how many components, by BIC, and their shape, by cross-validation."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import block_diag

from rbflab.basis.ellipsoids import bayes_rule, log_joint
from rbflab.centers.mixture import GaussianMixture
from rbflab.centers.shapes import COVARIANCES, constrained, moments, require_room
from rbflab.checking import Array, Indices, is_auto, one_of, positive
from rbflab.distances import distinct_rows
from rbflab.models.search_rows import original_rows
from rbflab.progress import progress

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


class Search:
    """The choices for scaled points Z, (P, n), and their class indicators T, (P, classes).

    A candidate is a table of shares, (N_c, P): how much of each pattern each component holds.
    """

    def __init__(self, Z: Array, T: Array, centers: Any, covariance: str, seed: int) -> None:
        self.Z, self.T, self.labels = Z, T, T.argmax(axis=1)
        self.centers, self.seed = centers, seed
        self.covariance = one_of(covariance, ("auto", *COVARIANCES), "covariance")
        self.kinds = ["diagonal", "full"] if covariance == "auto" else [covariance]  # for EM
        self.original = np.zeros(len(Z), dtype=bool)  # only these rows have a say
        self.original[original_rows(Z, self.labels.astype(float))] = True

    def shapes(self, pooling: Any, shrinkage: Any) -> list[Shape]:
        """Every shape that the arguments allow, the simplest first."""
        P, n = self.original.sum(), self.Z.shape[1]
        kinds = COVARIANCES if self.covariance == "auto" else [self.covariance]
        poolings = _fractions(pooling, POOLINGS, "pooling")
        # With few rows a column, a shape that is hardly shrunk wins the search only by luck.
        prudent = tuple(s for s in SHRINKAGES if s > min(n / (n + P), 0.5) - 0.06)
        shrinkages = _fractions(shrinkage, prudent, "shrinkage")
        for_spheres = _fractions(shrinkage, (0.0,), "shrinkage")  # it would only pool them
        return [
            Shape(kind, pooled, shrunk)
            for kind, pooled in product(kinds, poolings)
            for shrunk in (for_spheres if kind == "spherical" else shrinkages)
        ]

    def per_class(self, classes: np.ndarray) -> list[Array]:
        """The candidates in which each class has a mixture of its own."""
        tables = []
        for k, name in enumerate(progress(classes, "Fitting each class", len(classes))):
            own = self.labels == k
            tables.append(self._shares(self.Z[own], self.original[own], f"class {name}"))
        require_room(self.Z, sum(map(len, tables)))
        in_row_order = np.argsort(np.argsort(self.labels, kind="stable"))
        shares = block_diag(*tables)[:, in_row_order]
        if is_auto(self.centers) and len(shares) > len(classes):
            return [self.T.T, shares]  # a better density need not make a better classifier
        return [shares]

    def shared(self) -> list[Array]:
        """The candidates in which one mixture serves all the classes."""
        candidates = [self._shares(self.Z, self.original, "X")]
        if is_auto(self.centers):  # BIC sees no labels, and one cluster may hold several classes
            rows, classes = self.Z[_sample(self.original, self.seed)], self.T.shape[1]
            for k in (classes, 2 * classes, 4 * classes):
                if len(candidates[0]) < k <= min(len(distinct_rows(rows)) / 2, SIZES[-1]):
                    candidates.append(self._of_size(k, rows).predict_proba(self.Z).T)
        return candidates

    def best(
        self, candidates: list[Array], shapes: list[Shape], least: Array
    ) -> tuple[Array, Shape]:
        """The simplest candidate and shape that predict held-out labels about as well as any."""
        choices = list(product(candidates, shapes))
        if len(choices) == 1 or len(self.Z) == 1:
            return choices[0]
        rows = _sample(self.original, self.seed)
        rows = rows[np.argsort(self.labels[rows], kind="stable")]  # so each fold gets every class
        Z, T = self.Z[rows], self.T[rows]
        errors = [_held_out_errors(Z, T, shares[:, rows], shapes, least) for shares in candidates]
        return choices[_simplest_of_the_best(np.concatenate(errors))]

    def _shares(self, Z: Array, original: np.ndarray, name: str) -> Array:
        """The responsibilities, (components, rows), of a mixture fitted to the rows Z."""
        if is_auto(self.centers):
            mixture = self._by_bic(Z[_sample(original, self.seed)])
            return mixture.predict_proba(Z).T if mixture else np.ones((1, len(Z)))
        if self.centers > (distinct := len(distinct_rows(Z))):
            raise ValueError(
                f"centers is {self.centers}, but {name} has {distinct} distinct point(s)."
            )
        return self._of_size(self.centers, Z).predict_proba(Z).T

    def _by_bic(self, Z: Array) -> GaussianMixture | None:
        """The mixture with the least BIC, or None if the rows are too few for any."""
        distinct, best, least_bic = len(distinct_rows(Z)), None, np.inf
        for kind in self.kinds:
            bics: list[float] = []
            sizes = [k for k in SIZES if _enough(distinct, k, kind, Z.shape[1])]
            for k in progress(sizes, "Trying sizes", len(sizes)):
                fit = self._mixture(k, kind, Z)
                bics.append(fit.bic(Z))
                if bics[-1] < least_bic - 1e-6:
                    best, least_bic = fit, bics[-1]
                if np.argmin(bics) < len(bics) - 2:  # two sizes in a row were no better
                    break
        return best

    def _of_size(self, k: int, Z: Array) -> GaussianMixture:
        """The mixture of k components, of the kind with the least BIC."""
        kinds = [kind for kind in self.kinds if _enough(len(Z), k, kind, Z.shape[1])]
        fits = [self._mixture(k, kind, Z) for kind in kinds or self.kinds[:1]]
        return min(fits, key=lambda fit: fit.bic(Z))

    def _mixture(self, k: int, kind: str, Z: Array) -> GaussianMixture:
        # A high floor, or a component would gain by collapsing onto a few tied values.
        model = GaussianMixture(k, covariance=kind, tol=1e-3, floor=1e-3, starts=1, seed=self.seed)
        return model.fit(Z)


def _held_out_errors(Z: Array, T: Array, shares: Array, shapes: list[Shape], least: Array) -> Array:
    """The squared error of the probabilities, (shapes, P), at each row while it is left out.

    The shares stay as EM left them; only the means, shapes and weights are fitted again.
    """
    errors = np.zeros((len(shapes), len(Z)))
    folds = min(FOLDS, len(Z))
    for fold in progress(range(folds), "Cross-validating", folds):
        out = np.arange(len(Z)) % FOLDS == fold
        sizes, means, S = moments(Z[~out], shares[:, ~out])
        W = shares[:, ~out] @ T[~out] / sizes[:, None]
        held, targets = Z[out], T[out]
        for i, shape in enumerate(progress(shapes, "Trying shapes", len(shapes))):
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
