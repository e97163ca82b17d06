"""The shared fast paths give what the plain formulas give, on any number of threads."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from rbflab import blocks, progress
from rbflab.distances import squared_distance_blocks

rng = np.random.default_rng(0)
CLOUD = rng.normal(size=(3000, 8))
LAYOUTS = {
    "one cloud": CLOUD,
    "far from zero": CLOUD + 1e9,
    "tight clusters far apart": 1e-3 * CLOUD + 1e6 * rng.integers(2, size=(3000, 1)),
    "unequal columns": CLOUD * np.logspace(-6, 6, 8),
}


@pytest.mark.parametrize("X", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("factor", [0.3, np.logspace(-4, 4, 100)], ids=["shared", "each"])
def test_distances_by_matrix_product_keep_their_digits(X, factor):
    table = np.vstack([q.copy() for _, q in squared_distance_blocks(X, X[:100], factor)])
    np.testing.assert_allclose(table, factor * cdist(X, X[:100], "sqeuclidean"), rtol=2e-13)


@pytest.mark.parametrize("threads", "14")
def test_shares_come_back_in_order_under_the_callers_error_state(monkeypatch, threads):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", threads)
    rows = np.arange(1000)
    with np.errstate(over="ignore"):
        shares = blocks.across_cores(lambda s: (rows[s], np.geterr()["over"]), 1000, 10**5)
    assert len(shares) > 10 and {state for _, state in shares} == {"ignore"}
    assert (np.concatenate([share for share, _ in shares]) == rows).all()


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        blocks.across_cores(lambda share: 1 / share.start, 1000, 10**5)


def test_only_long_work_shows_progress(monkeypatch, capsys):
    assert list(progress.progress(range(5), "Adding", 5)) == [0, 1, 2, 3, 4]
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE", -1)
    assert list(progress.progress(range(5), "Adding", 5)) == [0, 1, 2, 3, 4]
    assert "Adding" in capsys.readouterr().err
