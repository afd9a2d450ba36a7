"""The check of dropout."""

import numpy as np

from course_checker.trials import Function
from course_utils.arrays import Array
from course_utils.exercises.code import RandomExercise, read_mistakes


def _dropout_fault(A: Array, out: Array, rate: float) -> str | None:
    """What is wrong with one result, for an A that is large and has no zeros."""
    if out.shape != A.shape:
        return "wrong_shape"
    dropped = out == 0
    if np.isclose(out, -rate).mean() > 0.1:
        return "missing_brackets"
    if dropped.all() or np.allclose(out / A, (out / A).flat[0]):
        return "all_or_nothing"
    scales, share = (out / A)[~dropped], dropped.mean()
    if np.allclose(out[~dropped], out[~dropped][0]):
        return "mask_returned"
    if not np.allclose(scales, scales[0]):
        return "not_on_or_off"
    if (dropped == dropped[:1]).all() or (dropped == dropped[:, :1]).all():
        return "mask_shared"
    if abs(share - (1 - rate)) < 0.03:
        return "rate_as_keep_probability" if np.isclose(scales[0], 1 / rate) else "mask_reversed"
    if abs(share - rate) > 0.03:
        return "wrong_share_dropped"
    if np.isclose(scales[0], 1 / (1 - rate), rtol=1e-6):
        return None
    names = {
        1: "not_scaled",
        1 / rate: "scaled_by_wrong_probability",
        rate: "scaled_by_wrong_probability",
        1 - rate: "scaled_down",
        1 / (1 - share): "scaled_by_the_draw",
    }
    close = (name for scale, name in names.items() if np.isclose(scales[0], scale, rtol=1e-6))
    return next(close, "wrong_scale")


def _judge_dropout(answer: Function) -> str | None:
    A = np.random.default_rng(9).normal(size=(130, 70))

    def call(rate: float, seed: int) -> Array:
        return np.asarray(answer(A, rate, np.random.default_rng(seed)), dtype=float)

    for rate in (0.7, 0.25):
        out = call(rate, 1)
        if fault := _dropout_fault(A, out, rate):
            return fault
    repeats, differs = np.array_equal(out, call(rate, 1)), not np.array_equal(out, call(rate, 2))
    if not (repeats and differs):
        return "rng_unused"
    few = A[:2, :3]
    out = np.asarray(answer(few, 0.0, np.random.default_rng(1)))
    return None if out.shape == few.shape and np.allclose(out, few) else "zero_rate_mishandled"


DROPOUT = RandomExercise(
    name="dropout",
    forbids_changes=True,
    judge=_judge_dropout,
    also_right=[
        "$draws >= rate -> rng.binomial(1, 1 - rate, A.shape)",
        "rng.random(A.shape) -> rng.permutation(A.size).reshape(A.shape) / A.size",  # exact count
    ],
    hints=[
        "`rng.random(A.shape)` draws a number between 0 and 1 for every entry.",
        "Such a number is at least `rate` with probability 1 − rate. Divide by that too.",
    ],
    lesson="Each unit keeps its expected value, so prediction uses them all with no correction.",
    mistakes=read_mistakes(__file__, "dropout.toml"),
)
