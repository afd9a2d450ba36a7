"""The live figures of lecture 6, apart from the playground."""

from course_lectures.multilayer_perceptron import scenes
from course_utils.widgets.controls import choice, player, slider
from course_utils.widgets.live import Live


def xor_by_hand() -> Live:
    """Set two hidden units so that one line can solve XOR."""
    return Live(
        scenes.xor_by_hand,
        w=slider("weight w", 0, 6, 2, 0.1),
        b1=slider("bias b₁", -8, 8, 4, 0.1),
        b2=slider("bias b₂", -8, 8, 0, 0.1),
    ).record(w=[4, 6], b1=range(0, 7, 2), b2=range(-6, 1, 2))


def bend_the_plane() -> Live:
    """Watch training bend the plane until a line divides the classes."""
    return Live(
        scenes.bent_plane,
        epoch=player("epoch", scenes.EPOCHS, 60),
        data=choice("data", ["circles", "moons"]),
    )


def add_hinges() -> Live:
    """Follow a curve with more and more ReLU units."""
    return Live(scenes.sum_of_hinges, units=slider("hidden units", 1, 40, 7))
