"""The live figures of lecture 10."""

from course_lectures.automatic_differentiation import scenes
from course_utils.widgets.controls import choice, slider, switch
from course_utils.widgets.live import Live


def edge_by_edge() -> Live:
    """Send adjoints back through a graph with forks, adding or overwriting."""
    return Live(
        scenes.reverse_sweep,
        step=slider("edges crossed", 0, 6, 4),
        x=slider("x", -4, 4, 3, 0.5),
        overwrite=switch("write = in place of +="),
    ).record("step", "overwrite")


def broadcast_and_back() -> Live:
    """Follow one entry of a broadcast array forward to its copies, and back to its adjoint."""
    return Live(
        scenes.copies_and_sums,
        cell=slider("cell of Z", 1, scenes.G.size, 2),
        shape=choice("shape of b", {str(shape): shape for shape in scenes.SHAPES}),
    ).record("cell", "shape")
