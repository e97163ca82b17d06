import numpy as np
import pytest
from numpy.linalg import LinAlgError

from rbflab import data, design_matrix, least_squares, projector, pseudoinverse

every_method = pytest.mark.parametrize("method", ["qr", "svd", "cholesky", "auto"])
stable_methods = pytest.mark.parametrize("method", ["qr", "svd", "auto"])


def nist(problem):
    table, certified = data.nist(problem)
    if problem == "filip":
        return np.vander(table["x"], 11, increasing=True), table["y"], certified
    return np.column_stack([np.ones(16), table.drop(columns="y")]), table["y"], certified


@stable_methods
@pytest.mark.parametrize("problem, digits", [("filip", 6), ("longley", 10)])
def test_certified_weights(method, problem, digits):
    Phi, y, certified = nist(problem)
    assert np.abs(least_squares(Phi, y, method=method) / certified - 1).max() < 10.0**-digits


def test_cholesky_fails_on_filip_and_names_the_remedy():
    with pytest.raises(LinAlgError, match='method="qr"'):
        least_squares(*nist("filip")[:2], method="cholesky")


@every_method
@pytest.mark.parametrize("shape", [(40,), (40, 1), (40, 3)])
def test_agrees_with_numpy_for_any_number_of_outputs(method, shape):
    rng = np.random.default_rng(0)
    Phi, f = rng.normal(size=(40, 6)), rng.normal(size=shape)
    Phi.flags.writeable = f.flags.writeable = False
    w = least_squares(Phi, f, method=method)
    assert w.shape == (6, *shape[1:])
    assert w == pytest.approx(np.linalg.lstsq(Phi, f)[0], abs=1e-12)


@every_method
def test_the_units_of_a_column_change_only_its_weight(method):
    rng = np.random.default_rng(1)
    Phi, f, units = rng.normal(size=(30, 3)), rng.normal(size=30), np.array([1e-20, 1, 1e20])
    assert least_squares(Phi * units, f, method=method) * units == pytest.approx(
        np.linalg.lstsq(Phi, f)[0]
    )


def dependent_designs(P, rng):
    x = rng.random(P)
    yield rng.normal(size=(P, 2)) @ rng.normal(size=(2, 5))
    yield np.column_stack([np.ones(P), np.eye(4)[rng.integers(4, size=P)]])
    yield np.column_stack([np.ones(P), np.full(P, rng.random()), x])
    yield np.column_stack([x, np.zeros(P)])
    yield design_matrix(x, [0, 0.3, 0.3, 1], radius=0.4)


@pytest.mark.parametrize("P", [8, 50, 2000])
def test_dependent_columns_get_the_shortest_weights_or_a_refusal(P):
    rng = np.random.default_rng(P)
    for _ in range(20):
        for Phi in dependent_designs(P, rng):
            f = rng.normal(size=P)
            shortest = np.linalg.lstsq(Phi, f, rcond=1e-11)[0]
            for method in ("qr", "svd", "auto"):
                assert least_squares(Phi, f, method=method) == pytest.approx(shortest, abs=1e-8)
            with pytest.raises(LinAlgError):
                least_squares(Phi, f, method="cholesky")


@stable_methods
def test_a_repeated_column_does_not_hide_one_in_small_units(method):
    x = np.linspace(0, 1, 20)
    Phi = np.column_stack([np.ones(20), np.ones(20), 1e-18 * x])
    assert least_squares(Phi, 2 + x, method=method) == pytest.approx([1, 1, 1e18])


@stable_methods
@pytest.mark.parametrize("shape", [(1, 4), (3, 7), (5, 5)])
def test_wide_and_square_systems_are_fitted_exactly_by_the_shortest_weights(method, shape):
    rng = np.random.default_rng(2)
    Phi, F = rng.normal(size=shape), rng.normal(size=(shape[0], 2))
    expected = Phi.T @ np.linalg.solve(Phi @ Phi.T, F)
    assert least_squares(Phi, F, method=method) == pytest.approx(expected)


@stable_methods
def test_a_matrix_of_zeros_gets_zero_weights(method):
    assert least_squares(np.zeros((3, 2)), [1, 2, 3], method=method).tolist() == [0, 0]


@stable_methods
@pytest.mark.parametrize("P, N, rank", [(9, 4, 4), (9, 4, 2), (4, 9, 4), (4, 9, 3)])
def test_pseudoinverse_and_projector(method, P, N, rank):
    rng = np.random.default_rng(3)
    Phi = rng.normal(size=(P, rank)) @ rng.normal(size=(rank, N))
    assert pseudoinverse(Phi, method=method) == pytest.approx(np.linalg.pinv(Phi, 1e-11))
    S = projector(Phi, method=method)
    assert np.allclose(S, S.T) and np.allclose(S @ S, S) and np.allclose(S @ Phi, Phi)
    assert np.trace(S) == pytest.approx(rank)


# centers, radius ÷ spacing, κ(Φ), and the one-step error on the logistic map
LOGISTIC = [
    (10, 1, 1e2, 2.2e-4), (10, 2, 2e3, 1.1e-4), (10, 4, 6e7, 9.0e-7),
    (25, 1, 2e2, 7.7e-5), (25, 2, 2e4, 1.9e-5), (25, 4, 7e12, 4.4e-9),
    (50, 1, 4e2, 8.1e-5), (50, 2, 4e4, 7.5e-6), (50, 4, 1e15, 9.0e-10),
]  # fmt: skip


@pytest.mark.parametrize("centers, overlap, kappa, error", LOGISTIC)
def test_logistic_map_by_qr_and_by_cholesky(centers, overlap, kappa, error):
    x = data.logistic_map(601)
    Phi = design_matrix(x[:-1], np.linspace(0, 1, centers), radius=overlap / (centers - 1))
    train, f = Phi[:500], x[1:501]
    assert abs(np.log10(np.linalg.cond(train) / kappa)) < 0.5
    for method in ("qr", "svd", "auto"):
        misses = Phi[500:] @ least_squares(train, f, method=method) - x[501:]
        assert abs(np.log10(np.sqrt(np.mean(misses**2)) / error)) < 0.5

    if kappa < 1e7:
        fitted = train @ least_squares(train, f, method="cholesky")
        assert fitted == pytest.approx(train @ least_squares(train, f), abs=1e-9)
    else:
        with pytest.raises(LinAlgError, match="Cholesky failed"):
            least_squares(train, f, method="cholesky")
    if kappa > 1e8:  # here the factorization itself breaks down
        with pytest.raises(LinAlgError):
            np.linalg.cholesky(train.T @ train)


@pytest.mark.parametrize(
    "Phi, f, method, message",
    [
        ([[1, 2], [3, np.nan]], [1, 2], "qr", "Phi has NaN .* column 1, row 1"),
        ([1, 2, 3], [1, 2], "qr", "Phi has 3 rows but f has 2"),
        ([], [], "qr", "Phi has no rows"),
        ([1, 2], [1, 2], "lu", "method must be one of qr, svd, cholesky, auto"),
    ],
)
def test_bad_input_is_named(Phi, f, method, message):
    with pytest.raises(ValueError, match=message):
        least_squares(Phi, f, method=method)


@pytest.mark.parametrize("method", ["qr", "svd", "cholesky"])
def test_only_a_long_factorization_is_announced(method, monkeypatch, capsys):
    least_squares(np.eye(20), np.ones(20), method=method)
    assert not capsys.readouterr().err
    monkeypatch.setattr("rbflab.progress.MANY_OPERATIONS", 1000)
    least_squares(np.eye(20), np.ones(20), method=method)
    assert "Factoring Φ" in capsys.readouterr().err


def test_auto_solves_a_design_whose_squares_overflow():
    assert least_squares([1e200, 2e200], [3e200, 6e200], method="auto") == pytest.approx([3])
