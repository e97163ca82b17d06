"""What lesson 7 says about its scenes."""

import pytest

from rbflab import gradient_training, nearest_neighbor_radii, scenes
from rbflab.scenes.center_training import descent, three_bumps
from rbflab.scenes.centers_and_radii import ALPHAS, placed


def test_twins_spoil_the_fit(readouts):
    presets = [None, "shared", "more overlap", "evenly spaced"]
    twins, shared, wide, even = (
        float(readouts(scenes.neighbor_radii(preset))["RMS error"]) for preset in presets
    )
    assert twins > shared > wide and twins > 20 * even
    assert [twins, shared, wide, even] == pytest.approx([0.3, 0.21, 0.03, 0.01], abs=0.006)


def test_random_centers_beat_the_lattice_on_clumps():
    best = [placed(36, method, 0)[1]["shared"][:, 1].min() for method in ("random", "lattice")]
    assert best == pytest.approx([0.18, 0.25], abs=0.005)


@pytest.mark.parametrize("count", scenes.center_placement.controls["centers"].options)
def test_the_two_rules_agree_on_every_lattice(count):
    centers = placed(count, "lattice", 0)[0]
    shared = nearest_neighbor_radii(centers, shared=True)
    assert nearest_neighbor_radii(centers) == pytest.approx(shared)


@pytest.mark.parametrize("seed", range(10))
def test_random_centers_want_a_wide_shared_radius(seed):
    shared, each = (scores[:, 1] for scores in placed(36, "random", seed)[1].values())
    assert 2 <= ALPHAS[shared.argmin()] <= 4 and shared.min() < each.min()


def test_stranded_centers_fail_only_on_held_out_data(readouts):
    training, held_out, weight = readouts(scenes.center_placement("stranded centers")).values()
    assert float(training) < 0.5 and float(held_out) > 100 and float(weight) > 1e6


@pytest.mark.parametrize(
    ("train", "E"),
    [("centers", 1.7), ("centers, weights", 0.25), ("centers, weights, radii", 0.015)],
)
def test_training_more_fits_better(readouts, train, E):
    shown = readouts(scenes.moving_centers(train=train))
    assert float(shown["error E"]) == pytest.approx(E, rel=0.02)


def test_a_bad_start_is_pushed_out_to_a_local_minimum():
    run = descent((1, 5, 9), 0.02, "centers, weights, radii")
    assert run.path[0].weights[0] > 0 and (run.path[0].weights[1:] < 0).all()
    assert run.centers[0, 0] < 1 and run.centers[2, 0] > 9
    rest = gradient_training(
        *three_bumps(), run.centers, radius=run.radius, train=("centers", "radius"),
        solve_weights=True, iterations=1000,
    )  # fmt: skip
    assert len(rest.errors) < 1000 and rest.errors[-1] > 0.3


def test_long_steps_throw_the_centers_clear_of_the_data():
    run = descent((3.4, 6.4, 8.8), 0.05, "centers, weights, radii")
    assert run.diverged and (abs(run.centers - 5) > 5).all()
