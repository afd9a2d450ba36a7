"""Read a homework's folder: its text, and the private exercises and generators beside it."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias
from unittest.mock import patch

from jupytext.myst import myst_to_notebook
from nbformat import NotebookNode

from course_checker import cells
from course_checker.code import CodeExercise
from course_checker.kinds import ChoiceExercise, NumberExercise
from course_checker.practice.drawing import Generator, generators_of
from course_tools.errors import CourseError
from course_tools.homework.records import is_data
from course_tools.lectures import find_lectures
from course_tools.markers import MARKER, split_solutions

TEXT, EXERCISES, GENERATORS = "questions.md", "exercises.py", "generators.py"
WITHHELD = {"solution", "notes"}

_PROBLEM = re.compile(r"^<<problem +(?:(\d+) +)?(\w+) *>> *$", re.MULTILINE)
_CHECK = re.compile(r"""^check\(["'](?P<name>\w+)["'], *(?P<answer>\w+)\) *$""", re.MULTILINE)

Markable: TypeAlias = CodeExercise | NumberExercise | ChoiceExercise


@dataclass(frozen=True)
class Text:
    """A cell that everyone gets as it is."""

    kind: str  # "markdown" or "code"
    source: str


@dataclass(frozen=True)
class Drawn:
    """A problem whose numbers are drawn for each student. Its generator is found when needed."""

    name: str  # "logistic_loss", and "logistic_loss_2" if it comes again
    lecture: str | None
    generator: str


@dataclass(frozen=True)
class Private:
    """An exercise, the same for everyone. `blank` is its cell, with no solution and no check."""

    name: str
    blank: str
    variable: str
    points: int
    exercise: Markable


Item: TypeAlias = Text | Drawn | Private


def read_questions(folder: Path) -> list[Item]:
    """What a paper holds, in order."""
    with blaming(folder / TEXT):
        written = myst_to_notebook((folder / TEXT).read_text(encoding="utf-8-sig")).cells
        shown = [cell for cell in written if not WITHHELD & _tags(cell)]
        marked = {_check(cell)["name"]: cell.source for cell in shown if "exercise" in _tags(cell)}
    defined = _exercises(folder / EXERCISES, marked) if marked else {}
    items: list[Item] = []
    with blaming(folder / TEXT):
        for cell in shown:
            if "exercise" in _tags(cell):
                items.append(_private(cell, defined))
            elif cell.cell_type == "code":
                items.append(Text("code", cell.source))
            else:
                _add_text(cell.source, items)
        if not (found := names(items)):
            raise CourseError("it has no exercise and no line `<<problem LECTURE NAME>>`.")
        if twice := [name for name in found if found.count(name) > 1]:
            raise CourseError(f"two questions are called {twice[0]}.")
    return items


def names(items: list[Item]) -> list[str]:
    return [item.name for item in items if not isinstance(item, Text)]


def find_generator(folder: Path, problem: Drawn) -> Generator:
    """From the lecture that is named, or else from the homework's own file."""
    if problem.lecture is None:
        found = _run(folder / GENERATORS).values()
        known = {item.name: item for item in found if isinstance(item, Generator)}
    else:
        known = generators_of(int(find_lectures([problem.lecture])[0].name[:2]))
    if problem.generator not in known:
        where = f"Lecture {problem.lecture}" if problem.lecture else folder / GENERATORS
        raise CourseError(
            f"{where} has no generator {problem.generator}. It has: {', '.join(known) or 'none'}. "
            "`course generators` lists those of the lectures."
        )
    return known[problem.generator]


def _add_text(text: str, items: list[Item]) -> None:
    """Add the text, cut at each line that asks for a problem."""
    before, *rest = _PROBLEM.split(text)
    if "<<problem" in before:
        raise CourseError("write `<<problem 4 logistic_loss>>` on a line of its own.")
    if before.strip():
        items.append(Text("markdown", before.strip()))
    for lecture, generator, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        count = 1 + sum(isinstance(item, Drawn) and item.generator == generator for item in items)
        items.append(Drawn(generator + f"_{count}" * (count > 1), lecture, generator))
        _add_text(after, items)


def _exercises(path: Path, marked: dict[str, str]) -> dict[str, Any]:
    """By name. They read their solutions from the cells in `marked`, and not from a lecture's."""

    def find_cell(name: str) -> cells.Cell:
        if name not in marked:
            raise CourseError(f'no exercise in {TEXT} has the line `check("{name}", ...)`.')
        return cells.Cell(name, *split_solutions(marked[name]))

    with patch.object(cells, "find_cell", find_cell), blaming(path):
        return {found.name: found for found in _run(path).get("EXERCISES", ())}


def _private(cell: NotebookNode, defined: dict[str, Any]) -> Private:
    name, variable = _check(cell).groups()
    if (exercise := defined.get(name)) is None:
        raise CourseError(f"it checks {name}, but the list EXERCISES in {EXERCISES} lacks it.")
    if type(exercise) not in (CodeExercise, NumberExercise, ChoiceExercise):
        raise CourseError(f"{name} must be a CodeExercise, a NumberExercise or a ChoiceExercise.")
    if isinstance(exercise, CodeExercise):
        if exercise.drive or not is_data([*exercise.probes, *exercise.extremes]):
            raise CourseError(f"{name} can have no `drive`, and only numbers and text in probes.")
        if not exercise.probes:
            raise CourseError(f"{name} has no probes.")
    points = cell.metadata.get("points", 1)
    if type(points) is not int or points < 1:
        raise CourseError(f"the points of {name} must be a whole number, from 1.")
    blank = _CHECK.sub("", split_solutions(cell.source)[0]).strip()
    return Private(name, blank, variable, points, exercise)


def _check(cell: NotebookNode) -> re.Match[str]:
    checks = list(_CHECK.finditer(cell.source))
    if cell.cell_type != "code" or len(checks) != 1:
        raise CourseError(f'{_place(cell)} needs exactly one line `check("name", variable)`.')
    blank, solved = split_solutions(cell.source)
    if blank == solved:
        raise CourseError(f"{_place(cell)} has no solution markers, so students would see it all.")
    return checks[0]


def _tags(cell: NotebookNode) -> set[str]:
    """A misspelt `solution` would be handed out, so an unknown tag is refused."""
    tags = set(cell.metadata.get("tags", []))
    if not tags <= WITHHELD | {"exercise"} or cell.metadata.keys() - {"tags", "points"}:
        raise CourseError(
            f"{_place(cell)} can have only `points`, and `tags` from [exercise, solution, notes]."
        )
    if not tags and (MARKER.search(cell.source) or cells.CHECK.search(cell.source)):
        raise CourseError(f"{_place(cell)} has a solution or a check: tag it `exercise`.")
    return tags


def _place(cell: NotebookNode) -> str:
    first_line = cell.source.partition("\n")[0]
    return f"the cell that begins `{first_line}`"


def _run(path: Path) -> dict[str, Any]:
    """The names that one of the instructor's files defines. None, if there is no such file."""
    module = sys.modules[f"_homework_{path.stem}"] = ModuleType(f"_homework_{path.stem}")
    module.__file__ = str(path)
    if path.exists():
        with blaming(path):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return vars(module)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Report any error as one in this file of the instructor's, with its line if it has one."""
    try:
        yield
    except Exception as error:
        if str(error).startswith(str(path)):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        kind = "" if isinstance(error, CourseError) else f"{type(error).__name__}: "
        raise CourseError(f"{path}{''.join(lines[-1:])}: {kind}{error}") from error
