"""L-BFGS: descent that learns the curvature from its last few steps.

SciPy's version hands its tiny matrices to BLAS threads, which on a busy machine cost many times
more than the whole descent.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rbflab.checking import Array

MEMORY = 10  # steps
HALVINGS = 30  # of a step, before concluding that nothing lies lower
SUFFICIENT = 1e-4  # the share of the fall promised by the slope that a step must deliver


def lbfgs_steps(
    objective: Callable[[Array], tuple[float, Array]], z: Array
) -> Iterator[tuple[Array, float]]:
    """The point and its height after each step from z. `objective` gives height and gradient."""
    E, g = objective(z)
    history: deque[tuple[Array, Array]] = deque(maxlen=MEMORY)
    while g.any():
        step = -_newton_step(g, history)
        for _ in range(HALVINGS):
            new_E, new_g = objective(z + step)
            if new_E < E + SUFFICIENT * min(float(g @ step), 0):
                break
            step = step / 2
        else:
            return
        if step @ (new_g - g) > 0:
            history.append((step, new_g - g))
        else:  # the surface curves down, so what was learned of its bowl no longer holds
            history.clear()
        z, E, g = z + step, new_E, new_g
        yield z, E


def _newton_step(g: Array, history: Sequence[tuple[Array, Array]]) -> Array:
    """H⁻¹g, for a Hessian H with Hs = y: each step s changed the gradient by y."""
    if not history:
        return g / np.linalg.norm(g)
    shares = []
    for s, y in reversed(history):
        shares.append(s @ g / (s @ y))
        g = g - shares[-1] * y
    s, y = history[-1]
    step = g * (s @ y) / (y @ y)
    for (s, y), share in zip(history, reversed(shares)):
        step = step + (share - y @ step / (s @ y)) * s
    return step
