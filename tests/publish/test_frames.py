"""Which frames are recorded, and what they show."""

import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from course_tools.build import build
from course_tools.errors import CourseError
from course_tools.lectures import Lecture
from course_tools.live_figures import live_figures, make_live
from course_tools.publish import edition
from course_tools.publish.decks import slides
from course_tools.publish.frames.camera import record
from course_tools.publish.frames.recording import cells_to_run, recording
from course_tools.publish.frames.stops import MOST, label, stops
from course_utils.plots.scene import Scene, stage
from course_utils.widgets.controls import choice, log_slider, player, slider, switch
from course_utils.widgets.live import Live
from tests.publish.live import SETUP


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")


def grey(**controls):
    """Its grey level, out of 255, is the sum of its controls."""

    def scene():
        figure, ax = stage(size=(0.4, 0.4))
        ax.axis("off")
        patch = figure.patch
        return Scene(figure, [patch], lambda **at: patch.set_color(str(sum(at.values()) / 255)))

    return Live(scene, **controls)


def texts(live):
    recorded = live.recorded_controls().items()
    return {label(c): [stop.text for stop in stops(c, listed)] for c, listed in recorded}


def test_the_main_control_is_the_player_or_else_the_first_unless_the_figure_says():
    assert texts(grey(a=slider("a", 0, 2, 1), b=switch("b"))) == {"a": ["0", "1", "2"]}
    live = grey(a=slider("a", 0, 9, 1), b=player("b", 1), c=switch("c"))
    assert texts(live) == {"b": ["0", "1"]}
    assert texts(live.record("c", a=[7, 0])) == {"c": ["off", "on"], "a": ["0", "1", "7"]}


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(-500, 500), st.integers(1, 5000), st.floats(0, 1), st.sampled_from([1, 0.05]))
def test_a_slider_keeps_its_ends_and_its_opening_value(low, steps, share, step):
    ends, opening = [low * step, (low + steps) * step], (low + round(share * steps)) * step
    values = [stop.value for stop in stops(slider("a", *ends, opening, step), None)]
    assert [values[0], values[-1]] == pytest.approx(ends) and opening in values
    assert min(steps + 1, MOST / 3) <= len(values) <= MOST
    assert np.all(np.diff(values) > step / 2)


def test_a_log_slider_keeps_its_powers_of_ten():
    found = {stop.text for stop in stops(log_slider("h", 1e-14, 3, 2), None)}
    assert found >= {f"{10.0**power:g}".replace("-", "−") for power in range(-14, 1)}


def test_each_frame_shows_its_own_setting_and_the_figure_is_left_as_it_was(tmp_path):
    menu = choice("b", {"none": 0, "some": 100}, 100)
    live = grey(a=slider("a", 0, 90, 30, 30), b=menu, c=slider("c", 0, 9, 9)).record("a", "b")
    record(live, tmp_path / "figure")
    levels = {p.stem: np.mean(Image.open(p)) for p in tmp_path.glob("figure/*.webp")}
    expected = {f"{a}-{b}": 30 * a + 100 * b + 9 for a in range(4) for b in range(2)}
    assert levels == pytest.approx(expected, abs=2)
    assert live.settings == {"a": 30, "b": 100, "c": 9}
    script = (tmp_path / "figure" / "figure.js").read_text(encoding="utf-8")
    assert json.loads(script[script.index("{") : -3])["fixed"] == ["c = 9"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"z": [1]}, "no control 'z'"),
        ({"a": [300]}, "beyond the ends"),
        ({"b": [3]}, "no option with the value 3"),
        ({"a": range(200), "b": [1, 2]}, "600 frames"),
    ],
)
def test_a_bad_choice_is_refused(values, cause, tmp_path):
    live = grey(a=slider("a", 0, 200, 0), b=choice("b", [0, 1, 2]))
    with pytest.raises(ValueError, match=cause):
        record(live.record(**values), tmp_path / "figure")


def test_a_figure_gets_the_cells_that_it_needs():
    def run(name):
        return "\n".join(cell.source for cell in cells_to_run(edition.read_cells(Lecture(name))))

    assert "check(" not in run("01_gradient_descent")
    assert "network = " in run("11_capstone")


# Settings that the text asks for, or that its answers name.
NAMED = {
    "choose_the_rate": {"learning rate η": "0.41 0.68 0.77 0.78 0.82 0.83"},
    "shift_and_scale": {"shift": "26.4", "scale": "4.4"},
    "one_example": {"example": "88 100"},
    "batch_noise": {"batch size B": "2 4 38", "way to the minimum": "0.80 0.95"},
    "rate_and_momentum": {"learning rate η": "0.056", "momentum β": "0.60"},
    "race_in_the_valley": {"frame": "0 110", "every η ×": "2 5"},
    "weights_and_threshold": {"threshold τ": "0.28 0.85"},
    "middle_class": {"versicolor bias": "4.5"},
    "logits_and_temperature": {"temperature T": "0.2"},
    "xor_by_hand": {"weight w": "4.0", "bias b₁": "4.0", "bias b₂": "−4.0"},
    "size_of_the_nudge": {"h": "1e−05"},
    "keep_the_signal_alive": {"fan-in · Var(w)": "1.3 2.0", "activation": "tanh sigmoid"},
    "design_a_schedule": {"warm-up steps": "90", "peak learning rate η₀": "1"},
    "degree_and_data": {"degree": "5 14", "examples m": "15 60"},
    "circle_and_diamond": {"strength": "0.85 0.90"},
    "disturb_a_digit": {"noise": "0.70", "move right": "0.0"},
    "move_the_peak": {"examples m": "200", "L2 strength": "1.0e−02"},
    "move_the_threshold": {"threshold τ": "0.07 0.08"},
    "change_the_prevalence": {"prevalence π": "0.001"},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n in live_figures() if n.partition(":")[2] in NAMED])
def test_the_values_that_the_text_names_are_recorded(name):
    found = texts(make_live(name))
    for control, values in NAMED[name.partition(":")[2]].items():
        assert set(values.split()) <= set(found[control])


@pytest.mark.slow
def test_frames_follow_the_lectures_own_call_and_are_kept_until_it_changes(write_lecture):
    def recorded(offset, text):
        lecture = write_lecture(
            ("text", "slide", f"# 1. {text}"),
            ("code", "setup", SETUP),
            ("code", "", f"offset = {offset}"),
            ("code", "", "grey(offset, a=slider('a', 0, 50, 0, 50))"),
        )
        build(lecture, False)
        said = []
        with zipfile.ZipFile(recording(lecture, False, said.append)) as archive:
            frames = sorted(name for name in archive.namelist() if name.endswith(".webp"))
            return [np.mean(Image.open(archive.open(name))) for name in frames], len(said)

    assert recorded(20, "Demo") == (pytest.approx([20, 70], abs=2), 1)
    assert recorded(20, "Reworded") == (pytest.approx([20, 70], abs=2), 0)
    assert recorded(90, "Reworded") == (pytest.approx([90, 140], abs=2), 1)


@pytest.mark.slow
def test_a_failed_recording_names_its_lecture_and_cause(write_lecture):
    call = "grey(0, a=slider('a', 0, 9, 0)).record(a=[10])"
    lecture = write_lecture(("code", "setup", SETUP), ("code", "", call))
    build(lecture, False)
    with pytest.raises(CourseError, match="01_demo.md.*10 is beyond the ends of the slider 'a'"):
        recording(lecture, False, print)


def test_without_its_package_a_lecture_keeps_its_stills(monkeypatch, tmp_path):
    monkeypatch.setattr("course_checker.extras.find_spec", lambda name: None)
    said = []
    folder = slides([Lecture("15_pytorch")], False, tmp_path, said.append, interactive=True)
    assert said[0] == "15_pytorch keeps its stills: recording needs torch"
    assert [path.read_bytes() for path in folder.glob("frames/*/*/*")] == [b""] * 3
    assert (folder / "15_pytorch.html").read_text("utf-8").count("A still picture") == 3
