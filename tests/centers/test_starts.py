import numpy as np
import pytest

from rbflab import lattice_centers, random_centers, spread_centers
from rbflab.centers.clustering import distortion


@pytest.mark.parametrize("n", [1, 2, 3, 7, 100])
@pytest.mark.parametrize("count", [1, 2, 5, 16, 17, 97])
def test_a_lattice_has_exactly_count_distinct_points_in_the_box(n, count):
    X = np.random.default_rng(0).normal(size=(20, n))
    centers = lattice_centers(X, count)
    assert centers.shape == (count, n) and len(np.unique(centers, axis=0)) == count
    assert (centers >= X.min(axis=0) - 1e-12).all() and (centers <= X.max(axis=0) + 1e-12).all()


def test_a_full_lattice_is_even_and_ignores_constant_columns():
    assert lattice_centers([0, 1], 5).ravel().tolist() == [0, 0.25, 0.5, 0.75, 1]
    expected = [[a, 7, b] for a in (0, 1, 2) for b in (0, 50, 100)]
    assert lattice_centers([[0, 7, 0], [2, 7, 100]], 9).tolist() == expected


@pytest.mark.parametrize(("count", "n"), [(4, 3), (8, 7), (64, 10)])
def test_with_many_columns_every_pair_of_them_shows_its_four_corners_equally(count, n):
    signs = lattice_centers([[-1] * n, [1] * n], count)
    assert (signs.T @ signs == count * np.eye(n)).all() and not signs.sum(axis=0).any()


def test_spare_lattice_points_are_those_farthest_from_the_data():
    centers = lattice_centers(np.linspace([0, 0], [1, 1], 20), 7).tolist()
    assert [0, 1] not in centers and [1, 0] not in centers


def test_one_point_spans_no_lattice():
    assert lattice_centers([3, 3], 1).tolist() == [[3]]
    with pytest.raises(ValueError, match="1 distinct.*2 centers"):
        lattice_centers([3, 3], 2)


@pytest.mark.parametrize("start", [random_centers, spread_centers])
def test_starts_are_distinct_rows_and_follow_the_seed(start):
    X = np.r_[np.zeros(500), 1:10]
    assert sorted(start(X, 10).ravel()) == list(range(10))
    assert np.array_equal(start(X, 4, seed=1), start(X, 4, seed=1))
    assert not np.array_equal(start(X, 4, seed=1), start(X, 4, seed=2))
    with pytest.raises(ValueError, match="11 centers.*10 distinct"):
        start(X, 11)


@pytest.mark.parametrize("start", [lattice_centers, random_centers, spread_centers])
@pytest.mark.parametrize("count", [0, -1, 2.5, "3", True])
def test_a_bad_count_is_refused(start, count):
    with pytest.raises(ValueError, match="count must be a whole number"):
        start([0, 1, 2, 3], count)


def test_spread_centers_find_every_small_far_cluster():
    rng = np.random.default_rng(0)
    X = np.repeat([0, 100, 200, 300], [300, 5, 5, 5])[:, None] + rng.normal(size=(315, 1))
    assert max(distortion(X, spread_centers(X, 4, seed=seed)) for seed in range(30)) < 20


def test_a_lattice_spends_no_levels_on_round_off():
    centers = lattice_centers([[0, 0.3], [3, 0.1 + 0.2]], 4)
    assert centers[:, 0] == pytest.approx([0, 1, 2, 3])
