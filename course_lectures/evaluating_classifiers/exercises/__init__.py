"""The exercises of lecture 13."""

from collections.abc import Sequence

import numpy as np

from course_checker.diagnoses import Case
from course_checker.trials import Function
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise


def _labels(digits: str) -> Array:
    return np.array([int(digit) for digit in digits])


def _scored(m: int, seed: int) -> tuple[Array, Array]:
    """Labels (m,), and probabilities (m,) that tend to be higher for the positives."""
    rng = np.random.default_rng(seed)
    y = (rng.permutation(m) < 0.4 * m).astype(int)
    return y, (0.02 + 0.2 * y + 0.75 * rng.random(m)).round(2)


def _f1(y: Array, predicted: Array) -> float:
    return float(2 * np.sum(y * predicted) / max(np.sum(y) + np.sum(predicted), 1))


def _tied(m: int, seed: int) -> tuple[Array, Array]:
    """As `_scored`, with many equal probabilities."""
    y, p_hat = _scored(m, seed)
    return y, p_hat.round(1)


def _recall(y: Array, predicted: Array) -> float:
    return float(np.sum(y * predicted) / max(np.sum(y), 1))


def _nan_for_zero(cases: Sequence[Case]) -> bool:
    wrong = [case for case in cases if not case.right]
    return all(not any(case.expected) and np.isnan(case.actual).any() for case in wrong)


def _resampled(metric: Function, m: int, repeats: int, seed: int) -> tuple[object, ...]:
    """The arguments of `paired_interval`."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(m) % 2
    first, second = (np.where(rng.random(m) < wrong, 1 - y, y) for wrong in (0.45, 0.2))
    return metric, y, first, second, rng.integers(m, size=(repeats, m))


RARE_LETTER = ChoiceExercise(
    name="rare_letter_found",
    answer=answer_to("rare_letter_found"),
    hints=[
        "The model says G only where it believes that G is more likely than all the other "
        "letters together. Can a straight line cut off such a region in the scatter plots?"
    ],
    lesson="With 4% of positives, a classifier can be 96% accurate without finding any.",
    wrong={
        "a": (
            "accuracy_for_recall",
            "Accuracy is a mean over all 5,000 letters, and only 199 of them are G. How much "
            "does it change if the model is wrong on all of those?",
        ),
        "b": (
            "expects_equal_errors",
            "Training does not share the errors equally between the classes. To take in half of "
            "the G's, how many other letters must a straight boundary take in too?",
        ),
        "c": (
            "expects_the_right_total",
            "The probabilities add up to about 199, but the predictions need not. A letter with "
            "a probability of 0.2 is not called G one time in five: it is never called G.",
        ),
    },
)

ZERO_OVER_ZERO = Mistake(
    "zero_over_zero",
    "With no true positives a denominator can be 0, that of F₁ too. Test for that, and return 0. "
    "NumPy's 0 / 0 gives nan, and raises no error to catch.",
    "TP == 0 -> False",
    "return 0.0, 0.0, 0.0 -> return 0.0, 0.0, np.nan",
    # Python's own numbers raise an error, whose words depend on their types.
    "TP == 0 -> False && np.sum($x) -> int(np.sum($x))",
    "TP == 0 -> False && np.sum($x) -> int(np.sum($x))"
    " && return $p, $r, 2 * TP / $d -> return $p, $r, 2 * $p * $r / ($p + $r)",
    *(
        f"TP == 0 -> False && np.sum($x) -> {kind}(np.sum($x)) && return $p, $r, 2 * TP / $d -> "
        f"P, R = $p if TP + FP else {zero}, $r if TP + FN else {zero}; "
        "return P, R, 2 * P * R / (P + R)"
        for zero in ("int()", "float()")
        for kind in ("int", "np.int64")
    ),
    symptom=_nan_for_zero,
)

PRECISION_RECALL = CodeExercise(
    name="precision_recall_f1",
    also_right=["np.sum((y == 1) & (predicted == 1)) -> y @ predicted"],
    probes=[
        (_labels("1110000"), _labels("1001110")),
        (_labels("110101100"), _labels("100100010")),
        (_labels("01101000101"), _labels("11101101100")),
        (_labels("10110100101101000"), _labels("10010110001100010")),
    ],
    extremes=[
        (_labels("01001"), _labels("00000")),
        (_labels("000"), _labels("010")),
        (_labels("1010"), _labels("0100")),
        (_labels("00"), _labels("00")),
        (_labels("0110"), _labels("0110")),
    ],
    returns=["precision", "recall", "F1"],
    hints=[
        "`(y == 1) & (predicted == 1)` is true for each true positive. Count the others likewise.",
        "If TP is 0, all three results are 0. If it is not, no denominator can be 0.",
    ],
    lesson="None of the three uses the true negatives, so easy negatives cannot raise them.",
    mistakes=[*read_mistakes(__file__, "precision_recall_f1.toml"), ZERO_OVER_ZERO],
)

AUC_BY_PAIRS = CodeExercise(
    name="auc_by_pairs",
    also_right=["return $area -> return (1 + np.sign(gaps).mean()) / 2"],
    probes=[
        (_labels("10100"), np.array([0.9, 0.6, 0.4, 0.3, 0.1])),
        _scored(8, 1),
        _scored(13, 2),
        (_labels("1001010"), np.array([0.7, 0.7, 0.2, 0.4, 0.4, 0.9, 0.1])),
        (_labels("011010"), np.array([0.3, 0.3, 0.8, 0.5, 0.6, 0.1])),
        _tied(16, 6),
        _tied(21, 7),
    ],
    extremes=[
        (_labels("01001"), np.full(5, 0.3)),
        (_labels("10010"), np.array([0.1, 0.8, 0.3, 0.4, 0.6])),  # worse than chance
        (_labels("0101"), np.array([1e-9, 2e-9, 3e-9, 4e-9])),  # close, but not tied
    ],
    returns=["area"],
    hints=[
        "`p_hat[y == 1]` holds the positives' probabilities, and `p_hat[y == 0]` the negatives'.",
        "A column minus a row gives every pair: `a[:, None] - b` has shape (len(a), len(b)).",
    ],
    lesson="Only the order of the probabilities matters to the AUC.",
    mistakes=read_mistakes(__file__, "auc_by_pairs.toml"),
)

PRECISION_BY_HAND = NumberExercise(
    name="precision_when_rare",
    answer=answer_to("precision_when_rare"),
    tolerance=0.003,
    hints=[
        "Imagine 100,000 letters. How many are G, and how many are not?",
        "The classifier flags 90% of the 100 G's, and 1% of the 99,900 others.",
    ],
    lesson="There are 90 true positives and 999 false ones, so eleven alarms in twelve are false.",
    mistakes={
        "recall_for_precision": (
            0.9,
            "That is the recall. Of the flagged letters, how many are G?",
        ),
        "prevalence_ignored": (
            0.9 / 0.91,
            "The 90% and the 1% are fractions of two classes of very different sizes. Turn them "
            "into counts first.",
        ),
        "true_over_false": (90 / 999, "Divide by all the flagged letters, true and false."),
        "false_alarms": (999 / 1089, "That is the fraction of the alarms that are false."),
    },
)


def _cuts_a_tie(case: Case) -> bool:
    """Whether the threshold would be cheapest if the negatives that equal it were not flagged."""
    y, p_hat, k = case.trial.probe
    best = k * y[p_hat < case.expected].sum() + (1 - y)[p_hat >= case.expected].sum()
    seeming = k * y[p_hat < case.actual].sum() + (1 - y)[p_hat > case.actual].sum()
    return set(y[p_hat == case.actual]) == {0, 1} and bool(seeming <= best)


TIES_SPLIT = Mistake(
    "ties_split",
    "This threshold is cheapest only if examples with equal probabilities can be parted. A "
    "threshold flags all of them, or none.",
    "np.unique(p_hat) -> np.sort(p_hat)"
    " && p_hat >= $t -> p_hat.argsort(kind='stable').argsort() >= np.arange(len(y))[:, None]",
    symptom=lambda cases: all(_cuts_a_tie(case) for case in cases if not case.right),
)

CHEAPEST_THRESHOLD = CodeExercise(
    name="cheapest_threshold",
    also_right=["np.unique(p_hat) -> np.sort(p_hat)"],
    probes=[
        (_labels("01001"), np.array([0.1, 0.3, 0.4, 0.6, 0.8]), 3),
        (_labels("100101"), np.array([0.9, 0.6, 0.5, 0.4, 0.2, 0.7]), 1),
        (_labels("1001"), np.array([0.9, 0.7, 0.5, 0.3]), 2),
        (*_scored(12, 3), 0.5),
        (*_scored(17, 4), 4),
        (*_scored(23, 5), 1.5),
        # Unlike mistakes often pick the same threshold, so it takes many probes to part them.
        (
            _labels("10011010"),
            np.array([0.613, 0.127, 0.508, 0.354, 0.871, 0.742, 0.939, 0.266]),
            1,
        ),
        (_labels("00100"), np.array([0.82, 0.35, 0.21, 0.57, 0.66]), 0.3),
        (_labels("01101"), np.array([0.45, 0.15, 0.75, 0.65, 0.55]), 7),
        (*_tied(19, 8), 1.3),
        *((*_scored(m, m), k) for m, k in [(26, 0.37), (29, 2.3), (31, 0.71), (34, 3.1)]),
    ],
    extremes=[
        # However a sort orders the tie, in one of these a cut through it seems to cost nothing.
        *((_labels(y), np.array([0.2, 0.5, 0.5, 0.9]), 0.5) for y in ("0011", "0101")),
        (_labels("0101"), np.array([0.1, 0.6, 0.3, 0.8]), 2),  # a cost of 0
    ],
    returns=["threshold"],
    hints=[
        "For one threshold, `p_hat >= threshold` gives the predictions. Count each kind of error.",
        "`np.unique(p_hat)` lists the candidates in rising order, and `np.argmin` finds the first "
        "of the lowest costs.",
    ],
    lesson="A search needs only a good ranking. The formula also needs calibration.",
    mistakes=[*read_mistakes(__file__, "cheapest_threshold.toml"), TIES_SPLIT],
)

CALIBRATION_ERROR = CodeExercise(
    name="calibration_error",
    also_right=["np.unique(which) -> set(which)"],
    probes=[
        (_labels("01101"), np.array([0.1, 0.2, 0.7, 0.8, 0.9]), 2),
        (_labels("100110100"), np.array([0.05, 0.1, 0.3, 0.45, 0.55, 0.7, 0.8, 0.9, 0.95]), 3),
        (_labels("0110100"), np.array([0.03, 0.12, 0.17, 0.63, 0.66, 0.91, 0.97]), 5),
        (_labels("100110"), np.array([0.0, 0.2, 0.5, 0.7, 0.8, 1.0]), 4),
        (_labels("01100101"), np.array([0.75, 0.25, 0.1, 1.0, 0.4, 0.9, 0.5, 0.6]), 4),
        (_labels("1001101"), np.array([0.5, 0.3, 1.0, 0.0, 0.85, 0.15, 0.65]), 2),
        (*_scored(31, 9), 3),
        (*_scored(60, 10), 7),
    ],
    returns=["error"],
    sizes=lambda y, p_hat, bins: {"examples": len(y), "bins": bins},
    hints=[
        "`(p_hat * bins).astype(int)` numbers the bins from 0. Only p_hat = 1 needs more care.",
        "Loop over the bin numbers that occur, and select each bin's examples with a mask.",
    ],
    lesson="Within a bin, errors of opposite sign cancel. Between bins they do not.",
    mistakes=read_mistakes(__file__, "calibration_error.toml"),
)

PAIRED_INTERVAL = CodeExercise(
    name="paired_interval",
    also_right=[
        "np.percentile($d, [2.5, 97.5]) -> np.quantile($d, [0.025, 0.975])",
        "return low, high -> return np.array([low, high])",
    ],
    probes=[
        _resampled(_f1, 8, 5, 0),
        _resampled(_f1, 11, 9, 1),
        _resampled(_recall, 23, 23, 3),
        _resampled(_f1, 14, 40, 2),
    ],
    returns=["lower end", "upper end"],
    hints=[
        "Each row of `resamples` is an array of row numbers. Use it to index all three arrays.",
        "Collect one difference for each resample, and give the list to `np.percentile`.",
    ],
    lesson="Both models face the same resample, so the luck that they share cancels.",
    mistakes=read_mistakes(__file__, "paired_interval.toml"),
)

MCNEMAR_BY_HAND = NumberExercise(
    name="mcnemar_by_hand",
    answer=answer_to("mcnemar_by_hand"),
    tolerance=0.001,
    hints=[
        "On how many examples is only A right? Only B? Subtract those on which both are right.",
        "The split is 7 to 1. Of the 2⁸ sequences of eight tosses, how many are that unequal?",
    ],
    lesson="Only 8 of the 200 examples matter, and a split of 7 to 1 is not quite significant.",
    mistakes={
        "one_sided": (9 / 256, "Either model could have been the loser, so double this."),
        "exact_split_only": (16 / 256, "Count the splits that are even more unequal too."),
        "one_split_only": (8 / 256, "Count 8 to 0 too, and the same splits the other way round."),
        "difference_in_accuracy": (0.03, "That is the difference in accuracy, not its p-value."),
    },
)

EXERCISES: list[Exercise] = [
    RARE_LETTER,
    PRECISION_RECALL,
    AUC_BY_PAIRS,
    PRECISION_BY_HAND,
    CHEAPEST_THRESHOLD,
    CALIBRATION_ERROR,
    PAIRED_INTERVAL,
    MCNEMAR_BY_HAND,
]
