"""The check of piece 1, the starting weights."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from course_checker.trials import Function
from course_utils.exercises.code import RandomExercise, read_mistakes

SPREADS: dict[str | None, list[Callable[[int, int], float]]] = {
    None: [lambda n_in, n_out: np.sqrt(2 / n_in)],
    "variance_as_deviation": [lambda n_in, n_out: 2 / n_in, lambda n_in, n_out: 1 / n_in],
    "factor_of_two": [lambda n_in, n_out: n_in**-0.5, lambda n_in, n_out: 2 / np.sqrt(n_in)],
    "root_misplaced": [lambda n_in, n_out: np.sqrt(2) / n_in],
    "scaled_by_outputs": [lambda n_in, n_out: np.sqrt(2 / n_out)],
    "glorot": [lambda n_in, n_out: np.sqrt(2 / (n_in + n_out))],
    "scale_inverted": [
        lambda n_in, n_out: np.sqrt(n_in / 2),
        lambda n_in, n_out: np.sqrt(2 * n_in),
    ],
}
# Sizes that all differ, sizes that repeat, and no hidden layer.
SIZES = [[200, 40, 90, 130], [70, 90, 70, 70], [80, 60]]


def _judge_init(answer: Function, sizes: list[int]) -> str | None:
    shapes = list(pairwise(sizes))
    layers, again, other = (answer(sizes, np.random.default_rng(seed)) for seed in (1, 1, 2))
    if len(layers) != len(shapes) or any(len(layer) != 2 for layer in layers):
        return "not_one_pair_a_layer"
    weights, biases = ([np.asarray(layer[i], dtype=float) for layer in layers] for i in (0, 1))
    if all(W.ndim == 1 for W in weights):
        return "not_one_pair_a_layer"
    if [W.shape for W in weights] != [shape[::-1] for shape in shapes]:
        return "weight_shape"
    if [b.shape for b in biases] != [(n_out,) for _, n_out in shapes]:
        return "bias_shape"
    if any(np.ptp(W) == 0 for W in weights):
        return "equal_weights"
    if any(abs(W.mean()) > 0.1 * W.std() for W in weights):
        return "not_centred"
    measured = [W.std() for W in weights]
    fitting = (
        name
        for name, spreads in SPREADS.items()
        if any(np.allclose(measured, [s(*n) for n in shapes], rtol=0.06, atol=0) for s in spreads)
    )
    if fault := next(fitting, "wrong_spread"):
        return fault
    if any(np.abs(W).max() < 2.6 * W.std() for W in weights):  # of thousands, dozens lie beyond
        return "not_normal"
    if any(b.any() for b in biases):
        return "biases_not_zero"
    repeats = all(np.array_equal(W, V) for W, (V, _) in zip(weights, again, strict=True))
    differs = all(np.any(W != V) for W, (V, _) in zip(weights, other, strict=True))
    return None if repeats and differs else "rng_unused"


INIT_LAYERS = RandomExercise(
    name="init_layers",
    uses={"pairwise": pairwise},
    judge=lambda answer: next(filter(None, (_judge_init(answer, s) for s in SIZES)), None),
    also_right=["rng.normal(0, $std, $shape) -> rng.standard_normal((n_in, n_out)).T * $std"],
    hints=[
        "`pairwise([64, 32, 10])` gives (64, 32) and then (32, 10): each layer's units in and out.",
        "`rng.normal(0, std, shape)` takes the standard deviation, the root of the variance.",
    ],
    lesson="The units all differ, and the signal will keep its size from layer to layer.",
    mistakes=read_mistakes(__file__, "init_layers.toml"),
)
