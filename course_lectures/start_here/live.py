"""The live figures of lecture 0."""

from course_lectures.start_here import scenes
from course_utils.widgets.controls import choice, player, slider
from course_utils.widgets.live import Live


def watch_it_learn() -> Live:
    """Play the training of a line, or of a network, on two spirals."""
    return Live(
        scenes.learning_spirals,
        rounds=player("round", scenes.ROUNDS, still=scenes.ROUNDS, interval=120),
        hidden=choice("model", scenes.MODELS, scenes.MODELS["a larger network"]),
    ).record("rounds", "hidden")


def broadcasting() -> Live:
    """Add two arrays of chosen shapes, and see which is stretched."""
    shapes = [(3,), (4,), (1, 3), (4, 1), (2, 3), ()]
    return Live(
        scenes.stretched_sum,
        rows=slider("rows of A", 1, 4, 4),
        columns=slider("columns of A", 1, 4, 3),
        shape=choice("shape of B", {str(shape or "(), one number"): shape for shape in shapes}),
    ).record("shape")
