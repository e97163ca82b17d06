"""Models that were pickled with a release open, and answer as they did then."""

import pickle
from pathlib import Path

import numpy as np
import pytest

STORED = sorted((Path(__file__).parent / "released").glob("*.pickle"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_models_answer_and_go_on_learning(path):
    stored = pickle.loads(path.read_bytes())  # name: model, points, {method: its answer}
    for name, (model, points, answers) in stored.items():
        for method, answer in answers.items():
            assert getattr(model, method)(points) == pytest.approx(answer, abs=1e-8), name
        assert repr(model).startswith(type(model).__name__)
    assert np.isfinite(stored["interpolant"][0].leave_one_out_errors()).all()
    network, points, answers = stored["allocating"]
    seen = network.seen_
    assert network.partial_fit(points, answers["predict"]).seen_ == seen + len(points)
