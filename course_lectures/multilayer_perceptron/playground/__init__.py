"""The playground: build a network, and watch it learn."""

from functools import partial
from html import escape
from typing import Any

import ipywidgets

from course_lectures.multilayer_perceptron.playground.data import OWN, SURFACES, Table, read_table
from course_lectures.multilayer_perceptron.playground.hand import Hand
from course_lectures.multilayer_perceptron.playground.run import (
    FEATURES,
    Connection,
    Design,
    Method,
    Run,
)
from course_lectures.multilayer_perceptron.playground.scene import HEIGHT, Focus, playground_scene
from course_utils.activations import ACTIVATIONS
from course_utils.datasets import TOYS
from course_utils.optimizers import OPTIMIZERS
from course_utils.settings import require_choice
from course_utils.widgets.clock import Clock
from course_utils.widgets.controls import choice, player, slider, switch
from course_utils.widgets.live import Live

LAYERS = [f"layer{number}" for number in range(1, 7)]
HEAD_START = 300  # epochs, so that the still picture shows a trained network
STEPS_A_FRAME, EPOCHS_A_FRAME = 24, 4  # at most; but a frame is never less than an epoch
RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
STRENGTHS = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1)
PENALTIES = {
    "none": (0.0, 0.0),
    **{f"L2 {strength:g}": (0.0, strength) for strength in STRENGTHS},
    **{f"L1 {strength:g}": (strength, 0.0) for strength in STRENGTHS},
}
STYLE = f"""<style>
.rise-enabled .descent-playground .descent-controls {{
  --jp-widgets-font-size: 17px; --jp-widgets-inline-height: 28px;
}}
.rise-enabled .descent-playground pre.descent-code {{
  font-size: 16px !important; line-height: 1.4 !important;
}}
.descent-playground .descent-controls {{
  font-size: var(--jp-widgets-font-size); box-sizing: border-box; gap: 1px; margin-bottom: 6px;
  padding: 4px 12px 4px 6px; border-radius: 8px; background: rgb(128 144 160 / 0.1);
}}
.descent-playground .descent-controls :is(.widget-hbox, .widget-hbox > *, .widget-label) {{
  flex-shrink: 0;
}}
.descent-playground .descent-controls > * {{ column-gap: 12px; }}
.descent-playground .widget-readout {{ min-width: 3.2em; }}
.descent-playground :is(.jupyter-button, .widget-dropdown > select) {{ border-radius: 5px; }}
.descent-playground .jupyter-button:not(.mod-primary) {{ background: rgb(128 144 160 / 0.22); }}
.descent-playground .widget-checkbox input {{ margin-right: 4px; }}
.descent-playground pre.descent-code {{
  box-sizing: border-box; height: {HEIGHT - 8}px; margin: 0; padding: 12px 16px; overflow: auto;
  border-radius: 8px; background: rgb(128 144 160 / 0.1); user-select: all;
}}
</style>"""


def playground(X: Any = None, y: Any = None, task: str = "classification") -> Live:
    """Train a small network live, on toy data or on your own X (m, 2) and y (m,).

    X may be a DataFrame on any scale, with up to 5,000 rows. y may hold up to 20 classes of any
    type, or with `task="regression"` any numbers, which the network learns in standardised form.
    The result's `.code` is a script that repeats the run; `.run.network` is the network.
    """
    require_choice("task", task, ["classification", "regression"])
    regression = task == "regression"
    if X is None and y is None:
        return Playground("hill" if regression else "spirals")
    return Playground(OWN, read_table(X, y, regression))


class Playground(Live):
    """A live figure that trains its network a little at each tick of a clock."""

    run: Run

    def __init__(self, data: str, own: Table | None = None) -> None:
        self.own, controls = own, _controls(data)
        self.hand = Hand(self.redraw, self._set_by_hand)
        self.clock = Clock(self._tick, interval=15)
        self.step = _button("Step", "step-forward", "Train for one epoch")
        self.reset = _button("Reset", "undo", "Go back to the starting weights")
        self.show_code = _button("Code", "code", "The code for this run", ipywidgets.ToggleButton)
        self.listing = ipywidgets.HTML(layout={"display": "none"})

        settings = {name: control.value for name, control in controls.items()}
        self.run = Run(_design(settings), _method(settings), own)
        self.run.advance(min(HEAD_START, 5000 // self.run.steps_an_epoch))
        super().__init__(partial(playground_scene, self._select), **controls)

        self.panel.children = self._rows()
        self.panel.layout.flex_flow = "column"
        style = ipywidgets.HTML(STYLE, layout={"display": "none"})
        self.widget.children = [self.panel, self.image, self.listing, self.clock, style]
        self.widget.add_class("descent-playground")
        self.step.on_click(self._step)
        self.reset.on_click(self._reset)
        self.clock.observe(self._started_or_stopped, "playing")
        self.show_code.observe(self._swap, "value")

    @property
    def code(self) -> str:
        """A script that repeats the run so far."""
        return self.run.code()

    def redraw(self, change: object = None) -> None:
        """Show the run, and bring the rest of the panel into line with it."""
        with self._drawing:
            super().redraw()
            self.controls["noise"].disabled = self.run.design.data == OWN
            views = _views(self.run.design.hidden)
            if self.controls["view"].options != views:
                self.controls["view"].options = views
            if not self.clock.playing:  # otherwise the listing is out of sight
                self.listing.value = f'<pre class="descent-code">{escape(self.code)}</pre>'

    def recorded_controls(self) -> dict[Any, list[Any] | None]:
        """The play button has no slider of its own, so a recording gets one over the epochs."""
        epoch = player("epoch", 1000, self.run.epoch, interval=8)
        epoch.observe(lambda change: self._train_until(change.new), "value")
        return {epoch: [*range(0, 300, 10), *range(300, 1001, 50)]}

    def _train_until(self, epoch: int) -> None:
        if epoch < self.run.epoch:
            self.run = Run(self.run.design, self.run.method, self.own)
        self.run.advance(epoch - self.run.epoch)
        self.redraw()

    def _select(self, **settings: Any) -> tuple[Run, Focus, Connection | None]:
        design, method, view = _design(settings), _method(settings), settings["view"]
        if design != self.run.design or (self.run.diverged and method != self.run.method):
            self.run = Run(design, method, self.own)
        self.run.method = method
        self.hand.follow(self.run)
        return self.run, view if view in _units(design.hidden) else None, self.hand.connection

    def _set_by_hand(self, value: float) -> None:
        with self._drawing:
            if connection := self.hand.connection:
                self.run.set_parameter(connection, value)
                self.clock.stop()
                self.redraw()

    def _started_or_stopped(self, change: object) -> None:
        with self._drawing:
            if self.clock.playing:
                self.show_code.value = False
                if self.run.finished:
                    self.run = Run(self.run.design, self.run.method, self.own)
            self.redraw()

    def _tick(self) -> None:
        with self._drawing:
            epochs = STEPS_A_FRAME // self.run.steps_an_epoch
            self.run.advance(min(max(epochs, 1), EPOCHS_A_FRAME))
            if self.run.finished:
                self.clock.stop()
            else:
                self.redraw()

    def _step(self, button: object) -> None:
        with self._drawing:
            self.clock.stop()
            self.run.advance(1)
            self.redraw()

    def _reset(self, button: object) -> None:
        with self._drawing:
            self.clock.stop()
            self.run = Run(self.run.design, self.run.method, self.own)
            self.redraw()

    def _swap(self, change: object) -> None:
        """Show the code in place of the picture, so that the slide still fits."""
        shown = self.show_code.value
        self.listing.layout.display = None if shown else "none"
        self.image.layout.display = "none" if shown else None
        if shown:
            self.clock.stop()

    def _rows(self) -> list[Any]:
        def named(*names: str) -> list[Any]:
            return [self.controls[name] for name in names]

        for widget in self.hand.widgets:
            widget.layout.margin = "2px 0 2px 8px"
        buttons = [self.clock.button, self.step, self.reset, self.show_code]
        groups = [
            [buttons, named("data"), named("noise"), named("share")],
            [
                [ipywidgets.Label("inputs", layout={"margin": "2px 0 2px 8px"}), *named(*FEATURES)],
                named(*LAYERS),
                named("activation"),
            ],
            [named(name) for name in ("optimizer", "rate", "batch_size", "penalty", "seed")],
            [self.hand.widgets, named("view")],
        ]
        spread = {"flex_flow": "row wrap", "justify_content": "space-between"}
        return [ipywidgets.Box(list(map(ipywidgets.HBox, row)), layout=spread) for row in groups]


def _button(label: str, icon: str, tooltip: str, kind: Any = ipywidgets.Button) -> Any:
    layout = {"width": "max-content", "flex": "none"}
    return kind(description=label, icon=icon, tooltip=tooltip, layout=layout)


def _controls(data: str) -> dict[str, Any]:
    tables = {name: name for name in [OWN] * (data == OWN) + list(TOYS)}
    tables |= {surface.label: name for name, surface in SURFACES.items()}
    units = {"–": 0, **{str(count): count for count in range(1, 9)}}
    batches = {**{str(size): size for size in (1, 5, 10, 25, 50, 100)}, "all": None}
    controls = {
        "data": choice("data", tables, data),
        "noise": slider("noise", 0, 0.3, 0.04, 0.01),
        "share": choice("train on", {f"{n}0%": n / 10 for n in range(1, 10)}, 0.7),
        "seed": choice("seed", range(10)),
        **{name: switch(f.label, name in ("x1", "x2")) for name, f in FEATURES.items()},
        **{name: choice("", units, 8 if name in LAYERS[:2] else 0) for name in LAYERS},
        "view": choice("view", _views((8, 8))),
        "activation": choice("activation", list(ACTIVATIONS), "tanh"),
        "optimizer": choice("optimiser", list(OPTIMIZERS), "Adam"),
        "rate": choice("learning rate", {f"{rate:g}": rate for rate in RATES}, 0.01),
        "batch_size": choice("batch", batches, 25),
        "penalty": choice("penalty", PENALTIES),
    }
    controls["layer1"].description = "layers"
    for name, control in controls.items():
        control.layout.margin = (
            f"2px 0 2px {3 if name in LAYERS else 14 if name in FEATURES else 8}px"
        )
    for number, name in enumerate(LAYERS, start=1):
        controls[name].tooltip = f"Units in hidden layer {number}"
    controls["noise"].layout.width = "15em"
    return controls


def _views(hidden: tuple[int, ...]) -> tuple[tuple[str, tuple[int, int]], ...]:
    """What the large picture can show: the output, or any hidden unit."""
    return (("output", (0, 0)), *((f"unit {at[0]}.{at[1]}", at) for at in _units(hidden)))


def _units(hidden: tuple[int, ...]) -> list[tuple[int, int]]:
    return [(layer, unit + 1) for layer, size in enumerate(hidden, 1) for unit in range(size)]


def _design(settings: dict[str, Any]) -> Design:
    return Design(
        data=settings["data"],
        noise=0 if settings["data"] == OWN else round(settings["noise"], 2),
        share=settings["share"],
        seed=settings["seed"],
        features=tuple(name for name in FEATURES if settings[name]),
        hidden=tuple(settings[name] for name in LAYERS if settings[name]),
        activation=settings["activation"],
    )


def _method(settings: dict[str, Any]) -> Method:
    return Method(
        settings["optimizer"], settings["rate"], settings["batch_size"], *settings["penalty"]
    )
