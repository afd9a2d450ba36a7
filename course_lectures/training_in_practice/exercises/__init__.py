"""The exercises of lecture 8."""

from functools import cache
from types import SimpleNamespace

import numpy as np
from numpy.random import default_rng

from course_checker.trials import Function
from course_utils.arrays import Array
from course_utils.exercises.code import (
    CodeExercise,
    Mistake,
    RandomExercise,
    answer_to,
    read_mistakes,
)
from course_utils.exercises.kinds import (
    ChoiceExercise,
    ClinicExercise,
    Exercise,
    Fault,
    NumberExercise,
)

EQUAL_WEIGHTS = ChoiceExercise(
    name="equal_starting_weights",
    answer=answer_to("equal_starting_weights"),
    hints=["Take two hidden units. Is there anything at all in which they differ?"],
    lesson="Equal units get equal gradients, so they are still equal after the step.",
    wrong={
        "a": (
            "descent_breaks_ties",
            "Descent has no reason to treat one unit differently from its twin. Compare their "
            "inputs, their activations and the weights that carry the error signal back to them.",
        ),
        "b": (
            "batches_break_ties",
            "The batches are random, but every unit sees the same batch. Noise that all of them "
            "share cannot set them apart.",
        ),
        "c": (
            "equal_for_zero",
            "That happens to hidden weights when all the weights are exactly 0, since no error "
            "signal can pass back. These are 0.05, so the gradient is not zero.",
        ),
    },
)

SHAPES = [(400, 50), (90, 300)]
WRONG_SPREADS = read_mistakes(__file__, "he_spreads.toml")


@cache
def _known_spreads() -> list[tuple[str, list[float]]]:
    """Each wrong version's name, and the standard deviation that it asks for at each shape."""
    spy = SimpleNamespace(normal=lambda mean, std, size: std)
    return [
        (mistake.name, [version(*shape, spy) for shape in SHAPES])
        for mistake in WRONG_SPREADS
        for version in HE_WEIGHTS.functions(mistake.versions)
    ]


def _judge_weights(draw: Function) -> str | None:
    def weights(shape: tuple[int, int], seed: int = 0) -> Array:
        return np.asarray(draw(*shape, default_rng(seed)), dtype=float)

    if (shape := weights((3, 5)).shape) != (3, 5):
        return "transposed" if shape == (5, 3) else "wrong_shape"
    samples = [weights(shape) for shape in SHAPES]
    W = samples[0]
    if not np.isfinite(W).all():
        raise ValueError("The weights are not finite.")
    if np.ptp(W, axis=0).max() == 0 or np.ptp(W, axis=1).max() == 0:
        return "equal_weights"
    if any(abs(sample.mean()) > 0.04 * sample.std() for sample in samples):
        return "not_centred"
    found = [sample.std() for sample in samples]
    if not np.allclose(found, [np.sqrt(2 / n_in) for _, n_in in SHAPES], rtol=0.03):
        known = (name for name, stds in _known_spreads() if np.allclose(found, stds, rtol=0.03))
        return next(known, "wrong_spread")
    if not np.isclose(weights((10_000, 2)).std(), 1, rtol=0.03):
        return "wrong_for_few_inputs"
    first, again, other = (weights((3, 5), seed) for seed in (1, 1, 2))
    if not np.array_equal(first, again) or np.array_equal(first, other):
        return "generator_unused"
    return "not_normal" if np.abs(W).max() < 3.2 * W.std() else None


HE_WEIGHTS = RandomExercise(
    name="he_weights",
    judge=_judge_weights,
    also_right=[lambda o, n, rng: rng.standard_normal((n, o)).T / (n / 2) ** 0.5],
    hints=[
        "`rng.normal(mean, standard_deviation, size=shape)` draws a whole matrix.",
        "He initialisation gives a variance, 2 / n_in. What must you do to it first?",
    ],
    lesson="The variance is 2 / n_in, and the standard deviation is its square root.",
    mistakes=[*WRONG_SPREADS, *read_mistakes(__file__, "he_weights.toml")],
)

VARIANCE_BY_HAND = NumberExercise(
    name="variance_by_hand",
    answer=answer_to("variance_by_hand"),
    tolerance=0.05,
    hints=[
        "Find the factor for one layer first. Is 0.2 the variance of a weight?",
        "The factor is 100 × 0.2² / 2. How many times is it applied between layers 1 and 6?",
    ],
    lesson="Weights only 41% too large double the variance in every layer.",
    mistakes={
        "std_for_variance": (1e5, "You used 0.2 as the variance. That is the standard deviation."),
        "half_missing": (1024, "ReLU passes on only half of the mean square."),
        "one_layer_too_many": (64, "From layer 1 to layer 6 is five steps, not six."),
        "one_layer_too_few": (16, "From layer 1 to layer 6 is five steps, not four."),
        "one_layer_only": (2, "That is the factor for one layer. It acts again in each of them."),
        "added_for_multiplied": (10, "The factors multiply, so you need a power, not 5 × 2."),
        "std_reported": (32**0.5, "That is the standard deviation of z. Give the variance."),
        "inputs_missing": (0, "A pre-activation adds up 100 terms, so the factor includes n_in."),
    },
)

ACTIVATIONS = [
    np.array([[0, 1.2, 0], [0, 0.4, 0], [0, 0, 0.7], [0, 2.0, 0]]),
    np.array([[0, 0, 3.1, 0, 0], [0, 0, 0, 0, 0], [0, 0.02, 0.5, 0, 0], [0, 0, 1.0, 0, 0]] * 2),
    np.array([[0, 0.3, 0, 1.0], [0, 0.1, 0, 0], [0, 0.9, 0, 0], [0, 2.0, 0, 0]]),
    np.array([[0.5, 0], [0, 0], [1.5, 0.2], [0, 0], [0.1, 0]]),
    np.array([[0.5, 0, 0, 0, 2.0], [0.5, 0, 0, 0.4, 1.0], [0.5, 0, 0, 0, 3.0]]),  # a constant unit
    np.array([[2.0, 0.003, 0, 0.7, 0.001, 0, 1.1], [2.0, 0, 0, 0, 0.002, 0.6, 0]]),
    np.array([[0.004, 1.0, 0.9], [0, 0.2, 0]]),
    np.zeros((3, 2)),
]

DEAD_SHARE = CodeExercise(
    name="dead_share",
    also_right=[lambda A: 1 - np.count_nonzero(A.sum(axis=0)) / A.shape[1]],
    probes=[(A,) for A in ACTIVATIONS],
    extremes=[
        (np.array([[2e-5, 0, 1.0], [0, 0, 0.5]]),),
        (np.outer(np.arange(250) == 249, [1.5, 0, 0.4]),),  # on for one example in 250
    ],
    returns=["fraction"],
    sizes=lambda A: {"rows": len(A), "units": A.shape[1]},
    hints=[
        "Each unit is a column. Find one True or False for each: is the whole column 0?",
        "`np.all(..., axis=0)` works down the columns, and a mean of booleans is a fraction.",
    ],
    lesson="About half of healthy activations are 0. Only a whole column of zeros is a dead unit.",
    mistakes=read_mistakes(__file__, "dead_share.toml"),
)

BEST_RATE = CodeExercise(
    name="best_rate",
    forbids_changes=True,
    also_right=[lambda r, c: r[np.isfinite(c)][c[np.isfinite(c)].argmin()]],
    probes=[
        (np.array([0.01, 0.1, 1, 10]), np.array([0.9, 0.2, 1.5, np.nan])),
        (np.array([30, 3, 0.3, 0.03, 0.003]), np.array([np.nan, np.inf, 2.1, 0.4, 0.8])),
        (np.array([0.002, 0.02, 0.2]), np.array([1.1, 0.7, 0.3])),
        (np.array([0.05, 0.5, 5, 50]), np.array([4e6, np.nan, 2e6, np.nan])),
        (np.array([0.03, 0.3, 3]), np.array([0.5, 0.0, np.nan])),
        (np.array([7, 0.7, 0.07, 70]), np.array([np.nan, 5e6, 3e6, np.nan])),
        (np.array([0.4, 0.004, 4, 0.04]), np.array([0.3, 0.9, np.nan, 0.6])),
        (np.array([0.006, 0.06, 0.6, 6]), np.array([0.5002, 0.8, 0.5001, np.nan])),
    ],
    extremes=[(np.array([9, 0.9, 0.09]), np.array([np.nan, 5e120, 3e120]))],
    returns=["learning rate"],
    hints=[
        "Try `np.argmin([0.9, 0.2, np.nan])` in a new cell.",
        "NaN equals nothing, not even itself. Look up `np.isnan`, or `np.nanargmin`.",
    ],
    lesson="`np.argmin` points at the first NaN, so the faulty code chose a run that diverged.",
    mistakes=[
        *read_mistakes(__file__, "best_rate.toml"),
        Mistake(
            "later_best_missed",
            "Your answer is wrong when the costs rise, and then fall to just below their earlier "
            "low. Compare all the costs, and do not round them.",
            "costs -> costs.round(2)",
            symptom=lambda cases: len(cases) > 1 and all(case.right for case in cases[:-1]),
        ),
        Mistake(
            "huge_costs_mishandled",
            "Your answer is wrong when every cost is huge. A real cost can be larger than any "
            "number that you pick to stand for the worst, so use `np.inf`.",
            "costs -> np.fmin(costs, 1e10)",
            symptom=lambda cases: np.nanmin(cases[0].trial.arguments["costs"]) > 1e100,
        ),
    ],
)

WARM_COSINE = CodeExercise(
    name="warm_cosine",
    also_right=["1 + np.cos($angle) -> 2 * np.cos($angle / 2) ** 2"],
    probes=[
        *[(2, 0.5, 5, 20), (0, 3.0, 10, 70), (3, 1.5, 9, 40)],  # during the warm-up
        *[(7, 2.0, 8, 25), (13, 0.2, 4, 30), (44, 0.8, 6, 50)],  # at its end, and after it
        *[(6, 1.2, 6, 35), (14, 4.0, 3, 15)],  # the first step after it, and the last of all
    ],
    returns=["learning rate"],
    hints=[
        "Work out the cosine schedule first, and then multiply it by the warm-up factor.",
        "The warm-up factor is `min((t + 1) / warmup, 1)`, and π is `np.pi`.",
    ],
    lesson="A warm-up, then a decay. Many large networks are trained on a schedule like this.",
    mistakes=read_mistakes(__file__, "warm_cosine.toml"),
)

CLINIC = ClinicExercise(
    name="clinic",
    answer="".join(answer_to("clinic").values()),
    hints=[
        "Sort the runs by their first cost. Only tiny or equal weights give almost exactly ln 10.",
        "Then look at the shape. Is it smooth or jagged, and still falling or flat? In which run "
        "do the training and validation costs go opposite ways?",
    ],
    lesson="To diagnose a run, look at where its cost starts, how it moves and where it ends.",
    faults={
        "a": Fault(
            "low_rate",
            "Too low a learning rate gives a smooth, shallow fall from an ordinary start.",
            "This run starts normally, and falls at every epoch, but is far from done.",
        ),
        "b": Fault(
            "high_rate",
            "With too high a learning rate, the cost falls quickly but never converges.",
            "This run learns in its first epoch, and then jumps up and down.",
        ),
        "c": Fault(
            "large_weights",
            "Large weights make confident mistakes, so the first cost is far above ln 10.",
            "Read this run's first cost, which was measured before any step.",
        ),
        "d": Fault(
            "equal_weights",
            "Equal weights start at ln 10, and level off high, with one unit's worth of learning.",
            "This run starts at exactly ln 10, learns a little at once, and can get no further.",
        ),
        "e": Fault(
            "small_weights",
            "Tiny weights sit at exactly ln 10 until they have grown, and then learn well.",
            "This run waits at exactly ln 10, although it is well able to learn in the end.",
        ),
        "f": Fault(
            "dead_layer",
            "A dead layer leaves an ordinary start, and then a flat line at about ln 10.",
            "This run starts normally, and from then on does no better than guessing.",
        ),
        "g": Fault(
            "healthy",
            "A healthy run starts near 3, and both costs fall quickly, smoothly and far.",
            "Check this run's start, shape and end. Is anything wrong with any of them?",
        ),
        "h": Fault(
            "shuffled_labels",
            "Shuffled labels can only be memorised, so the validation cost rises with training.",
            "In this run, what is learned in training makes the validation cost worse.",
        ),
    },
)

EXERCISES: list[Exercise] = [
    EQUAL_WEIGHTS,
    HE_WEIGHTS,
    VARIANCE_BY_HAND,
    DEAD_SHARE,
    BEST_RATE,
    WARM_COSINE,
    CLINIC,
]
