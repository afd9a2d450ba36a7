"""Judge what a run recorded. No student's code runs here, and no verdict quotes a solution.

The lectures' checker also searches for repairs, and shows lines of the solution. This one names a
mistake only in the instructor's own words, or by a general diagnosis of the numbers.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from course_checker.code import CodeExercise, quietly
from course_checker.diagnoses import Case, diagnose
from course_checker.kinds import NumberExercise
from course_checker.practice.card import key
from course_checker.practice.maths import plain
from course_checker.practice.problem import Part
from course_checker.result import Result, Status
from course_checker.search import Search
from course_checker.trials import Function, Trial, run, table
from course_tools.errors import CourseError
from course_tools.homework.questions import Markable
from course_tools.homework.records import dumps, loads

LONGEST = 600  # characters of any text that comes from the student's kernel
UNKNOWN = "This is not a mistake that the checker knows."


def judge(question: Part | Markable, record: str) -> Result:
    """The record comes from the student's kernel, so it may be anything."""
    try:
        with quietly():
            match loads(record):
                case {"refusal": ("BLANK", *_)}:
                    result = Result(Status.BLANK, "")
                case {"refusal": ("WRONG" | "CRASHED" as status, advice, name, evidence)}:
                    result = _reported(Status[status], name, advice, evidence)
                case other:
                    result = _judge(question, other["answer"])
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
        advice = "What your answer gave is too large, or is not in a form that can be read."
        result = Result(Status.CRASHED, advice, "unreadable")
    if isinstance(question, Part) and not result.passed:
        advice = plain(f"{result.advice} On your paper the answer is {key(question)}.".strip())
        return replace(result, advice=advice, evidence=plain(question.working))
    return result


def check_exercise(exercise: CodeExercise) -> None:
    """Refuse an exercise whose solution would not score, or one of whose mistakes would."""

    def verdict(function: Function) -> Result:
        trials = _trials(exercise, function)
        crashes = [trial.error and (None, "", repr(trial.error)) for trial in trials]
        outcomes = [(t.value, crash, t.changed) for t, crash in zip(trials, crashes, strict=True)]
        return judge(exercise, dumps({"answer": outcomes}))

    with quietly():
        for right in [exercise.reference, *exercise.functions(exercise.also_right)]:
            if not (result := verdict(right)).passed:
                said = f"{result.advice} {result.evidence}"
                raise CourseError(f"a right answer to {exercise.name} does not pass. {said}")
        wrong = {
            mistake.name: exercise.functions(mistake.versions) for mistake in exercise.mistakes
        }
        wrong["in the starter code"] = [exercise.planted] if exercise.planted else []
        for name, versions in wrong.items():
            if any(verdict(version).passed for version in versions):
                raise CourseError(f"{exercise.name} needs a probe that shows the mistake {name}.")


def _judge(question: Part | Markable, answer: Any) -> Result:
    if isinstance(question, CodeExercise):
        return _judge_function(question, answer)
    if not isinstance(question, Part | NumberExercise):
        return question.mark(str(answer)[:LONGEST])
    result = question.mark(np.asarray(answer, dtype=float))
    return result if result.passed or result.mistake else replace(result, advice=UNKNOWN)


def _trials(exercise: CodeExercise, function: Function) -> list[Trial]:
    names = list(signature(exercise.reference).parameters)
    return [run(function, names, probe) for probe in [*exercise.probes, *exercise.extremes]]


def _judge_function(exercise: CodeExercise, outcomes: Sequence[Any]) -> Result:
    """`outcomes` has (value, crash, changed arguments) for each probe."""
    cases = []
    trials = _trials(exercise, exercise.reference)
    for right, (value, crash, changed) in zip(trials, outcomes, strict=True):
        error = RuntimeError(*crash) if crash else None
        trial = replace(right, value=value, error=error, changed=changed)
        cases.append(Case(trial, right.value, exercise.sizes(*right.probe)))
    if all(case.right for case in cases):
        if exercise.forbids_changes and any(case.trial.changed for case in cases):
            advice = "The values are right, but your function changes its arguments."
            return Result(Status.WRONG, advice, "changes_argument")
        return Result(Status.RIGHT, exercise.lesson)

    ordinary, extremes = cases[: len(exercise.probes)], cases[len(exercise.probes) :]
    if all(case.right for case in ordinary):
        result = _explain(exercise, cases, extremes)
        return replace(result, advice=f"Only extreme inputs fail. {result.advice}")
    return _explain(exercise, ordinary, ordinary)


def _explain(exercise: CodeExercise, cases: list[Case], latest: list[Case]) -> Result:
    first = next(case for case in cases if not case.right)
    evidence = table({**first.trial.arguments, "yours": first.actual})
    search = Search(lambda function, *probe: function(*probe), cases)
    if exercise.planted and search.is_like(exercise.planted):
        advice = "Your function still gives just what the faulty code gave."
        return Result(Status.WRONG, advice, "bug_remains", evidence)
    if version := next(filter(search.is_like, exercise.versions.advised), None):
        mistake = exercise.versions.known[version]
        return Result(mistake.status, mistake.advice, mistake.name, evidence)
    if error := next((case.trial.error for case in cases if case.trial.error), None):
        return _reported(Status.CRASHED, *error.args)
    for mistake in exercise.mistakes:
        with suppress(Exception):  # an answer of the wrong form altogether does not show it
            if mistake.symptom and mistake.symptom(latest):
                return Result(mistake.status, mistake.advice, mistake.name, evidence)
    name, advice = diagnose(latest, exercise.returns)
    return Result(Status.WRONG, advice if name else f"{UNKNOWN} {advice}".strip(), name, evidence)


def _reported(status: Status, name: Any, advice: Any, evidence: Any) -> Result:
    """A failure in the words of the student's kernel."""
    mistake = str(name)[:40] if name else None
    return Result(status, str(advice)[:LONGEST], mistake, str(evidence)[:LONGEST])
