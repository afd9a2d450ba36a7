"""The exercises of lecture 9."""

from typing import Any

import numpy as np

from course_checker.trials import Function
from course_lectures.common.logistic import PROBLEMS
from course_lectures.regularization.exercises.dropping import DROPOUT
from course_utils import activations, losses
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise


def _follow(answer: Function, validation_losses: list[float], patience: int) -> Any:
    """Play the losses to `answer`. The one weight counts the epochs, so it shows which was kept."""
    trained: list[float] = []

    def run_epoch(theta: Array) -> float:
        theta += 1
        trained.append(float(theta[0]))
        return validation_losses[min(len(trained), len(validation_losses)) - 1]

    best = answer(run_epoch, np.zeros(1), len(validation_losses), patience)
    return None if best is None else (np.squeeze(best), len(trained), trained[-1])


BEST_OF_MANY = ChoiceExercise(
    name="best_of_many_guessers",
    answer=answer_to("best_of_many_guessers"),
    hints=["The best of 200 is nearly three standard deviations above the mean. Will that last?"],
    lesson="A result used to choose a model is too optimistic. Only new examples give a fair one.",
    wrong={
        "a": (
            "selection_ignored",
            "A typical model gets 50%, but you did not take a typical one. Accuracies vary by "
            "about 5 points either way, and you took the highest of 200.",
        ),
        "c": (
            "luck_for_skill",
            "The winner is still tossing a coin. What could it carry over to new examples?",
        ),
        "d": (
            "luck_evens_out",
            "A coin has no memory, so good luck on one set is not paid for on the next.",
        ),
    },
)

DECAY_BY_HAND = NumberExercise(
    name="weight_decay_by_hand",
    answer=answer_to("weight_decay_by_hand"),
    hints=[
        "The weight is first multiplied by 1 − η λ_L2. What is that factor?",
        "The factor is 0.95, and the bias does not get it. Then subtract η times each gradient.",
    ],
    lesson="The weight decays from 4 to 3.8, and the loss takes it to 3.5. The bias only learns.",
    mistakes={
        "penalized_bias": ([3.5, 2.1], "The weight is right, but you shrank the bias too."),
        "no_decay": ([3.7, 2.2], "This is a step on the loss alone. The weight must also shrink."),
        "no_step": ([3.8, 2], "You shrank the weight, but left out the step on the loss."),
        "rate_missing": ([1.7, 2.2], "The learning rate scales the penalty's term too."),
        "half_kept": ([3.6, 2.2], "The ½ in the penalty cancels the 2 from the square."),
        "two_kept": ([3.3, 2.2], "The 2 from the square is cancelled by the ½ in the penalty."),
        "weight_grows": ([3.9, 2.2], "Your penalty makes the weight grow. It should shrink it."),
        "uphill": ([4.1, 1.8], "You added η times the gradient. Descent subtracts it."),
        "bias_sign": ([3.5, 1.8], "The bias has a negative gradient, so descent raises it."),
        "bias_frozen": ([3.5, 2], "The bias is not penalised, but it does follow its gradient."),
        "fixed_pull": ([3.65, 2.2], "The penalty's gradient is λ_L2 times w, not λ_L2."),
        "decay_last": ([3.515, 2.2], "You stepped and then shrank. It is the old w that shrinks."),
        "wrong_order": ([2.2, 3.5], "Both are right, but the weight comes first."),
    },
)

L1_STEPS = ChoiceExercise(
    name="plain_steps_on_l1",
    answer=answer_to("plain_steps_on_l1"),
    hints=["A weight is at 0.01, and the penalty moves it by 0.03 a step. Follow it for 3 steps."],
    lesson="A step of fixed size jumps over zero, and the next one jumps back.",
    wrong={
        "a": (
            "expects_exact_zeros",
            "The optimum has them at 0. But to land there, a step would have to be exactly as "
            "long as the distance that is left.",
        ),
        "b": (
            "l1_for_l2",
            "That is how L2 behaves: its derivative shrinks with the weight. Does that of L1?",
        ),
        "c": (
            "expects_divergence",
            "Divergence needs steps that grow. The penalty's step is η λ_L1, however large w is.",
        ),
    },
)

PENALIZED_LOGISTIC = CodeExercise(
    name="penalized_logistic",
    forbids_changes=True,
    uses={"activations": activations, "losses": losses},
    also_right=["gradient[1:] += $term -> gradient = gradient + l2 * np.r_[0, w]"],
    probes=[
        *((*p, l2) for p, l2 in zip(PROBLEMS, [0.3, 0.1, 1.5, 0.7], strict=True)),
        (np.array([0.8, -1.3, 0.8, -1.3]), *PROBLEMS[3][1:], 0.4),
    ],
    returns=["cost", "gradient"],
    sizes=lambda theta, X, y, l2: {"examples": len(X), "weights": len(theta)},
    hints=[
        "Differentiate the penalty with respect to θ₀, and then θ₁. Which entries are weights?",
        "With `w = theta[1:]`, the cost gains one number and `gradient[1:]` gains a vector.",
    ],
    lesson="The cost and its gradient agree, and neither penalises the bias.",
    mistakes=[
        *read_mistakes(__file__, "penalized_logistic.toml"),
        Mistake(
            "equal_entries_confused",
            "Your result is wrong when some entries of θ are equal. Tell the bias and the weights "
            "apart by their positions, and not by their values.",
            "w = theta[1:] -> w = theta[1:] * (theta[1:] != theta[0])",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

SOFT_THRESHOLD = CodeExercise(
    name="soft_threshold",
    forbids_changes=True,
    also_right=[
        "$sign * $size -> w - np.clip(w, -amount, amount)",
        "$sign * $size -> np.maximum(w - amount, 0) + np.minimum(w + amount, 0)",
    ],
    probes=[
        (np.array([2.0, 0.2, -0.3, -1.5]), 0.5),
        (np.array([0.0, 0.3, -0.3, 0.45, -0.4, 0.1, -0.02, 4.0, -7.0]), 0.3),
        (np.array([[2.5, -1.0, 0.0], [-6.0, 1.5, -2.2]]), 1.7),
        (np.array([3e-4, -5e-3, 0.8, -1.2e-3, 1e-6]), 1e-3),
        (np.linspace(-2.0, 3.5, 12).reshape(2, 3, 2), 0.8),
        (np.array([[0.2], [-0.6]]), 0.9),
    ],
    returns=["result"],
    sizes=lambda w, amount: {"weights": w.size},
    hints=[
        "Treat each weight's size and its sign apart. What happens to the size?",
        "`np.maximum(sizes, 0)` works entry by entry, and `np.sign` gives the signs back.",
    ],
    lesson="Large weights shrink by a fixed amount, and small ones become exactly zero.",
    mistakes=read_mistakes(__file__, "soft_threshold.toml"),
)

STOP_EARLY = CodeExercise(
    name="stop_early",
    also_right=["waited == patience -> waited >= patience"],
    drive=_follow,
    probes=[
        ([3.0, 1.0, 2.0], 5),
        ([5.0, 4.0, 3.0, 3.5, 4.0, 4.2, 4.4, 1.0], 2),
        ([5.0, 6.0, 5.5, 4.0, 4.5, 3.0, 3.6, 3.4, 3.2, 2.0, 1.0], 3),
        ([4.0, 2.0, 3.0, 2.5, 2.8, 2.9, 3.1, 3.3, 3.2, 3.5, 3.6, 3.7], 3),
        ([1.0, 3.0, 2.0, 0.5], 2),
        ([3.0, 2.0, 2.0, 2.5, 2.6, 1.0], 2),
    ],
    extremes=[([5e12, 4e12, 6e12, 7e12], 1), ([0.5, 0.499999, 0.6, 0.7, 0.8], 2)],
    returns=["epoch kept", "epochs run", "epochs of training in the last weights"],
    hints=[
        "After `best = theta`, how many arrays are there? And what should `waited` count?",
        "Keep a copy of the weights, and start waiting afresh at every new lowest loss.",
    ],
    lesson="The best weights are safe in a copy, and each new lowest loss gives the run more time.",
    mistakes=[
        *read_mistakes(__file__, "stop_early.toml"),
        Mistake(
            "large_losses_never_best",
            "When every loss is huge, no epoch counts as the best. The first one always should, "
            "so keep `np.inf` as the lowest loss at the start.",
            "np.inf -> 999",
            symptom=lambda cases: cases[0].trial.probe[0][0] > 1e12 and cases[-1].right,
        ),
    ],
)

EXERCISES: list[Exercise] = [
    BEST_OF_MANY,
    DECAY_BY_HAND,
    PENALIZED_LOGISTIC,
    L1_STEPS,
    SOFT_THRESHOLD,
    STOP_EARLY,
    DROPOUT,
]
