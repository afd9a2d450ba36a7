"""The live figures of lecture 12."""

import numpy as np

from course_lectures.generalization import scenes
from course_utils.widgets.controls import log_slider, slider
from course_utils.widgets.live import Live


def move_the_peak() -> Live:
    """Change the number of examples or the penalty, and watch the peak of double descent."""
    strength = log_slider("L2 strength", 1e-6, 1, 1e-6)
    strength.readout_format = ".1e"  # as a decimal, the smallest is too long for its box
    return Live(
        scenes.peak, examples=slider("examples m", 100, 400, 400, 100), strength=strength
    ).record("examples", strength=np.logspace(-6, 0, 7))


def choose_the_start() -> Live:
    """Move the starting weights, and see which perfect fit each optimiser finds."""
    return Live(
        scenes.perfect_fits,
        w1=slider("start w₁", -3, 4, 3, 0.25),
        w2=slider("start w₂", -2, 3, -1.5, 0.25),
    ).record(w1=range(-2, 5), w2=range(-2, 4))


def grid_against_random() -> Live:
    """Give two searches the same number of trials."""
    return Live(
        scenes.two_searches,
        side=slider("grid size", 2, 8, 4),
        seed=slider("seed", 0, 20, 3),
    ).record("seed")
