"""Lost points whose answer may be right: the student wrote one, and the checker did not read it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from nbformat import NotebookNode

from course_tools.grading.cell import KEY
from course_tools.grading.strays import WORK, Cells, is_answer, role, words
from course_tools.grading.usage import usage

NO_ANSWER, SYNTAX_ERROR = "no_answer", "syntax_error"
# For a function these are real mistakes. For a number or a letter they may be only its spelling.
MISSPELT = (SYNTAX_ERROR, "wrong_type", "wrong_shape", "not_an_option")

_ASKS_THE_COURSE = re.compile(r"(check|grade|hint|summary|practice)\(")
_FUNCTION = re.compile(r"^[^#]*\b(def|lambda|return|class)\b")


def unread(graded: NotebookNode, released: NotebookNode) -> Iterator[tuple[str, str]]:
    """The name of each such exercise, and the first line that the student wrote for it."""
    given = {line.strip() for cell in released.cells for line in cell.source.splitlines()}
    blanks = {role(cell)["grade_id"]: cell for cell in released.cells if is_answer(cell)}
    for cell in graded.cells:
        verdict, name = cell.metadata.get(KEY, {}), role(cell).get("grade_id", "")
        if "status" not in verdict or (blank := blanks.get(f"{name}-answer")) is None:
            continue
        near = _near(graded.cells, name, {words(each) for each in released.cells})
        lines = (line.strip() for each in near for line in each.source.splitlines())
        written = [x for x in lines if x and x not in given and not _ASKS_THE_COURSE.match(x)]
        absent = verdict["status"] == "BLANK" or verdict["mistake"] == NO_ANSWER
        if usage(blank.source).defined:
            if absent and (line := next(filter(_FUNCTION.match, written), None)):
                yield name, line
        elif written and (absent or verdict["mistake"] in MISSPELT):
            yield name, written[0]


def _near(cells: Cells, name: str, released: set[str]) -> Cells:
    """The answer's cell, and the cells that the student has added beside it or its grading cell."""

    def is_added(cell: NotebookNode) -> bool:
        answers_another = WORK in cell.metadata.get("tags", [])
        return not (role(cell) or answers_another or (words(cell) and words(cell) in released))

    near = []
    for place, cell in enumerate(cells):
        if role(cell).get("grade_id") in (name, f"{name}-answer"):
            near += [cell] if is_answer(cell) else []
            near += takewhile(is_added, reversed(cells[:place]))
            near += takewhile(is_added, cells[place + 1 :])
    return near
