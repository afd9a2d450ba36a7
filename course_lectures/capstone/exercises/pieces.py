"""The six pieces of a network, from the lecture's cells, and small problems to try them on."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np

from course_utils.arrays import Array
from course_utils.exercises.code import answer_to

Layers = list[tuple[Array, Array]]

init_layers = answer_to("init_layers", pairwise=pairwise)
forward_pass = answer_to("forward_pass")
loss_and_error = answer_to("loss_and_error")
backward_pass = answer_to("backward_pass")
train_step = answer_to("train_step")
train_loop = answer_to("train_loop")


def _problem(m: int, *sizes: int) -> tuple[Layers, Array, Array]:
    """Layers, X (m, n) and labels (m,), in short decimals. The last class has no example."""
    rng = np.random.default_rng(m)
    layers = [
        (rng.normal(size=(n_out, n_in)).round(1), rng.normal(size=n_out).round(2))
        for n_in, n_out in pairwise(sizes)
    ]
    return layers, rng.normal(size=(m, sizes[0])).round(1), np.arange(m) % (sizes[-1] - 1)


PROBLEMS = [_problem(5, 2, 4, 3), _problem(4, 4, 4, 4, 4), _problem(7, 2, 6, 5, 4, 3)]
NO_HIDDEN_LAYER = _problem(2, 3, 3)
PARTS = SimpleNamespace(forward=forward_pass, loss=loss_and_error, backward=backward_pass)
# Other functions of the same forms, so that a step which does not call its `parts` is seen.
OTHER_PARTS = SimpleNamespace(
    forward=lambda layers, X: forward_pass(layers, X / 2),
    loss=lambda logits, y: loss_and_error(logits / 2, y),
    backward=lambda layers, activations, error: backward_pass(layers, activations, 0.7 * error),
)
