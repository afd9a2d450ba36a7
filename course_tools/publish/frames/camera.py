"""Runs in a lecture's kernel, and saves the frames of each live figure that a cell shows."""

import json
import sys
from base64 import b64encode
from collections.abc import Sequence
from itertools import count, product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from PIL import Image

from course_tools.publish.frames.stops import Stop, is_slider, label, present, stops
from course_utils.plots.style import alt_text
from course_utils.widgets.controls import Player
from course_utils.widgets.live import Live

MOST_FRAMES = 500  # of one figure


def aim(folder: str) -> None:
    """Until the next call, record the figures that are shown into `folder`-0, `folder`-1..."""
    numbers = count()

    def show(live: Live) -> None:
        try:
            record(live, Path(f"{folder}-{next(numbers)}"))
        except Exception as error:  # IPython would lose its cause; a warning stops the build too
            print(f"{type(error).__name__}: {error}", file=sys.stderr)

    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Live, show)


def record(live: Live, folder: Path) -> None:
    """Save a picture for each setting, named by the controls' positions, and figure.js."""
    controls = {c: stops(c, listed) for c, listed in live.recorded_controls().items()}
    if (frames := prod(map(len, controls.values()))) > MOST_FRAMES:
        raise ValueError(f"{frames} frames are over {MOST_FRAMES}. Give `record` fewer values.")
    if not controls:
        return
    opening = [[stop.text for stop in controls[c]].index(present(c).text) for c in controls]
    figure: dict[str, Any] = {
        "controls": list(map(_describe, controls, controls.values(), opening)),
        "fixed": [
            f"{label(c)} = {present(c).text}" for c in live.controls.values() if c not in controls
        ],
    }

    def move(positions: Sequence[int]) -> None:
        for control, position in zip(controls, positions, strict=True):
            control.value = controls[control][position].value

    folder.mkdir(parents=True)
    alts = {}
    live.image.close()  # nobody is watching
    live.redraw()
    # The first control moves fastest, since a scene may keep a run that the others define.
    for backwards in product(*(range(len(row)) for row in reversed(controls.values()))):
        move(backwards[::-1])
        name = _name(backwards[::-1])
        picture = Image.fromarray(np.asarray(live.projector.canvas.buffer_rgba()))
        picture.convert("RGB").save(folder / f"{name}.webp", quality=80, method=2)
        alts[name] = alt_text(live.projector.scene.figure)
    move(opening)  # later cells may use the figure

    figure["alts"] = {name: alt for name, alt in alts.items() if alt != live.alt}
    if any(getattr(c, "still", None) is not None for c in live.controls.values()):
        # Its still shows how the film ends, which the reader is yet to predict.
        first = (folder / f"{_name(opening)}.webp").read_bytes()
        figure["poster"] = f"data:image/webp;base64,{b64encode(first).decode('ascii')}"
    script = f"showFrames(document.currentScript, {json.dumps(figure)});\n"
    (folder / "figure.js").write_text(script, encoding="utf-8")


def _name(positions: Sequence[int]) -> str:
    return "-".join(map(str, positions))


def _describe(control: Any, row: list[Stop], opening: int) -> dict[str, Any]:
    described = {
        "label": label(control),
        "texts": [stop.text for stop in row],
        "opening": opening,
        "menu": not is_slider(control) or len(row) <= 3,
    }
    if isinstance(control, Player):
        described["times"] = [round(1000 * stop.value * control.seconds_a_frame) for stop in row]
    return described
