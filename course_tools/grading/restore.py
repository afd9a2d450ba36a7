"""Rebuild a submission from the student's cells and the released notebook's structure.

Only the text and the order of cells are the student's. All metadata comes from the release,
since nbgrader gives up on the whole class at some kinds of damage, a pasted cell among them.
"""

from collections.abc import Callable
from copy import deepcopy

from nbformat import NotebookNode, v4

from course_tools.errors import CourseError
from course_tools.grading.strays import gather, is_answer, role, tag

AS_RELEASED = "as-released"  # the tag of a code cell that is the course's own, and not edited
_NEW_CELL: dict[str, Callable[[str], NotebookNode]] = {
    "code": v4.new_code_cell,
    "markdown": v4.new_markdown_cell,
}


def restore(submitted: NotebookNode, released: NotebookNode) -> NotebookNode:
    """The submission with every grading and set-up cell present once, and locked ones unedited."""
    originals = _match(submitted.cells, released.cells)
    pairs = ((submitted.cells[place], released.cells[n]) for place, n in originals.items())
    if not any(_is_proof(cell, original) for cell, original in pairs if role(original)):
        raise CourseError("It has none of this assignment's exercises. Is it another assignment?")

    # A lost cell goes back before the next surviving one, so after what the student added there.
    lost: dict[int, list[NotebookNode]] = {}
    places = {number: place for place, number in originals.items()}
    before = len(submitted.cells)
    for number, cell in reversed(list(enumerate(released.cells))):
        if number in places:
            before = places[number]
        elif _is_setup(cell):
            lost.setdefault(0, []).insert(0, deepcopy(cell))
        elif role(cell).get("grade") or role(cell).get("locked"):
            lost.setdefault(before, []).insert(0, deepcopy(cell))

    cells = []
    for place, cell in enumerate(submitted.cells):
        original = released.cells[originals[place]] if place in originals else None
        cells += [*lost.get(place, []), *_rebuild(cell, original)]
    cells += lost.get(len(submitted.cells), [])
    lectures = {_text(cell) for cell in released.cells if not is_answer(cell)}
    for cell in cells:
        if cell.cell_type == "code" and _text(cell) in lectures and not role(cell).get("grade"):
            tag(cell, AS_RELEASED)
    gather(cells, released.cells)
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=deepcopy(released.metadata))
    return notebook


def _is_proof(cell: NotebookNode, original: NotebookNode) -> bool:
    """That the notebook is this assignment. A blank such as `prediction = ...` is in many."""
    same = cell.get("id") == original.id or role(cell).get("grade_id") == role(original)["grade_id"]
    return same or not is_answer(original)


def _match(submitted: list[NotebookNode], released: list[NotebookNode]) -> dict[int, int]:
    """Place in the submission: number in the release. Editors drop ids or metadata, or both."""
    originals: dict[int, int] = {}
    for mark in (lambda c: c.get("id"), lambda c: role(c).get("grade_id"), _words):
        taken = set(originals.values())
        marks = [mark(cell) for cell in released]
        free = {m: n for n, m in enumerate(marks) if m and n not in taken and marks.count(m) == 1}
        for place, cell in enumerate(submitted):
            if place not in originals and (key := str(mark(cell))) in free:
                originals[place] = free.pop(key)
    return originals


def _rebuild(cell: NotebookNode, original: NotebookNode | None) -> list[NotebookNode]:
    if original is not None and (role(original).get("locked") or _text(cell) == _text(original)):
        return [deepcopy(original)]
    new = _NEW_CELL.get(cell.cell_type, v4.new_raw_cell)(cell.source)
    if original is not None and _wants_code(original):  # one key press turns it into text
        new = v4.new_code_cell(cell.source if cell.cell_type == "code" else _unfenced(cell.source))
    if new.cell_type == "markdown" and cell.get("attachments"):
        new.attachments = cell.attachments
    if original is None:
        return [new]
    if _is_setup(original):  # whatever the student did to it, the answers get their imports
        return [deepcopy(original), new]
    new.update(id=original.id, metadata=deepcopy(original.metadata))
    return [new]


def _wants_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_answer(cell) and not role(cell).get("grade")


def _unfenced(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if not line.startswith("```"))


def _words(cell: NotebookNode) -> str:
    return " ".join(cell.source.split())


def _is_setup(cell: NotebookNode) -> bool:
    return "setup" in cell.metadata.get("tags", [])


def _text(cell: NotebookNode) -> str:
    return str(cell.source).strip().replace("\r\n", "\n")
