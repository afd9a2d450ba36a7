"""What makes a live figure play."""

from collections.abc import Callable
from threading import Timer
from typing import Any, ClassVar

import ipywidgets
from IPython.core.getipython import get_ipython
from traitlets import Bool

SILENCE = 2.0  # seconds without a tick; a browser slows a hidden page's timers to one a second


class Clock(ipywidgets.Play):  # type: ignore[misc]
    """Calls `on_tick` while it plays. It is hidden, and is worked by its `button`.

    The ticks come from the browser, which merges those that the kernel is too busy for, so frames
    never queue. A notebook and its deck both send them, so a tick says only that time has passed.
    A clock stops when another starts, when a cell is run, and when its page is gone.
    """

    running: ClassVar["Clock | None"] = None
    playing = Bool().tag(sync=True)

    def __init__(self, on_tick: Callable[[], None], interval: int) -> None:
        super().__init__(max=10**9, interval=interval, layout={"display": "none"})
        self.on_tick = on_tick
        self.watchdog = Timer(SILENCE, self.stop)
        self.button = self._stock_button() if self.has_trait("_playing") else self._own_button()
        self.observe(self._started_or_stopped, "playing")
        self.observe(self._tick, "value")

    def stop(self) -> None:
        self.playing = False

    def _own_button(self) -> Any:
        button = ipywidgets.Button(description="Play", icon="play", button_style="primary")
        button.layout = {"width": "6em", "flex": "none"}
        button.on_click(self._toggle)
        self.observe(self._relabel, "playing")
        return button

    def _stock_button(self) -> Any:
        """In ipywidgets 7, which Colab has, only a click on its own buttons starts the ticks."""
        button = ipywidgets.Play(max=self.max, interval=self.interval, show_repeat=False)
        button.layout = {"flex": "none"}
        ipywidgets.link((button, "_playing"), (self, "playing"))
        ipywidgets.dlink((button, "value"), (self, "value"))
        return button

    def _toggle(self, button: object) -> None:
        self.playing = not self.playing

    def _started_or_stopped(self, change: Any) -> None:
        self.watchdog.cancel()
        if self.playing:
            _stop_the_running_clock()
            Clock.running = self
            self._await_tick()
        elif Clock.running is self:
            Clock.running = None

    def _relabel(self, change: object) -> None:
        with self.button.hold_sync():
            self.button.description = "Pause" if self.playing else "Play"
            self.button.icon = "pause" if self.playing else "play"
            self.button._dom_classes = ("descent-playing",) if self.playing else ()

    def _tick(self, change: object) -> None:
        if not self.playing:  # it was on its way when the reader paused
            return
        self.watchdog.cancel()
        try:
            self.on_tick()
        finally:
            if self.playing:
                self._await_tick()

    def _await_tick(self) -> None:
        self.watchdog = Timer(SILENCE, self.stop)
        self.watchdog.daemon = True
        self.watchdog.start()


def _stop_the_running_clock(cell: object = None) -> None:
    if Clock.running is not None:
        Clock.running.stop()


if shell := get_ipython():
    shell.events.register("pre_run_cell", _stop_the_running_clock)
