"""The live figures of lecture 5."""

from course_lectures.softmax_regression import scenes
from course_utils.widgets.controls import choice, log_slider, player, slider
from course_utils.widgets.live import Live


def logits_and_temperature() -> Live:
    """Move three logits, shift them together or heat them, and watch the probabilities."""
    return Live(
        scenes.logits_and_probabilities,
        z1=slider("setosa z₁", -3, 3, -1, 0.1),
        z2=slider("versicolor z₂", -3, 3, 2, 0.1),
        z3=slider("virginica z₃", -3, 3, 1, 0.1),
        shift=slider("add to all, s", -4, 4, 0, 0.1),
        temperature=log_slider("temperature T", 0.1, 10, 1),
    ).record("temperature")


def middle_class() -> Live:
    """Move the straight logit of versicolor until it wins between the other two."""
    return Live(
        scenes.three_lines,
        bias=slider("versicolor bias", -10, 12, 1.5, 0.1),
        weight=slider("versicolor weight", -10, 10, 0, 0.1),
    )


def watch_training() -> Live:
    """Play a training run on the irises, at a chosen batch size and learning rate."""
    return Live(
        scenes.regions_in_training,
        epoch=player("epoch", scenes.EPOCHS, 10, interval=150),
        batch_size=choice("batch size B", [150, 15, 1]),
        rate=choice("learning rate η", scenes.RATES, 0.5),
    )
