"""Seconds from start to finish for the import, each command, and each lesson's Run All."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from timing import print_header, print_row, seconds

from rbflab.commands import course

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "browser"))
from driving import IDLE, RUN_ALL, open_lecture, running_lesson, server

COMMANDS = [
    "--help",
    "lab --copy-only --dir course",
    "figures --list",
    "figures xor",
    "figures xor --animate radius",
    "figures",
    "homework --seed 7",
]


def python(folder: str, *words: str) -> float:
    run = partial(subprocess.run, [sys.executable, *words], cwd=folder, check=True)
    return seconds(partial(run, capture_output=True), budget=3)


def until_ready(start: Callable[[], AbstractContextManager[Any]]) -> float:
    began = time.perf_counter()
    with start():
        return time.perf_counter() - began


def run_all(lesson: str, folder: str) -> float:
    """In JupyterLab, on a kernel that has imported nothing."""
    with running_lesson(lesson, folder) as page:
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.wait_for_function(IDLE)
        return seconds(partial(page.evaluate, RUN_ALL))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_header("Work", "Seconds")
        for module in ("rbflab", "scipy.interpolate", "sklearn.linear_model"):
            print_row(f"`import {module}`", f"{python(folder, '-c', f'import {module}'):.2f}")
        for words in COMMANDS:
            print_row(f"`rbflab {words}`", f"{python(folder, '-m', 'rbflab', *words.split()):.1f}")
        lab, lecture = partial(server, "lab", "--dir", folder), partial(open_lecture, "highlights")
        print_row("`rbflab lab`, until it serves", f"{until_ready(lab):.1f}")
        print_row("`rbflab lecture highlights`, until it is live", f"{until_ready(lecture):.1f}")
        for lesson in course.lessons():
            print_row(f"Run All, {lesson.stem}", f"{run_all(lesson.stem, folder):.1f}")
