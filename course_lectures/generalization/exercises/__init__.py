"""The exercises of lecture 12."""

from collections.abc import Sequence

import numpy as np

from course_checker.code import quietly
from course_checker.diagnoses import Case
from course_checker.result import Result, Status
from course_checker.trials import Function
from course_lectures.generalization.exercises.sampling import LOG_UNIFORM
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

_rng = np.random.default_rng(12)


def _descent(m: int, n: int) -> tuple[Array, Array, Array]:
    """X, y and a start. If n > m, a feature is blank, so that inverting XᵀX always raises."""
    X, y, start = (_rng.normal(size=shape).round(1) for shape in [(m, n), (m,), (n,)])
    if n > m:
        X[:, 1] = 0
        return X, y, start
    return X, y, np.zeros(n)  # with only one fit, unlike mistakes about the start would agree


WIDEST = ChoiceExercise(
    name="best_width",
    answer=answer_to("best_width"),
    hints=["Which of these networks has the most ways to fit a wrong label without harm nearby?"],
    lesson="All the wide networks memorise the wrong labels, but the widest is harmed the least.",
    wrong={
        "a": (
            "small_is_safe",
            "Polynomials suggest this. But the small network also spends weights on wrong labels, "
            "and it has none to spare for the true patterns.",
        ),
        "b": (
            "just_enough",
            "A network that can only just fit the labels has little choice in how it does so. "
            "Is a forced fit likely to be a smooth one?",
        ),
        "d": (
            "same_fit_same_model",
            "They agree on the 400 training digits. Must they agree between those digits too?",
        ),
    },
)

BIAS_AND_VARIANCE = CodeExercise(
    name="bias_and_variance",
    also_right=["predictions.var(axis=0, ddof=1) -> np.diag(np.cov(predictions.T))"],
    probes=[
        (_rng.normal(1, 1, (M, m)).round(1), _rng.normal(size=m).round(1))
        for M, m in [(2, 3), (4, 6), (7, 5), (4, 4)]
    ],
    extremes=[  # the estimate of the bias² is negative
        (np.array([[1.0, -2.0, 0.5], [-0.8, 2.4, 1.5]]), np.array([0.0, 0.3, 1.2])),
    ],
    returns=["squared bias", "variance"],
    sizes=lambda predictions, f: {"models": len(predictions), "points": len(f)},
    hints=[
        "The variance is across models, at one point at a time. `var` takes `axis` and `ddof`.",
        "Find the mean squared error of all the predictions. What is left without the variance?",
    ],
    lesson="The two terms add up to the mean squared error, and neither is too large on average.",
    mistakes=read_mistakes(__file__, "bias_and_variance.toml"),
)

ONE_EXAMPLE = NumberExercise(
    name="descent_on_one_example",
    answer=answer_to("descent_on_one_example"),
    hints=[
        "The gradient is the residual times x. In which direction can the weights move?",
        "The end is (5, 0) + a (3, 4) for some number a. Choose a so that the prediction is 40.",
    ],
    lesson="Descent moves only along x. It keeps the part of the start at right angles to x.",
    mistakes={
        "start_ignored": ([4.8, 6.4], "That is where descent ends from (0, 0), not from (5, 0)."),
        "start_added": ([9.8, 6.4], "These weights predict 55. The start already predicts 15."),
        "uphill": ([2, -4], "You moved along −x, which lowers the prediction. It must rise."),
        "change_only": ([3, 4], "That is the change in the weights. Add the start."),
        "one_weight_moved": ([5, 6.25], "This fits, but the gradient moves both weights."),
    },
)


def _is_on_the_way(case: Case) -> bool:
    """Whether descent could pass these weights: a move along the rows of X, and a better fit."""
    X, y, start = case.trial.probe
    move, whole = case.actual - start, case.expected - start
    along_rows = np.allclose(np.linalg.pinv(X) @ X @ move, move)
    better = np.linalg.norm(X @ case.actual - y) < np.linalg.norm(X @ start - y)
    rescaled = np.allclose(move, whole * (move @ whole) / (whole @ whole))  # has its own diagnosis
    return bool(along_rows and better and not rescaled)


def _stops_short(cases: Sequence[Case]) -> bool:
    return all(_is_on_the_way(case) for case in cases if not case.right)


STOPS_SHORT = Mistake(
    "stops_short",
    "Your weights fit better than the start, but not exactly, as when descent stops after a set "
    "number of steps. Solve for the end itself, at which Xw = y.",
    "X.T @ alpha -> 0.01 * X.T @ (y - X @ start)",
    symptom=_stops_short,
)

END_OF_DESCENT = CodeExercise(
    name="end_of_descent",
    also_right=["X.T @ alpha -> np.linalg.pinv(X) @ (y - X @ start)"],
    probes=[_descent(m, n) for m, n in [(2, 4), (3, 7), (4, 6), (3, 3)]],
    returns=["weights"],
    sizes=lambda X, y, start: {"examples": len(X), "features": len(start)},
    hints=[
        "Every step adds a combination of the rows of X, so the end is `start + X.T @ alpha`.",
        "Put that into Xw = y, and solve the m equations for alpha with `np.linalg.solve`.",
    ],
    lesson="Descent ends at the perfect fit that is nearest to its start.",
    mistakes=[*read_mistakes(__file__, "end_of_descent.toml"), STOPS_SHORT],
)

MANY_MEMBERS = NumberExercise(
    name="variance_of_many_members",
    answer=answer_to("variance_of_many_members"),
    hints=[
        "The variance is a shared part, plus a second part divided by M. Write it for M = 1 and 2.",
        "Going from one member to two removes half of the second part. How large is that part?",
    ],
    lesson="The second member removes half of all that can be removed. Here ρ = 0.6.",
    mistakes={
        "independent_members": (0, "Only independent members would give 0. Two would give 0.125."),
        "own_part": (0.1, "That is the part that averaging removes. What is left?"),
        "half_of_own_part": (0.05, "That is what the second member removed. What is left at last?"),
        "correlation": (0.6, "That is ρ. The variance that is left is ρ times that of one member."),
    },
)


class _NewArray(CodeExercise):
    """Right values must come in an array of their own, even when nothing moves."""

    def _mark(self, answer: Function) -> Result:
        if not (result := super()._mark(answer)).passed:
            return result
        with quietly():
            trial = self._run(
                lambda images, *move: np.shares_memory(answer(images, *move), images),
                (np.ones((2, 3, 5)), 0, 0),
            )
        return Result(Status.WRONG, _SHARED.advice, _SHARED.name) if trial.value else result


_SHARED = Mistake(
    "memory_shared",
    "The values are right. But for a move of 0 the result shares its memory with `images`, so a "
    "change to one would change the other. Return a new array then too.",
    "return $x -> return $x if right or down else images",
)
SHIFT_IMAGES = _NewArray(
    name="shift_images",
    forbids_changes=True,
    also_right=["np.pad(images, $widths) -> np.pad(images, $widths, constant_values=0)"],
    probes=[
        (_rng.integers(1, 10, shape).astype(float), right, down)
        for shape, right, down in [
            ((1, 2, 3), 1, 0),
            ((2, 3, 4), 0, 1),
            ((2, 4, 5), -1, 2),
            ((3, 5, 4), 2, -1),
            ((4, 4, 4), -2, -1),
            ((2, 3, 5), 0, 0),
            ((2, 5, 6), 3, 2),
        ]
    ],
    extremes=[  # decimals, straight left, straight up, and as far as a picture can go
        (_rng.integers(1, 10, shape) / 10, right, down)
        for shape, right, down in [((1, 2, 3), -1, 0), ((1, 3, 2), 0, -2), ((1, 6, 6), -5, 5)]
    ],
    returns=["images"],
    hints=[
        "Rows are axis 1, and columns are axis 2. Beware that the slice `[:-0]` is empty.",
        "Put a border of zeros round each image with `np.pad`, and cut out a window of the old "
        "size. To move the picture right, move the window left.",
    ],
    lesson="Each label now comes with as many pictures as you have moves.",
    mistakes=[*read_mistakes(__file__, "shift_images.toml"), _SHARED],
)

EXERCISES: list[Exercise] = [
    WIDEST,
    BIAS_AND_VARIANCE,
    ONE_EXAMPLE,
    END_OF_DESCENT,
    MANY_MEMBERS,
    SHIFT_IMAGES,
    LOG_UNIFORM,
]
