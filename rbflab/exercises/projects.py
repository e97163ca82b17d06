"""Checks for Projects 7.11 to 7.13."""

from typing import Any

import numpy as np

from rbflab.checking import Array
from rbflab.exercises.assignment import Pair, stated
from rbflab.exercises.framework import exercise


@stated(
    hint="Along an eigenvector of A, each step multiplies the error by 1 − ελ. That number must "
    "lie strictly between −1 and 1 for both eigenvalues."
)
def project_7_11a(A: Array) -> float:
    return 2 / np.linalg.eigvalsh(A).max()


@project_7_11a.mistake("There the error stops changing sign, but a longer step converges too.")
def _(A: Array) -> float:
    return project_7_11a.reference(A) / 2


@project_7_11a.mistake("The gradient is Aw − b, so use the eigenvalues of A, not those of Λ.")
def _(A: Array) -> float:
    return project_7_11a.reference(A) * 2


@project_7_11a.mistake("The largest eigenvalue sets the limit, not the smallest.")
def _(A: Array) -> float:
    return 2 / np.linalg.eigvalsh(A).min()


def _within_one_percent(got: Array, expected: Array) -> Any:
    """Ten steps magnify the rounding of a four-digit limit about twenty times."""
    return np.abs(got - expected) <= 0.01 * np.abs(expected).max()


@stated(hint="Repeat w = w - limit * (A @ w - b) ten times.", near=_within_one_percent)
def project_7_11b(A: Array, b: Array, starts: Array) -> Array:
    limit = 2 / np.linalg.eigvalsh(A).max()
    w = np.array(starts, dtype=float)  # one start in each row; A is symmetric
    for _ in range(10):
        w = w - limit * (w @ A - b)
    return w


@project_7_11b.mistake("That is an odd-numbered iterate. The start is w⁰, and ten steps follow.")
def _(A: Array, b: Array, starts: Array) -> Array:
    w = np.array(starts, dtype=float)
    for _ in range(9):
        w = w - project_7_11a.reference(A) * (w @ A - b)
    return w


@project_7_11b.mistake("You descended another bowl: check the sign of b in the gradient Aw − b.")
def _(A: Array, b: Array, starts: Array) -> Array:
    return project_7_11b.reference(A, -np.array(b), starts)


@stated(hint="Sketch |1 − ελ| against ε for both eigenvalues. Where is the larger one least?")
def project_7_11b_best(A: Array) -> float:
    return 2 / np.linalg.eigvalsh(A).sum()


@project_7_11b_best.mistake("That removes the steep part at once, but the other part is then slow.")
def _(A: Array) -> float:
    return 1 / np.linalg.eigvalsh(A).max()


@project_7_11b_best.mistake("Use the eigenvalues of A, not those of Λ.")
def _(A: Array) -> float:
    return project_7_11b_best.reference(A) * 2


@stated(hint="With g = Aw − b, q(w − εg) is a parabola in ε. Set its derivative to zero.")
def project_7_11c(A: Array, b: Array, starts: Array) -> Array:
    step_sizes = []
    for w in np.array(starts, dtype=float):
        for _ in range(2):
            g = A @ w - b
            step_sizes.append(g @ g / (g @ A @ g))
            w = w - step_sizes[-1] * g
    return np.reshape(step_sizes, (-1, 2))


@project_7_11c.mistake("Your table is transposed: each row holds the two steps from one start.")
def _(A: Array, b: Array, starts: Array) -> Array:
    return project_7_11c.reference(A, b, starts).T


@project_7_11c.mistake("The fraction is upside down: a steeper bowl needs a shorter step.")
def _(A: Array, b: Array, starts: Array) -> Array:
    g = np.array(starts) @ A - b
    first = np.sum(g * (g @ A), axis=1) / np.sum(g * g, axis=1)
    g = g - first[:, None] * (g @ A)
    return np.column_stack([first, np.sum(g * (g @ A), axis=1) / np.sum(g * g, axis=1)])


def _valleys(rng: np.random.Generator) -> list[tuple[Array, Array]]:
    return [
        (np.diag([1.0, 0.25]), np.array([0.5, 1.0])),
        (np.array([[3.0, 1.0], [1.0, 1.0]]), rng.normal(size=2)),
        (np.eye(2), np.array([1.0, 2.0])),  # the gradient is exactly zero after one step
    ]


ZERO_OVER_ZERO = "At the minimum the gradient is zero and the step size is 0/0. Stay put there."
NO_START = "The path should begin with the start itself, and so have 11 rows."


@exercise(
    hint="The gradient is g = Cw, and the exact step size is gᵀg / gᵀCg. Skip the step if gᵀg is "
    "next to nothing.",
    cases=_valleys,
)
def project_7_12a_descent(C: Array, start: Array) -> Array:
    path = [start]
    for _ in range(10):
        w = path[-1]
        g = C @ w
        if g @ g > 1e-28:
            w = w - (g @ g) / (g @ C @ g) * g
        path.append(w)
    return np.array(path)


@project_7_12a_descent.mistake(ZERO_OVER_ZERO)
def _(C: Array, start: Array) -> Array:
    return _unguarded(project_7_12a_descent.reference(C, start))


@project_7_12a_descent.mistake(NO_START)
def _(C: Array, start: Array) -> Array:
    return project_7_12a_descent.reference(C, start)[1:]


@exercise(
    hint="Start with d = −g. Step by gᵀg / dᵀCd along d, then set d = βd − g with the new g, "
    "where β is the new gᵀg over the old. Skip all that if gᵀg is next to nothing.",
    cases=_valleys,
)
def project_7_12a_conjugate(C: Array, start: Array) -> Array:
    w, g = start, C @ start
    d, path = -g, [start]
    for _ in range(10):
        if g @ g > 1e-28:
            w = w + (g @ g) / (d @ C @ d) * d
            g, before = C @ w, g
            d = (g @ g) / (before @ before) * d - g
        path.append(w)
    return np.array(path)


@project_7_12a_conjugate.mistake("That is steepest descent: add β times the last direction.")
def _(C: Array, start: Array) -> Array:
    return project_7_12a_descent.reference(C, start)


@project_7_12a_conjugate.mistake(ZERO_OVER_ZERO)
def _(C: Array, start: Array) -> Array:
    return _unguarded(project_7_12a_conjugate.reference(C, start))


@project_7_12a_conjugate.mistake(NO_START)
def _(C: Array, start: Array) -> Array:
    return project_7_12a_conjugate.reference(C, start)[1:]


def _unguarded(path: Array) -> Array:
    """What becomes of a path without the stopping test, if its first step lands exactly on 0."""
    if not path[1].any():
        path[2:] = np.nan
    return path


DISTANCES = "That is the factor for the distance to the minimum; q goes as its square."


@stated(hint="Evaluate q along your path, and divide each value by the one before it.")
def project_7_12b(alphas: Array) -> Array:
    alpha = np.array(alphas)
    return ((1 - alpha) / (1 + alpha)) ** 2  # this start attains the bound


@project_7_12b.mistake(DISTANCES)
def _(alphas: Array) -> Array:
    return np.sqrt(project_7_12b.reference(alphas))


@project_7_12b.mistake("That is the effect of all ten steps; give the factor for one.")
def _(alphas: Array) -> Array:
    return project_7_12b.reference(alphas) ** 10


@stated(hint="Only the start changes. Divide q after the first step by q before it.")
def project_7_12c(alphas: Array, corner: Pair) -> Array:
    factors = []
    for alpha in alphas:
        C, w = np.diag([1, alpha]), np.array(corner)
        g = C @ w
        after = w - (g @ g) / (g @ C @ g) * g
        factors.append((after @ C @ after) / (w @ C @ w))
    return np.array(factors)


@project_7_12c.mistake("That is the bound, which holds for the worst start. Measure this one.")
def _(alphas: Array, corner: Pair) -> Array:
    return project_7_12b.reference(alphas)


@project_7_12c.mistake(DISTANCES)
def _(alphas: Array, corner: Pair) -> Array:
    return np.sqrt(project_7_12c.reference(alphas, corner))


def _within_a_factor_of_three(got: Array, expected: Array) -> Any:
    return (expected / 3 <= got) & (got <= 3 * expected)


@stated(
    hint="Fit Φ(x[:500]) w ≈ x[1:501], then compare Φ(x[500:600]) w with x[501:601]. An iterative "
    "solver must run until the error stops falling; try np.linalg.lstsq first.",
    near=_within_a_factor_of_three,
)
def project_7_13c(x0: float, overlap: float) -> Array:
    x = [x0]
    for _ in range(600):
        x.append(4 * x[-1] * (1 - x[-1]))
    errors = []
    for count in (10, 25, 50):
        centers, r = np.linspace(0, 1, count), overlap / (count - 1)
        Phi = np.column_stack([np.ones(601), np.exp(-((np.c_[x] - centers) ** 2) / r**2)])
        w = np.linalg.lstsq(Phi[:500], x[1:501])[0]
        errors.append(np.sqrt(np.mean((Phi[500:600] @ w - x[501:]) ** 2)))
    return np.array(errors)


@project_7_13c.mistake("Those are mean squared errors; take their square roots.")
def _(x0: float, overlap: float) -> Array:
    return project_7_13c.reference(x0, overlap) ** 2


@project_7_13c.mistake("Your Gaussians are too narrow: the radius is twice the spacing.")
def _(x0: float, overlap: float) -> Array:
    return project_7_13c.reference(x0, overlap / 2)


@project_7_13c.mistake("Your Gaussians are too wide. Did you divide by 2r² in place of r²?")
def _(x0: float, overlap: float) -> Array:
    return project_7_13c.reference(x0, overlap * np.sqrt(2))


def _within_two_steps(got: Array, expected: Array) -> Any:
    return np.abs(got - expected) <= 2


@stated(
    hint="Keep one number, starting at x[500], and replace it by the network's output again and "
    "again. Count the outputs that come before the first miss.",
    near=_within_two_steps,
)
def project_7_13d(x0: float, overlap: float) -> Array:
    x = [x0]
    for _ in range(600):
        x.append(4 * x[-1] * (1 - x[-1]))
    horizons = []
    for count in (10, 25, 50):
        centers, r = np.linspace(0, 1, count), overlap / (count - 1)
        Phi = np.column_stack([np.ones(500), np.exp(-((np.c_[x[:500]] - centers) ** 2) / r**2)])
        w = np.linalg.lstsq(Phi, x[1:501])[0]
        guess, good = x[500], 0
        for truth in x[501:]:
            guess = w[0] + np.exp(-((guess - centers) ** 2) / r**2) @ w[1:]
            if abs(guess - truth) > 0.1:
                break
            good += 1
        horizons.append(good)
    return np.array(horizons)


@project_7_13d.mistake("No miss at all? Feed the network its own output, not the true series.")
def _(x0: float, overlap: float) -> Array:
    return np.full(3, 100)


@project_7_13d.mistake("Those are values of n. Count the steps after n = 500.")
def _(x0: float, overlap: float) -> Array:
    return 500 + project_7_13d.reference(x0, overlap)


@stated(
    hint="Fit each network once. Repeat part (d) from x[500], from x[501] and so on, each time "
    "against the values that follow that start. Solve with np.linalg.lstsq(Phi, ...).",
    near=_within_two_steps,
)
def project_7_13e(x0: float, overlap: float) -> Array:
    series = [x0]
    for _ in range(700):
        series.append(4 * series[-1] * (1 - series[-1]))
    x, medians = np.array(series), []
    for count, spacings in [(10, overlap), (50, overlap), (10, 2 * overlap)]:
        centers, r = np.linspace(0, 1, count), spacings / (count - 1)
        Phi = np.column_stack([np.ones(500), np.exp(-((x[:500, None] - centers) ** 2) / r**2)])
        w = np.linalg.lstsq(Phi, x[1:501])[0]
        guesses, hits = x[500:600], []  # all 100 forecasts at once
        for n in range(1, 101):
            guesses = w[0] + np.exp(-((guesses[:, None] - centers) ** 2) / r**2) @ w[1:]
            hits.append(np.abs(guesses - x[500 + n : 600 + n]) <= 0.1)
        medians.append(np.median(np.cumprod(hits, axis=0).sum(axis=0)))  # hits before a miss
    return np.array(medians)


@project_7_13e.mistake("No miss at all? Feed each network its own output, not the true series.")
def _(x0: float, overlap: float) -> Array:
    return np.full(3, 100)


@project_7_13e.mistake(
    "Only the wide network falls short, so your solver has probably lost its flattest direction. "
    "Forming ΦᵀΦ does that here, and so does an iteration that stops early. Use QR or the SVD."
)
def _(x0: float, overlap: float) -> Array:
    return project_7_13e.reference(x0, overlap) - [0, 0, 4]  # about what that direction is worth


@project_7_13e.mistake("Compare each forecast with the values that follow its own start.")
def _(x0: float, overlap: float) -> Array:
    return np.zeros(3)
