"""An answer that never ends, or eats memory, is stopped. No other is."""

import itertools
import sys
import time
import tracemalloc

import numpy as np
import pytest

from course_checker import guard
from course_checker.result import Result
from course_utils.exercises import EXERCISES, Status, check, solved

RIGHT = EXERCISES["average_miss"].reference


@pytest.fixture(autouse=True)
def short_limits_and_no_other_tracer(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.2)
    before = sys.gettrace()
    sys.settrace(None)
    yield
    left = sys.gettrace()
    sys.settrace(before)
    assert left is None and not tracemalloc.is_tracing()


def one_line(y_hat, y):
    while True: pass  # fmt: skip  # noqa: E701


def catches_exceptions(y_hat, y):
    while True:
        try:
            np.mean(y)
        except Exception:
            continue


def catches_everything(y_hat, y):
    while True:
        try:
            while True:
                try:
                    y = y + 1
                except:  # noqa: E722
                    y = 0
        except BaseException:
            y = 0


def in_a_comprehension(y_hat, y):
    return [i for i in itertools.count() if i < 0]


def in_a_generator(y_hat, y):
    while len(y):
        y = y[:]
    yield y


def in_a_library(y_hat, y):
    return min(map(np.mean, itertools.repeat(y)))


def by_recursion(y_hat, y, depth=60):
    return depth and by_recursion(y_hat, y, depth - 1) + by_recursion(y_hat, y, depth - 1)


@pytest.mark.parametrize(
    "answer",
    [
        *(one_line, catches_exceptions, catches_everything),
        *(in_a_comprehension, in_a_generator, in_a_library, by_recursion),
    ],
)
def test_an_endless_answer_is_stopped_and_shown_its_line(answer):
    result = check("average_miss", answer)
    assert (result.status, result.mistake) == (Status.CRASHED, "endless_loop")
    line = int(result.evidence.split("line ")[1].partition(":")[0])
    assert 0 <= line - answer.__code__.co_firstlineno < 11
    assert check("average_miss", RIGHT).passed


def test_an_answer_that_eats_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 4)
    monkeypatch.setattr(guard, "BYTES", 20 * 10**6)

    def answer(y_hat, y):
        kept = []
        while True:
            kept.append(np.ones(200))

    result = check("average_miss", answer)
    assert result.mistake == "too_much_memory" and "In answer, line" in result.evidence


def test_time_spent_waiting_for_a_busy_machine_is_not_counted():
    waits = [0.1] * 5

    def answer(y_hat, y):
        while waits:
            time.sleep(waits.pop())
        return RIGHT(y_hat, y)

    assert check("average_miss", answer).passed


def test_a_debugger_keeps_its_trace_function():
    seen = set()

    def debugger(frame, event, argument):
        seen.add(frame.f_code)

    sys.settrace(debugger)
    result, after = check("average_miss", RIGHT), sys.gettrace()
    sys.settrace(None)
    assert result.passed and after is debugger and RIGHT.__code__ in seen


def test_an_interrupt_is_short_and_leaves_the_exercise_unsolved():
    def answer(y_hat, y):
        raise KeyboardInterrupt

    assert check("average_miss", RIGHT).passed
    with pytest.raises(KeyboardInterrupt, match="You interrupted the check") as caught:
        check("average_miss", answer)
    assert len(caught.value._render_traceback_()) == 1 and not solved("average_miss")


def test_an_experiment_that_never_ends_is_dropped_and_nobody_is_blamed():
    def answer(y_hat, y):
        list(map(np.mean, itertools.islice(itertools.repeat(y), 10**12 * (2 - 2))))
        return np.cos(y_hat).sum()

    result = check("average_miss", answer)
    assert (result.status, result.mistake) == (Status.WRONG, None), result.message


def test_a_right_answer_may_never_end_on_the_checker_s_integers():
    def answer(y_hat, y):
        while np.asarray(y).dtype.kind == "i":
            pass
        return RIGHT(y_hat, y)

    assert check("average_miss", answer).passed


def test_a_repair_whose_integers_grow_without_end_is_dropped():
    def answer(sizes):
        per_layer = []
        for layer, units in enumerate(sizes):  # one trial repair appends to `sizes`
            per_layer.append(units * sizes[layer - 1] + units)
        return sum(per_layer)

    assert check("count_parameters", answer).mistake == "wraps_round"


def test_an_experiment_that_runs_out_of_time_never_becomes_the_verdict(monkeypatch):
    monkeypatch.setattr(guard, "TICK", 1e-7)  # so that a tick falls inside the clearing up
    monkeypatch.setattr(guard, "EXPERIMENT", 1e-5)

    def slow():
        while True:
            abs(1)

    def mark(answer):
        with guard.inquiry(), pytest.raises(TimeoutError):
            guard.attempt(answer)
        return Result(Status.RIGHT, "")

    assert guard.Guard().run(mark, slow).passed
