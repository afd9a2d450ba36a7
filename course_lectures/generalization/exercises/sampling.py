"""The check of the draws for a random search."""

import numpy as np

from course_checker.trials import Function
from course_utils.arrays import Array
from course_utils.exercises.code import RandomExercise, read_mistakes

TRIALS = 2000
RANGES = np.array([2e-3, 1e-6, 2.0]), np.array([30.0, 0.1, 500.0])


def _is_uniform(shares: Array) -> bool:
    """Whether each column is spread evenly from 0 to 1."""
    return bool(np.abs(np.sort(shares, axis=0) - np.linspace(0, 1, TRIALS)[:, None]).max() < 0.05)


def _misplaced(column: Array, low: float, high: float) -> str:
    """Why one column's values are not log-uniform from `low` to `high`, by what is uniform."""
    a, b, ten = np.log(low), np.log(high), np.log(10)
    with np.errstate(all="ignore"):
        logs = np.log(column)
        suspects = [
            ("uniform_values", column, low, high),
            ("logarithms_returned", column, a, b),
            ("logarithms_returned", column, a / ten, b / ten),
            ("logarithms_returned", np.exp(column), low, high),
            ("logarithms_returned", 10**column, low, high),
            ("bases_mixed", logs, a / ten, b / ten),
            ("bases_mixed", logs, a * ten, b * ten),
            ("ends_as_exponents", logs, low, high),
            ("ends_as_exponents", logs / ten, low, high),
            ("end_for_width", logs, a, a + b),
            ("start_left_out", logs, 0, b - a),
        ]
        for name, values, start, end in suspects:
            if _is_uniform((values[:, None] - start) / (end - start)):
                return name
    return "uneven" if np.all((column > 0.999 * low) & (column < 1.001 * high)) else "out_of_range"


def _fault(draws: Array, low: Array, high: Array) -> str | None:
    if draws.shape != (TRIALS, len(low)):
        return "two_columns" if draws.shape == (TRIALS, 2) else "wrong_shape"
    if np.isfinite(draws).all():
        distinct = min(len(np.unique(column)) for column in draws.T)
        if np.all(draws == draws[0]):
            return "one_trial_repeated"
        if 1 < distinct < 0.9 * TRIALS:
            return "few_values"
    with np.errstate(all="ignore"):
        logs = np.log(draws)
    shares = (logs - np.log(low)) / np.log(high / low)
    for j, column in enumerate(draws.T):
        if not (_is_uniform(shares[:, [j]]) and np.all(abs(shares[:, j] - 0.5) < 0.5001)):
            if any(_is_uniform((logs - np.log(a)) / np.log(b / a)) for a, b in _spans(low, high)):
                return "one_range_for_all"
            return _misplaced(column, low[j], high[j])
    if np.ptp(np.diff(np.sort(shares[:, 0]))) < 1e-9:
        return "even_grid"
    return "shared_draw" if np.abs(np.corrcoef(shares.T) - np.eye(len(low))).max() > 0.1 else None


def _spans(low: Array, high: Array) -> list[tuple[float, float]]:
    """Each column's range, and the range that covers them all."""
    return [*zip(low, high, strict=True), (low.min(), high.max())]


def _judge(answer: Function) -> str | None:
    def call(count: int, seed: int) -> Array:
        low, high = (ends[:count] for ends in RANGES)
        return np.asarray(answer(low, high, TRIALS, np.random.default_rng(seed)), dtype=float)

    for count in (2, 3):
        if fault := _fault(call(count, 1), *(ends[:count] for ends in RANGES)):
            return fault
    first, again, other = (call(2, seed) for seed in (1, 1, 2))
    return None if np.array_equal(first, again) and not np.array_equal(first, other) else "no_rng"


LOG_UNIFORM = RandomExercise(
    name="random_trials",
    judge=_judge,
    also_right=["np.exp(logs) -> low * (high / low) ** rng.random((trials, len(low)))"],
    hints=[
        "Equal factors are equal distances between logarithms. Draw the logarithms.",
        "`rng.uniform(a, b, shape)` accepts arrays for a and b, with one entry for each column.",
    ],
    lesson="Every trial now tests a new value of every hyperparameter.",
    mistakes=read_mistakes(__file__, "random_trials.toml"),
)
