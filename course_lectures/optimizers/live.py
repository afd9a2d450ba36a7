"""The live figures of lecture 3."""

import numpy as np

from course_lectures.optimizers import scenes
from course_utils.widgets.controls import choice, log_slider, player, slider
from course_utils.widgets.live import Live


def rate_and_momentum() -> Live:
    """Choose a point on the map of rate against momentum, and see its path."""
    rate = slider("learning rate η", 0.001, 0.085, 0.012, 0.001)
    rate.readout_format = ".3f"
    return Live(
        scenes.rate_and_momentum, rate=rate, beta=slider("momentum β", 0, 0.98, 0.9, 0.02)
    ).record(rate=np.arange(4, 85, 4) / 1000, beta=[0, 0.3, 0.6])


def turn_the_valley() -> Live:
    """Turn the valley off the axes, and see which method notices."""
    return Live(
        scenes.turning_valley,
        angle=slider("angle", 0, 90, 45, 5),
        adagrad_rate=log_slider("Adagrad's η", 0.1, 10, 1),
    ).record(angle=[0], adagrad_rate=np.logspace(-1, 1, 21))


def race_in_the_valley() -> Live:
    """Race the optimisers down the narrow valley."""
    return _race(scenes.IN_THE_VALLEY)


def race_over_a_saddle() -> Live:
    """Race the optimisers from a ridge that leads to a saddle point."""
    return _race(scenes.OVER_THE_SADDLE)


def race_round_a_bend() -> Live:
    """Race the optimisers along Rosenbrock's curved valley."""
    return _race(scenes.ROUND_THE_BEND)


def _race(race: scenes.Race) -> Live:
    return Live(
        lambda: scenes.racing(race),
        frame=player("frame", race.frames, still=race.frames),
        factor=log_slider("every η ×", 0.1, 10, 1),
        field=choice("who", list(scenes.FIELDS)),
    ).record(frame=[*range(20), *range(20, race.frames + 1, 5)], factor=[2, 5])
