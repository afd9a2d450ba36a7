"""The exercises of lecture 0."""

import numpy as np

from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise


def _sum_found_anew(A: Array) -> Array:
    shares = A.astype(float)
    for i, j in np.ndindex(A.shape):
        shares[i, j] /= shares[i].sum()
    return shares


def _positive(*shape: int) -> Array:
    return np.random.default_rng(shape).uniform(0.5, 9, shape).round(1)


PAIRS = [
    (np.array([3.0, 1.0, 4.5, 2.0]), np.array([1.0, 2.0, 4.0, 6.0])),
    (_positive(5) - 3, _positive(6)[1:] - 4),
    (_positive(7) - 4, _positive(8)[1:] - 3),
]

AVERAGE_MISS = CodeExercise(
    name="average_miss",
    also_right=[lambda y_hat, y: sum(abs(a - b) for a, b in zip(y_hat, y, strict=True)) / len(y)],
    probes=[
        *PAIRS,
        (np.array([2.0, 6.5, 1.5]), np.array([5.0, 6.5, 0.5])),
        (np.array([4.0, 0.0, 1.0, 7.0, 3.0]), np.array([1.0, 0.0, 4.0, 6.5, 2.0])),
    ],
    returns=["result"],
    sizes=lambda y_hat, y: {"examples": len(y)},
    hints=[
        "`y_hat - y` subtracts entry by entry, and gives all m residuals at once.",
        "`np.abs` takes the absolute value of every entry, and `np.mean` averages an array.",
    ],
    lesson="One number now measures the predictions. scikit-learn calls it `mean_absolute_error`.",
    mistakes=[
        *read_mistakes(__file__, "average_miss.toml"),
        Mistake(
            "hit_or_tie_mishandled",
            "Your result is wrong when a prediction is exactly right, or when two miss by the "
            "same amount. Every example counts once, and an exact one counts as 0.",
            "np.abs($r) -> np.abs($r)[$r != 0] | np.unique(np.abs($r))",
            symptom=lambda cases: all(case.right for case in cases[: len(PAIRS)]),
        ),
    ],
)

PRODUCT_BY_HAND = NumberExercise(
    name="product_by_hand",
    answer=answer_to("product_by_hand"),
    hints=["Each row of X gives one number. The first is 3 × 2 + 2 × (−1)."],
    lesson="(3, 2) @ (2,) gives (3,): one number for each example.",
    mistakes={
        "not_summed": (
            [[6, -2], [0, -1], [8, -3]],
            "That is `X * theta`, entry by entry. `@` goes on to add up each row.",
        ),
        "summed_down_columns": (
            [14, -6],
            "You added down the columns, which mixes the examples. Add along each row.",
        ),
        "summed_everything": (8, "You added up the three results. Each example keeps its own."),
        "sign_lost": ([8, 1, 11], "The second entry of θ is −1, so its products are subtracted."),
        "entries_swapped": (
            [1, 2, 2],
            "The first entry of θ goes with the first column, and the second with the second.",
        ),
    },
)

COLUMN_MINUS_FLAT = ChoiceExercise(
    name="column_minus_flat",
    answer=answer_to("column_minus_flat"),
    hints=["Write (5,) under (5, 1), aligned on the right. Which size is under the 1?"],
    lesson="(5,) counts as (1, 5), so both arrays are stretched.",
    wrong={
        "a": (
            "expects_flat",
            "That is what we meant, but broadcasting never removes an axis. Align the two shapes "
            "on the right.",
        ),
        "b": (
            "flat_array_as_column",
            "That would be so if a flat array counted as a column. But shapes are aligned on the "
            "right, so its 5 meets the 1, and not the other 5.",
        ),
        "d": (
            "expects_an_error",
            "An error would help us. But NumPy refuses only when two sizes differ and neither "
            "of them is 1.",
        ),
    },
)

ROW_SHARES = CodeExercise(
    name="row_shares",
    forbids_changes=True,
    also_right=[lambda A: (A.T / A.sum(axis=1)).T, lambda A: [row / sum(row) for row in A]],
    probes=[
        (np.array([[1.0, 1.0, 2.0], [6.0, 3.0, 1.0]]),),
        (_positive(4, 4),),
        (_positive(7, 5),),
        (np.array([[0.1, 0.3], [0.002, 0.002], [0.75, 0.25]]),),
    ],
    returns=["table of shares"],
    sizes=lambda A: {"rows": len(A), "columns": A.shape[1]},
    hints=[
        "You need one sum for each row. Which axis must disappear?",
        "To broadcast along the rows, the sums must have shape (m, 1). Use `keepdims=True`.",
    ],
    lesson="(m, n) divided by (m, 1). In lecture 5 this is the last step of the softmax function.",
    mistakes=[
        *read_mistakes(__file__, "row_shares.toml"),
        Mistake(
            "small_rows_mishandled",
            "Your result is wrong when a row adds up to 1 or less. Divide such a row by its own "
            "sum too, however small that is.",
            "A / $sums -> A / np.maximum($sums, 1)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
        Mistake(
            "total_changes",
            "The sum changes as you go along the row. Find each row's sum once, before you divide "
            "any of its entries.",
            _sum_found_anew,
        ),
    ],
)

MISSES = CodeExercise(
    name="misses",
    also_right=["y_hat[:, 0] -> y_hat.ravel()", "$a - y -> (y_hat - y[:, None])[:, 0]"],
    probes=[(y_hat[:, None], y) for y_hat, y in PAIRS],
    returns=["array of residuals"],
    hints=[
        "Give `y_hat` the shape of `y` before you subtract.",
        "`A[:, 0]` is the first column of `A`, as a flat array.",
    ],
    lesson="(m,) minus (m,) pairs each prediction with its own target, and with no other.",
    mistakes=read_mistakes(__file__, "misses.toml"),
)

EXERCISES: list[Exercise] = [AVERAGE_MISS, PRODUCT_BY_HAND, COLUMN_MINUS_FLAT, ROW_SHARES, MISSES]
