import numpy as np
import pytest

from rbflab import scenes
from rbflab.scenes.validation import NOISE, PENALTIES, RADII, _error_maps


def test_the_opening_setting_fits_the_noise(readouts):
    shown = readouts(scenes.model_selection())
    assert (shown["training error"], shown["on new data"]) == ("0.12", "0.30")


def test_very_different_settings_in_the_valley_do_equally_well(readouts):
    for preset in ["validated", "down the valley", "just enough"]:
        assert NOISE < float(readouts(scenes.model_selection(preset))["on new data"]) < 0.24


def test_training_error_prefers_narrow_units_and_the_least_penalty():
    training, left_out = _error_maps(32)
    penalty, radius = np.unravel_index(training.argmin(), training.shape)
    assert penalty == 0 and RADII[radius] < 0.03
    assert left_out[penalty, radius] > 1.5 * left_out.min()


def test_in_the_valley_wider_units_take_less_penalty():
    left_out = _error_maps(32)[1]
    penalties, radii = np.nonzero(left_out < 1.1 * left_out.min())
    assert np.corrcoef(penalties, radii)[0, 1] < -0.7


def test_the_maps_agree_with_the_read_outs(readouts):
    shown = readouts(scenes.model_selection(radius=RADII[10], penalty=PENALTIES[18]))
    errors = [float(shown["training error"]), float(shown["leave-one-out"])]
    assert _error_maps(32)[:, 18, 10] == pytest.approx(errors, abs=0.005)


def test_no_setting_rescues_too_few_centers():
    assert _error_maps(4).min() > 3 * NOISE
