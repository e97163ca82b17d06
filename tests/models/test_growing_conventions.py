"""What both growing networks promise: any units, awkward input, scikit-learn's tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rbflab import OrthogonalLeastSquares, ResourceAllocatingNetwork

rng = np.random.default_rng(0)
X = rng.random((80, 2))
Y = np.sin(5 * X[:, 0]) * X[:, 1] + 0.05 * rng.normal(size=80)


@pytest.fixture(params=["orthogonal", "allocating"])
def model(request):
    if request.param == "orthogonal":
        return OrthogonalLeastSquares()
    return ResourceAllocatingNetwork(passes=15)


@pytest.mark.parametrize("inputs", [X, np.indices((10, 8)).reshape(2, -1).T], ids=["any", "grid"])
def test_units_origins_and_constant_columns_change_nothing(model, inputs):
    expected = model.fit(inputs, Y).predict(inputs)
    other = np.column_stack([inputs * [1e6, 1] + [1e9, -5], np.full(80, 0.1)])
    predicted = model.fit(other, 1e-4 * Y + 3).predict(other)
    assert (predicted - 3) / 1e-4 == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "y"), [([1], [5]), ([1, 1, 1], [5, 5, 5]), ([1, 2, 3], [5, 5, 5])], ids=str
)
def test_with_nothing_to_learn_it_is_a_constant(model, x, y):
    assert model.fit(x, y).predict([0, 9]) == pytest.approx([5, 5])
    assert model.centers_.shape == (0, 1)


def test_outputs_keep_their_shape_and_inputs_are_untouched(model):
    given, targets = X.copy(), np.column_stack([Y, -Y])
    predicted = model.fit(given, targets).predict(given)
    assert predicted[:, 0] == pytest.approx(-predicted[:, 1])
    assert (given == X).all() and (targets[:, 0] == Y).all()
    assert model.fit(X, Y[:, None]).predict(X).shape == (80, 1)


def test_columns_are_matched_by_name_after_pickling(model):
    table = pd.DataFrame(X, columns=["a", "b"])
    copy = pickle.loads(pickle.dumps(model.fit(table, Y)))
    assert (copy.predict(table[["b", "a"]]) == model.predict(X)).all()


def test_it_works_in_a_grid_search(model):
    pipeline = make_pipeline(StandardScaler(), model)
    search = GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__seed": [0, 1]}, cv=2).fit(X, Y)
    assert search.best_score_ > 0.7
