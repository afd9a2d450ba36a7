"""The live figures of lecture 8."""

import numpy as np

from course_lectures.training_in_practice import scenes
from course_utils.widgets.controls import choice, log_slider, slider
from course_utils.widgets.live import Live


def keep_the_signal_alive() -> Live:
    """Scale the starting weights of 50 layers, and watch the variance in both directions."""
    return Live(
        scenes.deep_signal,
        gain=slider("fan-in · Var(w)", 0.5, 4, 1, 0.1),
        activation=choice("activation", {"ReLU": "relu", "tanh": "tanh", "sigmoid": "sigmoid"}),
    ).record("gain", "activation")


def kill_the_units() -> Live:
    """Raise the learning rate of a ReLU network, and watch its units die."""
    return Live(
        scenes.dying_units,
        rate=log_slider("learning rate η", 0.01, 10, 10**0.3),
        epoch=slider("epoch", 0, 10, 10),
    ).record(rate=np.logspace(-1.05, 0.9, 14), epoch=[0, 1, 2])


def design_a_schedule() -> Live:
    """Choose a peak learning rate, a warm-up and a decay, and train with them."""
    return Live(
        scenes.scheduled_run,
        peak=log_slider("peak learning rate η₀", 0.1, 10**1.5, 10**0.9),
        warmup=slider("warm-up steps", 1, 100, 1),
        decay=choice("decay", {"cosine": "cosine", "steps": "step decay", "none": "constant"}),
    ).record(warmup=range(10, 101, 10), peak=[0.3, 1, 3])
