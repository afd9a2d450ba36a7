"""The live figures of lecture 11."""

from course_lectures.capstone import scenes
from course_utils.network import Network
from course_utils.widgets.controls import player, slider
from course_utils.widgets.live import Live


def first_steps() -> Live:
    """Step through the start of training, and watch the network make up its mind."""
    return Live(
        scenes.learning_to_read,
        step=player("step", scenes.STEPS, 30),
        digit=slider("which digit", 0, 29, 2),
    )


def disturb_a_digit(network: Network | None = None) -> Live:
    """Move and speckle the digits under `network`, or under a newly trained one."""
    return Live(
        lambda: scenes.disturbed_digits(network),
        right=slider("move right", -2, 2, 1, 0.1),
        down=slider("move down", -2, 2, 0, 0.1),
        noise=slider("noise", 0, 1, 0, 0.05),
        digit=slider("which digit", 0, 29, 28),
    ).record("noise", right=[0])
