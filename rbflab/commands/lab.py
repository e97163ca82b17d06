"""`rbflab lab`: copy the lessons to a working folder, and open JupyterLab there."""

import os
import warnings
from argparse import ArgumentParser
from pathlib import Path

from rbflab.commands import course, folders
from rbflab.commands.interrupts import on_ctrl_c, stop_server
from rbflab.commands.ports import require_free_port


def run(parser: ArgumentParser, words: list[str]) -> None:
    parser.usage = "%(prog)s [LESSON] [--dir DIR] [--solutions] [--copy-only] [JupyterLab options]"
    parser.epilog = "LESSON is a number or a name, such as 5 or descent."
    parser.add_argument("--dir", default="~/rbf-course", help="the working folder: %(default)s")
    parser.add_argument("--solutions", action="store_true", help="also copy the worked solutions")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    options, others = parser.parse_known_args(words)

    name, others = _take_lesson(others)
    lesson = course.find_lesson(name) if name else course.lessons()[0]
    folder = folders.user_path(options.dir).resolve()
    if not options.copy_only:
        require_free_port(others)
    differing = copy_missing(folder, solutions=options.solutions)
    print(f"Your notebooks are in {folder}", flush=True)
    if differing:
        print(
            f"These differ from the shipped lessons and were left as they are: "
            f"{', '.join(differing)}.\nFor a fresh copy of one, rename yours and run this again.",
            flush=True,
        )
    if not options.copy_only:
        _serve(folder, lesson, others)


def copy_missing(folder: Path, *, solutions: bool = False) -> list[str]:
    """Copy the notebooks that `folder` lacks, and name those whose cells differ from ours."""
    missing, differing = {}, []
    for shipped in course.lessons() + (course.solutions() if solutions else []):
        name = shipped.relative_to(course.NOTEBOOKS)
        if not os.path.lexists(folder / name):
            missing[folder / name] = shipped.read_bytes()
        elif not course.same_cells(folder / name, course.cells(shipped)):
            differing.append(name.as_posix())
    folders.write_files(missing)
    return differing


def _serve(folder: Path, lesson: Path, others: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # The server imports Voilà, which turns on deprecation warnings for the whole process. They
    # then report JupyterLab's own use of ServerApp.token. Importing it here drops that filter.
    with warnings.catch_warnings():
        import voila  # noqa: F401

    # A kernel from some other Python would not find rbflab.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    start = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{lesson.name}"]
    if "--allow-root" not in others:
        start.append("--allow-root")  # containers run as root, and no one else is affected
    # On a Unix terminal JupyterLab replaces this handler with its own, which asks first.
    with on_ctrl_c(stop_server):
        LabApp.launch_instance([*start, *others])


def _take_lesson(words: list[str]) -> tuple[str | None, list[str]]:
    """Find LESSON among JupyterLab's options: in `--port 9000 5` it is 5, not 9000."""
    for place, word in enumerate(words):
        if not word.startswith("-") and not (place and _takes_a_value(words[place - 1])):
            return word, words[:place] + words[place + 1 :]
    return None, words


def _takes_a_value(option: str) -> bool:
    from jupyterlab.labapp import LabApp  # slow, and a plain copy never needs it

    is_flag = option == "-y" or option.removeprefix("--") in LabApp.flags
    return option.startswith("-") and "=" not in option and not is_flag
