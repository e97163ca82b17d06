"""Slow work that the commands must not repeat or do needlessly."""

from unittest.mock import create_autospec

import nbformat
import pytest
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from rbflab import scenes
from rbflab.commands import course
from rbflab.display import files


def test_a_still_is_laid_out_once_and_drawn_once_for_each_format(monkeypatch):
    def watch(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, create_autospec(real, side_effect=real))
        return getattr(owner, name)

    draw, lay_out = watch(Figure, "draw"), watch(ConstrainedLayoutEngine, "execute")
    both = files.render_each(scenes.xor(), ["pdf", "png", "png"], dpi=30)
    assert (lay_out.call_count, draw.call_count) == (1, 2)
    assert both == {kind: files.render(scenes.xor(), kind, dpi=30) for kind in both}


@pytest.mark.parametrize(
    ("words", "needless"),
    [
        ("--help", {"matplotlib", "nbformat", "jupyterlab", "pandas"}),
        ("lab 5 --copy-only --dir .", {"matplotlib", "nbformat", "jupyterlab", "pandas"}),
        ("lecture --help", {"matplotlib", "nbformat", "voila"}),
        ("homework --help", {"nbformat", "ipywidgets"}),
    ],
)
def test_a_command_imports_no_library_that_it_does_not_use(start, tmp_path, words, needless):
    report = "import atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    imported = set(start(*words.split(), setup=report, cwd=tmp_path).communicate()[1].split())
    assert "rbflab.commands" in imported and not imported & needless


def test_a_notebook_written_without_nbformat_is_what_nbformat_would_write():
    path = course.find_lesson("problems")
    written = course.with_cells(path, course.cells(path)).decode()
    assert written == nbformat.writes(nbformat.reads(written, as_version=4)) + "\n"
