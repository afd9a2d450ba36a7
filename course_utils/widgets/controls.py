"""The controls of live figures, sized so that three fit across a slide."""

from collections.abc import Iterable, Mapping
from math import log10
from time import monotonic
from typing import Any

import ipywidgets
from traitlets import Int, observe

from course_utils.widgets.clock import Clock


def _look(label: str, width: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": width, "margin": "2px 16px 2px 0"},
    }


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Any:
    """A linear slider, over whole numbers if `step` is an int."""
    settings = {"min": low, "max": high, "value": value, "step": step, **_look(label, "340px")}
    if isinstance(step, int):
        return ipywidgets.IntSlider(**settings)
    return ipywidgets.FloatSlider(readout_format=".2f" if step < 0.1 else ".1f", **settings)


def log_slider(label: str, low: float, high: float, value: float) -> Any:
    """A slider on which equal distances are equal factors."""
    powers = {"min": log10(low), "max": log10(high), "step": 0.05}
    look = _look(label, "340px")
    return ipywidgets.FloatLogSlider(value=value, readout_format=".3g", **powers, **look)


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = ...) -> Any:
    """A drop-down list, which opens at `value` or else at its first option.

    A mapping shows its keys and gives their values.
    """
    listed = tuple(options.items() if isinstance(options, Mapping) else options)
    menu = Choice(options=listed, **_look(label, "max-content"))
    if value is not ...:
        menu.value = value
    return menu


def switch(label: str, value: bool = False) -> Any:
    """A tick box."""
    return ipywidgets.Checkbox(value=value, indent=False, **_look(label, "max-content"))


def player(
    label: str, last: int, value: int = 0, *, still: int | None = None, interval: int = 60
) -> Any:
    """A play button and a slider over frames 0 to `last`, which are `interval` ms apart.

    It opens at the frame `value`. The figure's still picture shows that one, or the frame `still`.
    """
    return Player(slider(label, 0, last, value), still, interval)


class Choice(ipywidgets.Dropdown):  # type: ignore[misc]
    """A list in which None can be an option's value. To ipywidgets it means "nothing chosen"."""

    index: int | None

    @observe("value")
    def _propagate_value(self, change: Any) -> None:
        if change.new is not None:
            super()._propagate_value(change)
        elif self.index is not None and self._options_values[self.index] is not None:
            nones = (i for i, value in enumerate(self._options_values) if value is None)
            self.index = next(nones, 0)


class Player(ipywidgets.HBox, ipywidgets.ValueWidget):  # type: ignore[misc]
    """The frame is worked out in the kernel alone, so two pages that show it cannot disagree."""

    value = Int()

    def __init__(self, position: Any, still: int | None, interval: int) -> None:
        self.min = position.min
        self.max = position.max
        self.still = still
        self.position = position
        self.seconds_a_frame = interval / 1000
        self.began = 0.0  # when frame 0 would have been shown
        self.due = 0  # the frame that the clock chose last
        self.clock = Clock(self._advance, interval // 2)
        self.clock.button.layout.margin = "2px 10px 2px 0"
        super().__init__([self.clock.button, position, self.clock])
        self.value = position.value
        ipywidgets.link((position, "value"), (self, "value"))
        self.clock.observe(self._begin, "playing")
        position.observe(self._stop_if_dragged, "value")

    def _begin(self, change: object) -> None:
        if self.clock.playing:
            self._show(0 if self.value == self.max else self.value)
            self.began = monotonic() - self.value * self.seconds_a_frame

    def _advance(self) -> None:
        self._show(min(int((monotonic() - self.began) / self.seconds_a_frame), self.max))
        if self.value == self.max:
            self.clock.stop()

    def _show(self, frame: int) -> None:
        self.due = frame
        self.position.value = frame

    def _stop_if_dragged(self, change: object) -> None:
        if self.position.value != self.due:
            self.clock.stop()
