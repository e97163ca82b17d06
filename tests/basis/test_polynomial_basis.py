import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

from rbflab import exercises, least_squares, polynomial_basis
from rbflab.basis.polynomials import monomial_count

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("n, degree", [(1, 0), (1, 7), (2, 4), (3, 3), (6, 2)])
def test_it_agrees_with_scikit_learn(n, degree):
    X = np.random.default_rng(0).normal(size=(9, n))
    Phi = polynomial_basis(X, degree)
    assert Phi == pytest.approx(PolynomialFeatures(degree).fit_transform(X))
    assert Phi.shape[1] == monomial_count(n, degree)


def test_it_agrees_with_the_exercises():
    for (X,) in exercises.quadratic_design.inputs():
        assert polynomial_basis(X, 2) == pytest.approx(exercises.quadratic_design.reference(X))
    for nodes, mu, x in exercises.cardinal_polynomial.inputs():
        degree = len(nodes) - 1
        w = least_squares(polynomial_basis(nodes, degree), np.eye(len(nodes))[mu])
        expected = exercises.cardinal_polynomial.reference(nodes, mu, x)
        assert polynomial_basis(x, degree) @ w == pytest.approx(expected, abs=1e-8)


def test_the_size_of_a_cubic():
    assert (monomial_count(3, 3), monomial_count(1000, 3)) == (20, 167_668_501)


@pytest.mark.parametrize(
    "X, degree, message",
    [
        ([0, np.nan], 2, "X has NaN.* row 1"),
        ([0, 1], -1, "degree must be a whole number"),
        ([0, 1], 2.5, "degree must be a whole number"),
        ([1e200], 2, "overflows"),
        (np.ones((10, 1000)), 3, "167,668,501 matrix.*Lower the degree"),
    ],
)
def test_bad_input_is_refused_with_its_cause(X, degree, message):
    with pytest.raises(ValueError, match=message):
        polynomial_basis(X, degree)
