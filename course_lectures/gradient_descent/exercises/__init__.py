"""The exercises of lecture 1."""

from collections.abc import Callable, Sequence

import numpy as np

from course_checker.diagnoses import Case
from course_lectures.common.regression import PROBLEMS, sizes
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, general, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

WIDE = (PROBLEMS[3][0], PROBLEMS[3][1][:3], PROBLEMS[3][2][:3])  # fewer examples than parameters
LONGER_SIDE = Mistake(
    "longer_side_for_rows",
    "Your result is wrong when X has fewer rows than columns. The examples are always its rows, "
    "so m is `len(X)`.",
    "return $result -> return $result * len(X) / max(X.shape)",
    symptom=lambda cases: all(case.right for case in cases[:-1]),
)


def _only_wrong(entry: int) -> Callable[[Sequence[Case]], bool]:
    """The symptom of a gradient that is right outside one entry."""
    return lambda cases: all(
        np.shape(c.actual) == c.expected.shape
        and np.allclose(np.delete(c.actual, entry), np.delete(c.expected, entry))
        for c in cases
    )


def _plus_multiple_of_theta(cases: Sequence[Case]) -> bool:
    extras = [(c.actual - c.expected)[1:] / c.trial.arguments["theta"][1:] for c in cases]
    return all(np.allclose(extra, extra[0]) and abs(extra[0]) > 1e-7 for extra in extras)


def _moves_as_one(cases: Sequence[Case]) -> bool:
    moves = [case.actual - case.trial.arguments["theta"] for case in cases]
    return all(move.any() and np.allclose(move, move[0]) for move in moves)


def _wrong_divisors(cases: Sequence[Case]) -> bool:
    """Whether only the scale is wrong. One divisor for all columns is left to `axis_missing`."""
    divisors = cases[0].trial.probe[0].std(axis=0) / cases[0].actual.std(axis=0)
    centred = all(np.allclose(c.actual / c.actual.std(axis=0), c.expected) for c in cases)
    return centred and not np.allclose(divisors, divisors[0])


MSE_COST = CodeExercise(
    name="mse_cost",
    also_right=["np.mean($r ** 2) -> $r @ $r / len(y)"],
    probes=[*PROBLEMS, WIDE],
    returns=["cost"],
    sizes=sizes,
    hints=[
        "`X @ theta` holds all m predictions. Subtract `y` to get the residuals.",
        "Square each residual, take `np.mean`, and remember the ½.",
    ],
    lesson="The cost measures, in one number, how badly a line fits the data.",
    mistakes=[*read_mistakes(__file__, "mse_cost.toml"), LONGER_SIDE],
)

STEP_BY_HAND = NumberExercise(
    name="descent_step_by_hand",
    answer=answer_to("descent_step_by_hand"),
    hints=[
        "The predictions are 2 and 4. What are the two residuals, ŷ − y?",
        "For θ₀ take the mean of the residuals. For θ₁ take the mean of residual times x₁.",
    ],
    lesson="The gradient is (−2, −5). The line was too low, so both parameters rise.",
    mistakes={
        "uphill": ([0.8, 0.5], "You went uphill. A residual is ŷ − y, and the step subtracts."),
        "sum_for_mean": ([1.4, 2], "You summed over the examples, or kept a 2. Take the mean."),
        "gradient_only": ([-2, -5], "That is the gradient. Now take the step."),
        "step_only": ([0.2, 0.5], "That is the change in θ. Add it to where θ was."),
        "rate_missing": ([3, 6], "The step is the gradient times the learning rate, 0.1."),
        "input_missing": ([1.2, 1.2], "For θ₁, multiply each residual by its own x₁ first."),
        "averaged_too_early": ([1.2, 1.4], "Multiply each residual by its x₁, and then average."),
        "bias_not_updated": ([1, 1.5], "The bias learns too. Its input is always 1."),
        "extra_half": ([1.1, 1.25], "The ½ has already cancelled against the square's 2."),
        "one_at_a_time": ([1.2, 1.46], "Find both partial derivatives before you change θ."),
        "one_example": ([1.1, 1.1], "That step uses example A alone. Average over both."),
        "swapped": ([1.5, 1.2], "The numbers are right. Give the bias first."),
    },
)

MSE_GRADIENT = CodeExercise(
    name="mse_gradient",
    forbids_changes=True,
    also_right=["X.T @ $r / len(X) -> np.mean($r[:, None] * X, 0) | (X.T @ $r) / y.size"],
    probes=[*PROBLEMS, WIDE],
    returns=["gradient"],
    sizes=sizes,
    hints=[
        "Start with the residuals, `X @ theta - y`. They have shape (m,).",
        "`X.T @ residuals` adds up residual times input over the examples. Then divide by m.",
    ],
    lesson="The gradient is residual times input, averaged over the examples.",
    mistakes=[
        general("sum_for_mean", "$total / len(X) -> $total"),
        general("wrong_size", "len(X) -> X.shape[1] | len(X) - 1"),
        *read_mistakes(__file__, "mse_gradient.toml"),
        LONGER_SIDE,
        Mistake(
            "bias_mishandled",
            "X already has its column of ones, so the bias is a parameter like any other. Your "
            "code leaves it out, or treats it differently from the weights.",
            "X.T @ $r -> X[:, 1:].T @ $r | np.r_[0, X[:, 1:].T @ $r] | np.r_[$r.sum(), X.T @ $r]",
            "X @ theta -> X[:, 1:] @ theta[1:] | X @ theta + theta[0]",
            "X @ theta -> np.c_[np.ones(len(X)), X] @ theta",
            symptom=_only_wrong(0),
        ),
        Mistake(
            "parameter_missed",
            "The last entry is wrong. Does your loop cover all n + 1 parameters?",
            "return $g -> return np.r_[$g[:-1], 0]",
            symptom=_only_wrong(-1),
        ),
        Mistake(
            "theta_added",
            "Your result is the gradient plus a multiple of θ, and this cost has no such term. If "
            "you build it up in a loop, start from zeros.",
            "X.T @ $r -> X.T @ $r + theta",
            symptom=_plus_multiple_of_theta,
        ),
        Mistake(
            "rounded",
            "Your entries are whole numbers, so their decimals are lost on the way. Rounding does "
            "that, and so do `//` and an array of integers.",
            "$total / len(X) -> $total // len(X)",
            symptom=lambda cases: all(np.any(c.actual) and not np.any(c.actual % 1) for c in cases),
        ),
    ],
)

DESCENT_STEP = CodeExercise(
    name="descent_step",
    forbids_changes=True,
    also_right=[lambda theta, X, y, eta: theta - eta * X.T @ (X @ theta - y) / len(X)],
    probes=[(*problem, eta) for problem, eta in zip(PROBLEMS, [0.1, 0.05, 0.3, 0.2], strict=True)],
    returns=["new θ"],
    sizes=sizes,
    hints=[
        "`errors` holds the residuals. When j is 1, at which θ are they computed?",
        "Compute the residuals once, before any parameter has moved.",
    ],
    lesson="Every partial derivative is taken at the same θ, as in `theta - eta * gradient`.",
    mistakes=[
        *read_mistakes(__file__, "descent_step.toml"),
        Mistake(
            "one_step_for_all",
            "Every parameter moves by the same amount. Each has its own partial derivative, which "
            "uses column j of X and changes only `new[j]`.",
            "X[:, j] -> X.sum(axis=1) | X.mean(axis=1) | X[:, -1]",
            symptom=_moves_as_one,
        ),
    ],
)

PAST_THE_LIMIT = ChoiceExercise(
    name="rate_past_the_limit",
    answer=answer_to("rate_past_the_limit"),
    hints=["A step that overshoots lands higher on the other side. How steep is the slope there?"],
    lesson="Higher up, the gradient is larger, so each overshoot is larger too: descent diverges.",
    wrong={
        "a": (
            "higher_is_faster",
            "Longer steps help only while they go down. This one went up, and the next starts "
            "from a steeper place.",
        ),
        "b": (
            "expects_to_settle",
            "Steps shrink only if the gradient does. If a step lands higher on the other side, is "
            "the gradient there smaller or larger?",
        ),
        "c": (
            "expects_a_false_bottom",
            "Descent rests only where the gradient is zero, and this cost has one such point. "
            "There is no other local minimum.",
        ),
    },
)

LARGEST_RATE = NumberExercise(
    name="largest_rate_by_hand",
    answer=answer_to("largest_rate_by_hand"),
    tolerance=0.0001,
    hints=[
        "The curvature λ is the mean of x². Square first, and then take the mean.",
        "The squares are 4 and 196. The limit is 2 divided by the curvature.",
    ],
    lesson="The curvature is 100. With every x ten times larger, it would be 10,000.",
    mistakes={
        "best_for_largest": (0.01, "The limit is 2/λ, not 1/λ, and λ is a mean, not a sum."),
        "not_squared": (0.25, "The curvature is the mean of x², not of x."),
        "mean_squared": (2 / 64, "You squared the mean. Take the mean of the squares."),
        "largest_example": (2 / 196, "The cost is a mean, so its curvature uses both examples."),
        "variance_for_curvature": (2 / 36, "You used the variance of x. λ is the mean of x²."),
        "curvature_only": (100, "That is the curvature λ. At which learning rate is ηλ = 2?"),
        "extra_half": (0.04, "The ½ in the loss has already cancelled: λ is the mean of x²."),
        "upside_down": (50, "That is λ/2. More curvature means a lower limit."),
    },
)

STANDARDIZE = CodeExercise(
    name="standardize_columns",
    forbids_changes=True,
    also_right=[lambda X: np.array([(x - x.mean()) / np.sqrt(x.var()) for x in X.T]).T],
    probes=[
        (np.array([[1.0, 10], [2, 40], [3, 20], [4, 90], [10, 40]]),),
        (PROBLEMS[3][1][:3, 1:] * [1, 20, 0.5],),
        (PROBLEMS[3][1][:, 1:] * [5, 0.5, 100] + [30, 0, -7],),
    ],
    returns=["array"],
    hints=[
        "A feature is a column, so each column needs its own mean and standard deviation.",
        "`X.mean(axis=0)` has shape (n,), and broadcasts down the rows. So does `X.std(axis=0)`.",
    ],
    lesson="Every column now has mean 0 and standard deviation 1, whatever its units were.",
    mistakes=[
        *read_mistakes(__file__, "standardize_columns.toml"),
        Mistake(
            "not_centred",
            "The columns do not have mean 0. Subtract each one's mean, before you divide.",
            "X - $mean -> X | X + $mean | X - X.sum(axis=0) | X - np.median(X, axis=0)",
            symptom=lambda cs: all(
                np.allclose(c.actual - c.actual.mean(0), c.expected) for c in cs
            ),
        ),
        Mistake(
            "wrong_spread",
            "What you divide by is not the column's standard deviation. For that, subtract the "
            "mean, square, average, and take the root.",
            "X.std(axis=0) -> np.abs(X - X.mean(0)).mean(0) | np.sqrt((X**2).mean(0)) | X.max(0)",
            symptom=_wrong_divisors,
        ),
    ],
)

EXERCISES: list[Exercise] = [
    MSE_COST,
    STEP_BY_HAND,
    MSE_GRADIENT,
    DESCENT_STEP,
    PAST_THE_LIMIT,
    LARGEST_RATE,
    STANDARDIZE,
]
