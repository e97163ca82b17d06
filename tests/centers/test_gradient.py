import numpy as np
import pytest

from rbflab import KERNELS, design_matrix, exercises, gradient_training, least_squares, lms, ridge
from rbflab.centers.error_surface import Parameters, error_and_gradient

EVERYTHING = ("centers", "weights", "radius")
CENTERS, RADII, START = [2.5, 5.5, 8.0], [0.7, 1.2, 0.6], [3.4, 6.4, 8.8]
x = np.linspace(0, 10, 60)
f = design_matrix(x, CENTERS, radius=RADII) @ [0.2, 1.0, -0.8, 0.7]

every_kernel = pytest.mark.parametrize("kernel", KERNELS)


def random_problem(outputs=(), shared=False, P=12):
    rng = np.random.default_rng(0)
    radius = 1.3 if shared else rng.uniform(1, 2, 4)
    network = Parameters(rng.normal(size=(5, *outputs)), rng.normal(size=(4, 3)), radius)
    return rng.normal(size=(P, 3)), rng.normal(size=(P, *outputs)), network


def error(X, f, network, kernel="gaussian"):
    w, centers, radius = network
    return np.sum((f - design_matrix(X, centers, kernel=kernel, radius=radius) @ w) ** 2) / 2


@every_kernel
@pytest.mark.parametrize("outputs", [(), (2,)])
@pytest.mark.parametrize("shared", [False, True])
def test_every_gradient_agrees_with_finite_differences(kernel, outputs, shared):
    X, f, network = random_problem(outputs, shared)
    E, gradient = error_and_gradient(X, f, network, KERNELS[kernel])
    assert pytest.approx(error(X, f, network, kernel)) == E
    for name, part in network._asdict().items():
        differences = []
        for nudge in 1e-6 * np.eye(np.size(part)).reshape(-1, *np.shape(part)):
            above, below = (network._replace(**{name: part + h}) for h in (nudge, -nudge))
            differences.append((error(X, f, above, kernel) - error(X, f, below, kernel)) / 2e-6)
        assert np.ravel(getattr(gradient, name)) == pytest.approx(differences, rel=1e-5, abs=1e-6)


def test_the_radius_gradient_is_the_exercise_on_many_blocks_of_rows():
    X, f, network = random_problem(P=12_000)
    plain = exercises.radius_gradient.reference(X, f, *network[1:], network.weights)
    _, gradient = error_and_gradient(X, f, network, KERNELS["inverse_multiquadric"])
    assert gradient.radius == pytest.approx(plain)


@every_kernel
@pytest.mark.parametrize(
    "options",
    [
        dict(method="cg"),
        dict(method="cg", solve_weights=True),
        dict(method="steepest"),
        dict(method="steepest", step_size=1e-5),
    ],
)
def test_batch_methods_descend_from_centers_on_patterns(kernel, options):
    X, F, _ = random_problem((2,), P=30)
    run = gradient_training(
        X, F, X[:4], radius=1.5, kernel=kernel, train=EVERYTHING, iterations=8, **options
    )
    assert len(run.errors) == 9 and (np.diff(run.errors) < 0).all() and not run.diverged
    assert isinstance(run.radius, float) and run.path is None
    assert error(X, F, (run.weights, run.centers, run.radius), kernel) == pytest.approx(
        run.errors[-1]
    )


@pytest.mark.parametrize(
    "options",
    [
        dict(method="cg"),
        dict(method="cg", solve_weights=True),
        dict(method="lbfgs"),
        dict(method="steepest"),
        dict(method="steepest", step_size=0.02, iterations=1000),
        dict(method="online", step_size=0.1, iterations=100),
    ],
)
def test_a_planted_network_is_recovered(options):
    run = gradient_training(x, f, START, radius=[1, 1, 1], train=EVERYTHING, **options)
    assert run.centers[:, 0] == pytest.approx(CENTERS, abs=1e-3)
    assert run.radius == pytest.approx(RADII, abs=1e-3)


def test_a_fixed_step_is_the_textbook_step():
    X, f, start = random_problem()
    _, g = error_and_gradient(X, f, start, KERNELS["gaussian"])
    run = gradient_training(
        X, f, start.centers, radius=start.radius, weights=start.weights, train=EVERYTHING,
        method="steepest", step_size=0.01, iterations=1,
    )  # fmt: skip
    assert run.weights == pytest.approx(start.weights - 0.01 * g.weights)
    assert run.centers == pytest.approx(start.centers - 0.01 * g.centers)
    assert run.radius == pytest.approx(start.radius * np.exp(-0.01 * start.radius * g.radius))


def test_on_line_training_of_the_weights_alone_is_lms():
    run = gradient_training(
        x, f, START, radius=1, weights=np.zeros(4), train="weights", method="online",
        step_size=0.1, iterations=1, seed=3,
    )  # fmt: skip
    order = np.random.default_rng(3).permutation(len(x))
    Phi = design_matrix(x[order], START)
    assert run.weights == pytest.approx(lms(Phi, f[order], step_size=0.1).weights)


@pytest.mark.parametrize("moving", EVERYTHING)
def test_only_what_is_named_moves(moving):
    run = gradient_training(
        x, f, START, radius=1, weights=np.ones(4), train=[moving], iterations=5, keep_path=True
    )
    assert len(run.path) == len(run.errors)
    for name in EVERYTHING:
        assert np.array_equal(getattr(run, name), getattr(run.path[0], name)) == (name != moving)


def test_solved_weights_are_least_squares():
    run = gradient_training(x, f, START, radius=1, solve_weights=True, iterations=3)
    assert run.weights == pytest.approx(least_squares(design_matrix(x, run.centers), f))


@pytest.mark.parametrize(
    "options",
    [
        dict(method="cg"),
        dict(method="lbfgs"),
        dict(solve_weights=True),
        dict(method="steepest", step_size=0.01, iterations=500),
        dict(method="online", step_size=0.005, iterations=150),
    ],
)
def test_a_penalty_leads_to_the_ridge_weights(options):
    run = gradient_training(
        x, f, START, radius=1, weights=np.zeros(4), train="weights", penalty=5, **options
    )
    w = ridge(design_matrix(x, START), f, 5, [0, 1, 1, 1])
    assert run.weights == pytest.approx(w, abs=5e-3)
    least = error(x, f, (w, START, 1)) + 5 * w[1:] @ w[1:] / 2
    assert run.errors[-1] == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize(
    "options", [{}, dict(method="lbfgs"), dict(method="steepest", step_size=0.02)]
)
def test_training_stops_at_the_first_negligible_gain(options):
    errors = gradient_training(x, f, START, radius=1, tol=0.01, **options).errors
    gains = -np.diff(errors) / errors[1:]
    assert gains[-1] < 0.01 <= gains[:-1].min()


def test_a_search_does_not_depend_on_units_or_origin():
    plain = gradient_training(x, f, START, radius=1, iterations=10)
    X, start = 1e9 + 1e3 * x, 1e9 + 1e3 * np.array(START)
    moved = gradient_training(X, 1e-6 * f, start, radius=1e3, iterations=10)
    assert (moved.centers - 1e9) / 1e3 == pytest.approx(plain.centers, abs=1e-4)


@pytest.mark.parametrize("method", ["steepest", "online"])
@pytest.mark.parametrize("step_size", [3.0, 1e300])
def test_too_large_a_step_is_reported_with_finite_numbers(method, step_size):
    run = gradient_training(
        x, f, START, radius=1, train=EVERYTHING, method=method, step_size=step_size
    )
    assert run.diverged
    assert all(np.isfinite(part).all() for part in (run.weights, run.centers, run.radius))


def test_a_step_that_overflows_the_solved_weights_is_reported():
    run = gradient_training(
        x, f, START, radius=1, kernel="cubic", method="steepest", step_size=1e300,
        solve_weights=True,
    )  # fmt: skip
    assert run.diverged and run.centers[:, 0].tolist() == START


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(method="newton"), "method must be one of"),
        (dict(method="online"), "step_size must be a positive"),
        (dict(step_size=0.1), "finds its own steps"),
        (dict(method="online", step_size=0.1, solve_weights=True), "all the patterns at once"),
        (dict(method="lbfgs", step_size=0.1), "finds its own steps"),
        (dict(penalty=-1), "penalty must be"),
        (dict(tol=-1), "tol must be"),
        (dict(train=["radii"]), "weights, centers, radius"),
        (dict(train=[]), "at least one"),
        (dict(weights=[1, 2, 3]), r"shape \(4,\), bias first"),
        (dict(iterations=-1), "iterations must be"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        gradient_training(x, f, START, radius=1, **options)
