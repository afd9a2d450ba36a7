"""The exercises of lecture 4."""

from collections.abc import Sequence

import numpy as np

from course_checker.diagnoses import Case
from course_checker.trials import close
from course_lectures.common.logistic import PROBLEMS
from course_utils import activations
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

USES = {"activations": activations, "sigmoid": activations.sigmoid}


def _only_extremes(cases: Sequence[Case]) -> bool:
    return all(np.abs(case.trial.probe[0]).max() >= 30 for case in cases)


def _flat_at_the_ends(cases: Sequence[Case]) -> bool:
    """Whether the answer is σ, held between a floor below ½ and a ceiling above it."""
    values = np.concatenate([np.ravel(case.actual) for case in cases])
    low, high = values.min(), values.max()
    held = all(close(case.actual, case.expected.clip(low, high)) for case in cases)
    return held and 0 <= low < 0.5 < high <= 1


def _wrong_steepness(cases: Sequence[Case]) -> bool:
    """Whether the answer is σ(kz) for some positive k, which is any base but e."""
    z, p = cases[0].trial.probe[0], cases[0].actual
    k = np.log(p[-1] / (1 - p[-1])) / z[-1]
    steeper = all(close(c.actual, activations.sigmoid(k * c.trial.probe[0])) for c in cases)
    return bool(steeper and k > 0 and abs(k - 1) > 1e-3)


def _capped(cases: Sequence[Case]) -> bool:
    """Whether the loss is held down on extreme logits, or a little too low on all."""
    if _only_extremes(cases):
        return any(0 < case.actual < 0.9 * case.expected for case in cases)
    return all(0 <= case.expected - case.actual < 1e-3 for case in cases)


SIGMOID = CodeExercise(
    name="sigmoid",
    also_right=[lambda z: np.exp(-np.logaddexp(0, -z)), lambda z: 0.5 + 0.5 * np.tanh(z / 2)],
    probes=[
        (np.array([-2.0, 0.0, 1.0]),),
        (np.array([0.3, -0.7, 4.0, -6.0, 2.5]),),
        (np.array([[1.5, -1.0, 0.2], [-3.0, 2.0, 5.0]]),),
        (np.linspace(-2.0, 3.5, 12).reshape(2, 3, 2),),
        (np.array([[-12.0], [12.0]]),),
    ],
    extremes=[(np.array([-1000.0, -40.0, 40.0, 1000.0]),)],
    returns=["probability"],
    hints=["`np.exp` works on every entry of an array.", "Mind the brackets round `1 + ...`."],
    lesson="Any logit, however large, now becomes a probability.",
    mistakes=[
        *read_mistakes(__file__, "sigmoid.toml"),
        Mistake(
            "wrong_base",
            "Your curve has the right shape and the wrong steepness. The base of the power is e, "
            "and the exponent is just −z.",
            "np.exp -> np.exp2",
            symptom=_wrong_steepness,
        ),
        Mistake(
            "clipped",
            "Far from 0 your curve goes flat, short of 0 or 1. The sigmoid needs no limit on its "
            "logits or on its results.",
            "z -> np.clip(z, -10, 10) | np.clip(z, -5, 5)",
            "return $p -> return np.clip($p, 0.01, 0.99)",
            symptom=_flat_at_the_ends,
        ),
    ],
)

PREDICT_LABELS = CodeExercise(
    name="predict_labels",
    uses=USES,
    also_right=["return $labels -> return sigmoid(X @ theta) >= 0.5"],
    probes=[
        (np.array([-1.0, 2.0]), np.array([[1, 0.0], [1, 0.6], [1, 0.45], [1, 2.0]])),
        (np.array([1.0, -1.0]), np.array([[1, 3.0], [1, 0.99], [1, 1.0], [1, 1.01], [1, -2.0]])),
        PROBLEMS[-1][:2],
    ],
    extremes=[(np.array([0.0, 1.0]), np.array([[1, -1e-5], [1, 1e-5], [1, 800], [1, -800]]))],
    returns=["list of labels"],
    hints=["Is `X @ theta` a probability, or a logit?", "Which logit means a probability of ½?"],
    lesson="A probability of ½ is a logit of 0. A logit of 0.5 is a probability of 0.62.",
    mistakes=read_mistakes(__file__, "predict_labels.toml"),
)

LOG_LOSS_BY_HAND = NumberExercise(
    name="log_loss_by_hand",
    answer=answer_to("log_loss_by_hand"),
    hints=[
        "For each flower, find the probability that the model gave to its true label.",
        "Those are 0.8, 0.6 and 0.1. Take −ln of each, and then the mean.",
    ],
    lesson="The losses are 0.22, 0.51 and 2.30: the one confident mistake is most of the cost.",
    mistakes={
        "sum_for_mean": (-np.log([0.8, 0.6, 0.1]).sum(), "That is the sum. J is the mean."),
        "labels_ignored": (
            -np.log([0.8, 0.4, 0.9]).mean(),
            "You used −ln p̂ for all three. Where y = 0, the true label had probability 1 − p̂.",
        ),
        "labels_swapped": (
            -np.log([0.2, 0.4, 0.9]).mean(),
            "You used the probability of the wrong label each time. Where y = 1, use p̂ itself.",
        ),
        "negatives_left_out": (-np.log(0.8) / 3, "Flowers with y = 0 have a loss too."),
        "base_ten": (-np.log10([0.8, 0.6, 0.1]).mean(), "Use the natural logarithm, not base 10."),
        "base_two": (-np.log2([0.8, 0.6, 0.1]).mean(), "That is in bits. Use the natural log."),
    },
)

LOG_LOSS = CodeExercise(
    name="log_loss",
    uses=USES,
    also_right=["np.logaddexp(0, $z) -> np.maximum($z, 0) + np.log1p(np.exp(-np.abs($z)))"],
    probes=[
        *(((X @ theta).round(1), y) for theta, X, y in PROBLEMS),
        (np.array([0.3, 0.8, 0.6]), np.array([1.0, 0.0, 0.0])),  # these have logarithms
        (np.array([5.5, -7.0, 10.5]), np.ones(3)),
    ],
    extremes=[
        (np.array([40.0]), np.array([0.0])),
        (np.array([800.0, -800.0, 800.0, -800.0]), np.array([1.0, 0.0, 0.0, 1.0])),
    ],
    returns=["loss"],
    sizes=lambda logits, y: {"examples": len(y)},
    hints=[
        "Start from the loss in terms of the logit, ln(1 + exp(z)) − yz.",
        "Since exp(0) is 1, try `np.logaddexp(0, logits)`.",
    ],
    lesson="A logit of 40 with label 0 now costs 40, as it should.",
    mistakes=[
        *read_mistakes(__file__, "log_loss.toml"),
        Mistake(
            "log_of_zero",
            "A logit of 40 with label 0 should cost 40, and your loss is infinite. σ(40) rounds "
            "to exactly 1, so work from the logit: the loss is ln(1 + exp(z)) − yz.",
            "$a - y * $z -> -y * np.log(sigmoid($z)) - (1 - y) * np.log(1 - sigmoid($z))",
            symptom=lambda cases: _only_extremes(cases) and np.isinf(cases[0].actual),
        ),
        Mistake(
            "overflow",
            "Your loss is not finite for logits of ±800. exp(800) is too large for a float, and "
            "exp(−800) rounds to 0. `np.logaddexp` takes the logarithm without forming either.",
            "np.logaddexp(0, $z) -> np.log(1 + np.exp($z))",
            symptom=lambda cases: cases[0].right and not np.isfinite(cases[-1].actual),
        ),
        Mistake(
            "clipped",
            "Your loss is too low, as if it were capped, and a terrible prediction must cost more "
            "than a bad one. The form ln(1 + exp(z)) − yz needs no cap and no ε.",
            "logits -> np.clip(logits, -30, 30)",
            symptom=_capped,
        ),
    ],
)

LOGISTIC_GRADIENT = CodeExercise(
    name="logistic_gradient",
    uses=USES,
    also_right=["X.T @ $errors / len(X) -> np.mean($errors[:, None] * X, axis=0)"],
    probes=[*PROBLEMS, (PROBLEMS[3][0], PROBLEMS[3][1][:3], np.zeros(3))],
    returns=["gradient"],
    sizes=lambda theta, X, y: {"examples": len(X), "weights": len(theta)},
    hints=[
        "Go in steps: the logits, the probabilities, the error signals. Each has shape (m,).",
        "`X.T @ delta` adds up error signal times input over the examples. Then divide by m.",
    ],
    lesson="The error signal times the input, averaged over the examples.",
    mistakes=[
        *read_mistakes(__file__, "logistic_gradient.toml"),
        Mistake(
            "small_batch_mishandled",
            "Your result is wrong when X has fewer rows than columns, and every label is 0. The "
            "mean is always over the rows of X, whatever their labels.",
            "len(X) -> max(X.shape)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

SQUARED_ERROR = ChoiceExercise(
    name="squared_error_on_a_sigmoid",
    answer=answer_to("squared_error_on_a_sigmoid"),
    hints=[
        "Which factor of the chain rule changes, and does the sigmoid's derivative still cancel?"
    ],
    lesson="Where the model is confident the sigmoid saturates, and nothing now cancels σ′.",
    wrong={
        "a": (
            "loss_size_for_slope",
            "Here an error is never above 1, so its square is small. And descent follows the "
            "gradient of the loss, not its size. What is σ′ where the model is confident?",
        ),
        "b": (
            "loss_does_not_matter",
            "The model gives two factors of the chain rule, and the loss gives one. Change the "
            "loss and the gradient changes.",
        ),
        "d": (
            "expects_divergence",
            "Divergence needs steps that grow. Every factor in this gradient is bounded, and one "
            "of them is close to 0.",
        ),
    },
)

SEPARABLE_DATA = ChoiceExercise(
    name="separable_data",
    answer=answer_to("separable_data"),
    hints=["Suppose every flower is on the correct side. What does doubling θ do to each loss?"],
    lesson="p̂ never quite reaches the label, so no error signal is ever 0.",
    wrong={
        "a": (
            "errors_for_loss",
            "Descent does not count errors. It follows p̂ − y, which is not 0 even when p̂ is 0.99.",
        ),
        "c": (
            "expects_shrinking",
            "Smaller weights would pull every p̂ towards ½ and raise the loss. Nothing in J "
            "prefers them.",
        ),
        "d": (
            "assumes_a_minimum",
            "Oscillation needs a minimum to overshoot. Which θ would make this loss exactly 0?",
        ),
    },
)

EXERCISES: list[Exercise] = [
    SIGMOID,
    PREDICT_LABELS,
    LOG_LOSS_BY_HAND,
    LOG_LOSS,
    LOGISTIC_GRADIENT,
    SQUARED_ERROR,
    SEPARABLE_DATA,
]
