"""The numbers that lesson 10 states, as its scenes report them."""

import numpy as np
import pytest

from rbflab import design_matrix, scenes
from rbflab.centers.forward import forward_selection
from rbflab.scenes.growing_networks import ripple


def test_the_first_pick_leaves_its_neighbors_nothing_to_offer():
    rng = np.random.default_rng(1)
    x = np.sort(rng.random(80))
    f = ripple(x) + 0.1 * rng.normal(size=80)
    steps = forward_selection(design_matrix(x, x, radius=0.06, bias=False), f[:, None])
    first, second = next(steps), next(steps)
    best = np.argsort(first.offers)[-7:]
    assert x[best] == pytest.approx(0.5, abs=0.04)
    assert second.offers[best].max() < 0.05 * second.ratio
    assert x[second.column] == pytest.approx(0.7, abs=0.03)


def test_training_error_reaches_the_noise_at_ten_centers_and_then_overfits(readouts):
    right, many = (readouts(scenes.ols_selection(centers=count)) for count in (10, 35))
    assert float(right["training error"]) == pytest.approx(0.1, abs=0.005)
    assert float(many["training error"]) < 0.07
    assert float(many["test error"]) > 1.5 * float(right["test error"])


def test_greedy_selection_finds_two_gaussians_only_if_they_are_apart(readouts):
    assert readouts(scenes.greedy_trap()) == {"first center": "0.0", "largest error": "0.44"}
    assert readouts(scenes.greedy_trap("far apart"))["largest error"] == "< 1e-06"
    assert readouts(scenes.greedy_trap(separation=3.0))["largest error"] == "< 1e-06"
    assert float(readouts(scenes.greedy_trap(separation=2.8))["largest error"]) > 0.05


@pytest.mark.parametrize(
    ("preset", "units", "error"),
    [(None, 14, 0.06), ("low threshold", 37, 0.05), ("sorted stream", 3, 0.67)],
)
def test_size_and_error_of_the_allocating_network(readouts, preset, units, error):
    shown = readouts(scenes.resource_allocation(preset))
    assert int(shown["units"]) == units
    assert float(shown["RMS error against the truth"]) == pytest.approx(error, abs=0.005)
