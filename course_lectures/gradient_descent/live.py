"""The live figures of lecture 1."""

import numpy as np

from course_lectures.gradient_descent import scenes
from course_utils.widgets.controls import player, slider
from course_utils.widgets.live import Live


def fit_by_hand() -> Live:
    """Move a line over the data, and watch its point cross the map of the cost."""
    return Live(
        scenes.line_by_hand,
        theta0=slider("bias θ₀", -3, 10, 5, 0.1),
        theta1=slider("weight θ₁", -1, 8, 0, 0.1),
    ).record(theta0=range(7), theta1=np.arange(0, 7.5, 0.5))


def choose_the_rate() -> Live:
    """Run batch descent at any learning rate, on either side of the limit."""
    return Live(
        scenes.descent_at_a_rate,
        rate=slider("learning rate η", 0.01, 1, 0.8, 0.01),
        epochs=player("epoch", 40, 20, interval=150),
    ).record(rate=np.arange(1, 101) / 100)


def shift_and_scale() -> Live:
    """Change the units of a feature, and watch the valley change its shape."""
    return Live(
        scenes.reshaped_valley,
        shift=slider("shift", 0, 40, 18, 0.2),
        scale=slider("scale", 2.5, 10, 3, 0.1),
    ).record(shift=np.linspace(18, 32.4, 13), scale=np.linspace(3, 5.8, 5))
