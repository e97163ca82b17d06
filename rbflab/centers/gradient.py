"""Centers, radii and weights moved downhill on the output error E = ½ Σ_μ ‖f_μ − f̃(x_μ)‖²."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy

from rbflab.basis.design import as_radius, design_matrix, radial_columns, radial_sum
from rbflab.basis.kernels import Kernel, kernel_named
from rbflab.blocks import row_blocks
from rbflab.checking import (
    Array,
    as_centers,
    as_numbers,
    as_points,
    as_targets,
    column_names,
    count,
    in_column_order,
    one_of,
    positive,
)
from rbflab.distances import distances
from rbflab.progress import counting
from rbflab.weights.direct import EPSILON, least_squares

METHODS = ("cg", "steepest", "online")
BLOW_UP = 1e6  # fixed steps stop when the error is this many times that of answering zero


class Parameters(NamedTuple):
    """A network's numbers, or the derivative of E with respect to each."""

    weights: Array  # (N_c + 1,) or (N_c + 1, outputs), bias first
    centers: Array  # (N_c, n)
    radius: Any  # one number, or (N_c,)


@dataclass(frozen=True)
class Training:
    """Where gradient training ended."""

    centers: Array
    weights: Array
    radius: float | Array
    errors: Array  # E at the start and after each iteration
    path: list[Parameters] | None  # the network at the same moments
    diverged: bool  # whether fixed steps were so long that E ended above its start


def error_and_gradient(
    X: Array, f: Array, network: Parameters, kernel: Kernel
) -> tuple[float, Parameters]:
    """E and its derivatives. With s = ‖x − c_m‖ / r_m and δ_m = φ′(s) Σ_k e_k w_mk, a pattern adds

    ∂E/∂w_mk = −e_k φ(s),   ∂E/∂c_m = δ_m (x − c_m) / (r_m ‖x − c_m‖),   ∂E/∂r_m = δ_m s / r_m.
    """
    w, centers, r = network
    F, W = f.reshape(len(f), -1), w.reshape(len(w), -1)
    E, dW, dc, dr = 0.0, np.zeros(W.shape), np.zeros(centers.shape), np.zeros(len(centers))
    for rows in row_blocks(len(X), len(centers), 2**13):  # small, for its many temporary tables
        xi = distances(X[rows], centers)
        s = xi / r
        phi = kernel.phi(s)
        e = F[rows] - W[0] - phi @ W[1:]
        delta = kernel.derivative(s) * (e @ W[1:].T) / r
        E += np.vdot(e, e) / 2
        dW[0] -= e.sum(axis=0)
        dW[1:] -= phi.T @ e
        dr += np.einsum("pm,pm->m", delta, s)
        xi[xi == 0] = np.inf  # a pattern that sits on a center pulls it in no direction
        pull, origin = delta / xi, X[rows.start]
        dc += pull.T @ (X[rows] - origin) - pull.sum(axis=0)[:, None] * (centers - origin)
    return float(E), Parameters(dW.reshape(w.shape), dc, dr if np.ndim(r) else dr.sum())


@np.errstate(all="ignore")  # a step that overflows is caught by its error
def gradient_training(
    X: Any,
    f: Any,
    centers: Any,
    *,
    radius: Any,
    kernel: str = "gaussian",
    train: Collection[str] = ("centers", "weights"),
    method: str = "cg",
    iterations: int = 200,
    step_size: float | None = None,
    weights: Any = None,
    solve_weights: bool = False,
    seed: int = 0,
    keep_path: bool = False,
) -> Training:
    """Lower E by moving what `train` names: any of "centers", "weights" and "radius".

    X is (P, n), f is (P,) or (P, outputs), and `centers` is (N_c, n). One `radius` stays shared;
    N_c of them move separately. They move as ln r, and so stay positive. The weights start at
    `weights`, or at least squares. With `solve_weights` they stay at least squares throughout.

    `method` is "cg" (nonlinear conjugate gradients), "steepest" (with a line search unless there
    is a `step_size`), or "online": a step per pattern, each iteration being one shuffled pass.
    Line searches measure centers in radii and weights in spreads of f, so units do not matter,
    and they stop early if they can go no lower. The minimum found is a local one.
    """
    centers = in_column_order(centers, column_names(X), "centers")
    X = as_points(X)
    f, centers = as_targets(f, len(X), "f"), as_centers(centers, X)
    radius, iterations = as_radius(radius, len(centers)), count(iterations, "iterations", least=0)
    _check_method(method, step_size, solve_weights)
    if weights is None or solve_weights:
        weights = least_squares(design_matrix(X, centers, kernel=kernel, radius=radius), f)
    weights, shape = as_numbers(weights, "weights"), (len(centers) + 1, *f.shape[1:])
    if weights.shape != shape:
        raise ValueError(f"weights must have shape {shape}, bias first, not {weights.shape}.")

    names = [train] if isinstance(train, str) else train
    moving = {one_of(name, Parameters._fields, "each name in train") for name in names}
    if not moving:
        raise ValueError("train must name at least one of weights, centers and radius.")
    start = Parameters(weights, centers, radius)
    surface = _Surface(X, f, start, kernel_named(kernel), moving, solve_weights, step_size is None)
    moves = deque([np.zeros(surface.size)], maxlen=None if keep_path else 1)
    errors, size, blew_up = [surface.error(moves[0])], float(np.vdot(f, f)), False

    with counting("Training", iterations) as tick:

        def record(z: Array, E: float) -> None:
            moves.append(z)
            errors.append(E)
            tick()

        if step_size is None:
            _search(surface, iterations, method, record)
        else:
            order = np.random.default_rng(seed) if method == "online" else None
            for z, E in _fixed_steps(surface, iterations, step_size, order):
                if blew_up := not BLOW_UP * max(size, errors[0]) >= E:
                    break
                record(z, E)

    path = [surface.network(z) for z in moves]
    allowed = 2 * errors[0] if method == "online" else errors[0]  # on-line steps always jitter
    diverged = blew_up or errors[-1] > allowed + 100 * EPSILON * size
    weights, centers, radius = path[-1]
    return Training(
        centers, weights, radius, np.array(errors), path if keep_path else None, diverged
    )


class _Surface:
    """E as a function of one flat vector z: the moves in w, c and ln r since the start."""

    def __init__(
        self,
        X: Array,
        f: Array,
        start: Parameters,
        kernel: Kernel,
        moving: set[str],
        solve_weights: bool,
        unit_free: bool,
    ) -> None:
        self.X, self.f, self.start, self.kernel = X, f, start, kernel
        self.solve_weights = solve_weights
        self.spread = float(np.linalg.norm(f.std(axis=0)) or 1) if unit_free else 1.0
        units = [self.spread, np.mean(start.radius) if unit_free else 1.0, 1.0]
        # What does not move has the unit 0.
        free = [name in moving for name in Parameters._fields]
        free[0] &= not solve_weights
        sizes = [np.size(part) for part in start]
        self.units = np.repeat(np.multiply(units, free), sizes)
        self.size, self.cuts = sum(sizes), np.cumsum(sizes)[:2]

    def network(self, z: Array) -> Parameters:
        (w, c, r), (i, j), move = self.start, self.cuts, self.units * z
        w, c = w + move[:i].reshape(w.shape), c + move[i:j].reshape(c.shape)
        r = r * (np.exp(move[j:]) if np.ndim(r) else float(np.exp(move[j])))
        if self.solve_weights:
            Phi = radial_columns(self.X, c, self.kernel, r)
            w = least_squares(Phi, self.f, method="auto") if np.isfinite(Phi).all() else w * np.nan
        return Parameters(w, c, r)

    def error(self, z: Array) -> float:
        w, c, r = self.network(z)
        e = self.f - w[0] - radial_sum(self.X, c, self.kernel, r, w[1:])
        return float(np.vdot(e, e) / 2)

    def slope(self, z: Array, rows: slice = slice(None)) -> tuple[float, Array]:
        """E over some of the patterns, and ∂E/∂z."""
        network = self.network(z)
        E, (dw, dc, dr) = error_and_gradient(self.X[rows], self.f[rows], network, self.kernel)
        return E, self.units * np.concatenate([dw, dc, dr * network.radius], axis=None)


def _fixed_steps(
    surface: _Surface, iterations: int, step_size: float, order: np.random.Generator | None
) -> Iterator[tuple[Array, float]]:
    """z ← z − ε ∂E/∂z, on the whole batch, or on each pattern in a random `order`."""
    z = np.zeros(surface.size)
    gradient = surface.slope(z)[1]
    for _ in range(iterations):
        if order is None:
            z = z - step_size * gradient
            E, gradient = surface.slope(z)
        else:
            for mu in order.permutation(len(surface.X)):
                z = z - step_size * surface.slope(z, slice(mu, mu + 1))[1]
            E = surface.error(z)
        yield z, E


def _search(
    surface: _Surface, iterations: int, method: str, record: Callable[[Array, float], None]
) -> None:
    """SciPy's conjugate gradients. Restarted after every step, they are steepest descent."""
    z, unit = np.zeros(surface.size), len(surface.X) * surface.spread**2

    def objective(z: Array) -> tuple[float, Array]:
        E, gradient = surface.slope(z)
        return (E / unit, gradient / unit) if np.isfinite(E) else (np.inf, np.zeros_like(z))

    def report(intermediate_result: Any) -> None:
        record(intermediate_result.x.copy(), intermediate_result.fun * unit)

    while iterations:
        options = dict(maxiter=iterations if method == "cg" else 1, gtol=1e-14)
        found = scipy.optimize.minimize(
            objective, z, jac=True, method="CG", callback=report, options=options
        )
        if found.nit == 0:  # not even the way straight down leads lower
            return
        z, iterations = found.x, iterations - found.nit


def _check_method(method: str, step_size: float | None, solve_weights: bool) -> None:
    one_of(method, METHODS, "method")
    if method == "cg" and step_size is not None:
        raise ValueError(
            'method="cg" finds its own steps; a step_size needs "steepest" or "online".'
        )
    if method == "online" or step_size is not None:
        positive(step_size, "step_size")
    if method == "online" and solve_weights:
        raise ValueError('solve_weights needs all the patterns at once; use "cg" or "steepest".')
