"""The checks of pieces 2 to 5: forward, the loss, backward, and the step that joins them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_checker.diagnoses import Case
from course_lectures.capstone.exercises.pieces import (
    NO_HIDDEN_LAYER,
    OTHER_PARTS,
    PARTS,
    PROBLEMS,
    Layers,
    forward_pass,
    loss_and_error,
)
from course_utils.activations import relu, sigmoid, softmax
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, read_mistakes


def _extreme(cases: Sequence[Case]) -> bool:
    return all(abs(case.trial.arguments["logits"]).max() > 100 for case in cases)


def _overflows(cases: Sequence[Case]) -> bool:
    """Only the row of large logits is lost."""
    _, (ordinary, large) = cases[0].actual
    return _extreme(cases) and bool(np.isfinite(ordinary).all() and np.isnan(large).any())


def _underflows(cases: Sequence[Case]) -> bool:
    """Only a batch with a row of very negative logits is lost."""
    return all(
        case.trial.arguments["logits"].max(axis=1).min() < -100 and not np.isfinite(case.actual[0])
        for case in cases
        if not case.right
    )


def _takes_log_of_zero(cases: Sequence[Case]) -> bool:
    loss, _ = cases[-1].actual
    return _extreme(cases) and cases[0].right and not np.isfinite(loss)


def _capped(cases: Sequence[Case]) -> bool:
    """The error is right, and the loss is a little too low, or far too low at the extremes."""
    gaps = []
    for case in cases:
        (loss, error), (right_loss, right_error) = case.actual, case.expected
        if not (loss > 0 and np.allclose(error, right_error)):
            return False
        gaps.append(right_loss - loss)
    return all(0 <= gap < 1e-2 for gap in gaps) or (_extreme(cases) and max(gaps) > 1)


def _backward_probe(layers: Layers, X: Array, y: Array) -> tuple[Layers, list[Array], Array]:
    activations = forward_pass(layers, X)
    return layers, activations, loss_and_error(activations[-1] / 5, y)[1].round(2)


def _penalty(layers: Layers, l2: float) -> Any:
    return l2 / 2 * sum(np.sum(W**2) for W, _ in layers)


FORWARD_PASS = CodeExercise(
    name="forward_pass",
    uses={"relu": relu, "sigmoid": sigmoid, "softmax": softmax},
    also_right=["np.maximum($Z, 0) -> $Z * ($Z > 0)", "$A @ W.T -> (W @ $A.T).T"],
    probes=[(layers, X) for layers, X, _ in PROBLEMS],
    extremes=[NO_HIDDEN_LAYER[:2]],
    returns=["list of activations"],
    hints=[
        "Start a list with X. Each layer reads the list's last item, and appends one.",
        "Loop over `layers[:-1]` with ReLU, and treat `layers[-1]` on its own.",
    ],
    lesson="The list holds every layer's input, which is all that the backward pass will need.",
    mistakes=read_mistakes(__file__, "forward_pass.toml"),
)

LOSS_AND_ERROR = CodeExercise(
    name="loss_and_error",
    forbids_changes=True,
    also_right=["Y * log_P -> log_P[np.arange(len(y)), y]"],
    probes=[(np.tanh(forward_pass(net, X)[-1] / 4).round(1) * 2, y) for net, X, y in PROBLEMS],
    extremes=[
        (np.array([[0.0, 1, 2], [1000, 1001, 998]]), np.array([0, 2])),
        (np.array([[-800.0, -801, -799], [1, 0, 2]]), np.array([1, 1])),
        (np.array([[800.0, 0, -800], [1, 2, 3]]), np.array([1, 0])),
    ],
    returns=["loss", "error"],
    sizes=lambda logits, y: {"examples": len(y), "classes": logits.shape[1]},
    hints=[
        "Subtract each row's largest logit. Then ln p̂ is each result, minus the logarithm of the "
        "sum of its row's exponentials. Do not form p̂ first.",
        "`np.eye(K)[y]` is the one-hot Y, and `np.exp` of your logarithms gives the probabilities.",
    ],
    lesson="One number says how wrong the network is, and one array says in which direction.",
    mistakes=[
        *read_mistakes(__file__, "loss_and_error.toml"),
        Mistake(
            "overflow",
            "Large logits overflow `exp`. Subtract each row's largest logit first.",
            "logits - $largest -> logits",
            "logits - $largest -> logits && Z - np.log($sums) -> np.log(np.exp(Z) / $sums)",
            symptom=_overflows,
        ),
        Mistake(
            "negative_row_underflows",
            "A row whose logits are all far below 0 underflows. Subtract that row's largest logit, "
            "even when it is negative.",
            "logits - $largest -> logits - np.maximum($largest, 0)",
            symptom=_underflows,
        ),
        Mistake(
            "log_of_zero",
            "A tiny probability rounds to 0, and its logarithm is infinite. Get ln p̂ straight from "
            "the shifted logits, by subtracting the logarithm of the sum.",
            "Z - np.log($sums) -> np.log(np.exp(Z) / $sums)",
            symptom=_takes_log_of_zero,
        ),
        Mistake(
            "clipped",
            "Your loss is too low, as when a clip or a small ε keeps p̂ away from 0. Neither is "
            "needed if ln p̂ comes straight from the logits.",
            "Y * log_P -> Y * np.log(np.exp(log_P) + 1e-12)",
            symptom=_capped,
        ),
    ],
)

BACKWARD_PASS = CodeExercise(
    name="backward_pass",
    forbids_changes=True,
    also_right=["$back * (A > 0) -> np.where(A == 0, 0, $back)", "error.T @ A -> (A.T @ error).T"],
    probes=[_backward_probe(*problem) for problem in PROBLEMS],
    extremes=[_backward_probe(*NO_HIDDEN_LAYER)],
    returns=["list of gradients"],
    sizes=lambda layers, activations, error: {"examples": len(error)},
    hints=[
        "Go through the layers from last to first. Layer `i` had `activations[i]` as its input.",
        "At each layer, use the error for its two gradients, and only then pass it back through "
        "that layer's W. ReLU's derivative is `activations[i] > 0`.",
    ],
    lesson="One backward pass gives the gradient of every weight, at any depth.",
    mistakes=read_mistakes(__file__, "backward_pass.toml"),
)

TRAIN_STEP = CodeExercise(
    name="train_step",
    forbids_changes=True,
    uses={"penalty": _penalty, "usual": PARTS},
    also_right=["W - $step -> (1 - rate * l2) * W - rate * dW"],
    probes=[
        (*PROBLEMS[0], 0.1, 0.4, PARTS),
        (*PROBLEMS[1], 0.3, 0.05, PARTS),
        (*PROBLEMS[2], 0.02, 0.7, OTHER_PARTS),
    ],
    returns=["layers", "loss"],
    sizes=lambda layers, X, *rest: {"examples": len(X)},
    hints=[
        "Call the three parts in order. The logits are the last of the activations.",
        "`for (W, b), (dW, db) in zip(layers, gradients)` meets each layer with its gradients.",
    ],
    lesson="Forward, loss, backward, update. All of training is this, repeated.",
    mistakes=read_mistakes(__file__, "train_step.toml"),
)
