import numpy as np
import pytest

import rbflab
from rbflab import data
from rbflab.centers.nearest import nearest_center
from rbflab.centers.winners import Winners

DATA = {
    "normal": lambda rng: rng.normal(size=(1500, 3)),
    "many columns": lambda rng: rng.normal(size=(600, 80)),
    "line": lambda rng: rng.random((3000, 1)),
    "grid with ties": lambda rng: rng.integers(8, size=(1500, 2)).astype(float),
    "far from zero": lambda rng: 1e9 + rng.normal(size=(1500, 2)),
    "two far groups": lambda rng: 1e9 * rng.integers(2, size=(1500, 1)) + rng.random((1500, 2)),
    "tiny": lambda rng: 1e-100 * rng.normal(size=(1500, 2)),
    "huge": lambda rng: 1e100 * rng.normal(size=(1500, 2)),
}


def test_it_agrees_with_brute_force():
    rng = np.random.default_rng(0)
    X, centers = rng.normal(size=(4000, 3)), rng.normal(size=(40, 3))
    expected = np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)
    assert np.array_equal(nearest_center(X, centers), expected)


def test_a_near_tie_goes_to_the_lowest_index():
    X = np.array([[0.5], [0.5 + 1e-14], [0.5 + 1e-6]])
    assert nearest_center(X, np.array([[0.0], [1.0]])).tolist() == [0, 0, 1]


@pytest.mark.parametrize("kind", DATA)
def test_the_shortcuts_never_change_a_label(kind):
    rng = np.random.default_rng(1)
    X = DATA[kind](rng)
    centers = X[:30].copy()
    winners = Winners(X, centers)
    assert not winners.few
    for step in [0, 0.3, 0.1, 0.01, 0.01, 1e-3, 1e-6, 0]:
        before = nearest_center(X, centers)
        centers += step * (X[rng.integers(len(X), size=30)] - centers)
        changed = winners.follow(centers)
        assert np.array_equal(winners.labels, nearest_center(X, centers))
        assert changed == (winners.labels != before).any()


@pytest.mark.parametrize("far", [1e6, 1e25, 1e60])
def test_a_center_beyond_float32_does_no_harm(far):
    X = np.random.default_rng(2).normal(size=(3000, 2))
    centers = np.vstack([[far, -far], X[:5]])
    winners = Winners(X, centers)
    assert np.array_equal(winners.labels, nearest_center(X, centers))
    centers[0] = 0
    winners.follow(centers)
    assert np.array_equal(winners.labels, nearest_center(X, centers))


@pytest.mark.parametrize(
    "place",
    [
        lambda X: rbflab.lattice_centers(X, 50),
        lambda X: rbflab.random_centers(X, 50),
        lambda X: rbflab.spread_centers(X, 200),
        lambda X: rbflab.lbg(X, 200).centers,
        lambda X: rbflab.competitive_learning(X, 50, iterations=2000).centers,
        lambda X: rbflab.sofm(X, (5, 5), iterations=500).centers,
    ],
    ids=["lattice", "random", "spread", "lbg", "competitive", "sofm"],
)
def test_round_off_does_not_move_centers_on_the_volcano_grid(place):
    X = 10.0 * np.argwhere(np.isfinite(data.volcano()))
    shaken = X * (1 + 1e-15 * np.random.default_rng(0).normal(size=X.shape))
    expected = place(X)
    assert place(shaken) == pytest.approx(expected, abs=1e-6)
    assert (place(X / 3 + 1e4) - 1e4) * 3 == pytest.approx(expected, abs=1e-6)
