import numpy as np
import pandas as pd
import pytest

from rbflab import competitive_learning, exercises, lbg, sofm


def wins_of_each_center(X, order, path):
    winners = np.linalg.norm(X[order, None] - path[:-1], axis=2).argmin(axis=1)
    return [X[order[winners == m]] for m in range(path.shape[1])]


def random_run(seed, step_size):
    rng = np.random.default_rng(seed)
    X, order = rng.normal(size=(30, 3)), rng.integers(30, size=100)
    run = competitive_learning(
        X, X[:4] + 0.1, step_size=step_size, order=order, reseed=False, keep_path=True
    )
    return run, wins_of_each_center(X, order, run.path)


def test_one_pattern_halves_the_gap_and_the_loser_stays():
    path = competitive_learning([1, 2], [3, 0], step_size=0.5, order=[1] * 9, keep_path=True).path
    assert path[:, 0, 0].tolist() == [2 + 2.0**-t for t in range(10)]
    assert not path[:, 1].any()


@pytest.mark.parametrize("seed", range(10))
def test_a_constant_step_weights_the_wins_geometrically(seed):
    epsilon = np.random.default_rng(seed).uniform(0.01, 0.99)
    run, wins = random_run(seed, epsilon)
    for start, center, won in zip(run.path[0], run.centers, wins):
        ages = np.arange(len(won))[::-1]
        expected = (1 - epsilon) ** len(won) * start + epsilon * (1 - epsilon) ** ages @ won
        assert center == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_one_over_wins_gives_the_mean_of_the_wins(seed):
    run, wins = random_run(seed, None)
    for start, center, won in zip(run.path[0], run.centers, wins):
        assert center == pytest.approx(won.mean(axis=0) if len(won) else start, abs=1e-12)


def test_a_leak_matches_the_plain_rule():
    for centers, x, step_size, leak in exercises.leaky_step.inputs():
        run = competitive_learning(
            [x], centers, step_size=step_size, leak=leak, iterations=1, reseed=False
        )
        assert run.centers == pytest.approx(
            exercises.leaky_step.reference(centers, x, step_size, leak)
        )


def test_a_dead_center_is_reseeded_unless_that_is_turned_off():
    assert set(competitive_learning([0, 1, 2], [0, 100]).labels) == {0, 1}
    assert competitive_learning([0, 1, 2], [0, 100], reseed=False).centers[1] == 100


@pytest.mark.parametrize(
    "options, message",
    [
        (dict(step_size=1.5), "step_size must be at most 1"),
        (dict(step_size=0), "step_size must be a positive"),
        (dict(leak=-0.1), "leak"),
        (dict(order=[0, 3]), "row numbers of X, from 0 to 2"),
        (dict(order=[]), "row numbers"),
        (dict(iterations=1.5), "iterations"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        competitive_learning([0, 1, 2], 2, **options)


@pytest.mark.parametrize("cluster", [competitive_learning, lbg, sofm])
class TestEveryClusteringRule:
    def test_more_centers_than_distinct_points(self, cluster):
        with pytest.raises(ValueError, match="4 centers.*3 distinct"):
            cluster([0, 1, 1, 2, 2], 4)

    def test_bad_data_are_named(self, cluster):
        with pytest.raises(ValueError, match="X has NaN.*row 1"):
            cluster([0, np.nan, 2], 2)
        with pytest.raises(ValueError, match="change its units"):
            cluster([0, 1e200, 2e200], 2)

    def test_any_container_gives_the_same_centers(self, cluster):
        x = np.array([0, 1, 4, 5, 9])
        expected = cluster(x[:, None].astype(float), 2, iterations=50).centers
        for X in [x, x.tolist(), x.astype(np.float32), pd.Series(x), pd.DataFrame({"x": x})]:
            assert np.array_equal(cluster(X, 2, iterations=50).centers, expected)

    def test_points_one_apart_at_a_billion(self, cluster):
        centers = cluster([1e9, 1e9 + 1], 2).centers.ravel()
        assert sorted(centers - 1e9) == pytest.approx([0, 1], abs=1e-4)

    def test_inputs_are_left_alone(self, cluster):
        X, start = np.array([[0.0], [1], [2]]), np.array([[0.0], [100]])
        X.flags.writeable = start.flags.writeable = False
        run = sofm(X, 2, start=start) if cluster is sofm else cluster(X, start)
        assert set(run.labels) == {0, 1}


@pytest.mark.parametrize("cluster", [competitive_learning, lbg])
def test_a_start_is_checked_against_the_data(cluster):
    with pytest.raises(ValueError, match="3 centers.*2 distinct"):
        cluster([0, 1, 1], [0, 1, 2])
    with pytest.raises(ValueError, match="centers has 2 column"):
        cluster([0, 1, 2], [[0, 1]])
