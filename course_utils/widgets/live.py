"""The one mechanism behind every live figure."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from threading import RLock
from typing import Any, Self

import ipywidgets

from course_utils.plots.scene import Projector, Scene
from course_utils.plots.style import alt_text
from course_utils.widgets.controls import Player


class Live:
    """A scene under its controls. Each control's value goes to the scene's `update` by name.

    One image widget stays in place and only its bytes change, so nothing flickers. While the
    kernel draws, ipywidgets holds back a control's later values and sends only the newest, so
    stale frames do not queue. Without a kernel the same output is a still picture.
    """

    def __init__(self, build: Callable[[], Scene], **controls: Any) -> None:
        self.build = build
        self.controls = controls
        players = [name for name, control in controls.items() if isinstance(control, Player)]
        self.record(*(players or list(controls))[:1])
        self.projector = Projector(build)
        self._drawing = RLock()  # JupyterLab may deliver widget messages on another thread
        self.image = ipywidgets.Image(format="jpeg", layout={"max_width": "100%"})
        self.image.layout.width = f"{self.projector.scene.figure.bbox.width:.0f}px"
        self.panel = ipywidgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox([self.panel, self.image])
        self.image.add_class("descent-frame")
        self.panel.add_class("descent-controls")
        self.widget.add_class("descent-live")
        for control in controls.values():
            control.observe(self.redraw, "value")
        self.redraw()
        self.alt = alt_text(self.projector.scene.figure)

    @property
    def settings(self) -> dict[str, Any]:
        """Each control's value, by name."""
        return {name: control.value for name, control in self.controls.items()}

    def record(self, *names: str, **values: Iterable[Any]) -> Self:
        """Choose the controls that work on a page with no kernel, where each frame is recorded.

        Those in `names` get their whole range, and the others the `values` given. Without this
        call, it is the control with a play button, or else the first.
        """
        if unknown := {*names, *values} - self.controls.keys():
            raise ValueError(f"There is no control {min(unknown)!r} among {list(self.controls)}.")
        self._recorded = dict.fromkeys(names) | {name: list(values[name]) for name in values}
        return self

    def recorded_controls(self) -> dict[Any, list[Any] | None]:
        """Each control to record, with its values, or None for its whole range."""
        return {self.controls[name]: values for name, values in self._recorded.items()}

    def redraw(self, change: object = None) -> None:
        """Show the scene at the controls' present values."""
        with self._drawing:
            self.image.value = self.projector.frame(**self.settings)

    def _still(self) -> bytes:
        """A PNG for readers with no kernel. A film may choose a later frame than it opens at."""
        frames = {name: getattr(control, "still", None) for name, control in self.controls.items()}
        chosen = {name: frame for name, frame in frames.items() if frame is not None}
        with self._drawing:
            if chosen:
                self.projector.frame(**self.settings | chosen)
            return self.projector.still()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        bundle: dict[str, Any] = {"application/vnd.jupyter.widget-view+json": view}
        bundle |= {"image/png": b64encode(self._still()).decode(), "text/plain": self.alt}
        return bundle, {"image/png": {"alt": self.alt, "live": True}}
