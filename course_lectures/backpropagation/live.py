"""The live figures of lecture 7."""

import numpy as np

from course_lectures.backpropagation import scenes
from course_utils.widgets.controls import choice, log_slider, slider
from course_utils.widgets.live import Live


def nudge_a_weight() -> Live:
    """Change one weight, and watch the change spread to the loss."""
    return Live(
        scenes.one_nudge,
        nudge=slider("change h", -3, 3, 2, 0.05),
        weight=choice("weight", scenes.WEIGHTS),
    ).record("weight", nudge=[*np.arange(-3, 3.1, 0.25), -0.1, -0.05, 0.05, 0.1])


def step_by_step() -> Live:
    """Step through one flower's forward pass, backward pass and update."""
    return Live(
        scenes.step_through,
        step=slider("step", 1, len(scenes.STEPS), 5),
        unit=slider("hidden unit j", 1, 5, 2),
        flower=choice("flower", scenes.FLOWERS, scenes.FLOWERS["virginica"]),
    ).record("step", "unit")


def size_of_the_nudge() -> Live:
    """Shrink the step of a finite difference until rounding spoils it."""
    return Live(scenes.chord_and_error, h=log_slider("h", 1e-14, 10**0.5, 10**0.3))
