"""What a page must know of each exercise before Python has loaded."""

import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

from course_checker.cells import CHECK
from course_checker.clinic import ClinicExercise
from course_checker.derivations.exercise import DerivationExercise
from course_checker.kinds import ChoiceExercise, Exercise
from course_checker.proofs import ProofExercise
from course_checker.result import Note
from course_tools.publish import edition
from course_utils.exercises import EXERCISES

# A cell that only gives a value to one name, and checks it. Buttons can write that value.
_ONE_VALUE = re.compile(r"(?:#.*\n)*(\w+) = .*\n+check\(.*, \1\)\s*")


def name_of(cell: NotebookNode) -> str | None:
    """The exercise that is answered in this cell."""
    names = CHECK.findall(cell.source) if "exercise" in edition.roles(cell) else []
    return str(names[-1]) if names else None


def places(cells: list[NotebookNode]) -> dict[str, str]:
    """By each exercise's name, the id of the cell that it follows on the page."""
    shown = {cell.id for cell in edition.as_chapter(cells)}
    found, last = {}, ""
    for cell in cells:
        last = cell.id if cell.id in shown else last
        if name := name_of(cell):
            found[name] = last
    return found


def questions(cells: list[NotebookNode], with_solutions: bool) -> Iterator[dict[str, Any]]:
    essay = None
    for cell, after in zip(cells, [*cells[1:], None], strict=True):
        if "essay" in edition.roles(cell):
            essay = cell.id
        if name := name_of(cell):
            exercise = EXERCISES[name]
            count = len(exercise.hints)
            hints = [Note(f"Hint {n} of {count}", text) for n, text in enumerate(exercise.hints, 1)]
            yield {
                "name": name,
                "cell": cell.id,
                "essay": essay,
                "starter": cell.source,
                "hints": [hint._repr_html_() for hint in hints],
                "solution": exercise.solution()._repr_html_() if with_solutions else None,
                "uncovers": after is not None and "spoiler" in edition.roles(after),
                "shown": "self-marked" not in edition.roles(cell),
                **_form(exercise, cell.source),
            }
            essay = None


def _form(exercise: Exercise, starter: str) -> dict[str, Any]:
    """How the answer is given."""
    match exercise, _ONE_VALUE.fullmatch(starter):
        case DerivationExercise(), _:
            return {"form": "derivation"}
        case _, None:
            pass
        case ChoiceExercise(answer=answer, wrong=wrong), _:
            return {"form": "choice", "options": sorted([answer, *wrong])}
        case ClinicExercise(faults=faults, answer=runs), _:
            return {"form": "clinic", "options": sorted(faults), "count": len(runs)}
        case ProofExercise(points=points), _:
            return {"form": "points", "count": len(points)}
    return {"form": "code"}
