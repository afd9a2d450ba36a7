"""The exercises of lecture 2."""

from typing import Any

import numpy as np
from numpy.random import default_rng

from course_checker.trials import Function
from course_lectures.common.regression import regression_problem
from course_lectures.stochastic_gradient_descent.exercises.batches import MINIBATCHES
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

PROBLEMS = [regression_problem(m, n) for m, n in [(5, 1), (7, 2), (11, 3)]]
UNREPEATABLE = "different gradients from the same rng"
UNEVEN = "some gradients far more often than others"


def _all_that_it_gives(answer: Function, theta: Array, X: Array, y: Array) -> Any:
    """The different gradients that `answer` returns in many calls, sorted."""

    def draws(count: int) -> list[Any]:
        rng = default_rng(0)
        return [answer(theta, X, y, rng) for _ in range(count)]

    gradients = draws(100)
    if gradients[0] is None:
        return None
    if not np.allclose(gradients[:12], draws(12), equal_nan=True):
        return UNREPEATABLE
    distinct = np.unique(np.round(gradients, 8), axis=0)
    if len(distinct) == len(X) == len(PROBLEMS[0][1]):  # uneven odds show soonest on few examples
        _, counts = np.unique(np.round(draws(600), 8), axis=0, return_counts=True)
        if counts.var() / counts.mean() * len(counts) > 30:  # χ²: 5 fair draws in a million fail
            return UNEVEN
    return distinct


STEP_BY_HAND = NumberExercise(
    name="sgd_step_by_hand",
    answer=answer_to("sgd_step_by_hand"),
    hints=[
        "Only example B matters. What does the line predict for it, and what is the residual?",
        "The residual is −3, and the input is x = (1, 3). The gradient is their product.",
    ],
    lesson="B's gradient is (−3, −9). The line now fits B exactly, and overshoots A.",
    mistakes={
        "uphill": ([0.7, 0.1], "You went uphill. A residual is ŷ − y, and the step subtracts."),
        "divided_by_m": ([1.15, 1.45], "Do not divide by m. One example stands in for the mean."),
        "whole_batch": ([1.2, 1.5], "That is the step for both examples. Use B alone."),
        "wrong_example": ([1.1, 1.1], "That is the step for A. The draw was B."),
        "input_missing": ([1.3, 1.3], "For θ₁, multiply the residual by the input x₁."),
        "bias_not_updated": ([1, 1.9], "The bias learns too. Its input is always 1."),
        "gradient_only": ([-3, -9], "That is the gradient. Now take the step."),
        "step_only": ([0.3, 0.9], "That is the change in θ. Add it to where θ was."),
        "rate_missing": ([4, 10], "The step is the gradient times the learning rate, 0.1."),
        "extra_two": ([1.6, 2.8], "The ½ in our loss cancels the square's 2."),
        "swapped": ([1.9, 1.3], "The numbers are right. Give the bias first."),
    },
)

RANDOM_GRADIENT = CodeExercise(
    name="random_gradient",
    drive=_all_that_it_gives,
    also_right=["rng.integers($m) -> rng.permutation($m)[0] | int(rng.random() * $m)"],
    probes=PROBLEMS[:2],
    returns=["set of possible gradients"],
    hints=["X has shape (100, 2). Which values can `i` take?", "An example is a row of X."],
    lesson="The index runs over the m examples. The faulty code only ever saw the first two.",
    mistakes=[
        *read_mistakes(__file__, "random_gradient.toml"),
        Mistake(
            "rng_ignored",
            "Draw from the `rng` that is passed in, so that a run can be repeated.",
            "rng -> np.random.default_rng()",
            symptom=lambda cases: cases[0].actual is UNREPEATABLE,
        ),
        Mistake(
            "uneven_chances",
            "Some examples are drawn more often than others, so the estimator is biased. Give "
            "them all the same probability, the first and the last included.",
            "rng.integers($m) -> round(rng.random() * ($m - 1))",
            symptom=lambda cases: cases[0].actual is UNEVEN,
        ),
        Mistake(
            "same_example_every_time",
            "Every call gives the same gradient. Draw a new index from `rng`, and set no seed.",
            "rng.integers($m) -> 0 | np.random.default_rng(1).integers($m)",
            symptom=lambda cases: all(c.actual.shape == c.expected[:1].shape for c in cases),
        ),
        Mistake(
            "drawn_apart",
            "There are more different gradients than examples, so some are not the gradient of "
            "any one example. Draw one index, and use it throughout.",
            "y[i] -> rng.choice(y)",
            symptom=lambda cases: all(len(c.actual) > len(c.expected) for c in cases),
        ),
    ],
)

MORE_DATA = ChoiceExercise(
    name="sgd_on_more_data",
    answer=answer_to("sgd_on_more_data"),
    hints=["Look at the gradient of one example, and at the update. Where does m appear?"],
    lesson="A random example from a million is just as informative as one from a hundred.",
    wrong={
        "b": (
            "expects_square_root",
            "The noise in a step depends on how much the examples differ from one another. Does "
            "that grow when there are more of the same kind?",
        ),
        "c": (
            "must_see_everything",
            "That is true of batch descent, which reads every example before it moves. Must you "
            "see a million points to tell roughly where their line is?",
        ),
        "d": (
            "expects_smaller_steps",
            "There is no 1/m in the update. Each example gives a full step, whatever m is.",
        ),
    },
)

CONSTANT_RATE = ChoiceExercise(
    name="sgd_at_a_constant_rate",
    answer=answer_to("sgd_at_a_constant_rate"),
    hints=[
        "Does the best line pass through every point? What is the gradient of one that it misses?"
    ],
    lesson="At the minimum the gradients cancel on average, but no single one of them is zero.",
    wrong={
        "a": (
            "mean_for_each",
            "The mean gradient is zero there. But a step follows one example, and the best line "
            "still misses that example.",
        ),
        "b": (
            "expects_noise_to_fade",
            "The steps do not shrink: η is constant, and the residuals never vanish.",
        ),
        "d": (
            "expects_a_random_walk",
            "Away from the minimum the mean gradient is not zero, and it pulls θ back.",
        ),
    },
)

SCHEDULED_STEPS = CodeExercise(
    name="scheduled_steps",
    forbids_changes=True,
    also_right=["t0 / (t + t1) -> t0 / t1 / (1 + t / t1)"],
    probes=[
        (*PROBLEMS[0], np.array([3, 0, 3]), 4, 2.0, 10.0),
        (*PROBLEMS[1], np.array([6, 2, 5, 0, 2]), 1, 5.0, 50.0),
        (*PROBLEMS[2], np.array([9, 1, 10, 4, 7, 7]), 22, 3.0, 40.0),
        (*PROBLEMS[0], np.array([1, 4, 0, 2]), 0, 1.0, 8.0),
    ],
    returns=["theta", "t"],
    hints=[
        "Loop with `for i in rows`. Each iteration needs a learning rate, a gradient and a step.",
        "Find η from the present t, step with `theta = theta - ...`, and then add 1 to t.",
    ],
    lesson="The count t continues from call to call, so the learning rate keeps falling.",
    mistakes=[
        *read_mistakes(__file__, "scheduled_steps.toml"),
        Mistake(
            "count_wrong",
            "The t that you return is wrong. It should grow by 1 for each step.",
            "theta, t -> theta, old.t | theta, t - 1",
            symptom=lambda cases: all(
                len(c.actual) == 2 and np.allclose(c.actual[0], c.expected[0]) for c in cases
            ),
        ),
    ],
)

BATCH_SIZE = NumberExercise(
    name="batch_size_by_hand",
    answer=answer_to("batch_size_by_hand"),
    hints=["The variance falls as 1/B. The standard error is its square root."],
    lesson="A gradient four times as accurate costs sixteen times as much.",
    mistakes={
        "variance_for_deviation": (
            40,
            "That makes the variance 4 times smaller, and the standard error only 2 times.",
        ),
        "root_for_square": (20, "The standard error falls as 1/√B, so B must grow by 4 squared."),
        "factor_only": (16, "That is how many times larger the batch must be. It was 10."),
        "smaller_batch": (2.5, "A smaller batch has more noise, not less."),
    },
)

MINIBATCH_EPOCH = CodeExercise(
    name="minibatch_epoch",
    forbids_changes=True,
    also_right=["len(X_batch) -> X_batch.shape[0] | y_batch.size"],
    probes=[
        (*PROBLEMS[0], 3, 0.1),
        (*PROBLEMS[1], 4, 0.05),
        (*PROBLEMS[2], 5, 0.2),
        (*PROBLEMS[0], 5, 0.3),
        (*regression_problem(6, 1), 2, 0.15),
        (*PROBLEMS[0], 8, 0.25),
    ],
    returns=["new θ"],
    hints=["A mini-batch's gradient is a mean. Over which examples is it taken?"],
    lesson="The mean is over the batch. The faulty steps were m/B times too short.",
    mistakes=read_mistakes(__file__, "minibatch_epoch.toml"),
)

EXERCISES: list[Exercise] = [
    STEP_BY_HAND,
    RANDOM_GRADIENT,
    MORE_DATA,
    CONSTANT_RATE,
    SCHEDULED_STEPS,
    BATCH_SIZE,
    MINIBATCHES,
    MINIBATCH_EPOCH,
]
