"""Count the verdicts in autograded notebooks, to show what the class got wrong."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from nbformat import NotebookNode
from tqdm import tqdm

from course_tools.errors import CourseError
from course_tools.files import read_notebook
from course_tools.grading.cell import KEY
from course_tools.grading.names import find_assignments
from course_tools.grading.records import Records
from course_tools.grading.strays import is_answer, role
from course_tools.grading.table import printable, write_table

WIDTH = 100
LONGEST_ADVICE = 600  # characters; it may quote a student's answer
NAMED = 12  # students under one mistake; the table has them all
UNNAMED = {"BLANK": "not attempted", "CRASHED": "other crash"}


class Row(NamedTuple):
    """How many students had one outcome in one exercise."""

    assignment: str
    exercise: str
    status: str
    mistake: str
    students: int
    graded: int
    explanation: str
    who: str


def mistakes(
    folder: Path, wanted: Sequence[str], table: Path | None, report: Callable[[str], None]
) -> None:
    """Report each graded assignment, and write the same rows to `table` if it is given."""
    rows: list[Row] = []
    for name in find_assignments(folder, wanted):
        found, students = tally(folder, name)
        rows += found
        handed_in = {path.parent.name for path in folder.glob(f"submitted/*/{name}")}
        records = Records(folder, name)
        handed_in.update(records.students())
        if students or handed_in:
            report(f"{name}: {len(students)} graded")
            if missing := sorted(handed_in - students):
                report(f"Handed in, but not graded: {', '.join(map(printable, missing))}")
            if unsure := sorted(
                s for s in students if records[s].doubts and not records[s].accepted
            ):
                report(f"Counted, though still on the list: {', '.join(map(printable, unsure))}")
            report("\n".join([*_lines(found), ""]))
    if not rows:
        raise CourseError("Nothing is graded yet: run `course grade` or `nbgrader autograde`.")
    if table:
        write_table(table, Row._fields, rows)
        report(f"Wrote {table}")


def tally(folder: Path, assignment: str) -> tuple[list[Row], set[str]]:
    """Rows by exercise, the commonest outcome first; and the students who were counted."""
    outcomes: dict[str, dict[tuple[str, str], dict[str, str]]] = defaultdict(dict)
    students = set()
    paths = sorted(folder.glob(f"autograded/*/{assignment}/*.ipynb"))
    for path in tqdm(paths, desc=assignment, delay=2, leave=False):
        try:
            found = verdicts(read_notebook(path))
        except CourseError:
            continue  # it is listed as not graded
        student = path.parent.parent.name
        students.add(student)
        for exercise, (status, mistake, words) in found.items():
            outcome = (printable(status), printable(mistake))
            outcomes[exercise].setdefault(outcome, {})[printable(student)] = words

    rows = []
    for exercise, groups in outcomes.items():
        graded = sum(map(len, groups.values()))
        for (status, name), advice in sorted(groups.items(), key=lambda g: (-len(g[1]), g[0])):
            said = _for_all(advice)[:LONGEST_ADVICE] if name else ""
            about = (len(advice), graded, printable(" ".join(said.split())), "; ".join(advice))
            rows.append(Row(assignment, exercise, status, name, *about))
    return rows, students


def _for_all(advice: dict[str, str]) -> str:
    """Advice varies with the answer and the paper: keep the sentences that every student got."""
    commonest = mode(advice.values())
    sentences = re.split(r"(?<=[.?]) ", commonest)
    shared = takewhile(lambda words: all(words in said for said in advice.values()), sentences)
    return " ".join(shared) or (commonest and f"For example: {commonest}")


def verdicts(graded: NotebookNode) -> dict[str, tuple[str, str, str]]:
    """Exercise: (status, mistake, advice). An instructor's own test is named by its error."""
    found = {}
    for cell in graded.cells:
        if "status" in (verdict := cell.metadata.get(KEY, {})):
            outcome = (str(verdict.status), str(verdict.mistake or ""), str(verdict.advice))
        elif role(cell).get("grade") and not is_answer(cell) and cell.cell_type == "code":
            failures = (o for o in cell.outputs if "ename" in o or o.get("name") == "stderr")
            error = next(failures, None)
            outcome = ("RIGHT", "", "")
            if error and error.get("ename") == "NotImplementedError":
                outcome = ("BLANK", "", "")
            elif error:
                outcome = ("WRONG", error.get("ename", "warning"), error.get("evalue", ""))
        else:
            continue
        found[role(cell)["grade_id"]] = outcome
    return found


def _lines(rows: Sequence[Row]) -> Iterator[str]:
    for exercise in dict.fromkeys(row.exercise for row in rows):
        own = [row for row in rows if row.exercise == exercise]
        right = sum(row.students for row in own if row.status == "RIGHT")
        yield f"\n{exercise}: {right} of {own[0].graded} right"
        for row in sorted(own, key=lambda row: not row.mistake):
            if row.status != "RIGHT":
                name = row.mistake or f"({UNNAMED.get(row.status, 'wrong in another way')})"
                yield f"{row.students:5}  {name}{' (a valid variant)' * (row.status == 'VARIANT')}"
                names = row.who.split("; ")
                more = f" and {len(names) - NAMED} more" * (len(names) > NAMED)
                for text in (row.explanation, f"Who: {'; '.join(names[:NAMED])}{more}"):
                    yield from (f"{'':7}{line}" for line in textwrap.wrap(text, WIDTH - 7))
