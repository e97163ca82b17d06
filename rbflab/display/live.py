"""A scene as a widget: the picture, its controls, and the buttons."""

import html
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets

from rbflab.display.controls import Choice, Points, Slider, label_of
from rbflab.display.stage import Settings, Stage, course_style

if TYPE_CHECKING:
    from rbflab.display.scene import View

PLAY_FRAMES, PLAY_MILLISECONDS = 100, 7000
WIDEST_FRAME = 2000  # pixels


class Picture(anywidget.AnyWidget):
    """An image with read-outs and with handles, placed in fractions of its width and height."""

    _esm = Path(__file__).with_name("picture.js")
    _css = Path(__file__).with_name("picture.css")

    frame = traitlets.Bytes().tag(sync=True)
    size = traitlets.List[float]().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    readouts = traitlets.List[Any]().tag(sync=True)
    handles = traitlets.List[Any]().tag(sync=True)
    interval = traitlets.Int().tag(sync=True)  # milliseconds between ticks; 0 when paused

    # Set by the browser, which sends only the latest value while Python is busy.
    pixels = traitlets.Int().tag(sync=True, echo_update=False)
    drag = traitlets.Dict().tag(sync=True, echo_update=False)
    tick = traitlets.Int().tag(sync=True, echo_update=False)


class LiveScene(widgets.VBox):
    """Holds the settings of one displayed scene, and redraws whenever they change."""

    def __init__(self, view: "View") -> None:
        scene = self.scene = view.scene
        self.settings = view.settings
        self.stage = Stage(scene.build, scene.size)
        self.picture = Picture(size=list(scene.size), alt=scene.alt)
        self.picture.observe(self._on_resize, "pixels")
        self.picture.observe(self._on_drag, "drag")
        self.picture.observe(self._on_tick, "tick")

        self.inputs: dict[str, Any] = {}
        self.buttons: dict[str, widgets.Button] = {}
        for name, control in scene.controls.items():
            if isinstance(control, Points):
                continue
            self.inputs[name] = input_for(control, label_of(name, control), self.settings[name])
            self.inputs[name].observe(lambda c, name=name: self._on_input(name, c.new), "value")
            if control.play:
                self._played, self._stops = name, control.sweep(PLAY_FRAMES)
                self._add_button("Play", self._toggle_play).add_class("rbf-action")
        if scene.controls:
            self._add_button("Reset", lambda: self._jump(view.settings)).add_class("rbf-action")
        for preset in scene.presets:
            self._add_button(preset, lambda preset=preset: self._jump(scene(preset).settings))

        super().__init__(
            [
                self.picture,
                widgets.Box(list(self.inputs.values())).add_class("rbf-inputs"),
                widgets.Box(list(self.buttons.values())).add_class("rbf-buttons"),
                widgets.HTML(html.escape(scene.caption)).add_class("rbf-caption"),
            ]
        )
        self.add_class("rbf-scene")
        self._redraw()

    def show(self, settings: Settings) -> None:
        """Move every control to `settings` and draw one frame."""
        self.settings = dict(settings)
        for name, widget in self.inputs.items():
            widget.value = settings[name]
        try:
            self._redraw()
        except Exception as error:  # a callback's traceback would go to a log that nobody has open
            self.picture.readouts = [[type(error).__name__, str(error)]]
            raise

    def close(self) -> None:
        """Let go of every part, since ipywidgets holds on to each until it is closed."""
        _close_parts(self)
        super().close()

    def _redraw(self) -> None:
        image, readouts = self.stage.frame(self.settings)
        jpeg = BytesIO()
        image.save(jpeg, "jpeg", quality=92, subsampling=0)  # several times faster than PNG
        with self.picture.hold_sync():
            self.picture.frame = jpeg.getvalue()
            self.picture.readouts = [list(pair) for pair in readouts.items()]
            self.picture.handles = self._handles()

    def _handles(self) -> list[dict[str, Any]]:
        return [
            dict(control=name, index=i, x=x, y=y, label=f"{label_of(name, control)} {i + 1}")
            for name, control in self.scene.controls.items()
            if isinstance(control, Points)
            for i, (x, y) in enumerate(self._to_picture(control).transform(self.settings[name]))
        ]

    def _to_picture(self, control: Points) -> Any:
        figure = self.stage.figure
        return figure.axes[control.panel].transData - figure.transFigure

    def _on_input(self, name: str, value: Any) -> None:
        control, current = self.scene.controls[name], self.settings[name]
        if isinstance(control, Slider):
            value = min(max(value, control.low), control.high)
            moved = np.log10(value / current) if control.log else value - current
            # A slider snaps an exact preset to its nearest stop and reports that as a move.
            if abs(moved) <= control.stride / 2 and value not in (control.low, control.high):
                return
        if value != current:
            self.show(self.scene.changed(self.settings, {name: value}))

    def _on_drag(self, change: Any) -> None:
        name, index = change.new["control"], change.new["index"]
        control = self.scene.controls[name]
        if isinstance(control, Points) and index < len(self.settings[name]):
            to = self._to_picture(control).inverted().transform((change.new["x"], change.new["y"]))
            moved = control.moved(self.settings[name], index, to)
            self.show(self.scene.changed(self.settings, {name: moved}))

    def _on_resize(self, change: Any) -> None:
        with course_style():
            self.stage.figure.set_dpi(np.clip(change.new, 400, WIDEST_FRAME) / self.scene.size[0])
            self._redraw()

    def _toggle_play(self) -> None:
        if self.picture.interval:
            return self._set_interval(0)
        if self.settings[self._played] == self._stops[-1]:
            self._play_to(self._stops[0])
        return self._set_interval(min(700, PLAY_MILLISECONDS // len(self._stops)))

    def _on_tick(self, _: Any) -> None:
        if not self.picture.interval:
            return
        control, current = self.scene.controls[self._played], self.settings[self._played]
        rank = list(control.options).index if isinstance(control, Choice) else float
        later = [stop for stop in self._stops if rank(stop) > rank(current)]
        if later:
            self._play_to(later[0])
        if len(later) <= 1:
            self._set_interval(0)

    def _play_to(self, value: Any) -> None:
        self.show(self.scene.changed(self.settings, {self._played: value}))

    def _set_interval(self, milliseconds: int) -> None:
        self.picture.interval = milliseconds
        if "Play" in self.buttons:
            self.buttons["Play"].description = "Pause" if milliseconds else "Play"

    def _jump(self, settings: Settings) -> None:
        self._set_interval(0)
        self.show(settings)

    def _add_button(self, text: str, action: Any) -> widgets.Button:
        self.buttons[text] = widgets.Button(description=text)
        self.buttons[text].on_click(lambda _: action())
        return self.buttons[text]


def _close_parts(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        _close_parts(child)
        child.close()
    for part in ("layout", "style"):
        if hasattr(widget, part):
            getattr(widget, part).close()


def input_for(control: Slider | Choice, label: str, value: Any) -> Any:
    """The ipywidgets slider or menu for a control."""
    common = dict(description=label, value=value)
    if isinstance(control, Choice):
        menu = widgets.SelectionSlider if control.slider or control.play else widgets.Dropdown
        return menu(options=list(control.options), **common)
    if control.log:
        low, high = np.log10([control.low, control.high])
        return widgets.FloatLogSlider(
            min=low, max=high, step=control.stride, readout_format=".3g", **common
        )
    if control.whole:
        return widgets.IntSlider(min=control.low, max=control.high, step=control.stride, **common)
    return widgets.FloatSlider(
        min=control.low, max=control.high, step=control.stride, readout_format=".3g", **common
    )
