"""Faults in softmax and its loss that are known by their effect, however they are written."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_checker.diagnoses import Case
from course_utils.arrays import Array
from course_utils.exercises.code import Mistake


def row_sum(Z: Array) -> Any:
    return Z.sum(axis=1, keepdims=True)


def _extreme(cases: Sequence[Case]) -> bool:
    """Whether these are the extreme probes, which are tried once the ordinary ones pass."""
    return bool(cases[0].trial.arguments["logits"].max() >= 1000)


def _loses_only_row(row: int) -> Callable[[Sequence[Case]], bool]:
    """Of the rows (0, 1) and (1000, 1001), is this one no distribution, and the other right?"""

    def symptom(cases: Sequence[Case]) -> bool:
        actual, expected = np.asarray(cases[0].actual), cases[0].expected
        lost = not np.isclose(actual[row].sum(), 1)
        return _extreme(cases) and lost and np.allclose(actual[1 - row], expected[1 - row])

    return symptom


def _loses_low_rows(cases: Sequence[Case]) -> bool:
    """Whether the only wrong rows are of very negative logits, and they come out as NaN."""
    for case in cases:
        lost = (case.trial.probe[0].max(axis=1) < -700) & np.isnan(case.actual).all(axis=1)
        if not np.allclose(np.asarray(case.actual)[~lost], case.expected[~lost]):
            return False
    return bool(np.isnan(cases[-1].actual).any())


def _in_proportion(cases: Sequence[Case]) -> bool:
    return all(np.allclose(c.actual / row_sum(c.actual), c.expected) for c in cases)


def _just_under_one(cases: Sequence[Case]) -> bool:
    totals = np.concatenate([row_sum(case.actual) for case in cases])
    return bool(np.all((totals > 0.9) & (totals < 1 - 1e-12))) and _in_proportion(cases)


OVERFLOWS = [
    Mistake(
        "unshifted",
        "A logit of 1000 overflows your `exp`, and ∞/∞ is NaN. Softmax is shift invariant, so "
        "subtract each row's largest logit from that row first.",
        "logits - $top -> logits",
        "E / $total -> np.exp(logits - np.log(row_sum(np.exp(logits))))",
        symptom=_loses_only_row(1),
    ),
    Mistake(
        "global_maximum",
        "A row near 0 is lost when it stands beside a row near 1000. Under one shift for the "
        "whole array it becomes all zeros, and 0/0 is NaN. Each row needs its own maximum.",
        "logits - $top -> logits - logits.max()",
        symptom=_loses_only_row(0),
    ),
]

OTHER_SOFTMAX_FAULTS = [
    Mistake(
        "low_rows_lost",
        "A row of very negative logits gives NaN: all its exponentials round to 0, which leaves "
        "0/0. Shift each row by its own largest logit, however far below 0 that is. A search "
        "for it cannot start from 0, or from any other finite guess.",
        "logits - $top -> logits - np.maximum($top, 0) | logits - np.maximum($top, -9999)",
        symptom=_loses_low_rows,
    ),
    Mistake(
        "shift_not_maximum",
        "Your shift still lets `exp` overflow or underflow. Only the row's maximum makes the "
        "largest exponent exactly 0.",
        "logits.max -> logits.min | logits.mean | logits.sum | abs(logits).max",
        "$z - $top -> $z - $z[:, :1] | $z - $z.min() | $z - $z.mean() | $z - 1000",
        symptom=lambda cases: (
            _extreme(cases)
            and cases[0].right
            and not all(np.isfinite(c.actual).all() for c in cases)
        ),
    ),
    Mistake(
        "extra_term",
        "Your rows add up to a little less than 1. The denominator has one term for each class: "
        "no 1, as in the sigmoid, and no ε.",
        "E / $total -> E / (1 + $total) | np.exp(logits) / (1 + row_sum(np.exp(logits)))",
        symptom=_just_under_one,
    ),
    Mistake(
        "wrong_denominator",
        "The entries of each row are in the right proportions, but do not add up to 1. Divide by "
        "the plain sum of that row's exponentials.",
        "E / $total -> E / E.shape[1]",
        symptom=lambda cases: not _extreme(cases) and _in_proportion(cases),
    ),
    Mistake(
        "clipped",
        "Extreme logits give rows that add up to 1, but hold the wrong probabilities. Only the "
        "differences within a row matter, so keep them as they are: subtracting each row's "
        "maximum is enough.",
        "logits -> np.clip(logits, -500, 500)",
        symptom=lambda cases: (
            _extreme(cases) and all(np.allclose(row_sum(c.actual), 1, rtol=0.01) for c in cases)
        ),
    ),
]

LOSS_FAULTS = [
    Mistake(
        "overflow",
        "Your loss is NaN for extreme logits, since exp(1000) overflows and exp(−1000) rounds to "
        "0. `logsumexp` avoids both, by shifting the logits first.",
        "logsumexp(logits, axis=1) -> np.log(np.exp(logits).sum(axis=1))",
        symptom=lambda cases: _extreme(cases) and np.isnan(cases[0].actual),
    ),
    Mistake(
        "log_of_zero",
        "Your loss is infinite or far too low for extreme logits, where the true class's "
        "probability rounds to 0. Work from the logits as they are, with log-sum-exp.",
        "$a - $b -> -np.log(np.exp($b - $a)) | -np.log(np.exp($b - $a) + 1e-12)",
        symptom=lambda cases: _extreme(cases) and 0 < cases[0].actual < 400,
    ),
]
