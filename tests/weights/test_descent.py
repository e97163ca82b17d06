from functools import partial

import numpy as np
import pytest
from scipy.linalg import subspace_angles

from rbflab import conjugate_gradient, data, design_matrix, least_squares, steepest_descent
from rbflab.weights.descent import quadratic

A, B = np.array([[2.0, 1.0], [1.0, 4.0]]), np.array([-1.0, -2.0])
MINIMUM, LIMIT = np.array([-2 / 7, -3 / 7]), 2 / (3 + 2**0.5)

seeded = pytest.mark.parametrize("seed", range(10))
searches = pytest.mark.parametrize("method", [steepest_descent, conjugate_gradient])
every_method = pytest.mark.parametrize(
    "method", [steepest_descent, partial(steepest_descent, step_size=0.3), conjugate_gradient]
)


def random_bowl(seed):
    """C, b, a start and the minimum, in eight dimensions."""
    rng = np.random.default_rng(seed)
    Phi = rng.normal(size=(12, 8))
    C, b = Phi.T @ Phi, rng.normal(size=8)
    return C, b, rng.normal(size=8), np.linalg.solve(C, b)


def heights(C, path, minimum):
    return quadratic(C, 0, path - minimum)


def cosines(M):
    return M / np.sqrt(np.outer(M.diagonal(), M.diagonal()))


@seeded
def test_the_minimum_is_global_and_solves_the_linear_system(seed):
    C, b, _, minimum = random_bowl(seed)
    others = minimum + np.random.default_rng(seed).normal(size=(50, 8))
    lowest = quadratic(C, b, minimum)
    assert lowest == pytest.approx(-minimum @ C @ minimum / 2)
    assert quadratic(C, b, others) - lowest == pytest.approx(heights(C, others, minimum))
    assert (quadratic(C, b, others) > lowest).all()


@seeded
def test_a_step_follows_the_finite_difference_gradient(seed):
    C, b, start, _ = random_bowl(seed)
    h = 1e-5 * np.eye(8)
    slope = (quadratic(C, b, start + h) - quadratic(C, b, start - h)) / 2e-5
    walk = steepest_descent(C, b, start, step_size=0.01, iterations=1)
    assert (start - walk.weights) / 0.01 == pytest.approx(slope, abs=1e-6)


@seeded
def test_only_line_search_steps_are_perpendicular(seed):
    C, b, start, _ = random_bowl(seed)
    for step_size, perpendicular in [(None, True), (0.01, False)]:
        walk = steepest_descent(C, b, start, step_size=step_size, iterations=12, keep_path=True)
        steps = np.diff(walk.path, axis=0)
        assert (np.abs(cosines(steps @ steps.T).diagonal(1)).max() < 1e-9) == perpendicular


@seeded
def test_a_line_search_or_a_small_step_always_descends(seed):
    C, b, start, _ = random_bowl(seed)
    for step_size in (None, 1.99 / np.linalg.eigvalsh(C)[-1]):
        walk = steepest_descent(C, b, start, step_size=step_size, iterations=20, keep_path=True)
        assert (np.diff(quadratic(C, b, walk.path)) < 0).all() and not walk.diverged


@seeded
def test_the_height_above_the_minimum_falls_by_the_guaranteed_factor(seed):
    C, b, start, minimum = random_bowl(seed)
    kappa = np.linalg.cond(C)
    above = heights(C, steepest_descent(C, b, start, iterations=20, keep_path=True).path, minimum)
    assert (above[1:] / above[:-1] <= ((kappa - 1) / (kappa + 1)) ** 2).all()


@seeded
def test_the_five_properties_of_conjugate_gradient(seed):
    C, b, start, _ = random_bowl(seed)
    walk = conjugate_gradient(C, b, start, iterations=5, keep_path=True)
    g, d = walk.path @ C - b, np.diff(walk.path, axis=0) / walk.step_sizes[:, None]
    krylov = np.array([np.linalg.matrix_power(C / 10, k) @ g[0] for k in range(5)])
    for k in range(1, 6):
        assert subspace_angles(g[:k].T, krylov[:k].T).max() < 1e-7
        assert subspace_angles(d[:k].T, krylov[:k].T).max() < 1e-7
    assert cosines(d @ C @ d.T) == pytest.approx(np.eye(5), abs=1e-9)
    assert cosines(g @ g.T) == pytest.approx(np.eye(6), abs=1e-9)
    assert walk.step_sizes == pytest.approx(-(g[:-1] * d).sum(1) / (d @ C * d).sum(1))
    assert walk.step_sizes == pytest.approx((g[:-1] ** 2).sum(1) / (d @ C * d).sum(1))
    beta = (g[1:5] @ C * d[:4]).sum(1) / (d[:4] @ C * d[:4]).sum(1)
    assert d[1:] == pytest.approx(beta[:, None] * d[:4] - g[1:5])
    assert beta == pytest.approx((g[1:5] ** 2).sum(1) / (g[:4] ** 2).sum(1))


@seeded
def test_conjugate_gradient_ends_within_as_many_steps_as_weights(seed):
    C, b, start, minimum = random_bowl(seed)
    assert conjugate_gradient(C, b, start, iterations=8).weights == pytest.approx(minimum, abs=1e-7)


@every_method
def test_the_paraboloid_reference_values(method):
    walk = method(A, B, [1, 1])
    assert walk.converged and not walk.diverged and len(walk.path) == 0
    assert walk.weights == pytest.approx(MINIMUM, abs=1e-11)
    assert quadratic(A, B, walk.weights) == pytest.approx(-4 / 7)
    assert np.linalg.eigvalsh(A) == pytest.approx([3 - 2**0.5, 3 + 2**0.5])


def test_the_limiting_step_enters_a_two_cycle():
    assert pytest.approx(0.45308184) == LIMIT
    below, at, above = (
        steepest_descent(A, B, [1, 1], step_size=share * LIMIT, iterations=2000, keep_path=True)
        for share in (0.99, 1, 1.01)
    )
    assert below.converged and above.diverged and not (at.converged or at.diverged)
    assert at.path[-1] == pytest.approx(at.path[-3])
    assert np.linalg.norm(at.path[-1] - at.path[-2]) > 1


def test_the_best_fixed_step_is_a_third():
    sizes = np.arange(20, 41) / 90
    ends = [steepest_descent(A, B, [1, 0], step_size=e, iterations=30).weights for e in sizes]
    assert sizes[heights(A, np.array(ends), MINIMUM).argmin()] == pytest.approx(1 / 3)


@pytest.mark.parametrize("start, pair", [([0, 0], [5 / 22, 5 / 8]), ([1, 1], [65 / 284, 65 / 106])])
def test_line_search_steps_alternate(start, pair):
    assert steepest_descent(A, B, start, iterations=6).step_sizes == pytest.approx(pair * 3)


def test_a_worst_start_on_the_paraboloid():
    path = steepest_descent(A, B, [-0.781621, 0.022046], iterations=5, keep_path=True).path
    above = heights(A, path, MINIMUM)
    assert above[1:] / above[:-1] == pytest.approx(2 / 9)


@pytest.mark.parametrize("alpha, factor", [(0.5, 0.111111), (0.1, 0.669421), (0.01, 0.960788)])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_worst_start_attains_the_bound(alpha, factor, sign):
    C, b, start = np.diag([1, alpha]), [0, 0], [alpha, sign]
    above = heights(C, steepest_descent(C, b, start, iterations=10, keep_path=True).path, 0)
    assert above[1:] / above[:-1] == pytest.approx(factor, abs=1e-6)
    walk = conjugate_gradient(C, b, start)
    assert len(walk.step_sizes) == 2 and walk.weights == pytest.approx([0, 0], abs=1e-13)


def test_from_one_one_the_narrowest_valley_is_the_fastest():
    ends = [
        steepest_descent(np.diag([1, alpha]), [0, 0], [1, 1], iterations=10).weights
        for alpha in (0.5, 0.1, 0.01)
    ]
    assert np.linalg.norm(ends, axis=1).argmin() == 2


@pytest.mark.parametrize("step_size", [0.46, 10, 1e300])
def test_too_large_a_step_says_so_and_stays_finite(step_size):
    walk = steepest_descent(A, B, [1, 1], step_size=step_size, iterations=10**6, keep_path=True)
    assert walk.diverged and not walk.converged
    assert np.isfinite(quadratic(A, B, walk.path)).all() and (walk.path[-1] == walk.weights).all()


@every_method
@pytest.mark.parametrize("b, start", [(B, MINIMUM), ([0, 0], [0, 0])])
def test_a_start_at_the_minimum_takes_no_step(method, b, start):
    walk = method(A, b, start, keep_path=True)
    assert walk.converged and walk.path.tolist() == [list(start)] and len(walk.step_sizes) == 0


@every_method
def test_running_on_with_no_tolerance_never_reaches_zero_over_zero(method):
    walk = method(A, B, [0, 0], iterations=5000, tolerance=0)
    assert walk.weights == pytest.approx(MINIMUM) and not walk.diverged


@searches
@pytest.mark.parametrize("unit_C, unit_b", [(1e-40, 1e-40), (1e40, 1), (1, 1e-40), (1, 1e40)])
def test_units_do_not_matter(method, unit_C, unit_b):
    assert method(A * unit_C, B * unit_b, [0, 0]).weights * unit_C / unit_b == pytest.approx(
        MINIMUM
    )


@every_method
def test_several_outputs_descend_together_and_inputs_are_untouched(method):
    b, start = np.asfortranarray([[1.0, 2, 3], [4, 5, 6]]), np.ones((2, 3))
    walk = method(A, b, start, keep_path=True)
    assert walk.weights == pytest.approx(np.linalg.solve(A, b), abs=1e-10)
    assert walk.path.shape == (len(walk.step_sizes) + 1, 2, 3) and (start == 1).all()


@searches
def test_a_singular_least_squares_problem_gets_the_shortest_weights(method):
    Phi, f = np.array([[1.0, 1, 0], [1, 1, 1], [1, 1, 2], [1, 1, 3]]), np.array([1, 0, 2, 2])
    walk = method(Phi.T @ Phi, Phi.T @ f, np.zeros(3))
    assert walk.weights == pytest.approx(np.linalg.pinv(Phi) @ f)


@pytest.mark.parametrize("radius", [0.17, 1.0, 10.0])
def test_conjugate_gradient_stays_down_when_c_is_singular_in_floating_point(radius):
    x = data.logistic_map(501)
    Phi, f = design_matrix(x[:-1], np.linspace(0, 1, 25), radius=radius), x[1:]
    for start in (np.zeros(26), least_squares(Phi, f)):
        w = conjugate_gradient(Phi.T @ Phi, Phi.T @ f, start, iterations=5000).weights
        assert np.abs(Phi @ w - f).max() < 1e-3


@searches
@pytest.mark.parametrize("diagonal", [[1, -2], [1, 0], [0, 0]])
def test_a_surface_without_a_bottom_is_refused(method, diagonal):
    with pytest.raises(np.linalg.LinAlgError, match="not positive definite"):
        method(np.diag(diagonal), [0, 1], [0, 0])


@every_method
@pytest.mark.parametrize(
    "changes, message",
    [
        ({"C": [[2, 1], [0, 4]]}, "C must be symmetric"),
        ({"C": np.ones((2, 3))}, "C must be square"),
        ({"b": [1, 2, 3]}, "C has 2 rows but b has 3"),
        ({"b": [1, np.nan]}, "b has NaN .* row 1"),
        ({"start": [0]}, "start must have the shape of b"),
        ({"iterations": -1}, "iterations must be a whole number"),
    ],
)
def test_bad_input_is_named(method, changes, message):
    with pytest.raises(ValueError, match=message):
        method(**dict(C=A, b=B, start=[0, 0]) | changes)


@pytest.mark.parametrize("step_size", [0, -0.1, np.nan])
def test_a_step_must_be_positive(step_size):
    with pytest.raises(ValueError, match="step_size must be a positive number"):
        steepest_descent(A, B, [0, 0], step_size=step_size)


def test_a_path_of_unknown_length_is_refused_when_it_outgrows_memory(monkeypatch):
    monkeypatch.setattr("rbflab.limits.MEMORY_LIMIT", 100)
    with pytest.raises(ValueError, match="7 × 2 matrix.*keep_path=False"):
        steepest_descent(np.diag([1.0, 9.0]), [1, 1], [0, 0], keep_path=True)
