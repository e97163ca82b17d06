"""Choosing a penalty: the GCV score, and searches along a logarithmic axis."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import scipy

from rbflab.checking import Array
from rbflab.progress import progress


def gcv(rss: Any, df: Any, rows: int) -> Any:
    """Generalized cross-validation, (RSS/P) / (1 − df/P)². Infinite for a fit that interpolates."""
    slack = 1 - np.asarray(df) / rows
    return np.where(slack > 1e-9, rss / rows / np.maximum(slack, 1e-9) ** 2, np.inf)[()]


def leave_one_out(blocks: Iterable[tuple[Array, Array]], steadied: bool) -> Array:
    """The mean of e² / (1 − S_ii)², from blocks of e² and 1 − S_ii that have a column per penalty.

    A fit that swings wildly at the edge of the data shows it in just one or two of those terms,
    which may be small by luck. `steadied` averages in what the terms should be, σ² / (1 − S_ii),
    with σ² estimated from all the rows.
    """
    sums, rows = [], 0
    for squares, slack in blocks:
        gain = 1 / np.maximum(slack, 1e-12)
        noise = squares * gain  # each row's own estimate of σ²
        sums.append([terms.sum(axis=0) for terms in (noise * gain, noise, gain, slack <= 1e-12)])
        rows += len(slack)
    plain, noise, gain, interpolated = np.sum(sums, axis=0) / rows
    return np.where(interpolated > 0, np.inf, (plain + noise * gain) / 2 if steadied else plain)


def noise_variance(rss: Any, df: float, rows: int) -> Any:
    """RSS / (P − df): the fit has used up df of the P numbers in the data."""
    if rows - df < 1e-6:
        raise ValueError(
            "The fit passes through every point, so nothing is left to estimate the noise from. "
            "Use a penalty, or fewer basis functions."
        )
    return rss / (rows - df)


def penalty_grid(low: float, high: float, per_decade: float = 3) -> Array:
    """Penalties from `high` down to `low`, so that a tie goes to the smoother fit."""
    steps = np.arange(int(np.log10(high / low) * per_decade) + 1)
    return high * 10 ** (-steps / per_decade)


def minimize_over_penalty(score: Callable[[float], float], grid: Array) -> float:
    """The penalty with the lowest score. The grid finds the right valley, and Brent its floor."""
    scores = np.array([score(penalty) for penalty in progress(grid, "Trying penalties", len(grid))])
    best = int(scores.argmin())
    if best in (0, len(grid) - 1) or not np.isfinite(scores[best - 1 : best + 2]).all():
        return float(grid[best])
    valley = np.log(grid[[best + 1, best - 1]] / grid[best])
    found = scipy.optimize.minimize_scalar(
        lambda t: score(grid[best] * np.exp(t)), bounds=valley, options={"xatol": 1e-5}
    )
    return float(grid[best] * np.exp(found.x if found.fun < scores[best] else 0))


def minimize_gcv(
    rss_and_df: Callable[[float], tuple[float, float]], rows: int, grid: Array
) -> float:
    """The same for GCV, sparing the fits that cannot win: GCV > RSS/P, which grows with λ."""
    least = np.inf
    for top in progress(reversed(range(len(grid))), "Trying penalties", len(grid)):
        rss, df = rss_and_df(grid[top])
        if rss / rows > least:
            break
        least = min(least, gcv(rss, df, rows))
    return minimize_over_penalty(lambda penalty: gcv(*rss_and_df(penalty), rows), grid[top:])


def penalty_for_df(df_at: Callable[[float], float], df: float, low: float, high: float) -> float:
    """The penalty that gives `df` degrees of freedom, which fall as the penalty grows."""
    most, least = df_at(low), df_at(high)
    if not round(least, 2) <= df <= round(most, 2):
        raise ValueError(f"df must lie between {least:.4g} and {most:.4g} here, not {df:g}.")
    if not least < df < most:
        return high if df <= least else low
    return float(
        np.exp(scipy.optimize.brentq(lambda t: df_at(np.exp(t)) - df, np.log(low), np.log(high)))
    )
