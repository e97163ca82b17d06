import numpy as np
import pytest

from rbflab import (
    Interpolant,
    OrthogonalLeastSquares,
    RBFClassifier,
    RBFNetwork,
    SmoothingSpline,
    data,
)
from rbflab.models.search_rows import learning_rows, original_rows

rng = np.random.default_rng(0)
x = rng.uniform(-1, 1, 100)
y = np.sin(3 * x) + 0.3 * rng.normal(size=100)
GRID = np.linspace(-0.9, 0.9, 50)
MODELS = [
    RBFNetwork(),
    SmoothingSpline(),
    OrthogonalLeastSquares(),
    Interpolant("gaussian", penalty="auto"),
]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_table_joined_to_itself_gives_the_same_fit(model):
    expected = model.fit(x, y).predict(GRID)
    assert model.fit(np.r_[x, x], np.r_[y, y]).predict(GRID) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_bootstrap_sample_is_not_interpolated(model):
    rows = np.random.default_rng(1).integers(100, size=100)
    assert model.fit(x[rows], y[rows]).score(GRID, np.sin(3 * GRID)) > 0.9


def test_copies_do_not_sway_the_classifier():
    table = data.ripley().to_numpy()
    once, twice = (RBFClassifier().fit(T[:, :2], T[:, 2]) for T in (table, np.r_[table, table]))
    assert twice.predict_proba(table[:, :2]) == pytest.approx(once.predict_proba(table[:, :2]))


def test_ties_and_chance_copies_all_count():
    crash, geyser = data.motorcycle().to_numpy(), data.faithful().to_numpy()
    doses = np.repeat(np.arange(30.0), 5)
    responses = np.random.default_rng(0).random(150) < doses / 30
    for table in (crash, geyser, geyser[:, ::-1], np.c_[doses, responses]):
        assert len(np.unique(table, axis=0)) < len(table)
        assert len(original_rows(table[:, :1], table[:, 1])) == len(table)


def test_copies_are_found_among_ties():
    crash = np.tile(data.motorcycle().to_numpy(), (2, 1))
    assert len(original_rows(crash[:, :1], crash[:, 1])) == 132


def test_a_lookup_table_is_learned_from_its_repeats():
    corners, xor = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (5, 1)), [0, 1, 1, 0] * 5
    assert RBFNetwork().fit(corners, xor).score(corners, xor) > 0.999


def test_one_wild_input_spoils_neither_the_classifier_nor_the_interpolant():
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (300, 2))
    wave = np.sin(3 * points[:, 0]) * np.cos(2 * points[:, 1])
    spoiled, noisy = np.vstack([[9999, 0], points[1:]]), wave + 0.1 * rng.normal(size=300)
    assert RBFClassifier().fit(spoiled, wave > 0).score(points, wave > 0) > 0.95
    assert Interpolant(penalty="auto").fit(spoiled, noisy).score(points, wave) > 0.98


def test_a_rare_far_class_is_not_taken_for_a_mistake():
    points = np.random.default_rng(0).normal(size=(200, 2)) + 1000 * (np.arange(200) < 6)[:, None]
    labels = np.arange(200) < 6
    assert RBFClassifier().fit(points, labels).score(points, labels) == 1


def test_rows_that_differ_only_in_late_digits_are_not_copies():
    assert len(original_rows(1e9 + x[:, None], 1e9 + y)) == len(x)


@pytest.mark.parametrize("copies", [1, 12])
def test_marks_for_missing_are_left_out_even_side_by_side(copies):
    marked = np.sort(np.argsort(x)[[0, 40, 41]])
    targets = np.column_stack([y, y])
    targets[marked, 1] = -999
    rows, left_out = learning_rows(np.tile(x, copies)[:, None], np.tile(targets, (copies, 1)))
    assert list(left_out) == [row + 100 * copy for copy in range(copies) for row in marked]
    assert sorted([*rows, *left_out]) == list(range(100 * copies))


REAL = {
    "a pole": 1 / (x - x[0] + 1e-7) ** 2,
    "a plateau": np.where(x > np.sort(x)[-5], 9999, y),
    "a long tail": np.random.default_rng(0).lognormal(sigma=2.5, size=100),
    "a rare event": 9999.0 * (np.arange(100) == 7),
}


@pytest.mark.parametrize("targets", REAL.values(), ids=REAL)
def test_extreme_targets_that_may_be_real_are_kept(targets):
    rows, left_out = learning_rows(x[:, None], targets)
    assert len(left_out) == 0 and len(targets[rows]) == 100
