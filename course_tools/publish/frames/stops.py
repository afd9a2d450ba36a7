"""The values at which a live figure's control is recorded, and how each is written."""

from dataclasses import dataclass
from math import isclose, log10
from typing import Any

import ipywidgets

from course_utils.widgets.controls import Player

MOST = 64  # values of a slider, unless the figure lists them
STRIDES = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


@dataclass(frozen=True)
class Stop:
    value: Any
    text: str


def label(control: Any) -> str:
    return str(_face(control).description)


def present(control: Any) -> Stop:
    """Where the control stands."""
    if isinstance(control, ipywidgets.Dropdown):
        return Stop(control.value, control.label)
    return _stop(control, control.value)


def is_slider(control: Any) -> bool:
    return hasattr(_face(control), "readout_format")


def stops(control: Any, listed: list[Any] | None) -> list[Stop]:
    """The `listed` values, or else the whole range; and always the one at which it opens."""
    if is_slider(control):
        values = _range(_face(control)) if listed is None else listed
        for value in values:
            _require_in_range(_face(control), value)
        by_text = {stop.text: stop for stop in [_stop(control, value) for value in values]}
        by_text[present(control).text] = present(control)
        return sorted(by_text.values(), key=lambda stop: stop.value)
    if isinstance(control, ipywidgets.Checkbox):
        options = [_stop(control, False), _stop(control, True)]
    elif isinstance(control, ipywidgets.Dropdown):
        options = list(map(Stop, control._options_values, control._options_labels))
    else:
        raise TypeError(f"A {type(control).__name__} cannot be recorded. Choose with `record`.")
    for value in listed or []:
        if value not in [option.value for option in options]:
            raise ValueError(f"{label(control)!r} has no option with the value {value!r}.")
    return [stop for stop in options if listed is None or stop.value in [control.value, *listed]]


def _face(control: Any) -> Any:
    return control.position if isinstance(control, Player) else control


def _stop(control: Any, value: Any) -> Stop:
    if isinstance(control, ipywidgets.Checkbox):
        return Stop(value, "on" if value else "off")
    text = format(value, getattr(_face(control), "readout_format", ""))
    return Stop(value, text.replace("-", "−"))


def _range(slider: Any) -> list[Any]:
    """Both ends, and round multiples of the step between them."""
    low, high = round(slider.min / slider.step), round(slider.max / slider.step)
    stride = next(stride for stride in STRIDES if (high - low) / stride <= MOST - 3)
    between = [round(n * slider.step, 10) for n in range(low + 1, high) if n % stride == 0]
    places = [slider.min, *between, slider.max]
    return [10**place for place in places] if _is_logarithmic(slider) else places


def _is_logarithmic(slider: Any) -> bool:
    return isinstance(slider, ipywidgets.FloatLogSlider)


def _require_in_range(slider: Any, value: float) -> None:
    place = log10(value) if _is_logarithmic(slider) else value
    if not isclose(place, min(max(place, slider.min), slider.max)):
        raise ValueError(f"{value} is beyond the ends of the slider {slider.description!r}.")
