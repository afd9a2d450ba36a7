"""The problem set of lecture 15."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_checker.trials import Function
from course_lectures.pytorch.exercises.models import USES, F, build, problem, torch
from course_utils.exercises.code import Target, TargetExercise, general
from course_utils.exercises.kinds import DerivationExercise, Exercise, ProofExercise

NEVER_CLEARED = DerivationExercise(
    name="never_cleared",
    question="w_t",
    indices={"t j": "T"},
    symbols={"eta": "positive", "g": "real"},
    given=["w_0 = 0", "w_t = w_{t-1} - eta g t"],
    in_terms_of=["eta", "g", "t"],
    without=["sum"],
    hints=["What does `.grad` hold at step j?", "Add up the steps. What is 1 + 2 + ... + t?"],
    lesson="The distance grows with the square of the time, as for a ball with no friction.",
    mistakes={
        "cleared": ("-eta g t", "That is the last step alone. Add up all the steps."),
        "one_step_short": ("-eta g t (t - 1) / 2", "Step 1 already uses one gradient."),
    },
)

MODULE_USED_TWICE = DerivationExercise(
    name="module_used_twice",
    question="dl/dw",
    symbols={"w x y": "real"},
    given=["a = tanh(w x)", "y_hat = tanh(w a)", "l = (y_hat - y)^2 / 2"],
    in_terms_of=["w", "x", "y", "a", "y_hat"],
    without=["tanh"],
    hints=["The derivative of tanh is 1 − tanh².", "In w·a, both factors depend on w."],
    lesson="A parameter gets one term for each place where it is used.",
    mistakes={
        "second_use_only": (
            "(y_hat - y) (1 - y_hat^2) a",
            "That is the second use of w. It also changes a.",
        ),
        "first_use_only": (
            "(y_hat - y) (1 - y_hat^2) w (1 - a^2) x",
            "That is the first use of w, through a. It also multiplies a directly.",
        ),
    },
)

SAFE_TO_DETACH = ProofExercise(
    name="safe_to_detach",
    points={
        "lost_term": "z reaches f directly, and also through s. Detaching cuts one of these paths.",
        "independent_of_s": "Equal values are not enough: both programs give the right value of f.",
        "counter_example": "One z settles (b), once you have worked out both gradients.",
    },
    hints=[
        "Treat s as a second argument of f, and write the chain rule for both paths.",
        "In (a), take e⁻ˢ out of the sum. In (b), two entries are enough.",
    ],
    lesson="`detach` never changes a value, so only a test of the gradient can show its misuse.",
)


def _largest_gap(yours: Any, expected: Any) -> float:
    same_shape = np.shape(yours) == np.shape(expected)
    return float(np.abs(np.asarray(yours) - np.asarray(expected)).max()) if same_shape else np.inf


class SharedModel:
    """Hands the checker's own model to an answer, whose arguments are otherwise copied."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def __deepcopy__(self, memo: object) -> Any:
        return self.model


def _gradient(model: Any) -> Any:
    parts = [torch.zeros_like(p) if p.grad is None else p.grad for p in model.parameters()]
    return torch.cat([part.ravel() for part in parts])


class Passes:
    """Watches a layer's calls: their rows, and how many later calls each backward pass awaited."""

    def __init__(self, layer: Any) -> None:
        self.rows: list[int] = []
        self.waits: list[int] = []
        layer.register_forward_hook(self._note)

    def _note(self, layer: Any, given: Any, output: Any) -> None:
        self.rows.append(len(output))
        calls = len(self.rows)
        if output.requires_grad:
            output.register_hook(lambda gradient: self.waits.append(len(self.rows) - calls))


def _measure_accumulation(accumulate: Function) -> Iterator[Target]:
    layers, X, y = problem(14, 3, 5, 4)
    for case, unlabelled in (("a few labels missing", [1, 2, 9]), ("many missing", range(3, 9))):
        inputs, classes, model = torch.tensor(X), torch.tensor(y), build(layers)
        classes[list(unlabelled)] = -100
        loss = F.cross_entropy(model(inputs), classes)
        loss.backward()  # and it stays in .grad, for the answer to clear
        expected = _gradient(model)
        passes = Passes(model[0])
        returned = torch.as_tensor(accumulate(SharedModel(model), inputs, classes, 4), dtype=float)
        yield Target(
            "too_many_rows",
            f"{case}, most rows in one call, with size 4",
            max(passes.rows, default=0),
            "Give the model one part at a time.",
            at_most=4,
        )
        yield Target(
            "graphs_kept",
            f"{case}, most other calls before a part's backward pass",
            max(passes.waits, default=0),
            "A part's graph stays in memory until its backward pass. When does that pass run?",
            at_most=0,
        )
        yield Target(
            "wrong_loss",
            f"{case}, error of the loss",
            abs(returned.item() - loss.item()),
            "Write the whole batch's mean as a sum over the parts. Try a part with no labels.",
            at_most=1e-9,
        )
        yield Target(
            "wrong_gradient",
            f"{case}, largest error of the gradient",
            _largest_gap(_gradient(model), expected),
            "Follow one `.grad` through the function. What does it hold after each part?",
            at_most=1e-9,
        )


ACCUMULATE = TargetExercise(
    name="accumulate_with_missing_labels",
    uses=USES,
    measure=_measure_accumulation,
    allows=["torch"],
    also_right=["y != -100 -> y >= 0"],
    hints=[
        "In the whole batch's loss, what is the weight of one labelled example?",
        '`F.cross_entropy(..., reduction="sum")` adds up the losses of the labelled examples.',
    ],
    lesson="Add up sums, and divide once. A mean of means is right only for equal parts.",
    mistakes=[
        general("too_many_rows", "size -> len(X)"),
        general(
            "graphs_kept",
            "loss.backward() -> None && loss.item() -> loss"
            " && return total -> return (total.backward(), total.item())[1]",
        ),
        general("wrong_loss", "(y != -100).sum() -> len(y)", "'sum' -> 'mean'"),
        general(
            "wrong_gradient",
            "model.zero_grad() -> None",
            "loss.backward() -> (model.zero_grad(), loss.backward())",
        ),
    ],
)


def _measure_backward(backward: Function) -> Iterator[Target]:
    rng = np.random.default_rng(15)
    for stride, padding, kernel in [(1, 0, (3, 3)), (1, 1, (3, 2)), (2, 1, (3, 3)), (3, 2, (2, 4))]:
        X, W = rng.normal(size=(2, 3, 6, 7)), rng.normal(size=(4, 3, *kernel))
        leaves = [torch.tensor(array, requires_grad=True) for array in (X, W)]
        Z = F.conv2d(*leaves, stride=stride, padding=padding)
        error = rng.normal(size=Z.shape)
        Z.backward(torch.tensor(error))
        dX, dW = backward(X, W, error, stride, padding)
        yield Target(
            "wrong_shape",
            f"stride {stride}, padding {padding}, results of the wrong shape",
            (np.shape(dX) != X.shape) + (np.shape(dW) != W.shape),
            "Return the gradient for X and then that for W, each shaped like its array.",
            at_most=0,
        )
        for name, yours, leaf in (("W", dW, leaves[1]), ("X", dX, leaves[0])):
            yield Target(
                f"wrong_for_{name}",
                f"stride {stride}, padding {padding}, largest error for {name}",
                _largest_gap(yours, leaf.grad),
                "Try an `error` with only one entry that is not 0. Which pixels and weights made "
                "that output?",
                at_most=1e-9,
            )


CONV_BACKWARD = TargetExercise(
    name="conv_backward",
    uses=USES,
    measure=_measure_backward,
    also_right=["np.tensordot(delta, W, axes=1) -> np.einsum('mk,kcrs->mcrs', delta, W)"],
    hints=[
        "Pad X first. Output (i, j) comes from the window whose corner is (i·stride, j·stride).",
        "At one position this is a linear layer, with the window as its input. Loop over the "
        "positions, and add up both of its gradients.",
        "Collect the gradient for the padded X, and cut off the border at the end.",
    ],
    lesson="A convolution is one linear layer, used at many positions.",
    mistakes=[
        general("ready_made", "np.zeros(W.shape) -> torch.zeros(W.shape).double().numpy()"),
        general("wrong_for_W", "stride -> 1", "dW += $term -> dW = $term"),
        general(
            "wrong_for_X",
            "np.tensordot(delta, W, axes=1) -> np.tensordot(delta, W[..., ::-1], axes=1)",
            "slice(padding, padding + $n) -> slice(0, $n)",
        ),
        general("wrong_shape", "return $dX, dW -> return d_padded, dW"),
    ],
)

EXERCISES: list[Exercise] = [
    NEVER_CLEARED,
    MODULE_USED_TWICE,
    SAFE_TO_DETACH,
    ACCUMULATE,
    CONV_BACKWARD,
]
