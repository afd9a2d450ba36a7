"""The exercises of lecture 7."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_checker.diagnoses import Case
from course_checker.trials import same
from course_lectures.backpropagation.exercises.whole_pass import BACKWARD, USES, backward_probe
from course_utils.activations import sigmoid, sigmoid_slope, softmax
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise


def _one_layer(units_out: int, units_in: int) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng([units_out, units_in])
    delta, W = rng.uniform(-2, 2, units_out), rng.uniform(-2, 2, (units_out, units_in))
    return delta.round(1), W.round(1), rng.uniform(-0.9, 0.9, units_in).round(2)


def _two_layers(m: int, n: int, hidden: int, K: int) -> tuple[Array, Array, Array, Array]:
    (W1, W2), (X, _), _ = backward_probe(m, n, hidden, K)
    return W1, W2, X, np.eye(K)[np.arange(m) % K]


def cubes(theta: Array) -> Any:
    return np.sum(theta**3) + theta[0] * theta[-1] ** 2


def waves(theta: Array) -> Any:
    return np.sin(theta @ np.arange(1, len(theta) + 1) / 2) + theta @ theta


def _earlier(d: Array) -> Array:
    """For a step d of h in one entry, a step of h in every entry before it."""
    return d[::-1].cumsum()[::-1] - d


def _exact(cases: Sequence[Case]) -> bool:
    """Whether the answer is the true gradient, which no h as large as the probes' gives."""
    probes = [(case.actual, *case.trial.probe) for case in cases]
    measure = NUMERICAL_GRADIENT.reference
    return all(np.allclose(g, measure(J, theta, 1e-6), atol=1e-3) for g, J, theta, _ in probes)


def _output_error(W1: Array, W2: Array, X: Array, Y: Array) -> Array:
    return (softmax(sigmoid(X @ W1.T) @ W2.T) - Y) / len(X)


TWO_LAYERS = [_two_layers(5, 2, 4, 3), _two_layers(4, 4, 4, 4), _two_layers(7, 4, 5, 3)]

HIDDEN_ERROR = CodeExercise(
    name="hidden_error",
    uses=USES,
    also_right=["W.T @ delta -> (W * delta[:, None]).sum(axis=0) && 1 - a**2 -> (1 - a) * (1 + a)"],
    probes=[_one_layer(2, 3), _one_layer(3, 3), _one_layer(3, 5), _one_layer(4, 2)],
    returns=["error"],
    sizes=lambda delta, W, a: {"units in the next layer": len(delta), "hidden units": len(a)},
    hints=[
        "First carry `delta` back through the weights. Which product has the shape of `a`?",
        "Then multiply, entry by entry, by the derivative of tanh. `a` is tanh(z) already.",
    ],
    lesson="Back through the weights, then through the activation function, in every hidden layer.",
    mistakes=[
        *read_mistakes(__file__, "hidden_error.toml"),
        Mistake(
            "wider_layer_cut_short",
            "Your result is wrong when the next layer is the wider one. Each hidden unit sums "
            "over all the entries of `delta`.",
            "W.T @ delta -> W[: len(a)].T @ delta[: len(a)]",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

CHAIN_BY_HAND = NumberExercise(
    name="hidden_weight_by_hand",
    answer=answer_to("hidden_weight_by_hand"),
    tolerance=0.0006,
    hints=[
        "The chain rule gives five factors. Write each one down before you multiply.",
        "A sigmoid's derivative is a(1 − a), so the two derivatives are 0.24 and 0.16.",
    ],
    lesson="−0.4 × 0.24 × 3 × 0.16 × 2. It is negative, so descent will raise this weight.",
    mistakes={
        "input_missing": (
            -0.4 * 0.24 * 3 * 0.16,
            "That is the derivative for the hidden pre-activation, or for its bias. One link is "
            "left: how much does the weight move that pre-activation?",
        ),
        "wrong_input": (
            -0.4 * 0.24 * 3 * 0.16 * 0.8,
            "Your last factor is the hidden unit's output. This weight multiplies x.",
        ),
        "output_weight": (
            -0.4 * 0.24 * 0.8,
            "That is the gradient of the output weight. The hidden one is two links further back.",
        ),
        "weight_missing": (
            -0.4 * 0.24 * 0.16 * 2,
            "The link from the hidden unit to the output's logit is missing. It is the weight, 3.",
        ),
        "hidden_slope_missing": (-0.4 * 0.24 * 3 * 2, "You left out the hidden unit's derivative."),
        "output_slope_missing": (
            -0.4 * 3 * 0.16 * 2,
            "You left out the output unit's derivative. Only the cross-entropy cancels it.",
        ),
        "slopes_missing": (
            -0.4 * 3 * 2,
            "Each sigmoid on the way adds its derivative as a factor.",
        ),
        "output_slope_twice": (
            -0.4 * 0.24 * 3 * 0.24 * 2,
            "You used the output unit's derivative for both units. Each has its own.",
        ),
        "hidden_slope_twice": (
            -0.4 * 0.16 * 3 * 0.16 * 2,
            "You used the hidden unit's derivative for both units. Each has its own.",
        ),
        "sigmoid_twice": (
            -0.4 * 3 * 2 * sigmoid_slope(sigmoid([0.6, 0.8])).prod(),
            "The activations have been through the sigmoid already. Its derivative is a(1 − a).",
        ),
        "added": (-0.4 + 0.24 + 3 + 0.16 + 2, "The chain rule multiplies its five factors."),
        "extra_two": (-0.8 * 0.24 * 3 * 0.16 * 2, "The ½ in the loss cancels the square's 2."),
    },
)

WRONG_GRADIENT = ChoiceExercise(
    name="training_on_a_wrong_gradient",
    answer=answer_to("training_on_a_wrong_gradient"),
    hints=[
        "Does any error signal change its sign? If the flowers' terms add up to 0 with the "
        "factor, do they still add up to 0 without it?"
    ],
    lesson="A wrong gradient that points roughly downhill still learns, and so the bug hides.",
    wrong={
        "a": (
            "expects_a_crash",
            "The derivative has the same shape as the error that it multiplies, so every shape "
            "still fits. NumPy has nothing to object to.",
        ),
        "b": (
            "expects_climbing",
            "The derivative is positive, so no error signal changes sign without it. And the "
            "output layer's gradient is still exactly right.",
        ),
        "c": (
            "slope_as_a_rate",
            "That would be so if the derivative were one constant. But it differs from flower to "
            "flower, so leaving it out changes the direction of their sum, and where it is zero.",
        ),
    },
)

NUMERICAL_GRADIENT: CodeExercise = CodeExercise(
    name="central_differences",
    forbids_changes=True,
    uses={"earlier": _earlier},
    also_right=["$change / (2 * h) -> 0.5 * $change / h"],
    # Sums of powers of two are exact, so changing θ in place and putting it back is not flagged.
    probes=[
        (cubes, np.array([1.0, -2.0]), 0.25),
        (waves, np.array([0.5, 1.5, -1.0]), 0.125),
        (cubes, np.array([2.0, 0.0, -0.5, 1.0, 0.75]), 0.0625),
        (waves, np.array([0.5, -1.0, 0.5]), 0.25),
    ],
    returns=["gradient"],
    sizes=lambda J, theta, h: {"parameters": len(theta)},
    hints=[
        "For each i, you need a vector that is h in place i and 0 elsewhere.",
        "The rows of `h * np.eye(len(theta))` are those vectors. Call J twice for each.",
    ],
    lesson="Slow and simple, and it shares no code with backpropagation: just what a test needs.",
    mistakes=[
        *read_mistakes(__file__, "central_differences.toml"),
        Mistake(
            "equal_entries_confused",
            "Your result is wrong when two entries of θ are equal. Choose the entry to move by "
            "its position, and not by its value.",
            "np.eye(len(theta)) -> np.equal.outer(theta, theta)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
        Mistake(
            "entries_skipped",
            "Some entries are never filled in. Check the ends of your loop, and that the `return` "
            "is outside it.",
            "return $gradient -> return $gradient * (np.arange(len(theta)) > 0)",
            symptom=lambda cases: all(
                np.any(c.actual) and same(c.actual, c.expected * np.not_equal(c.actual, 0), 0)
                for c in cases
            ),
        ),
        Mistake(
            "setting_typed_in",
            "Your derivatives are not measured with the `h` that was passed in.",
            "nudges = $steps -> h = 1e-5; nudges = $steps",
            symptom=_exact,
        ),
    ],
)

DERIVATIVE_BUG = CodeExercise(
    name="two_layer_gradients",
    uses=USES,
    also_right=["1 - A1 -> sigmoid(-X @ W1.T)"],
    probes=TWO_LAYERS,
    returns=["dW1", "dW2"],
    sizes=lambda W1, W2, X, Y: {"examples": len(X)},
    hints=[
        "Layer 2 passes, so `A1` and `delta2` are right. What does only layer 1 use?",
        "σ′(z) = σ(z)(1 − σ(z)). Is `A1` a pre-activation, or has it been through σ already?",
    ],
    lesson="The sigmoid was applied twice. Keep track of whether a name holds z or σ(z).",
    mistakes=read_mistakes(__file__, "two_layer_gradients.toml"),
)

ORDER_BUG = CodeExercise(
    name="two_layer_step",
    forbids_changes=True,
    uses=USES | {"error": _output_error, "sigmoid_slope": sigmoid_slope},
    also_right=["return $V1, W2 - $step -> W2 = W2 - $step; return $V1, W2"],
    probes=[(*probe, eta) for probe, eta in zip(TWO_LAYERS, (0.5, 2.0, 0.1), strict=True)],
    returns=["W1", "W2"],
    sizes=lambda W1, W2, X, Y, eta: {"examples": len(X)},
    hints=[
        "Every line is a right formula. Think about their order.",
        "Which `W2` made the prediction, and which `W2` does the error signal go back through?",
    ],
    lesson="Find every gradient first, and only then update the weights.",
    mistakes=read_mistakes(__file__, "two_layer_step.toml"),
)

EXERCISES: list[Exercise] = [
    HIDDEN_ERROR,
    CHAIN_BY_HAND,
    BACKWARD,
    WRONG_GRADIENT,
    NUMERICAL_GRADIENT,
    DERIVATIVE_BUG,
    ORDER_BUG,
]
