"""The live figures of lecture 15."""

from course_lectures.pytorch import scenes
from course_lectures.pytorch.experiments import PORTS
from course_utils.widgets.controls import choice, log_slider, slider
from course_utils.widgets.live import Live


def two_runs() -> Live:
    """Train in NumPy and in PyTorch side by side, and watch the parameters move apart."""
    return Live(
        scenes.two_runs,
        rate=log_slider("learning rate", 0.01, 10**0.25, 0.1),
        port=choice("the port", PORTS),
    ).record("port", rate=[0.01, 0.5, 1, 1.5])


def softmax_twice() -> Live:
    """One example's loss and gradient, with and without a second softmax."""
    return Live(
        scenes.softmax_twice,
        logit=slider("true class's logit", -6, 14, -3, 0.1),
        K=choice("classes", [2, 10, 26, 100, 1000], 10),
    ).record(logit=range(-6, 15), K=[2, 1000])


def slide_a_kernel() -> Live:
    """Move a kernel over a digit, and the digit under the kernel."""
    return Live(
        scenes.convolution,
        position=slider("position", 0, 63, 25),
        right=slider("move the digit", -1, 1, 0),
        kernel=choice("kernel", list(scenes.KERNELS)),
    ).record("kernel", "right")
