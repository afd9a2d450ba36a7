"""The check of piece 6, the training loop."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from course_checker.trials import Function
from course_lectures.capstone.exercises.pieces import Layers
from course_utils.arrays import Array
from course_utils.exercises.code import RandomExercise, read_mistakes

EPOCHS = 3
# (m, batch_size): a short last batch, none, one of a single row, and no full batch at all.
SIZES = [(23, 5), (24, 6), (22, 7), (12, 16)]


def _judge_batches(epochs: list[list[list[int]]], m: int) -> str | None:
    """`epochs` holds the row numbers of each batch."""
    orders = [sum(batches, []) for batches in epochs]
    if any(sorted(order) != list(range(m)) for order in orders):
        return "rows_repeated"
    if orders[0] == list(range(m)):
        return "not_shuffled"
    if any(a == b for a, b in pairwise(orders)):
        return "shuffled_once"
    members = [sorted(map(sorted, batches)) for batches in epochs]
    return "batches_not_mixed" if len(members[0]) > 1 and members[0] == members[1] else None


def _judge_history(history: Array, losses: Array, sizes: Array, m: int, B: int) -> str | None:
    """`losses` and `sizes` are (epochs, batches)."""
    totals = (losses * sizes).sum(axis=1)
    if history.shape != (EPOCHS,):
        return "history_length"
    candidates = [
        (None, totals / m),
        ("mean_of_batch_means", losses.mean(axis=1)),
        ("mean_of_batch_means", losses.sum(axis=1) * B / m),
        ("last_batch_only", losses[:, -1]),
        ("total_not_reset", totals.cumsum() / m),
    ]
    return next((name for name, value in candidates if np.allclose(history, value)), "not_the_mean")


def _judge_loop(answer: Function, m: int, B: int) -> str | None:
    """Run the loop with a step that learns nothing, and records what it is given."""
    X, y = np.arange(m)[:, None] + np.array([0, 0.5]), np.arange(m)

    def watch(seed: int) -> tuple[Any, list[tuple[int, Array, Array, float]]]:
        calls: list[tuple[int, Array, Array, float]] = []

        def step(layers: Layers, X_batch: Array, y_batch: Array) -> tuple[Layers, float]:
            ((W, b),) = layers
            calls.append((int(b[0]), np.array(X_batch), np.array(y_batch), 2 + np.sin(len(calls))))
            return [(W, b + 1)], calls[-1][-1]

        start = [(np.zeros((1, 2)), np.zeros(1))]
        return answer(step, start, X, y, EPOCHS, B, np.random.default_rng(seed)), calls

    result, calls = watch(1)
    if not calls:
        return "last_batch_dropped" if m < B else "wrong_number_of_steps"
    versions, X_batches, y_batches, losses = zip(*calls, strict=True)
    if any(not np.array_equal(X[b], a) for a, b in zip(X_batches, y_batches, strict=True)):
        return "shuffled_apart"
    rows, count = [batch.tolist() for batch in y_batches], math.ceil(m / B)
    sizes = [len(batch) for batch in rows]
    if m % B and sizes == [B] * (count - 1) * EPOCHS:
        return "last_batch_dropped"
    if sizes == ([B] * count + [0]) * EPOCHS:
        return "empty_last_batch"
    if max(sizes) > B or min(sizes) == 0:
        return "wrong_batch_size"
    if len(calls) != count * EPOCHS:
        return "wrong_number_of_steps"
    if sizes.count(B) < (count - 1) * EPOCHS and sum(sizes) == m * EPOCHS:
        return "batches_evened_out"
    if fault := _judge_batches([rows[i : i + count] for i in range(0, len(rows), count)], m):
        return fault
    if len(result) != 2 or not hasattr(result[0], "__len__") or np.isscalar(result[0][0]):
        return "wrong_parts"
    if list(versions) != list(range(len(calls))) or result[0][0][1][0] != len(calls):
        return "update_discarded"
    history = np.asarray(result[1], dtype=float)
    by_epoch = np.reshape([losses, sizes], (2, EPOCHS, count))
    if fault := _judge_history(history, by_epoch[0], by_epoch[1], m, B):
        return fault
    again, other = ([call[2].tolist() for call in watch(seed)[1]] for seed in (1, 2))
    return None if again == rows != other else "rng_unused"


TRAIN_LOOP = RandomExercise(
    name="train_loop",
    forbids_changes=True,
    judge=lambda answer: next(filter(None, (_judge_loop(answer, *s) for s in SIZES)), None),
    also_right=["rng.permutation($m) -> np.argsort(rng.random($m))"],
    hints=[
        "Loop over epochs, then over batches. `rng.permutation(m)` gives shuffled row numbers.",
        "`range(0, m, batch_size)` gives each batch's start. Add up each loss times its batch's "
        "number of rows, and divide by m at the end of the epoch.",
    ],
    lesson="Every row once an epoch, in a new order. This loop will train any model at all.",
    mistakes=read_mistakes(__file__, "train_loop.toml"),
)
