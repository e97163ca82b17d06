"""scikit-learn's conventions, without depending on it: parameters, column names and scores."""

import inspect
from typing import Any, ClassVar, Self

import numpy as np

from rbflab.checking import Array, as_points, as_targets, column_names, in_column_order
from rbflab.limits import refuses_overflow


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class Estimator:
    """A model whose constructor only stores its arguments and whose `fit` sets `names_`."""

    kind: ClassVar[str | None] = None  # scikit-learn's estimator type

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change constructor arguments; they take effect at the next `fit`."""
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise ValueError(
                f"{type(self).__name__} has no parameter {name!r}; it has {', '.join(known)}."
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={f'<array {value.shape}>' if isinstance(value, np.ndarray) else repr(value)}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        return Tags(
            estimator_type=self.kind,
            target_tags=TargetTags(required=self.kind in ("regressor", "classifier")),
            regressor_tags=RegressorTags() if self.kind == "regressor" else None,
            classifier_tags=ClassifierTags() if self.kind == "classifier" else None,
        )

    def _remember_columns(self, X: Any, y: Any = None) -> None:
        """Call as the last step of `fit`, with X as the user gave it: this marks a model fitted."""
        self._columns, self._outputs = column_names(X), column_names(y)
        self.n_features_in_ = 1 if np.ndim(X) == 1 else np.shape(X)[1]
        vars(self).pop("feature_names_in_", None)
        if self._columns is not None:
            self.feature_names_in_ = np.array(self._columns, dtype=object)

    def _require_fit(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")

    def _new_points(self, X: Any, name: str = "X") -> Array:
        """Points to predict at, with the columns that the model was fitted on."""
        self._require_fit()
        points = as_points([X] if np.isscalar(X) else in_column_order(X, self._columns, name), name)
        if points.shape[1] != self.n_features_in_:
            raise ValueError(
                f"{name} has {points.shape[1]} column(s) but the model was fitted on "
                f"{self.n_features_in_}. A single point is written [[x1, x2, ...]]."
            )
        return points


class Regressor(Estimator):
    """An estimator that predicts numbers."""

    kind = "regressor"

    def predict(self, X: Any) -> Array:
        """The prediction at each row of X."""
        raise NotImplementedError

    @refuses_overflow
    def score(self, X: Any, y: Any) -> float:
        """R², averaged over the outputs: 1 is a perfect fit, 0 is no better than the mean."""
        predicted = as_points(self.predict(X), "the prediction")
        y = as_points(self._new_targets(y, len(predicted)), "y")
        if y.shape != predicted.shape:
            raise ValueError(f"y has {y.shape[1]} column(s); the model has {predicted.shape[1]}.")
        missed = ((y - predicted) ** 2).sum(axis=0)
        spread = len(y) * (y - y[0]).var(axis=0)  # exactly 0 for a constant, whose mean may round
        unexplained = np.divide(missed, spread, out=1.0 * (missed > 0), where=spread > 0)
        return float(1 - unexplained.mean())

    def _new_targets(self, y: Any, rows: int) -> Array:
        """Targets for a fitted model, with several outputs matched by name."""
        if self._outputs and len(self._outputs) > 1:
            y = in_column_order(y, self._outputs, "y")
        return as_targets(y, rows)
