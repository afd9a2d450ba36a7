"""The backward pass, for any depth."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from course_checker.diagnoses import Case
from course_checker.trials import same
from course_utils.activations import sigmoid, sigmoid_slope, softmax
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, read_mistakes

USES = {"sigmoid": sigmoid, "softmax": softmax, "slope": sigmoid_slope}  # slope(a) is a(1 − a)


def backward_probe(m: int, *sizes: int) -> tuple[list[Array], list[Array], Array]:
    """Weights, each layer's input from a real forward pass, and an output error."""
    rng = np.random.default_rng([m, *sizes])
    weights = [rng.uniform(-2, 2, (n_out, n_in)).round(1) for n_in, n_out in pairwise(sizes)]
    activations = [rng.uniform(-2, 2, (m, sizes[0])).round(1)]
    for W in weights[:-1]:
        activations.append(sigmoid(activations[-1] @ W.T + 0.3))
    return weights, activations, rng.uniform(-1, 1, (m, sizes[-1])).round(2)


def _in_any_layers(mistake: Mistake) -> Mistake:
    """Many people do the last layer before their loop, and so slip only there, or only in it."""
    edits = []
    for edit in map(str, mistake.versions):
        old, news = edit.split(" -> ")
        edits += [edit] + [
            f"{old} -> {new} if delta {test} output_error else {old}"
            for new in news.split(" | ")
            for test in ("is", "is not")
        ]
    return Mistake(mistake.name, mistake.advice, *edits)


def _with_any_constant(name: str, advice: str, edit: str) -> Mistake:
    """A mistake whose edit holds a constant `{c}`. The last hidden layer's gradient is linear in
    c, and right when c is 0, which gives c away."""

    def fits(case: Case) -> bool:
        def made(c: float) -> Any:
            return BACKWARD.functions([edit.format(c=c)])[0](*case.trial.probe)

        c = 0.0
        if len(case.expected[0]) > 1:
            right = case.expected[0][-2]
            per_unit, shift = made(1)[0][-2] - right, case.actual[0][-2] - right
            c = np.vdot(shift, per_unit) / np.vdot(per_unit, per_unit)
        return same(case.actual, made(c), case.expected)

    return Mistake(name, advice, edit.format(c=0.1), symptom=lambda cases: all(map(fits, cases)))


def _only_layers(filled: slice, empty: slice) -> Callable[[Sequence[Case]], bool]:
    """A symptom: the `filled` layers are right, and the others are absent or placeholders."""

    def holds(got: list[Any], wanted: list[Array]) -> bool:
        if len(got) != len(wanted):
            return same(got, wanted[filled], wanted[filled])
        blank = all(item is None or not np.any(item) for item in got[empty])
        return blank and same(got[filled], wanted[filled], wanted[filled])

    return lambda cases: all(
        holds(list(got), wanted)
        for case in cases[1:]
        for got, wanted in zip(case.actual, case.expected, strict=True)
    )


def _has_placeholders(cases: Sequence[Case]) -> bool:
    """A symptom: every gradient is either right, or still None or zeros."""
    return all(
        item is None or not np.any(item) or same(item, right, right)
        for case in cases
        for got, wanted in zip(case.actual, case.expected, strict=True)
        for item, right in zip(got, wanted, strict=True)
    )


BACKWARD: CodeExercise = CodeExercise(
    name="backward",
    forbids_changes=True,
    uses=USES,
    also_right=["layer > 0 -> True", "delta.T @ A -> sum(map(np.outer, delta, A))"],
    probes=[
        backward_probe(4, 3, 2),
        backward_probe(5, 2, 4, 3),
        backward_probe(4, 4, 4, 4, 4),  # all square, so that a wrong shape shows in the values
        backward_probe(7, 4, 5, 3, 2),
        backward_probe(3, 2, 4, 5, 2, 1),
    ],
    returns=["weight_gradients", "bias_gradients"],
    sizes=lambda weights, activations, error: {"examples": len(error), "layers": len(weights)},
    hints=[
        "Keep one variable, `delta`, that starts as `output_error`. Go through the layers with "
        "`reversed(range(len(weights)))`.",
        "In each turn, first record the two gradients: Δᵀ times `activations[layer]`, and the sum "
        "of the rows of Δ. `insert(0, ...)` puts each at the front of its list.",
        "Then pass `delta` back: through `weights[layer]`, and then times the sigmoid's "
        "derivative A(1 − A), with the same A = `activations[layer]`.",
    ],
    lesson="That is backpropagation, for any number of layers.",
    mistakes=[
        *read_mistakes(__file__, "backward.toml"),
        *map(_in_any_layers, read_mistakes(__file__, "backward_any_layer.toml")),
        _with_any_constant(
            "scaled_each_layer",
            "The error signal is scaled by a constant each time that it is passed back. No "
            "learning rate or other number belongs in that line.",
            "delta @ $W -> (1 + {c}) * delta @ $W",
        ),
        _with_any_constant(
            "updated_in_mid_pass",
            "You update a layer's weights and then pass the error back through the new ones. "
            "Every gradient belongs to the old weights, and `backward` should change none of them.",
            "weights[layer] -> weights[layer] - {c} * weight_gradients[0]",
        ),
        Mistake(
            "first_layer_skipped",
            "Your loop stops before the first layer, whose index is 0. Remember that `range` "
            "leaves out its end.",
            "range($L) -> range(1, $L)",
            symptom=_only_layers(slice(1, None), slice(1)),
        ),
        Mistake(
            "last_layer_only",
            "Only the last layer has its gradients. Is the `return` inside the loop, or does the "
            "loop never run? A `range` that counts down needs a step of −1.",
            "reversed($layers) -> $layers[-1:]",
            symptom=_only_layers(slice(-1, None), slice(-1)),
        ),
        Mistake(
            "gradient_not_stored",
            "Some places in your lists still hold what you filled them with at the start. Store "
            "both gradients for every layer, the last one included.",
            "return $dW, $db -> return [*$dW[:-1], None], [*$db[:-1], None]",
            "delta.sum(axis=0) -> np.zeros(delta.shape[1])",
            symptom=_has_placeholders,
        ),
        Mistake(
            "pairs_for_lists",
            "You give one pair a layer. Return two lists: all the weight gradients, and then all "
            "the bias gradients.",
            "return $dW, $db -> return list(zip($dW, $db))",
            symptom=lambda cases: all(
                same(list(zip(*c.actual, strict=True)), c.expected, c.expected) for c in cases
            ),
        ),
    ],
)
