import pickle

import numpy as np
import pytest
from sklearn import mixture as sklearn
from sklearn.model_selection import GridSearchCV

from rbflab import GaussianMixture, data
from rbflab.centers.shapes import COVARIANCES

FAITHFUL = data.faithful().to_numpy(float)
TIED = np.array([0.0, 0, 0, 5, 6, 7])
every_type = pytest.mark.parametrize("kind", COVARIANCES)


@every_type
def test_it_reaches_the_likelihood_of_scikit_learn(kind):
    name = kind.replace("diagonal", "diag")
    peer = sklearn.GaussianMixture(2, covariance_type=name, tol=1e-9, random_state=0).fit(FAITHFUL)
    ours = GaussianMixture(2, covariance=kind).fit(FAITHFUL)
    assert ours.converged_ and ours.covariances_.shape == (2, 2, 2)
    assert ours.score(FAITHFUL) == pytest.approx(peer.score(FAITHFUL), abs=1e-5)
    assert ours.bic(FAITHFUL) == pytest.approx(peer.bic(FAITHFUL), abs=0.01)
    assert ours.log_likelihoods_[-1] == pytest.approx(ours.score(FAITHFUL))


@every_type
@pytest.mark.parametrize("floor", [1e-9, 0.05])
@pytest.mark.parametrize("X", [FAITHFUL, FAITHFUL.round()], ids=["measured", "tied"])
def test_no_step_lowers_the_likelihood_even_on_the_floor(kind, floor, X):
    for seed in range(3):
        model = GaussianMixture(5, covariance=kind, floor=floor, tol=0, iterations=60, seed=seed)
        heights = model.fit(X).log_likelihoods_
        assert len(heights) == 60 and np.diff(heights).min() > -1e-10


@pytest.mark.parametrize("kind", ["diagonal", "full"])
def test_units_and_origin_do_not_matter(kind):
    moved = FAITHFUL * [1e6, 1] + [0, 1e9]
    first, second = (
        GaussianMixture(3, covariance=kind).fit(X).predict_proba(X) for X in (FAITHFUL, moved)
    )
    assert first == pytest.approx(second, abs=1e-6)


@every_type
def test_constant_and_repeated_columns_leave_the_clusters_alone(kind):
    X = np.column_stack([FAITHFUL, FAITHFUL[:, 0], np.full(272, 0.1)])
    assert np.sort(GaussianMixture(2, covariance=kind).fit(X).weights_) == pytest.approx(
        [0.36, 0.64], abs=0.01
    )


@pytest.mark.parametrize("kind", ["diagonal", "full"])
def test_the_second_start_finds_long_clusters_from_a_sample(kind):
    truth = np.arange(3000) % 4
    X = np.random.default_rng(0).normal(size=(3000, 3)) * [0.3, 5, 5] + np.outer(truth, [4, 0, 0])
    one, two = (
        GaussianMixture(4, covariance=kind, iterations=3, starts=starts).fit(X).predict(X)
        for starts in (1, 2)
    )
    assert len(set(two)) == len(set(zip(truth, two))) == 4 < len(set(zip(truth, one)))


def test_a_cluster_too_rare_for_the_sample_keeps_its_component():
    X = np.random.default_rng(0).normal(size=(60_000, 2))
    X[:3] += 500
    assert GaussianMixture(2).fit(X).weights_.min() == pytest.approx(3 / 60_000)


@pytest.mark.parametrize("wild", [1e9, 1e12, 1e30])
def test_a_component_may_hold_a_row_that_is_wild_in_every_column(wild):
    X = np.vstack([FAITHFUL, [wild, wild]])
    assert np.isfinite(GaussianMixture(1).fit(X).score(X))


def test_bad_input_is_explained():
    with pytest.raises(ValueError, match="5 centers.* 4 distinct"):
        GaussianMixture(5).fit(TIED)
    with pytest.raises(ValueError, match="NaN.*row 1"):
        GaussianMixture(1).fit([0, np.nan])
    with pytest.raises(ValueError, match="spherical, diagonal, full"):
        GaussianMixture(1, covariance="diag").fit(TIED)
    with pytest.raises(ValueError, match="not fitted"):
        GaussianMixture(1).predict(TIED)
    with pytest.raises(ValueError, match="change its units"):
        GaussianMixture(1).fit(1e200 * TIED)


def test_grid_search_pickle_and_reordered_columns():
    table = data.faithful()
    best = GridSearchCV(GaussianMixture(1), {"components": [1, 2]}).fit(table).best_estimator_
    assert best.components == 2
    again = pickle.loads(pickle.dumps(best))
    assert (again.predict(table[["waiting", "eruptions"]]) == best.predict(table)).all()
