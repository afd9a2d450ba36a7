"""Every live figure, with every control at both ends of its range."""

from base64 import b64decode
from itertools import product

import ipywidgets
import numpy as np
import pytest

from course_tools.live_figures import live_figures, make_live
from course_utils.widgets.controls import choice


def settings(control):
    """Both ends of a slider or tick box, and every entry of a list."""
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if hasattr(control, "options"):
        return list(control._options_values)
    return [control.min, control.max]


@pytest.fixture(params=live_figures())
def live(request):
    return make_live(request.param)


@pytest.mark.sweep
def test_every_control_reaches_both_ends_and_changes_the_picture(live):
    bundle, metadata = live._repr_mimebundle_()
    assert b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert len(metadata["image/png"]["alt"]) > 30

    for control in live.controls.values():  # at a film's first frame, nothing has happened yet
        control.value = getattr(control, "still", None) or control.value
    for name, control in live.controls.items():
        start, pictures = control.value, set()
        for value in settings(control):
            control.value = value
            pictures.add(bytes(live.image.value))
        control.value = start
        assert len(pictures) > 1, f"{name} does nothing"

    ends = [(settings(control)[0], settings(control)[-1]) for control in live.controls.values()]
    corners = list(product(*ends))
    for i in {0, len(corners) - 1, *np.random.default_rng(0).choice(len(corners), 3)}:
        assert live.projector.frame(**dict(zip(live.controls, corners[i], strict=True)))


def test_live_figures_are_found_in_any_module_of_a_lecture():
    assert {"watch_it_learn", "playground"} <= {name.split(":")[1] for name in live_figures()}


@pytest.mark.parametrize("name", [name for name in live_figures() if "broadcast" in name])
def test_no_two_shapes_are_drawn_alike(name):
    live, pictures = make_live(name), set()
    shapes = settings(live.controls["shape"])
    for shape in shapes:
        live.controls["shape"].value = shape
        pictures.add(bytes(live.image.value))
    assert len(pictures) == len(shapes)


def test_none_is_a_choice_like_any_other():
    options = {"five": 5, "all": None, "ten": 10}
    assert choice("batch", options).label == "five"
    menu = choice("batch", options, None)
    assert (menu.label, menu.value) == ("all", None)
    for index, (label, value) in [*enumerate(options.items())] * 2:
        menu.index = index  # as the browser does
        assert (menu.index, menu.label, menu.value) == (index, label, value)
    menu.value = None
    assert menu.index == 1
