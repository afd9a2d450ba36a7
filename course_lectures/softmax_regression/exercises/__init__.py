"""The exercises of lecture 5."""

import numpy as np

from course_lectures.common import special
from course_lectures.softmax_regression.exercises import symptoms
from course_utils import activations
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

USES = {
    "activations": activations,
    "special": special,
    "logsumexp": special.logsumexp,
    "row_sum": symptoms.row_sum,
    "row_max": lambda Z: Z.max(axis=1, keepdims=True),
}
LOGITS = np.array([2.0, 0.0, 1.0])


def _decimals(*shape: int) -> Array:
    return np.random.default_rng(shape).normal(size=shape).round(1)


def _labels(m: int, K: int) -> Array:
    return np.random.default_rng(m).permutation(np.arange(m) ** 2 // 3 % K)


def _problem(m: int, n: int, K: int) -> tuple[Array, Array, Array]:
    """Θ (K, n + 1), X (m, n + 1) with its ones, and one-hot labels (m, K)."""
    X = np.column_stack([np.ones(m), _decimals(m, n)])
    return _decimals(K, n + 1), X, np.eye(K)[_labels(m, K)]


SOFTMAX_BY_HAND = NumberExercise(
    name="softmax_by_hand",
    answer=special.softmax(LOGITS),  # unrounded, so that the tolerance is the same on both sides
    tolerance=0.006,
    hints=[
        "Take exp of each logit first. Remember that exp(0) is 1.",
        "The exponentials are 7.39, 1 and 2.72. Divide each by their total.",
    ],
    lesson="A logit that is larger by 1 makes a class 2.72 times as probable.",
    mistakes={
        "exp_missing": (
            LOGITS / LOGITS.sum(),
            "You normalised the logits themselves. Take their exponentials first.",
        ),
        "not_normalised": (np.exp(LOGITS), "These are the exponentials. Divide by their total."),
        "sigmoid_for_softmax": (
            special.expit(LOGITS),
            "You applied the sigmoid to each logit alone. Your numbers do not add up to 1.",
        ),
        "exp_of_zero": (
            special.softmax([2, -np.inf, 1]),
            "A logit of 0 still gets some probability, because exp(0) is 1.",
        ),
        "zeroth_term": (
            np.exp(LOGITS) / (1 + np.exp(LOGITS).sum()),
            "Your total has an extra 1, as the sigmoid's has. Here each class gives one term.",
        ),
        "exponent_sign": (
            special.softmax(-LOGITS),
            "Your largest logit has the lowest probability. Softmax uses exp(z), not exp(−z).",
        ),
        "exp_of_sum": (
            np.exp(LOGITS - LOGITS.sum()),
            "You divided by exp(2 + 0 + 1). Take the exponentials first, and then add.",
        ),
        "percentages": (100 * special.softmax(LOGITS), "Give fractions of 1, not percentages."),
    },
)

SOFTMAX = CodeExercise(
    name="softmax",
    uses=USES,
    forbids_changes=True,
    also_right=[
        lambda Z: np.exp(Z - special.logsumexp(Z, axis=-1)[:, None]),
        lambda Z: [np.exp(z - max(z)) / sum(np.exp(z - max(z))) for z in Z],
        lambda Z: 1 / np.exp(Z[:, None, :] - Z[:, :, None]).sum(axis=2),
    ],
    probes=[
        (np.array([[1.0, 2.0, 4.0], [0.5, -1.0, -2.0]]),),
        *((2 * _decimals(m, K),) for m, K in [(4, 4), (5, 2), (7, 5)]),
    ],
    extremes=[
        (np.array([[0.0, 1.0], [1000.0, 1001.0]]),),
        (np.array([[-1000.0, -1001.0, -1002.0], [3.0, 2.0, 0.0]]),),
        (np.array([[709.5, 710.0]]),),  # only just too large, so that any small shift shows
        (np.array([[740.0, 741.0]]),),  # tells a shift by a position from a larger, fixed one
        (np.array([[-1e5, 5e4, 0.0, 5e4 - 1], [900.0, -900.0, 901.0, -3000.0]]),),
        (np.array([[-2e9, -2e9 - 1, -3e9]]),),  # below any likely start for a running maximum
    ],
    returns=["table of probabilities"],
    sizes=lambda logits: {"rows": len(logits), "classes": logits.shape[1]},
    hints=[
        "There are three steps: shift each row, take `np.exp`, and divide each row by its sum.",
        "`logits.max(axis=1, keepdims=True)` is a column, (m, 1), that holds each row's maximum.",
        "The sum of the exponentials needs the same `axis` and `keepdims`.",
    ],
    lesson="Each row's largest exponential is now exactly 1, so no logit is too large or small.",
    mistakes=[
        *symptoms.OVERFLOWS,
        *read_mistakes(__file__, "softmax.toml"),
        *symptoms.OTHER_SOFTMAX_FAULTS,
    ],
)

MIDDLE_CLASS = ChoiceExercise(
    name="middle_class",
    answer=answer_to("middle_class"),
    hints=["Sketch three straight lines: one falling, one flat and one rising. Which is on top?"],
    lesson="A class need not have a large logit. Its logit need only be larger than the others.",
    wrong={
        "a": (
            "score_judged_alone",
            "A straight line cannot peak in the middle. But does it need to? The prediction "
            "depends on how each logit compares with the other two.",
        ),
        "b": (
            "softmax_bends_boundaries",
            "Softmax never changes which logit is largest, so its curves do not affect the "
            "prediction. Think about the three logits alone.",
        ),
        "c": (
            "needs_curved_feature",
            "One sigmoid would need that, since it compares its logit with 0. Here the logit is "
            "compared with two other logits, and they change with the width too.",
        ),
    },
)

SOFTMAX_LOSS = CodeExercise(
    name="softmax_loss",
    forbids_changes=True,
    uses=USES,
    also_right=[
        "true_scores -> np.diag(logits[:, labels])",
        lambda Z, c: -np.sum(np.eye(Z.shape[1])[c] * special.log_softmax(Z, axis=1)) / len(Z),
    ],
    probes=[
        (np.array([[1.0, 2.0, 4.0], [0.5, -1.0, -2.0]]), np.array([2, 1])),
        (2 * _decimals(4, 4), np.array([2, 0, 2, 1])),
        (2 * _decimals(7, 5), _labels(7, 5)),
        (np.array([[0.0, 1.5], [2.0, 2.0], [-1.0, 0.5]]), np.array([0, 1, 1])),
    ],
    extremes=[(np.array([[1000.0, 0.0, -1000.0], [-900.0, -901.0, -902.0]]), np.array([2, 0]))],
    returns=["loss"],
    sizes=lambda logits, labels: {"examples": len(logits), "classes": logits.shape[1]},
    hints=[
        "Each example has one true class. Print the shape of `true_scores`.",
        "`logits[rows, columns]` pairs two lists of indices, entry by entry. Which rows?",
    ],
    lesson="`logits[:, labels]` was (m, m): it paired every example with every label.",
    mistakes=[*read_mistakes(__file__, "softmax_loss.toml"), *symptoms.LOSS_FAULTS],
)

THROUGH_SOFTMAX = CodeExercise(
    name="through_softmax",
    uses=USES,
    also_right=["dl_dp @ jacobian -> jacobian @ dl_dp | p * (dl_dp - p @ dl_dp)"],
    probes=[
        (np.array([0.2, 0.5, 0.3]), np.array([0.0, -2.0, 0.0])),
        (np.array([0.1, 0.4, 0.3, 0.2]), np.array([1.0, -2.0, 0.5, 3.0])),
        (np.array([0.05, 0.3, 0.1, 0.15, 0.4]), _decimals(5)),
        (np.array([0.25, 0.5, 0.25]), np.array([1.0, -2.0, 3.5])),
    ],
    returns=["gradient"],
    sizes=lambda p, dl_dp: {"classes": len(p)},
    hints=[
        "Build the (K, K) Jacobian. `np.diag` and `np.outer` make its two parts.",
        "The chain rule's sum over j is a product of a vector and that matrix.",
    ],
    lesson="Every path is counted. The K results add up to 0, since a shift changes nothing.",
    mistakes=[
        *read_mistakes(__file__, "through_softmax.toml"),
        Mistake(
            "equal_probabilities_confused",
            "Your result is wrong when two classes have the same probability. The diagonal is "
            "where the positions j and k are equal, and not the values.",
            "np.diag(p) -> p * np.equal.outer(p, p)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

SOFTMAX_GRADIENT = CodeExercise(
    name="softmax_gradient",
    uses=USES,
    also_right=[
        "$errors.T @ X / len(X) -> np.mean(list(map(np.outer, $errors, X)), axis=0)",
        lambda T, X, Y: (special.softmax(T @ X.T, axis=0) - Y.T) @ X / len(Y),
    ],
    probes=[
        _problem(4, 1, 3),
        _problem(4, 3, 4),
        _problem(7, 2, 5),
        _problem(11, 4, 3),
        _problem(2, 3, 5),
    ],
    returns=["gradient"],
    sizes=lambda Theta, X, Y: {"examples": len(X), "classes": len(Theta), "columns of X": len(X.T)},
    hints=[
        "Go in steps: the logits, the probabilities, the error signals. Each has shape (m, K).",
        "The result is (K, n + 1). Which product of the error signals and X has that shape?",
    ],
    lesson="Error signal times input again, now with one row of the gradient for each class.",
    mistakes=[
        *read_mistakes(__file__, "softmax_gradient.toml"),
        Mistake(
            "longer_side_for_rows",
            "Your result is wrong when there are fewer examples than classes or columns of X. The "
            "examples are always the rows, so m is `len(X)`.",
            "len(X) -> max(X.shape) | max(Y.shape)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

SCRAMBLED_PIXELS = ChoiceExercise(
    name="scrambled_pixels",
    answer=answer_to("scrambled_pixels"),
    hints=["A logit is a sum of weight times pixel. Does a sum depend on the order of its terms?"],
    lesson="Each weight belongs to one pixel, and the model does not know which are neighbours.",
    wrong={
        "a": (
            "model_sees_shapes",
            "That would be true for you, since you see shapes. Where in θ · x does it say which "
            "pixels are side by side?",
        ),
        "c": (
            "scrambling_loses_information",
            "Every picture is scrambled in the same way, and the model is trained again. Could "
            "it not learn the old weights, in the new order?",
        ),
        "d": (
            "expects_tolerance_to_shifts",
            "A stroke here is about two pixels wide. After the slide, which weights does its ink "
            "meet, and what were they trained to expect?",
        ),
    },
)

EXERCISES: list[Exercise] = [
    SOFTMAX_BY_HAND,
    SOFTMAX,
    MIDDLE_CLASS,
    SOFTMAX_LOSS,
    THROUGH_SOFTMAX,
    SOFTMAX_GRADIENT,
    SCRAMBLED_PIXELS,
]
