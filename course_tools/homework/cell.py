"""What the locked cells of a paper call, in the student's kernel. It knows no right answer.

Each function says whether the answer can be read, and records it in its output's metadata.
Papers that are handed out call these, so their names and signatures are stable.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from IPython.display import display

from course_checker.diagnoses import diagnose_crash
from course_checker.guard import Guard
from course_checker.reading import Unreadable, read_letter, read_numbers
from course_checker.result import Note, Result, Status
from course_checker.trials import Trial, run, show
from course_tools.homework.records import dumps, loads

RECORD = "descent_record"  # in the metadata of a locked cell's output
LATER = "Whether it is right, you will learn after it has been graded."
BLANK = Result(Status.BLANK, "Write your answer in the cell above, and run both cells.")


def record_numbers(answer: Any, shape: tuple[int, ...] = ()) -> None:
    """A number, a vector or a matrix of this shape."""
    try:
        if _is_blank(answer):
            return _refuse(BLANK)
        given = read_numbers(answer, int(np.prod(shape)))
    except Unreadable as cause:
        return _refuse(Result(Status.WRONG, str(cause), "wrong_type"))
    if given.squeeze().shape == tuple(size for size in shape if size != 1):
        note = Note("Readable", f"Your answer reads as `{show(given)}`. {LATER}")
    else:  # it is marked all the same, since a known mistake may have this shape
        note = Note("Check the form", f"Give {form(shape)}. Yours is `{show(given)}`.")
    _record(note, answer=given)


def record_letter(answer: Any, options: str) -> None:
    """One of the letters in `options`."""
    try:
        letter = read_letter(answer, list(options))
    except Unreadable as cause:
        return _refuse(Result(Status.WRONG, str(cause), "not_an_option"))
    if not letter:
        return _refuse(BLANK)
    _record(Note("Readable", f"You chose ({letter}). {LATER}"), answer=letter)


def record_function(answer: Any, parameters: str, probes: str = "[]") -> None:
    """A function with these parameters. Only grading gives `probes`, the inputs to try it on."""
    names, trials = parameters.split(", "), list[Trial]()
    try:
        inspect.signature(answer).bind(*names)
    except (TypeError, ValueError):
        advice = f"Your answer must be a function with the arguments `({parameters})`."
        return _refuse(Result(Status.CRASHED, advice, "wrong_arguments"))

    def try_all(function: Callable[..., Any]) -> Result:
        trials.extend(run(function, names, probe) for probe in loads(probes))
        return Result(Status.RIGHT, "")

    if not (ended := Guard().run(try_all, answer)).passed:
        return _refuse(ended)
    if trials and all(isinstance(trial.error, NotImplementedError) for trial in trials):
        return _refuse(BLANK)
    if "NotImplementedError" in getattr(getattr(answer, "__code__", None), "co_names", ()):
        note = Note("Not finished", "Your function still has `raise NotImplementedError`.")
    else:
        text = "Your function takes the right arguments. It has not been run: test it yourself."
        note = Note("Readable", f"{text} {LATER}")
    _record(note, answer=[(trial.value, _crash(trial), trial.changed) for trial in trials])


def form(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return f"a list of {shape[0]} rows, each a list of {shape[1]} numbers"
    return f"a list of {np.prod(shape)} numbers" if shape else "one number"


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return all(map(_is_blank, answer))
    return answer is ... or answer is None or (isinstance(answer, str) and not answer.strip(" .?"))


def _crash(trial: Trial) -> tuple[str | None, str, str] | None:
    """The name of its cause, the advice, and the error."""
    if trial.error is None:
        return None
    name, advice = diagnose_crash(trial.error) or (None, "Your function raised an error.")
    return name, advice, f"{trial.line}\n{type(trial.error).__name__}: {trial.error}".strip()


def _refuse(result: Result) -> None:
    """There is nothing to mark."""
    heading = "Not attempted" if result.status is Status.BLANK else "Not readable"
    refusal = (result.status.name, result.advice, result.mistake, result.evidence)
    _record(Note(heading, result.advice, result.evidence), refusal=refusal)


def _record(note: Note, **record: Any) -> None:
    display(note, metadata={RECORD: dumps(record)})
