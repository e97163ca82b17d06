"""Each plot that the problems ask for, as a figure of its own, with an assignment's numbers."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from rbflab.data.generators import logistic_map
from rbflab.display import style
from rbflab.display.scene import Scene, View
from rbflab.exercises.assignment import (
    CENTER_COUNTS,
    LENGTH,
    MISS,
    Assignment,
    Bowl,
    Pair,
    logistic_forecast,
    valley,
)
from rbflab.scenes import problem_panels as panels
from rbflab.scenes.bowl_drawing import METHODS, MINIMUM, START, draw_level_curves, draw_path

SQUARE, WIDE = (4.4, 4.4), (8.0, 3.3)
STEP_RULES = {
    "fixed step at the limit": METHODS["fixed step"],
    "line search": METHODS["line search"],
}


def plots(assignment: Assignment) -> dict[str, View]:
    """The figures by name, in the order of the problems."""
    bowl, x0 = assignment.bowl, assignment.x0
    views: dict[str, View] = {}

    def add(name: str, alt: str, size: Pair, build: Callable[[Figure], None]) -> None:
        views[name] = Scene(name, build, alt, alt, {}, {}, size)()

    for name in panels.SYSTEMS:
        alt = f"Level curves of q in the {name} coordinates."
        add(f"problem-7-8-{name}", alt, SQUARE, partial(_level_curves, bowl, name))

    for number, start in enumerate(assignment.starts, 1):
        alt = f"Ten fixed steps at the limit, and ten line searches, from {start}."
        add(f"project-7-11-start-{number}", alt, SQUARE, partial(_paths, bowl, start))
    alt = "From each start, the line search alternates between two step sizes."
    add("project-7-11-step-sizes", alt, WIDE, partial(_step_sizes, assignment))
    alt = "From each start, the line search converges and the fixed step levels off."
    add("project-7-11-convergence", alt, WIDE, partial(_descent_convergence, assignment))

    for number, alpha in enumerate(assignment.alphas, 1):
        alt = f"Steepest descent and conjugate gradient for alpha = {alpha}, from both starts."
        add(f"project-7-12-alpha-{number}", alt, WIDE, partial(_valley_paths, assignment, alpha))
    alt = "The fall of q under both methods, for each alpha and both starts."
    add("project-7-12-convergence", alt, WIDE, partial(_valley_convergence, assignment))

    add("project-7-13-series", "The series looks random.", WIDE, partial(_series, x0))
    add("project-7-13-lag-plot", "The lag plot is a parabola.", SQUARE, partial(_lag_plot, x0))
    for kind in ("one-step", "iterated"):
        for centers in CENTER_COUNTS:
            alt = f"The {kind} prediction with {centers} centers, on the true series."
            add(
                f"project-7-13-{kind}-{centers}",
                alt,
                (8, 2.7),
                partial(_forecast, x0, centers, kind),
            )
    alt = "One-step errors stay small, and iterated errors grow until they are as large as x."
    add("project-7-13-errors", alt, WIDE, partial(_errors, x0))
    return views


def _level_curves(bowl: Bowl, name: str, figure: Figure) -> None:
    ax = figure.subplots()
    panels.frame_system(ax, bowl, name)
    ax.set_title(f"$q = k$ in the {name} coordinates")


def _paths(bowl: Bowl, start: Pair, figure: Figure) -> None:
    ax = figure.subplots()
    paths = {method: bowl.walk(start, method)[0] for method in ("fixed step", "line search")}
    farthest = np.abs(np.vstack(list(paths.values())) - bowl.minimum).max()
    panels.frame_plane(ax, bowl, reach=1.15 * farthest)
    for method, path in paths.items():
        draw_path(ax, path, method)
    ax.set_title(f"ten steps from {start}")
    style.legend(figure, STEP_RULES | {"start": START, "minimum": MINIMUM}, columns=2)


def _step_sizes(assignment: Assignment, figure: Figure) -> None:
    for ax, start in zip(figure.subplots(1, 2), assignment.starts):
        panels.frame_step_sizes(ax, assignment.bowl)
        for method in ("fixed step", "line search"):
            ax.plot(assignment.bowl.walk(start, method)[1], **METHODS[method])
        ax.set_title(f"from {start}")
    style.legend(figure, STEP_RULES)


def _descent_convergence(assignment: Assignment, figure: Figure) -> None:
    bowl = assignment.bowl
    for ax, start in zip(figure.subplots(1, 2), assignment.starts):
        panels.frame_convergence(ax)
        for method in ("fixed step", "line search"):
            panels.draw_convergence(ax, bowl, bowl.walk(start, method)[0], method)
        ax.set_title(f"from {start}")
    style.legend(figure, STEP_RULES)


def _valley_paths(assignment: Assignment, alpha: float, figure: Figure) -> None:
    bowl = valley(alpha)
    for ax, worst in zip(figure.subplots(1, 2), (True, False)):
        start = assignment.valley_start(alpha, worst)
        wide = (1.7 if worst else 1.2) * abs(start[0])
        ax.set(xlim=(-wide, wide), ylim=sorted([-0.15 * start[1], 1.15 * start[1]]))
        ax.set(xlabel="$w_1$ (stretched)" if wide < abs(start[1]) / 2 else "$w_1$", ylabel="$w_2$")
        ax.set_title("α = {:g}, from ({:g}, {:g})".format(alpha, *start))
        ax.locator_params(axis="x", nbins=3)
        draw_level_curves(ax, bowl.A, bowl.b, panels.valley_levels(bowl, start))
        for method, look in panels.VALLEY_LOOKS.items():
            draw_path(ax, bowl.walk(start, method)[0], method, **look)
    style.legend(figure, panels.VALLEY_LEGEND, columns=2)


def _valley_convergence(assignment: Assignment, figure: Figure) -> None:
    looks = [
        style.like(style.SERIES[n], marker=marker, markersize=4)
        for n, marker in [(0, "o"), (1, "^"), (3, "D")]
    ]
    conjugate = panels.VALLEY_LOOKS["conjugate gradient"]
    for ax, worst in zip(figure.subplots(1, 2), (True, False)):
        panels.frame_convergence(ax)
        for alpha, look in zip(assignment.alphas, looks):
            bowl, start = valley(alpha), assignment.valley_start(alpha, worst)
            for method, changes in [("conjugate gradient", conjugate), ("line search", look)]:
                panels.draw_convergence(ax, bowl, bowl.walk(start, method)[0], method, **changes)
        ax.set_title("from the worst start" if worst else f"from {assignment.corner}")
    labels = [f"descent, α = {alpha:g}" for alpha in assignment.alphas]
    style.legend(figure, dict(zip(labels, looks)) | {"conjugate gradient": conjugate}, columns=2)


def _series(x0: float, figure: Figure) -> None:
    ax = figure.subplots()
    panels.frame_series(ax)
    panels.draw_series(ax, logistic_map(LENGTH, start=x0))
    ax.set_title(f"the logistic map from $x_0 = {x0}$")


def _lag_plot(x0: float, figure: Figure) -> None:
    ax = figure.subplots()
    panels.frame_lag_plot(ax)
    panels.draw_lag_plot(ax, logistic_map(LENGTH, start=x0))
    ax.set_title(f"lag plot, from $x_0 = {x0}$")


def _forecast(x0: float, centers: int, kind: str, figure: Figure) -> None:
    ax, forecast = figure.subplots(), logistic_forecast(x0, centers)
    panels.frame_forecast(ax)
    panels.draw_forecast(ax, forecast, one_step=kind == "one-step", iterated=kind == "iterated")
    labels = ["true series", f"{kind} prediction"]
    if kind == "iterated":
        labels.append("horizon")
        ax.set_title(f"{centers} centers: horizon {forecast.horizon}")
    else:
        ax.set_title(f"{centers} centers: error about {forecast.one_step_error:.0e}")
    style.legend(figure, {label: panels.FORECAST_LEGEND[label] for label in labels})


def _errors(x0: float, figure: Figure) -> None:
    for ax, centers in zip(figure.subplots(1, 3, sharey=True), CENTER_COUNTS):
        panels.frame_errors(ax)
        panels.draw_errors(ax, logistic_forecast(x0, centers))
        ax.set_title(f"{centers} centers")
        ax.label_outer()
    looks = {"one-step": panels.ONE_STEP, "iterated": panels.ITERATED}
    style.legend(figure, looks | {f"error of {MISS}": style.GUIDE})
