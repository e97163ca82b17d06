"""How live scenes get along with the cells of a running notebook."""

from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from typing import Any

from rbflab.display.stage import DRAWING


class Cells:
    """Makes frames wait while a cell runs, and closes the scenes of a cell that runs again."""

    def __init__(self, shell: Any) -> None:
        self._shell, self._turn = shell, ExitStack()
        self._scenes: dict[str | None, list[Any]] = defaultdict(list)
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", lambda _: self._turn.close())

    def adopt(self, scene: Any) -> None:
        """Tie a live scene to the running cell, if the front end says which that is."""
        request = getattr(self._shell, "parent_header", {})
        if cell := request.get("metadata", {}).get("cellId"):
            self._scenes[cell].append(scene)

    def _before(self, info: Any) -> None:
        self._turn.enter_context(DRAWING)  # the cell may be drawing too
        for scene in self._scenes.pop(info.cell_id, []):
            scene.close()


cells_of = cache(Cells)
