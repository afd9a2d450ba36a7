"""The exercises of lecture 14."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from course_checker.trials import Function
from course_utils.arrays import Array
from course_utils.autodiff import Tensor
from course_utils.exercises.code import CodeExercise, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

EPS = 1e-5
SHAPES = [(3, 4), (5, 3), (4, 4), (6, 7)]
rng = np.random.default_rng(14)


def _normal(*shape: int) -> Array:
    return rng.normal(0.3, 1.5, shape).round(1)


def _positive(n: int) -> Array:
    return rng.uniform(0.5, 2.5, n).round(1)


# The notebook's functions again, with NumPy alone.
ndtr = np.vectorize(lambda z: math.erfc(-z / math.sqrt(2)) / 2, otypes=[float])


def linear(A: Tensor, layer: Any) -> Tensor:
    return A @ layer.W.T + layer.b


def layer_norm(Z: Tensor, layer: Any) -> Tensor:
    centred = Z - Z.mean(1, keepdims=True)
    return centred / ((centred**2).mean(1, keepdims=True) + EPS).sqrt() * layer.gamma + layer.beta


def gelu(Z: Tensor) -> Tensor:
    z = Z.value
    slope = ndtr(z) + z * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return Tensor(z * ndtr(z), "gelu", (Z, lambda G: G * slope))


def _layer(n_in: int, n_out: int) -> dict[str, Array]:
    W, b = _normal(n_out, n_in) / 2, _normal(n_out)
    return {"W": W, "b": b, "gamma": _positive(n_in), "beta": _normal(n_in)}


def _on_tensors(answer: Function, Z: Array, up: dict[str, Array], down: dict[str, Array]) -> Any:
    """The block's output, and the gradient of its sum with respect to Z."""
    layers = [SimpleNamespace(**{k: Tensor(v) for k, v in x.items()}) for x in (up, down)]
    output = answer(source := Tensor(Z), *layers)
    if not isinstance(output, Tensor):
        return output
    output.sum().backward()
    return output.value, source.grad


DEEPER = ChoiceExercise(
    name="thirty_layers",
    answer=answer_to("thirty_layers"),
    hints=["Good weights may exist. But where does descent start, and how far must it go?"],
    lesson="Good weights may exist, and yet descent may not find them.",
    wrong={
        "a": (
            "capacity_is_enough",
            "Weights that good do exist. But we start from 28 random layers, one after another. "
            "Does anything promise that 400 steps will find those weights?",
        ),
        "b": (
            "expects_overfitting",
            "To overfit, a network must first fit its training set well. Ask whether descent can "
            "get that far, starting from 28 random layers.",
        ),
        "c": (
            "expects_identity",
            "The extra layers could copy their input. But they start as random matrices, and "
            "nothing tells them to copy.",
        ),
    },
)

MEAN_COSINE = CodeExercise(
    name="mean_cosine",
    also_right=[
        lambda Z: np.mean(
            [a @ b / np.sqrt((a @ a) * (b @ b)) for i, a in enumerate(Z) for b in Z[:i]]
        )
    ],
    probes=[(_normal(*shape),) for shape in SHAPES],
    extremes=[(np.array([[3.0, 0.0], [3.0, 0.0], [1.0, 0.0], [0.0, 2.0], [3.0, 4.0]]),)],
    returns=["mean cosine"],
    sizes=lambda Z: {"examples": len(Z), "units": Z.shape[1]},
    hints=[
        "Divide each row by its norm. One matrix product then gives every pair's cosine.",
        "The diagonal of that (B, B) matrix is all ones. How many other entries are there?",
    ],
    lesson="Near 0, the examples point in many directions. Near 1, they all point in one.",
    mistakes=read_mistakes(__file__, "mean_cosine.toml"),
)

BATCH_NORM = CodeExercise(
    name="batch_norm_forward",
    uses={"EPS": EPS},
    also_right=["np.sqrt($v) -> $v ** 0.5"],
    probes=[
        (_normal(B, n), _positive(n), _normal(n), _normal(n), _positive(n), training)
        for B, n in SHAPES
        for training in (True, False)
    ],
    returns=["output", "running mean", "running variance"],
    sizes=lambda Z, *rest: {"examples": len(Z), "units": Z.shape[1]},
    hints=[
        "First choose which mean and variance to standardise with. The last step is the same.",
        "In training, use the batch's own statistics, and also move the running ones towards them.",
    ],
    lesson="In evaluation mode, an example's output no longer depends on the rest of its batch.",
    mistakes=read_mistakes(__file__, "batch_norm_forward.toml"),
)

LAYER_NORM = CodeExercise(
    name="layer_norm_backward",
    uses={"EPS": EPS},
    also_right=["G.sum(axis=0) -> np.ones(len(G)) @ G"],
    probes=[(_normal(B, n), _normal(B, n), _positive(n)) for B, n in SHAPES],
    returns=["G_Z", "G_gamma", "G_beta"],
    sizes=lambda G, Z, gamma: {"examples": len(Z), "units": Z.shape[1]},
    hints=[
        "Go back through γ ẑ + β first. γ and β were broadcast over the examples.",
        "The adjoint of Ẑ is G times γ. Put that into (14.8), with every mean taken along a row.",
    ],
    lesson="The means run along each row, but γ and β collect their gradients down each column.",
    mistakes=read_mistakes(__file__, "layer_norm_backward.toml"),
)

GROWTH = NumberExercise(
    name="shortcut_growth",
    answer=answer_to("shortcut_growth"),
    hints=[
        "The mean squares of uncorrelated terms add. What does one block do to the mean square?",
        "Each block doubles the mean square. The RMS is its square root.",
    ],
    lesson="Each block doubles the mean square, so 28 of them multiply the RMS by 2¹⁴.",
    mistakes={
        "mean_square": (2.0**28, "That is the factor for the mean square. Take its root."),
        "sum_for_product": (29**0.5, "Each branch is as large as its own input, which has grown."),
        "unchanged": (1, "The branch alone keeps the size. But we add the input to it."),
    },
)

GELU_SLOPE = CodeExercise(
    name="gelu_slope",
    uses={"ndtr": ndtr},
    also_right=["np.exp(-(z**2) / 2) -> np.exp(-0.5 * z * z)"],
    probes=[(np.array([-1.0, 0.5, 2.0]),), (_normal(5),), (_normal(2, 4),)],
    returns=["derivative"],
    hints=["Use the product rule.", "The derivative of Φ is the density of the standard normal."],
    lesson="The derivative is ½ at 0, and is slightly negative to the left of −0.75.",
    mistakes=read_mistakes(__file__, "gelu_slope.toml"),
)

CLIP = CodeExercise(
    name="clip_by_norm",
    also_right=["limit / max(norm, limit) -> (limit / norm if norm > limit else 1)"],
    probes=[
        (np.array([[3.0, 0.0]]), np.array([4.0]), 1.0),
        (np.array([[0.3, -0.1], [0.2, 0.4]]), np.array([0.1, -0.2]), 2.0),
        (_normal(3, 4), _normal(3), 2.5),
        (np.array([[1.2, -0.9]]), np.array([1.6]), 2.0),
        (np.array([[1.0, -2.0, 0.5], [0.5, 1.5, -1.0]]), np.array([-1.0, 2.0]), 5.0),
        (np.array([[0.4, -0.2], [0.1, 0.3]]), np.array([-0.3, 0.2]), 0.5),
    ],
    extremes=[
        (np.zeros((2, 3)), np.zeros(2), 1.0),
        (np.array([[3.0, -4.0]]), np.zeros(1), 2.0),
        (np.zeros((1, 2)), np.array([-4.0]), 2.0),
        (np.array([[3.0, 0.0]]), np.array([4.0]), 5.0),  # exactly at the limit
    ],
    returns=["G_W", "G_b"],
    hints=[
        "Does the code keep the direction of the whole gradient? Try G_W = [[3, 0]], G_b = [4].",
        "Find one norm, from the entries of both arrays, and multiply both by one factor.",
    ],
    lesson="One factor for all the parameters shortens the gradient and keeps its direction.",
    mistakes=read_mistakes(__file__, "clip_by_norm.toml"),
)

MLP_BLOCK = CodeExercise(
    name="transformer_mlp_block",
    uses={"linear": linear, "layer_norm": layer_norm, "gelu": gelu, "Tensor": Tensor},
    also_right=["Z + $branch -> $branch + Z"],
    probes=[(_normal(B, n), _layer(n, 2 * n), _layer(2 * n, n)) for B, n in SHAPES[:3]],
    drive=_on_tensors,
    returns=["output", "gradient with respect to Z"],
    hints=[
        "Read `forward` from the inside out. Each PyTorch module is one of our three functions.",
        "Start with `layer_norm(Z, up)`. What is added at the end: Z, or its normalised copy?",
    ],
    lesson="Normalise, widen, apply GELU, narrow, and add the result to the untouched input.",
    mistakes=read_mistakes(__file__, "transformer_mlp_block.toml"),
)

EXERCISES: list[Exercise] = [
    DEEPER,
    MEAN_COSINE,
    BATCH_NORM,
    LAYER_NORM,
    GROWTH,
    GELU_SLOPE,
    CLIP,
    MLP_BLOCK,
]
