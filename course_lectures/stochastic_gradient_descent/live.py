"""The live figures of lecture 2."""

import numpy as np

from course_lectures.stochastic_gradient_descent import scenes
from course_utils.widgets.controls import choice, log_slider, player, slider
from course_utils.widgets.live import Live


def one_example() -> Live:
    """Choose an example, and see the step that it alone would take."""
    return Live(
        scenes.one_pull,
        example=slider("example", 1, 100, 88),
        rate=slider("learning rate η", 0.01, 0.6, 0.1, 0.01),
    ).record(example=range(1, 101))


def batch_noise() -> Live:
    """See how the batch size shrinks the scatter of a step."""
    return Live(
        scenes.cloud_of_steps,
        size=slider("batch size B", 1, 64, 8),
        progress=slider("way to the minimum", 0, 1, 0, 0.05),
    ).record(size=[*range(1, 9), *range(10, 65, 4)], progress=[0.8, 0.95])


def train_a_line() -> Live:
    """Watch a line and its parameters, for any learning rate, batch size and schedule."""
    return Live(
        scenes.line_and_point,
        rate=log_slider("learning rate η", 0.001, 2, 0.1),
        size=slider("batch size B", 1, 100, 1),
        schedule=choice("schedule", scenes.SCHEDULES),
        percent=player("% of the run", 100, 100, interval=100),
    ).record("schedule", rate=np.logspace(-3, 0.25, 14))
