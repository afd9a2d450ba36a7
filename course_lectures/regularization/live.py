"""The live figures of lecture 9."""

from course_lectures.regularization import scenes
from course_utils.widgets.controls import log_slider, slider
from course_utils.widgets.live import Live


def degree_and_data() -> Live:
    """Give a polynomial more capacity or more examples, and watch it on new points."""
    return Live(
        scenes.flexibility,
        degree=slider("degree", 1, 14, 9),
        examples=slider("examples m", 15, 150, 15, 15),
    ).record("degree", examples=[30, 45, 60, 150])


def circle_and_diamond() -> Live:
    """Strengthen each penalty, and watch the optimum move across the loss."""
    return Live(scenes.touching_contours, strength=slider("strength", 0, 3, 1.2, 0.05))


def l2_against_l1() -> Live:
    """Strengthen each penalty, and watch a decision boundary and its weights."""
    return Live(scenes.boundary_and_weights, strength=log_slider("strength", 10**-3.5, 1, 0.01))
