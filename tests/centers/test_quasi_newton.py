from itertools import islice

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from rbflab.centers.quasi_newton import lbfgs_steps


@pytest.mark.parametrize("start", [[-1.2, 1.0], [0.0] * 10])
def test_it_follows_rosenbrocks_valley_downhill_to_the_end(start):
    steps = list(islice(lbfgs_steps(lambda z: (rosen(z), rosen_der(z)), np.array(start)), 120))
    assert (np.diff([height for _, height in steps]) < 0).all()
    assert steps[-1][0] == pytest.approx(1, abs=1e-6)


def test_it_takes_no_step_from_a_minimum():
    assert not list(lbfgs_steps(lambda z: (z @ z, 2 * z), np.zeros(3)))
