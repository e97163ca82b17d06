import subprocess
import sys

import numpy as np
import pytest
from scipy.integrate import quad

from rbflab import data


def test_the_logistic_map_doubles_an_angle():
    x = data.logistic_map(20)
    assert x[:3] == pytest.approx([0.2, 0.64, 0.9216])
    assert x == pytest.approx(np.sin(2.0 ** np.arange(20) * np.arcsin(0.2**0.5)) ** 2, abs=1e-9)


def test_the_logistic_map_loses_one_bit_a_step_and_stays_in_range():
    x = data.logistic_map(5000)
    assert x.min() > 0 and x.max() < 1
    assert np.log2(np.abs(4 - 8 * x)).mean() == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize(("start", "end"), [(0, 0), (0.25, 0.75), (0.5, 0), (0.75, 0.75), (1, 0)])
def test_five_starts_collapse_onto_fixed_points(start, end):
    assert (data.logistic_map(30, start=start)[2:] == end).all()


def test_mackey_glass_follows_the_exact_solution_for_two_delays():
    def feed(past):
        return 0.2 * past / (1 + past**10)

    def first(t):  # while the past is constant, the equation is linear
        return 10 * feed(1.2) + (1.2 - 10 * feed(1.2)) * np.exp(-0.1 * t)

    def second(t):
        fed = quad(lambda s: np.exp(-0.1 * (t - s)) * feed(first(s - 17)), 17, t)[0]
        return first(17) * np.exp(-0.1 * (t - 17)) + fed

    exact = [first(t) if t <= 17 else second(t) for t in range(35)]
    assert data.mackey_glass(35, discard=0) == pytest.approx(exact, abs=1e-4)


def test_mackey_glass_discards_from_the_front():
    assert (data.mackey_glass(40, discard=60) == data.mackey_glass(100, discard=0)[60:]).all()


def test_mackey_glass_is_chaotic_only_with_a_long_delay():
    gap = np.abs(data.mackey_glass(5000, start=1.2) - data.mackey_glass(5000, start=1.2001))
    assert gap[:100].max() < 0.01 and gap[-300:].max() > 0.1  # orbits part, but slowly
    assert data.mackey_glass(10, delay=2) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("generator", [data.logistic_map, data.mackey_glass])
def test_lengths(generator):
    assert [generator(length).shape for length in (1, 7)] == [(1,), (7,)]
    for length in (0, 2.5):
        with pytest.raises(ValueError, match="length"):
            generator(length)


@pytest.mark.parametrize("start", [-0.1, 1.1, np.nan])
def test_a_logistic_start_outside_the_interval_is_refused(start):
    with pytest.raises(ValueError, match="start"):
        data.logistic_map(5, start=start)


@pytest.mark.parametrize(
    "call",
    [
        "logistic_map(500_000_001)",
        "mackey_glass(50_000_000)",
        "mackey_glass(10, delay=10**12)",
        "mackey_glass(10, discard=10**12)",
    ],
)
def test_too_long_a_series_is_refused_in_little_memory(call):
    pytest.importorskip("resource")
    script = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from rbflab import data
data.{call}
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300)
    last = ended.stderr.splitlines()[-1]
    assert last.startswith(b"ValueError") and b"4 GB" in last and b"smaller length" in last
