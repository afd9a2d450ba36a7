"""Find answers that are not in their cells, and have them graded where they are."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from nbformat import NotebookNode, v4

from course_tools.grading.cell import KEY
from course_tools.grading.usage import usage

WORK = "students-answer"  # the tag of each cell that answers something
TWICE = "answered-twice"  # the tag of a grading cell that has another answer further down
SENTENCE = 8  # words; less text than this, far from any question, is a name or a heading
FOUND = "*The answer cell was empty. This was found in other cells:*"

Cells = list[NotebookNode]
_CHECK = re.compile(r"^check\(.*", re.MULTILINE)  # the lecture's own notebook has these


class Exercise(NamedTuple):
    """Two released cells, and the names to which an answer gives values."""

    blank: NotebookNode
    grading: NotebookNode
    names: frozenset[str]


def role(cell: NotebookNode) -> dict[str, Any]:
    found = cell.metadata.get("nbgrader")
    return found if isinstance(found, dict) else {}


def is_answer(cell: NotebookNode) -> bool:
    return bool(role(cell).get("solution"))


def words(cell: NotebookNode) -> str:
    return " ".join(_CHECK.sub("", cell.source).split())


def tag(cell: NotebookNode, name: str) -> None:
    cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), name})


def gather(cells: Cells, released: Cells) -> None:
    """Reorder and fill `cells`, whose ids and metadata are already those of the release."""
    original = {cell.id: cell for cell in released}
    known = {"", *map(words, released)}
    added = [cell for cell in cells if cell.id not in original and words(cell) not in known]
    for cell in filter(is_answer, cells):
        if words(cell) not in ("", words(original[cell.id])):
            tag(cell, WORK)
    exercises = [
        Exercise(blank, grading, _names(blank, grading))
        for blank, grading in pairwise(filter(role, released))
        if is_answer(blank) and role(grading).get("grade") and not is_answer(grading)
    ]
    strays = defaultdict(list)
    for cell in added:
        bound = usage(cell.source).bound if cell.cell_type == "code" else frozenset()
        if rivals := [exercise for exercise in exercises if exercise.names & bound]:
            nearest = min(rivals, key=lambda exercise: _distance(cells, cell, exercise))
            strays[nearest.grading.id].append(cell)
            tag(cell, WORK)
    for exercise in exercises:
        _grade_after(cells, exercise, strays[exercise.grading.id], original)
    for exercise in exercises:
        _bring_helpers(cells, exercise, added)
    _fill_essays(cells, [cell for cell in added if not _is_work(cell)], original)


def _names(blank: NotebookNode, grading: NotebookNode) -> frozenset[str]:
    if answer := grading.metadata.get(KEY, {}).get("answer"):
        return usage(answer).read
    return usage(blank.source).bound or usage(grading.source).read


def _is_work(cell: NotebookNode) -> bool:
    return WORK in cell.metadata.get("tags", [])


def _is_copy(cell: NotebookNode, grading: NotebookNode) -> bool:
    """In homework, the cell that grades has one more argument than the one handed out."""
    mine, its = words(cell), words(grading)
    return mine == its or (mine.endswith(")") and its.startswith(f"{mine[:-1]},"))


def _distance(cells: Cells, cell: NotebookNode, exercise: Exercise) -> int:
    return min(
        abs(place - cells.index(cell))
        for place, other in enumerate(cells)
        if other.id == exercise.blank.id or _is_copy(other, exercise.grading)
    )


def _grade_after(
    cells: Cells, exercise: Exercise, strays: Cells, original: dict[str, NotebookNode]
) -> None:
    """Put the grading cell after the student's answer, and let no blank overwrite that answer."""
    own = next((cell for cell in cells if cell.id == exercise.blank.id), None)
    if own:
        cells[:] = [c for c in cells if c.id in original or words(c) != words(exercise.blank)]
    if not strays:
        return
    answered = own is not None and _is_work(own)
    if own and not answered and cells.index(own) > cells.index(strays[0]):
        cells.remove(own)
        cells.insert(cells.index(strays[0]), own)  # it may hold the question's data
    place = next(n for n, cell in enumerate(cells) if cell.id == exercise.grading.id)
    last = cells.index(strays[-1])
    copies = [n for n in range(last, len(cells)) if _is_copy(cells[n], exercise.grading)]
    if place < last and copies:
        cells[place], cells[copies[0]] = cells[copies[0]], cells[place]
    elif place < last and not answered:
        cells.insert(last, cells.pop(place))
    elif place < last and own and words(strays[-1]) != words(own):
        tag(cells[place], TWICE)


def _bring_helpers(cells: Cells, exercise: Exercise, added: Cells) -> None:
    """A function may call one that the student defines further down, so run that here too."""
    own = [c for c in cells if c.cell_type == "code" and (_is_work(c) or c in added)]
    place = next(n for n, cell in enumerate(cells) if cell.id == exercise.grading.id)
    bound = {name for c in cells[:place] if c.cell_type == "code" for name in usage(c.source).bound}
    above = [usage(cell.source) for cell in own if cells.index(cell) < place]
    wanted = {name for use in above for name in use.read_later}
    below, helpers = [cell for cell in own if cells.index(cell) > place], []
    while helper := next((c for c in below if usage(c.source).bound & (wanted - bound)), None):
        helpers.append(helper)
        bound |= usage(helper.source).bound
        wanted |= usage(helper.source).read
    cells[place:place] = [v4.new_code_cell(cell.source) for cell in below if cell in helpers]


def _fill_essays(cells: Cells, added: Cells, original: dict[str, NotebookNode]) -> None:
    """nbgrader gives an unchanged essay cell 0, and shows it to no marker."""
    written = {cell.id: cell.source for cell in added}
    for cell in cells:  # an answer may be typed under the question, in its cell
        if cell.cell_type == "markdown" and cell.id in original and not role(cell):
            old = {line.strip() for line in original[cell.id].source.splitlines()}
            new = [line for line in cell.source.splitlines() if line.strip() not in old]
            written[cell.id] = "\n".join(new).strip()
    marked = [-1, *(n for n, cell in enumerate(cells) if role(cell)), len(cells)]
    for start, place, stop in zip(marked, marked[1:], marked[2:], strict=False):
        essay = cells[place]
        if not (is_answer(essay) and role(essay).get("grade")) or _is_work(essay):
            continue
        texts = [cell for cell in cells if written.get(cell.id)]
        found = [cell for cell in cells[start + 1 : stop] if cell in texts]
        if not found and role(essay).get("points"):
            prose = (cell for cell in texts if cell.cell_type != "code")
            found = [cell for cell in prose if len(written[cell.id].split()) >= SENTENCE]
        if found and essay.cell_type == "code":
            essay.source += "\n# This cell was left empty. The answer may be in another."
        elif found:
            essay.source = "\n\n".join([FOUND, *(written[cell.id] for cell in found)])
            if pictures := {k: v for c in found for k, v in c.get("attachments", {}).items()}:
                essay.attachments = pictures
        if found:
            tag(essay, WORK)
