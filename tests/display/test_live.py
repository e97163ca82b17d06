"""The runtime, on a scene written as an instructor would write one."""

import io
import re

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image

from rbflab import scenes
from rbflab.display import files, style
from rbflab.display.live import LiveScene
from rbflab.display.stage import Stage
from rbflab.scenes import Choice, Points, Slider, scene


@scene(
    caption="<b>A wave</b>",
    alt="A wave",
    controls={
        "radius": Slider(0.1, 1.0, 0.5),
        "iteration": Slider(0, 4, 2, play=True),
        "centers": Choice([1, 2]),
        "spots": Points(lambda centers: [[1, 0]] * centers, x=(0, 6), y=(-1, 1), move="y"),
    },
    presets={"exact": {"radius": 0.45308184}},
)
def wave(figure):
    ax = figure.subplots()
    ax.set(xlim=(0, 6), ylim=(-1, 1))
    x = np.linspace(0, 6)

    def draw(radius, iteration, centers, spots):
        if radius < 0.15:
            raise np.linalg.LinAlgError("Singular matrix")
        ax.plot(x, radius * np.sin(x + iteration))
        ax.scatter(*spots.T)
        return {"height": f"{radius:.2f}"}

    return draw


def autoscaled(figure):
    ax = figure.subplots()
    return lambda k: ax.plot([0, k], [0, k**2])


def titled(figure):
    ax = figure.subplots()
    return lambda k: ax.set_title(f"k = {k}")


def mutated(figure):
    ax = figure.subplots()
    (line,) = ax.plot([0, 9], [0, 9])
    return lambda k: line.set_ydata([k, 0])


def with_legend_and_bars(figure):
    ax = figure.subplots()
    return lambda k: (ax.bar([1, 2], [k, 1], label=f"{k}"), ax.legend())


@pytest.mark.parametrize("build", [autoscaled, titled, mutated, with_legend_and_bars])
def test_ordinary_matplotlib_needs_nothing_special(build):
    stage = Stage(build, (4, 3))
    first, other, again = (stage.frame({"k": k})[0].tobytes() for k in (2, 7, 2))
    assert first == again != other


def test_a_frame_matches_a_full_redraw():
    view = scenes.xor("wide")
    frame = Stage(view.scene.build, view.scene.size).frame(view.settings)[0]
    stage = Stage(view.scene.build, view.scene.size)
    stage.frame(view.settings)
    stage._draw(**view.settings)
    stage.figure.canvas.draw()
    whole = np.asarray(stage.figure.canvas.buffer_rgba())[..., :3].astype(int)
    assert (np.abs(whole - frame).max(axis=2) > 40).mean() < 0.003


def test_a_slider_redraws_and_reset_returns_to_the_opening_setting():
    live = LiveScene(wave(radius=0.8))
    live.inputs["radius"].value = 0.3
    assert live.picture.readouts == [["height", "0.30"]]
    live.buttons["Reset"].click()
    assert live.picture.readouts == [["height", "0.80"]] and live.inputs["radius"].value == 0.8


def test_a_slider_that_snaps_does_not_spoil_an_exact_preset():
    live = LiveScene(wave())
    live.buttons["exact"].click()
    live.inputs["radius"].value = 0.45
    assert live.settings["radius"] == 0.45308184


def test_play_runs_to_the_end_and_then_starts_over():
    live, seen = LiveScene(wave()), []
    live.buttons["Play"].click()
    while live.picture.interval:
        live.picture.tick += 1
        seen.append(live.inputs["iteration"].value)
    live.buttons["Play"].click()
    assert seen == [3, 4] and live.settings["iteration"] == 0


def test_dragging_obeys_its_limits_and_a_new_count_starts_afresh():
    live = LiveScene(wave())
    live.picture.drag = dict(control="spots", index=0, x=0.9, y=1.5)
    assert live.settings["spots"].tolist() == [[1, 1]]
    live.inputs["radius"].value = 0.9
    assert live.settings["spots"].tolist() == [[1, 1]]
    live.inputs["centers"].value = 2
    assert live.settings["spots"].tolist() == [[1, 0], [1, 0]] and len(live.picture.handles) == 2


def test_a_singular_matrix_is_explained_in_the_picture():
    assert b"Singular matrix" in files.render(wave(radius=0.1), "svg")


def test_a_scene_displays_as_one_bundle_whose_text_never_changes():
    bundles = [wave(radius=r)._repr_mimebundle_()[0] for r in (0.2, 0.9)]
    assert set(bundles[0]) == {
        "application/vnd.jupyter.widget-view+json",
        "image/png",
        "text/plain",
    }
    assert bundles[0]["text/plain"] == bundles[1]["text/plain"]
    assert "<b>" not in LiveScene(wave()).children[-1].value


@pytest.mark.parametrize(
    "settings, cause",
    [
        (dict(width=1), "radius, iteration, centers, spots"),
        (dict(radius=2), "0.1..1"),
        (dict(radius=np.nan), "0.1..1"),
        (dict(iteration=1.5), "whole"),
        (dict(centers=3), "1|2"),
        (dict(spots=[[1, 0], [2, 0]]), "1 point"),
        (dict(spots=[[1, 5]]), "y -1..1"),
        (dict(preset="nice"), "'exact'"),
    ],
)
def test_bad_settings_list_the_choices(settings, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        wave(**settings)


def test_a_file_prints_its_settings_and_ignores_the_users_style(tmp_path):
    wave(radius=0.25).save(tmp_path / "wave.svg")
    with mpl.rc_context({"lines.linewidth": 9, "savefig.bbox": "tight"}):
        assert files.render(wave(radius=0.25), "svg") == (tmp_path / "wave.svg").read_bytes()
    assert "radius = 0.25" in (tmp_path / "wave.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", scenes.SCENES)
def test_a_small_print_has_no_color(name):
    png = files.render(scenes.SCENES[name](), "png", size=(5, 2.8), dpi=60, grayscale=True)
    assert np.ptp(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")), axis=2).max() <= 1


def test_a_print_tells_negative_from_positive():
    @scene(caption="", alt="Three levels")
    def levels(figure):
        figure.subplots().pcolormesh([[-1, 0, 1]], cmap=style.SIGNED)

    def shades(**options):
        picture = Image.open(io.BytesIO(files.render(levels(), "png", dpi=20, **options)))
        return np.asarray(picture.convert("L"), dtype=int)[40, 30::60]

    assert (np.diff(shades(grayscale=True)) < -60).all()
    assert shades().argmax() == 1  # and in color, zero is white again
