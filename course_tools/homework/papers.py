"""A student's notebook. It is made from the questions and what each problem asks, and no more."""

import hashlib
import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from nbformat import NotebookNode, v4

from course_checker.code import CodeExercise
from course_checker.kinds import NumberExercise
from course_checker.practice.card import marks
from course_checker.practice.maths import ROUNDING
from course_checker.practice.problem import Problem
from course_tools.grading.assignments import course_line, role
from course_tools.grading.cell import KEY
from course_tools.homework.cell import form
from course_tools.homework.keys import Keys
from course_tools.homework.questions import Drawn, Item, Private, Text
from course_tools.homework.records import dumps
from course_tools.source import METADATA

INSTRUCTIONS = """\
**Paper {label}, for `{student}`.** Hand in this paper and no other. It has {total}.

Run the cell below first. Under each answer is a locked cell, which tells you whether your answer
can be read, but not whether it is right. You may add cells of your own.

Before you hand it in, choose **Kernel > Restart Kernel and Run All Cells**, since that is how it
is graded. Then save it under the same name."""


def paper(items: Sequence[Item], keys: Keys, student: str, probes: bool = False) -> NotebookNode:
    """With `probes` it is for grading, and its locked cells hold the inputs for the functions."""
    own = keys.papers[student]
    cells = [v4.new_code_cell("import numpy as np", id="setup", metadata={"tags": ["setup"]})]
    number = 0
    for item in items:
        if isinstance(item, Text):
            new: Any = v4.new_code_cell if item.kind == "code" else v4.new_markdown_cell
            again = sum(cell.source == item.source for cell in cells)
            cells.append(new(item.source, id=_id(f"{again} {item.source}")))
        elif isinstance(item, Drawn):
            number += 1
            cells += _problem(item.name, number, keys.titles[item.name], own.problems[item.name])
        else:
            cells += _answer(item.name, item.blank, item.variable, item.points, *_how(item, probes))
    total = marks(sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells))
    opening = course_line() + INSTRUCTIONS.format(label=own.label, student=student, total=total)
    if cells[1].cell_type == "markdown" and cells[1].source.startswith("# "):
        title, _, rest = cells[1].source.partition("\n")
        opening, cells[1].source = f"{title}\n\n{opening}", rest.strip()
    cells = [v4.new_markdown_cell(opening, id="instructions"), *(c for c in cells if c.source)]
    metadata = {name: METADATA[name] for name in ("kernelspec", "language_info")}
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=metadata)
    return notebook


def part_id(name: str, number: int, letter: str) -> str:
    """What the gradebook and the feedback call a part of a problem."""
    return f"{number}{letter}-{name}"


def _problem(name: str, number: int, title: str, problem: Problem) -> Iterator[NotebookNode]:
    text = f"### Problem {number}: {title}\n\n{problem.statement}"
    if any(part.tolerance for part in problem.lettered.values()):
        text += f"\n\n*{ROUNDING}*"
    yield v4.new_markdown_cell(text, id=_id(f"statement {name}"))
    for letter, part in problem.lettered.items():
        grade_id, variable = part_id(name, number, letter), f"answer_{number}{letter}"
        text = f"**({letter})** {part.question} *[{marks(part.marks)}]*"
        yield v4.new_markdown_cell(text, id=_id(f"question {grade_id}"))
        shape = np.shape(part.answer)
        blank = f"{variable} = ...  # {form(shape)}"
        yield from _answer(grade_id, blank, variable, part.marks, "numbers", f"shape={shape}")


def _how(item: Private, probes: bool) -> tuple[str, str]:
    """The kind of answer, and what its locked cell needs to read it."""
    exercise = item.exercise
    if isinstance(exercise, CodeExercise):
        parameters = ", ".join(inspect.signature(exercise.reference).parameters)
        inputs = f", {dumps([*exercise.probes, *exercise.extremes])!r}" if probes else ""
        return "function", f'"{parameters}"{inputs}'
    if isinstance(exercise, NumberExercise):
        return "numbers", f"shape={np.shape(exercise.answer)}"
    return "letter", f'options="{"".join(sorted([exercise.answer, *exercise.wrong]))}"'


def _answer(
    name: str, blank: str, variable: str, points: int, kind: str, arguments: str
) -> Iterator[NotebookNode]:
    """The cell for an answer, and the locked one under it."""
    metadata: dict[str, Any] = {"tags": ["exercise"]}
    metadata["nbgrader"] = role(f"{name}-answer", solution=True)
    yield v4.new_code_cell(blank, id=_id(f"answer {name}"), metadata=metadata)
    call = f"record_{kind}"
    yield v4.new_code_cell(
        f"from course_tools.homework.cell import {call}\n\n{call}({variable}, {arguments})",
        id=_id(f"grade {name}"),
        metadata={
            "nbgrader": role(name, grade=True, locked=True, points=points),
            KEY: {"answer": variable},
            "editable": False,
            "deletable": False,
        },
    )


def _id(identity: str) -> str:
    return hashlib.sha256(identity.encode()).hexdigest()[:12]
