"""Exercises answered with a function, which passes or fails by what it does."""

import inspect
import io
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from course_checker.bindings import instructions
from course_checker.causes import Cause, FullInquiry, Inquiry, Versions, notebook_data
from course_checker.cells import cell_of, find_cell
from course_checker.diagnoses import NO_RETURN, Case, diagnose_crash
from course_checker.edits import code_of, source_of, spelling
from course_checker.extras import import_deferred
from course_checker.guard import inquiry as experiments
from course_checker.kinds import Exercise
from course_checker.leads import changed_argument, with_leads
from course_checker.mistakes import Mistake
from course_checker.ready_made import Watched, drew_for_it, gave_the_result, solves_it
from course_checker.result import Note, Result, Status
from course_checker.trials import Function, Trial, run, same, show, table

Probe = Sequence[Any]  # the arguments of one call


def _unwritten(*arguments: Any) -> Any:
    raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class FunctionExercise(Exercise):
    """Unless `reference` is given, it and the `planted` bug are read from the exercise's cell.

    `uses` holds the names, besides `np`, that the cell and the edits need. `also_right` are other
    spellings, for the tests. Set `forbids_changes` if the statement says to leave the arguments
    as they are.
    """

    reference: Function = _unwritten
    planted: Function | None = None
    uses: dict[str, Any] = field(default_factory=dict)
    also_right: Sequence[str | Function] = ()
    mistakes: Sequence[Mistake]
    forbids_changes: bool = False

    def __post_init__(self) -> None:
        if self.reference is _unwritten:
            cell = cell_of(self.name)
            object.__setattr__(self, "reference", cell.answer(cell.solved, self.uses))
            if "raise NotImplementedError" not in cell.student:
                object.__setattr__(self, "planted", cell.answer(cell.student, self.uses))

    @cached_property
    def versions(self) -> Versions:
        return Versions(source_of(self.reference), self.mistakes)

    def functions(self, versions: Sequence[str | Function]) -> list[Function]:
        """Versions as functions. An edit gives one for each of its alternatives."""
        made = [ways[0] for version in versions for ways in self.versions.made(version)]
        return [getattr(version, "function", version) for version in made]

    def mark(self, answer: Any) -> Result:
        if not (callable(answer) or answer is ... or answer is None):
            advice = "Pass the function itself, with no brackets after its name."
            return Result(Status.WRONG, advice, "not_a_function")
        import_deferred(self.uses)
        return super().mark(answer)

    def solution(self) -> Note:
        cell = find_cell(self.name)
        code = cell.solution if cell else inspect.getsource(self.reference)
        return Note("Solution", self.lesson, code)

    def _untouched(self, answer: Function) -> bool:
        """Whether this is still the code that the student was given."""
        givens = [_unwritten, self.planted]
        if cell := find_cell(self.name):
            with suppress(Exception):  # beside a `reference`, the cell need not run on its own
                givens.append(cell.answer(cell.student, self.uses))
        return any(_same_code(answer, given) for given in givens if given)

    def _as_given(self) -> Result:
        return self.blank("This is still the code that you were given. " * bool(self.planted))

    def _crashed(self, answer: Function, trial: Trial) -> Result:
        assert trial.error is not None
        name, advice = diagnose_crash(trial.error) or (None, "Your function raised an error.")
        advice = with_leads(name, advice, code_of(answer))
        if isinstance(trial.error, TypeError) and not trial.line and "argument" in str(trial.error):
            name = "wrong_arguments"
            advice = f"Keep the arguments as they were given: `f({', '.join(self._parameters)})`."
        return Result(Status.CRASHED, advice, name, _crash_report(trial))

    def _unfinished(self, answer: Function, trial: Trial) -> Result:
        """Explain a NotImplementedError, in an answer that has been worked on."""
        assert trial.error is not None
        codes = [frame.f_code for frame, _ in traceback.walk_tb(trial.error.__traceback__)]
        if (own := getattr(answer, "__code__", None)) is None:
            return self.blank()
        if codes[-1] is own:
            advice = "The line `raise NotImplementedError` is still there, and stops your function."
            return Result(Status.CRASHED, f"{advice} Delete it.", "raise_left_in", trial.line)
        advice = f"Your function relies on `{codes[-1].co_name}`, which is not yet written."
        return Result(Status.CRASHED, f"{advice} Solve that first.", "calls_unsolved", trial.line)

    def _put_to(
        self, judge: Callable[[Function], Result], answer: Function, trials: list[Trial]
    ) -> Result:
        """The verdict of a judge that calls the answer itself. Each call is added to `trials`.

        A call made during another, by a function that the judge passed in, is part of that trial.
        Its arguments are not copied, since they may be the answer's own objects.
        """
        running = False

        def guarded(*probe: Any) -> Any:
            nonlocal running
            if running:
                return answer(*probe)
            running = True
            try:
                trials.append(run(answer, self._parameters, probe))
            finally:
                running = False
            if trials[-1].error:
                raise _Refused(self._crashed(answer, trials[-1]))
            if trials[-1].value is None:
                raise _Refused(Result(Status.WRONG, NO_RETURN[1], NO_RETURN[0]))
            return trials[-1].value

        try:
            return judge(guarded)
        except _Refused as refusal:
            return refusal.result
        except Exception:  # whatever came back, the judge could not read it
            remark = "The result does not have the form asked for:"
            return self.unrecognised(remark, _last_call(trials))

    def _borrowed(self, name: str) -> Result:
        advice = (
            f"The values are right, but they come from the course's own `{name}`, which does the "
            "work that this exercise asks of you. Well found! Now write it yourself, with NumPy."
        )
        return Result(Status.WRONG, advice, "ready_made")

    def _accept(
        self, trials: Sequence[Trial], remark: str = "", answer: Function | None = None
    ) -> Result:
        """The verdict on right values."""
        if tampering := next((trial for trial in trials if trial.changed), None):
            name, advice = changed_argument(answer, tampering)
            if self.forbids_changes:
                return Result(Status.WRONG, f"The values are right. {advice}", name)
            remark += f" ({advice})"
        return Result(Status.RIGHT, self.lesson + remark)

    @cached_property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)


@dataclass(frozen=True, kw_only=True)
class CodeExercise(FunctionExercise):
    """A function with one right output for each input.

    `probes` go from smallest to largest, and `extremes` try the limits of floating point.
    `returns` names the result, or each item if it is a tuple. `sizes(*probe)` counts things, as
    in {"examples": 7}. If the answer is not simply to be called, `drive(answer, *probe)` uses it.
    """

    probes: Sequence[Probe]
    extremes: Sequence[Probe] = ()
    returns: Sequence[str] = ("result",)
    sizes: Callable[..., dict[str, int]] = lambda *probe: {}
    drive: Function | None = None

    def _mark(self, answer: Function) -> Result:
        cases: list[Case] = []
        for probes in (self.probes, self.extremes):
            latest = [self._case(answer, probe) for probe in probes]
            cases += latest
            if not all(case.right for case in latest):
                with quietly():
                    return self._explain(answer, cases, latest)
        with quietly():
            if name := self._ready_made(answer, cases[: len(self.probes)]):
                return self._borrowed(name)
        remark = ""
        if any(case.trial.overflowed for case in cases):
            remark += (
                " (On extreme inputs NumPy warns on the way, but your values are still right.)"
            )
        if self._truncates(answer):
            remark += (
                " (An array of integers would lose its decimals, since `np.zeros_like` and `copy` "
                "keep the type that they are given. `a.astype(float)` is safe.)"
            )
        result = self._accept([case.trial for case in cases], remark, answer)
        return self.blank() if not result.passed and self._untouched(answer) else result

    def _call(self, function: Function, *probe: Any) -> Any:
        return self.drive(function, *probe) if self.drive else function(*probe)

    def _run(self, function: Function, probe: Probe) -> Trial:
        names = list(inspect.signature(self.drive).parameters)[1:] if self.drive else None
        return run(partial(self._call, function), names or self._parameters, probe)

    def _case(self, answer: Function, probe: Probe) -> Case:
        expected = self._run(self.reference, probe).value
        return Case(self._run(answer, probe), expected, self.sizes(*probe))

    def _passes(self, function: Function, probes: Sequence[Probe]) -> bool:
        return all(self._case(function, probe).right for probe in probes)

    def _ready_made(self, answer: Function, cases: Sequence[Case]) -> str | None:
        """The course's function that does this right answer's work, if there is one."""
        watched, calls, givers = Watched(answer), [], []
        for case in cases:
            self._run(watched, case.trial.probe)
            calls += watched.calls
            givers.append(gave_the_result(watched.calls, case.trial.probe, case.expected))
        whole = solves_it(calls, lambda function: self._passes(function, self.probes))
        return whole or max(set.intersection(*givers), default=None)

    def _truncates(self, answer: Function) -> bool:
        """Whether whole numbers give other results when they come as integers."""
        with quietly():
            floats, integers = (
                self._run(answer, [_whole(argument, kind) for argument in self.probes[0]])
                for kind in (float, int)
            )
        return not (
            floats.error or integers.error or same(integers.value, floats.value, floats.value)
        )

    def _explain(self, answer: Function, cases: list[Case], latest: list[Case]) -> Result:
        if self._untouched(answer):
            return self._as_given()
        crash = next((case.trial for case in cases if case.trial.error), None)
        if crash and _is_unwritten(crash.error):
            return self._unfinished(answer, crash)
        first = next(case for case in cases if not case.right)
        rows = {**first.trial.arguments, "expected": first.expected, "yours": first.actual}
        evidence = _crash_report(crash) if crash else table(rows)

        inquiry = FullInquiry(answer, self._call, cases, self.versions)
        inquiry.survives = lambda function: self._passes(function, self.extremes)
        if self.planted and inquiry.search.is_like(self.planted):
            advice = "You have changed the code, but it still gives just what the faulty code gave."
            plain = diagnose_crash(crash.error) if crash and crash.error else None
            lead = inquiry.failed_mend(self.planted) or (plain[1] if plain else "")
            advice = f"{advice} {lead}".strip()
            return Result(Status.WRONG, advice, "bug_remains", evidence)
        if crash:
            if cause := inquiry.of_crash():
                return Result(Status.CRASHED, cause.advice, cause.name, evidence)
            if self.drive and not _passed_through(answer, crash):
                return self.unrecognised(
                    "What your function gives does not have the form asked for."
                )
            return self._crashed(answer, crash)
        name, advice, status = inquiry.of_values(latest, self.returns)
        if name is None and first.trial.changed and self.forbids_changes:
            name, advice = changed_argument(answer, first.trial)
        if len(latest) < len(cases) and name not in [mistake.name for mistake in self.mistakes]:
            advice = f"Ordinary inputs work, and extreme ones do not. {advice}"
        if name is None:
            return self.unrecognised(f"{advice} The smallest input that fails:".strip(), evidence)
        return Result(status, advice, name, evidence)


class _Refused(Exception):
    """Carries a verdict out of a judge."""

    def __init__(self, result: Result) -> None:
        self.result = result


@dataclass(frozen=True, kw_only=True)
class RandomExercise(FunctionExercise):
    """A function with many right outputs, such as a shuffle, judged by their properties.

    `judge(function)` calls it and returns None, or the name of one of `mistakes`. Crashes,
    a missing return value and changed arguments are caught before the judge sees them.
    """

    judge: Callable[[Function], str | None]

    def _mark(self, answer: Function) -> Result:
        trials: list[Trial] = []
        result = self._judged(answer, trials)
        if result.passed:
            with quietly():
                self._judged(watched := Watched(answer), [])
                name = solves_it(watched.calls, lambda f: self._judged(f, []).passed)
            name = name or drew_for_it(watched.calls)
            return self._borrowed(name) if name else result
        if self._untouched(answer):
            return self.blank()
        if _is_unwritten(trials[-1].error):
            return self._unfinished(answer, trials[-1])
        with quietly():
            inquiry = Inquiry(
                answer, trials[0].probe, lambda f: self._judged(f, []).passed, self.versions.source
            )
            cause: Cause | None = inquiry.wrong_binding() or notebook_data(answer)
            if result.mistake not in [mistake.name for mistake in self.mistakes]:
                cause = cause or inquiry.repair or inquiry.notebook_number()
            elif not cause:
                cause = inquiry.located(Cause(result.mistake, result.advice, result.status))
        return replace(result, advice=cause.advice, mistake=cause.name) if cause else result

    def _judged(self, answer: Function, trials: list[Trial]) -> Result:
        def verdict(guarded: Function) -> Result:
            if (name := self.judge(guarded)) is None:
                return self._accept(trials, answer=answer)
            mistake = next(mistake for mistake in self.mistakes if mistake.name == name)
            return Result(mistake.status, mistake.advice, name, _last_call(trials))

        return self._put_to(verdict, answer, trials)


def _is_unwritten(error: BaseException | None) -> bool:
    """PyTorch raises the same error for a dtype or a module that it cannot use."""
    from_torch = "not implemented for" in str(error) or 'required "forward"' in str(error)
    return isinstance(error, NotImplementedError) and not from_torch


def _last_call(trials: Sequence[Trial]) -> str:
    return table({**trials[-1].arguments, "yours": trials[-1].value})


@contextmanager
def quietly() -> Iterator[None]:
    """The student sees what their function prints on the probes, and not on our experiments."""
    no_warnings = warnings.catch_warnings(action="ignore")
    with redirect_stdout(io.StringIO()), no_warnings, np.errstate(all="ignore"), experiments():
        yield


def _whole(argument: Any, kind: type) -> Any:
    is_floats = isinstance(argument, np.ndarray) and argument.dtype.kind == "f"
    return (
        np.nan_to_num(argument, posinf=0, neginf=0).round().astype(kind) if is_floats else argument
    )


def _same_code(a: Function, b: Function) -> bool:
    """Comments aside. The source is preferred, since code under a `raise` is never compiled."""
    if any(getattr(f, "__closure__", None) or getattr(f, "__defaults__", None) for f in (a, b)):
        return a is b  # the same code may be at work on other values
    if (first := source_of(a)) and (second := source_of(b)):
        return list(map(spelling, first.tree.body)) == list(map(spelling, second.tree.body))
    return a is b or bool(instructions(a)) and instructions(a) == instructions(b)


def _passed_through(answer: Function, trial: Trial) -> bool:
    """Whether the error came from calling the answer, and not from reading what it gave."""
    frames = traceback.walk_tb(trial.error.__traceback__ if trial.error else None)
    inside = any(frame.f_code is getattr(answer, "__code__", None) for frame, _ in frames)
    return inside or "positional argument" in str(trial.error)


def _crash_report(trial: Trial) -> str:
    given = ", ".join(
        f"{name} of shape {value.shape}" if hasattr(value, "shape") else f"{name} = {show(value)}"
        for name, value in trial.arguments.items()
        if not isinstance(value, list)
    )
    error = f"{type(trial.error).__name__}: {str(trial.error)[:300]}"
    return "\n".join(filter(None, [trial.line, error, given and f"Called with {given}"]))
