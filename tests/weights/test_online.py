"""The blocked rules against the plain loops of lesson 6, padasip and batch solutions."""

from functools import partial

import numpy as np
import padasip
import pytest

from rbflab import design_matrix, exercises, least_squares, lms, rls

both_rules = pytest.mark.parametrize(
    "rule", [partial(lms, step_size=0.05), rls], ids=["lms", "rls"]
)
lengths = pytest.mark.parametrize("P", [1, 63, 64, 65, 300])


def problem(P, N=5, outputs=()):
    rng = np.random.default_rng(P)
    Phi = rng.normal(size=(P, N))
    return Phi, Phi @ rng.normal(size=(N, *outputs)) + 0.1 * rng.normal(size=(P, *outputs))


def plain_lms(Phi, f, step_size):
    path = [np.zeros(Phi.shape[1])]
    for phi, target in zip(Phi, f):
        path.append(path[-1] + step_size * (target - phi @ path[-1]) * phi)
    return np.array(path)


def plain_rls(Phi, f, gamma, penalty):
    path, M = [np.zeros(Phi.shape[1])], np.eye(Phi.shape[1]) / penalty
    for phi, target in zip(Phi, f):
        M = M / gamma
        u = M @ phi
        M = M - np.outer(u, u) / (1 + phi @ u)
        path.append(path[-1] + (target - phi @ path[-1]) * (M @ phi))
    return np.array(path)


def assert_follows(run, path, Phi, f):
    assert not run.diverged
    assert run.path == pytest.approx(path, abs=1e-8)
    assert run.weights == pytest.approx(path[-1], abs=1e-8)
    assert run.errors == pytest.approx(f - np.sum(Phi * path[:-1], axis=1), abs=1e-8)


@lengths
def test_lms_is_the_plain_loop(P):
    Phi, f = problem(P)
    assert_follows(lms(Phi, f, step_size=0.1, keep_path=True), plain_lms(Phi, f, 0.1), Phi, f)


@lengths
@pytest.mark.parametrize("gamma", [1.0, 0.98, 0.6])
def test_rls_is_the_plain_loop(P, gamma):
    Phi, f = problem(P)
    run = rls(Phi, f, forgetting=gamma, penalty=0.1, keep_path=True)
    assert_follows(run, plain_rls(Phi, f, gamma, 0.1), Phi, f)


@pytest.mark.parametrize(
    ("rule", "peer"),
    [
        (partial(lms, step_size=0.05), partial(padasip.filters.FilterLMS, mu=0.05)),
        (partial(rls, penalty=0.1), partial(padasip.filters.FilterRLS, mu=1.0, eps=0.1)),
        (
            partial(rls, forgetting=0.97, penalty=0.1),
            partial(padasip.filters.FilterRLS, mu=0.97, eps=0.1),
        ),
    ],
)
def test_they_agree_with_padasip(rule, peer):
    Phi, f = problem(200)
    theirs = peer(5, w="zeros")
    _, _, history = theirs.run(f, Phi)
    assert_follows(rule(Phi, f, keep_path=True), np.vstack([history, theirs.w]), Phi, f)


@pytest.mark.parametrize("penalty", [1e-10, 1e-3, 50.0])
@pytest.mark.parametrize("gamma", [1.0, 0.9])
def test_rls_ends_at_the_ridge_solution(penalty, gamma):
    Phi, f = problem(150)
    batch = exercises.faded_least_squares.reference(Phi, f, gamma, penalty)
    assert rls(Phi, f, forgetting=gamma, penalty=penalty).weights == pytest.approx(batch, abs=1e-11)


def test_rls_keeps_its_digits_on_wide_gaussians():
    x = np.random.default_rng(0).random(500)
    Phi, f = design_matrix(x, np.linspace(0, 1, 12), radius=0.5), np.sin(6 * x)
    ridge = least_squares(np.vstack([Phi, 1e-8 * np.eye(13)]), np.r_[f, np.zeros(13)])
    assert Phi @ rls(Phi, f, penalty=1e-16).weights == pytest.approx(Phi @ ridge, abs=1e-9)


def test_lms_on_unit_rows_is_normalized_lms():
    Phi, f = problem(100)
    length = np.linalg.norm(Phi, axis=1)
    run = lms(Phi / length[:, None], f / length, step_size=0.7)
    assert run.weights == pytest.approx(exercises.normalized_lms.reference(Phi, f, 0.7))


@both_rules
def test_several_outputs_are_learned_separately(rule):
    Phi, F = problem(100, outputs=(3,))
    run = rule(Phi, F, keep_path=True)
    for k in range(3):
        alone = rule(Phi, F[:, k], keep_path=True)
        assert run.weights[:, k] == pytest.approx(alone.weights)
        assert run.errors[:, k] == pytest.approx(alone.errors)
        assert run.path[:, :, k] == pytest.approx(alone.path)


def test_lms_resumes_from_its_weights():
    Phi, f = problem(100)
    start = lms(Phi[:30], f[:30], step_size=0.05).weights
    resumed = lms(Phi[30:], f[30:], step_size=0.05, start=start)
    assert resumed.weights == pytest.approx(lms(Phi, f, step_size=0.05).weights)


@both_rules
def test_an_exact_start_stays_put_and_inputs_are_untouched(rule):
    Phi, w = problem(100)[0], np.arange(5.0)
    f = Phi @ w
    copies = [Phi.copy(), f.copy(), w.copy()]
    run = rule(Phi, f, start=w)
    assert run.weights == pytest.approx(w) and not run.diverged and run.path is None
    assert all(map(np.array_equal, copies, [Phi, f, w]))
    assert not rule(Phi, np.zeros(100)).diverged


@pytest.mark.parametrize("gamma", [0.99, 0.9, 0.5])
def test_rls_survives_8000_zero_rows_and_learns_again(gamma):
    Phi = problem(50, 3)[0]
    quiet, f = np.vstack([Phi, np.zeros((8000, 3))]), np.r_[Phi @ [1, 2, 3], np.zeros(8000)]
    assert rls(quiet, f, forgetting=gamma).weights == pytest.approx([1, 2, 3], abs=1e-6)
    run = rls(np.vstack([quiet, Phi]), np.r_[f, Phi @ [4, 5, 6]], forgetting=gamma)
    assert run.weights == pytest.approx([4, 5, 6]) and np.isfinite(run.errors).all()


def test_rls_stays_bounded_when_one_row_repeats_forever():
    f = 1 + 0.1 * np.random.default_rng(0).normal(size=8000)
    run = rls(np.tile([1.0, 0.3, 0.7], (8000, 1)), f, forgetting=0.9)
    assert np.abs(run.weights).max() < 2 and np.abs(run.errors[1:]).max() < 0.6


@pytest.mark.parametrize("step_size", [1.0, 1e3, 1e200])
def test_too_large_a_step_is_reported_with_finite_weights(step_size):
    Phi, f = problem(300)
    run = lms(Phi, f, step_size=step_size, keep_path=True)
    assert run.diverged and np.isfinite(run.weights).all() and np.isfinite(run.errors).all()
    assert len(run.path) == len(run.errors) + 1 < 300
    assert run.path[-1] == pytest.approx(run.weights)


def test_a_wild_last_step_is_reported():
    assert lms([[1.0], [1000.0]], [1.0, 1.0], step_size=0.5).diverged


@pytest.mark.parametrize("seed", range(5))
def test_a_stable_step_is_never_reported(seed):
    f = np.random.default_rng(seed).normal(size=200) + (-1) ** np.arange(200)
    assert not lms(np.ones(200), f, step_size=1.96).diverged


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lms([1, 2], [1, np.nan], step_size=0.1), "f has NaN.*row 1"),
        (lambda: rls([1, 2], [1]), "Phi has 2 rows but f has 1"),
        (lambda: rls([], []), "Phi has no rows"),
        (lambda: lms([1], [1], step_size=0), "step_size must be a positive"),
        (lambda: lms([1], [1], step_size=1, start=[0, 0]), r"start must have shape \(1,\)"),
        (lambda: rls([1], [1], forgetting=1.5), "forgetting must be at most 1"),
        (lambda: rls([1], [1], penalty=0), "penalty must be a positive"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_default_penalty_shrinks_with_small_units_and_a_given_one_does_not():
    Phi, f = np.array([[1.0, 0.5], [1.0, -0.5], [1.0, 0.25]]), np.array([1.0, 2.0, 4.0])
    assert (rls(Phi, f).errors == rls(Phi, f, penalty=1e-6).errors).all()
    assert (rls(1e5 * Phi, f).errors == rls(1e5 * Phi, f, penalty=1e-6).errors).all()
    assert 1e-9 * rls(1e-9 * Phi, f).weights == pytest.approx(rls(Phi, f).weights)
    assert rls([1e-3], [1e-3], penalty=1e-6).weights == pytest.approx([0.5])
