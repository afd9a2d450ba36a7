"""The live figures of lecture 14."""

from course_lectures.deep_networks import scenes
from course_utils.widgets.controls import choice, slider, switch
from course_utils.widgets.live import Live


def through_the_layers() -> Live:
    """Follow forty letters through an untrained network."""
    return Live(scenes.similarities, layer=slider("layer", 1, 29, 1))


def batch_size() -> Live:
    """See how much batch normalisation's output depends on the other examples."""
    return Live(scenes.batch_noise, size=slider("batch size B", 2, 128, 16)).record(
        size=[*range(2, 41), *range(48, 129, 8)]
    )


def design_a_network() -> Live:
    """Choose a block and its initial scale, and read the dashboard."""
    return Live(
        scenes.gauges,
        scale=slider("scale α", 0.05, 1.5, 1.0, 0.05),
        norm=choice("normalisation", list(scenes.NORMS)),
        shortcut=switch("shortcut", True),
    ).record("norm", "shortcut", scale=[0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.5])
