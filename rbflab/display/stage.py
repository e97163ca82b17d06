"""Fast frames: draw what never changes once, and each setting on a copy of that background."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import RLock
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from rbflab.display import style

Settings = Mapping[str, Any]
Readouts = Mapping[str, str]
Draw = Callable[..., Readouts | None]

FOREGROUND = 3  # fixed artists from this zorder up are redrawn, to stay on top of moving ones

# Widget callbacks can run in threads of their own, and matplotlib is not thread-safe.
DRAWING = RLock()


@contextmanager
def course_style(type_scale: float = 1) -> Iterator[None]:
    """Draw in the course's style, one thread at a time."""
    sizes = {name: type_scale * points for name, points in style.TYPE_SIZES.items()}
    with DRAWING, mpl.rc_context(style.RC | sizes):
        yield


def run(draw: Draw | None, figure: Figure, settings: Settings) -> dict[str, str]:
    """Add one setting's artists and return its read-outs. A singular matrix is explained."""
    try:
        readouts = draw(**settings) if draw else None
    except np.linalg.LinAlgError as failure:
        style.explain(figure.axes[0], str(failure))
        return {}
    if not isinstance(readouts, Mapping):
        return {}
    return {str(label): str(value) for label, value in readouts.items()}


def lay_out(figure: Figure) -> None:
    """Place the panels for good."""
    # Constrained layout misjudges the margins of fixed-aspect panels, so they are let go for now.
    aspects = {ax: ax.get_aspect() for ax in figure.axes if ax.name == "rectilinear"}
    for ax in aspects:
        ax.set_aspect("auto")
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        for legend in figure.legends:  # keep it out of the room that is left for a footer
            legend.set_bbox_to_anchor(engine.get().get("rect"))
    for ax, aspect in aspects.items():
        ax.set_aspect(aspect)
    with mpl.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)


class Stage:
    """One figure, reused for every frame of a scene."""

    def __init__(
        self,
        build: Callable[[Figure], Draw | None],
        size: tuple[float, float],
        dpi: float = 100,
        type_scale: float = 1,
    ) -> None:
        self._type_scale = type_scale
        with course_style(type_scale):
            self.figure = Figure(size, dpi)
            self._canvas = FigureCanvasAgg(self.figure)
            self._draw = build(self.figure)
        self._fixed = list(self._contents())
        self._data_limits = {ax: ax.dataLim.frozen() for ax in self.figure.axes}
        self._background: Any = None
        self._background_state: Any = None

    def frame(self, settings: Settings) -> tuple[Image.Image, dict[str, str]]:
        """The picture and the read-outs for these settings."""
        with course_style(self._type_scale):
            try:
                readouts = run(self._draw, self.figure, settings)
                return self._paint(), readouts
            finally:
                self._clear()

    def _paint(self) -> Image.Image:
        on_top = [artist for artist in self._fixed if artist.axes and artist.zorder >= FOREGROUND]
        moving = sorted(on_top + self._added(), key=lambda artist: artist.zorder)
        if self._background_state != self._state() or any(
            artist.stale for artist in self._fixed if artist not in on_top and artist.get_visible()
        ):
            self._cache_background(without=moving)
        self._canvas.restore_region(self._background)
        for artist in moving:
            if hasattr(artist, "do_3d_projection"):
                artist.do_3d_projection()
            self.figure.draw_artist(artist)
        pixels = self._canvas.buffer_rgba()
        return Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")

    def _cache_background(self, without: list[Artist]) -> None:
        if self._background is None:
            lay_out(self.figure)  # only once, so that the panels never jump while a slider moves
        hidden = [artist for artist in without if artist.get_visible()]
        for artist in hidden:
            artist.set_visible(False)
        self._canvas.draw()
        for artist in hidden:
            artist.set_visible(True)
        for artist in self._fixed:
            artist.stale = False
        self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        self._background_state = self._state()

    def _state(self) -> list[Any]:
        """All that the background shows and `draw` might change, other than its artists."""
        return [self.figure.dpi, *map(_frame_of, self.figure.axes)]

    def _contents(self) -> Iterator[Artist]:
        yield from (*self.figure.texts, *self.figure.legends, *self.figure.artists)
        for ax in self.figure.axes:
            yield from (*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts)
            yield from (*ax.artists, *ax.tables, *filter(None, [ax.get_legend()]))

    def _added(self) -> list[Artist]:
        fixed = set(self._fixed)
        return [artist for artist in self._contents() if artist not in fixed]

    def _clear(self) -> None:
        for artist in self._added():
            if artist.figure is not None:  # a contour set takes its labels with it
                artist.remove()
        for ax, limits in self._data_limits.items():
            ax.containers.clear()
            ax.set_prop_cycle(None)
            ax.dataLim.set(limits.frozen())


def _frame_of(ax: Axes) -> list[Any]:
    titles = [ax.get_title(side) for side in ("left", "center", "right")]
    axes = [
        (axis.get_label_text(), axis.get_scale(), axis.major.locator, axis.major.formatter)
        for axis in (ax.xaxis, ax.yaxis)
    ]
    camera = [getattr(ax, angle, None) for angle in ("elev", "azim")]
    shown = [ax.get_visible(), ax.axison, ax.get_aspect()]
    return [ax.get_xlim(), ax.get_ylim(), titles, axes, camera, shown]
