"""`rbflab lecture`: show a notebook as live slides, served by Voilà."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from rbflab.commands import course, folders
from rbflab.commands.interrupts import noting_ctrl_c
from rbflab.commands.ports import require_free_port

if TYPE_CHECKING:
    from nbformat import NotebookNode

TITLE = "# Radial basis function networks\n\nSix examples, from a polynomial to chaos."


def run(parser: ArgumentParser, words: list[str]) -> None:
    parser.usage = "%(prog)s LESSON [Voilà options, such as --no-browser or --port=8866]"
    parser.epilog = "LESSON is a lesson's number or name, the path of a notebook, or highlights."
    others = parser.parse_known_args(words)[1]
    if not others or others[0].startswith("-"):
        raise ValueError(f"name the lesson first. {parser.epilog}")
    name, *others = others

    path = None if name == "highlights" else _find_notebook(name)
    require_free_port(others)

    # These take a second to import, which a mistake or --help need not wait for.
    import nbformat

    from rbflab.commands.slides import serve

    with noting_ctrl_c() as pressed, TemporaryDirectory(prefix="rbflab-") as scratch:
        if path is None:
            path = Path(scratch, "highlights.ipynb")
            nbformat.write(highlights(), path)
        print("Forward and back: arrow keys or a clicker. A: show the answer.", flush=True)
        serve(path, others, until=pressed)


def highlights() -> "NotebookNode":
    """One lecture from the cells that the lessons tag "highlight"."""
    import nbformat

    gathered = [
        nbformat.v4.new_markdown_cell(TITLE, metadata={"slideshow": {"slide_type": "slide"}}),
        nbformat.v4.new_code_cell("from rbflab import scenes"),
    ]
    for lesson in course.lessons():
        notebook = nbformat.read(lesson, as_version=4)
        for cell in notebook.cells:
            if "highlight" in cell.metadata.get("tags", []):
                cell.id = f"highlight-{len(gathered)}"
                gathered.append(cell)
    return nbformat.v4.new_notebook(cells=gathered, metadata=notebook.metadata)


def _find_notebook(name: str) -> Path:
    """The notebook at the path `name`, or else the lesson of that name."""
    path = folders.user_path(name)
    if not path.is_file():
        if len(path.parts) > 1:
            raise ValueError(f"there is no notebook at {name}.")
        return course.find_lesson(name)
    try:
        course.cells(path)
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a Jupyter notebook.") from None
    return path
