"""Models that were pickled with a release open, and answer as they did then."""

import pickle
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

RELEASED = Path(__file__).parent / "released"


def opened_and_checked(path):
    stored = pickle.loads(path.read_bytes())  # name: model, points, {method: its answer}
    for name, (model, points, answers) in stored.items():
        for method, answer in answers.items():
            assert getattr(model, method)(points) == pytest.approx(answer, abs=1e-8), name
        assert repr(model).startswith(type(model).__name__)
    return stored


@pytest.mark.skipif(
    not find_spec("scipy._lib.array_api_compat"),
    reason="these hold an object of SciPy 1.17, which later versions of SciPy cannot open",
)
def test_splines_of_the_first_release_open_and_are_stored_again_without_scipy():
    stored = opened_and_checked(RELEASED / "splines-0.1.0.pickle")
    assert b"scipy" not in pickle.dumps(stored)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("models-*")), ids=lambda path: path.stem)
def test_stored_models_answer_and_go_on_learning(path):
    stored = opened_and_checked(path)
    assert np.isfinite(stored["interpolant"][0].leave_one_out_errors()).all()
    network, points, answers = stored["allocating"]
    seen = network.seen_
    assert network.partial_fit(points, answers["predict"]).seen_ == seen + len(points)
