"""Run an exercise's cell as the notebook would, and say what happened."""

import ast
import io
import json
import re
import traceback
from collections.abc import Mapping
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from html import escape
from typing import Any

from course_checker.lectures import INSTALLED
from course_checker.result import Note, Result, Status
from course_tools.publish.answering.inside import context
from course_utils import exercises

CELLS = "cells.json"  # in a lecture's folder: [the exercise's name or null, code] for each cell
MOST_PRINTED = 10_000  # characters
_RUN_HINT = re.compile(r"run <code>hint\(&quot;\w+&quot;\)</code>")


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text[:room] + "\n(The rest is left out.)" * (len(text) >= room))
        return len(text)


@dataclass
class Outcome:
    result: Result | None = None  # of the cell's last check of its own exercise
    notes: list[Note] = field(default_factory=list)
    printed: str = ""
    missing: str | None = None  # a package that the cell needed, and that is not here


def cells_of(lecture: str) -> list[tuple[str | None, str]]:
    """`lecture` is the name of its folder."""
    return list(map(tuple, json.loads((INSTALLED / lecture / CELLS).read_bytes())))


def run(lecture: str, name: str, answers: Mapping[str, str]) -> Outcome:
    """Run the cell of this exercise, with names of its own. `answers` is code, by exercise."""
    outcome, printed = Outcome(), _Printed()

    def check(checked: str, answer: object) -> Result:
        result = exercises.check(checked, answer)
        if checked == name:
            outcome.result = result
        return result

    namespace = {"__name__": "__main__", "check": check}
    with chdir(INSTALLED / lecture):
        try:
            own = context.statements(answers[name], f"<{name}>")
            with redirect_stdout(_Printed()), redirect_stderr(_Printed()):
                wanted = context.free_names(own) - {"check"}
                lacking = context.provide(wanted, _above(lecture, name, answers), namespace)
            # An exercise has its own stand-ins for what its solution takes from SciPy.
            uses = getattr(exercises.EXERCISES[name], "uses", {})
            namespace |= {each: uses[each] for each in lacking.keys() & uses.keys()}
            for each in sorted(lacking.keys() - uses.keys()):
                outcome.missing = _package(lacking[each]) or outcome.missing
                outcome.notes.append(_not_here(each, lacking[each]))
            with redirect_stdout(printed), redirect_stderr(printed):
                _run_and_show(own, namespace, outcome)
        except BaseException as error:  # `exit()` too
            outcome.missing = _package(error) or outcome.missing
            outcome.result = _crashed(error)
    outcome.printed = printed.getvalue()
    return outcome


def respond(request: str) -> str:
    """`run` for the worker: JSON in, and JSON out."""
    asked = json.loads(request)
    outcome = run(asked["lecture"], asked["name"], asked["answers"])
    result, notes = outcome.result, outcome.notes
    if result is None:
        advice = f'To have your answer marked, end with `check("{asked["name"]}", ...)`.'
        notes.append(Note("Not checked", advice))
    cards = [each._repr_html_() for each in (*notes, result) if each is not None]
    html = outcome.printed and f'<pre tabindex="0">{escape(outcome.printed)}</pre>'
    html += _RUN_HINT.sub("press Hint", "".join(cards))
    return json.dumps({"html": html, "status": None if result is None else result.status.name})


def _above(lecture: str, name: str, answers: Mapping[str, str]) -> list[context.Statement]:
    above: list[context.Statement] = []
    for number, (exercise, code) in enumerate(cells_of(lecture), 1):
        if exercise == name:
            break
        with suppress(SyntaxError):  # as in a notebook, such a cell makes nothing
            if exercise is None:
                above += context.statements(code, f"<the lecture's cell {number}>")
            else:
                own = context.statements(answers.get(exercise, code), f"<{exercise}>")
                above += context.as_answer(own, above)
    return above


def _run_and_show(
    own: list[context.Statement], namespace: dict[str, Any], outcome: Outcome
) -> None:
    """As in a notebook, the value of the last line is shown."""
    for each in own:
        if each is own[-1] and isinstance(each.tree, ast.Expr):
            value = eval(compile(ast.Expression(each.tree.value), each.file, "eval"), namespace)
            if isinstance(value, Note):
                outcome.notes.append(value)
            elif value is not None and value is not outcome.result:
                print(repr(value))
        else:
            each.run(namespace)


def _package(error: BaseException) -> str | None:
    is_missing = isinstance(error, ModuleNotFoundError)
    return str(getattr(error, "name", "")).partition(".")[0] if is_missing else None


def _not_here(name: str, error: Exception) -> Note:
    if package := _package(error):
        cause = f"needs `{package}`, which this page does not have. The notebook has it."
    else:
        cause = f"failed with `{type(error).__name__}: {error}`."
    return Note("Not available", f"Your code reads `{name}`. The code above that makes it {cause}")


def _crashed(error: BaseException) -> Result:
    advice = "Your code raised an error."
    if isinstance(error, SyntaxError):
        advice = "Python cannot read your code."
    elif package := _package(error):
        advice = f"This page has NumPy and SymPy, but no `{package}`. For more, use the notebook."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if re.fullmatch(r"<\w+>", frame.filename)]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in own[-1:]]
    said = "".join([*lines, *traceback.format_exception_only(error)])
    said = re.sub(r'^ *File "<\w+>", line (\d+)', r"Line \1:", said)
    return Result(Status.CRASHED, advice, None, said.rstrip()[:MOST_PRINTED])
