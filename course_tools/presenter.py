"""The presenter's edition of a lecture: its speaker notes, and each question before its answer."""

from copy import deepcopy

from nbformat import NotebookNode

from course_tools.build import generated
from course_tools.errors import CourseError
from course_tools.lectures import Lecture
from course_tools.source import read_source

ANSWER = "-answer"  # after the id of the exercise


def presenters_notebook(lecture: Lecture) -> NotebookNode:
    """The solution notebook with the source's notes, and the student's blank before each answer.

    Its links are those of the solution notebook.
    """
    notebook = presenters_source(lecture)
    built = {cell.id: cell for cell in generated(lecture, solutions=True).cells}
    for cell in notebook.cells:
        if cell.cell_type == "code" and "exercise" not in cell.metadata.get("tags", []):
            if (identity := cell.id.removesuffix(ANSWER)) not in built:
                raise CourseError(f"{lecture.source.name} has changed: run `course notebooks`.")
            cell.outputs = built[identity].outputs
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if "execution_count" in output:  # the cells are not those that were counted
            output.execution_count = None
    return notebook


def presenters_source(lecture: Lecture) -> NotebookNode:
    """That notebook without its outputs."""
    notebook = read_source(lecture, solutions=True, notes=True)
    blanks = {cell.id: cell for cell in read_source(lecture, solutions=False).cells}
    cells = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:
            cells += [blanks[cell.id], _as_answer(cell)]
        elif "claim" not in tags:
            cells.append(cell)
    notebook.cells = cells
    return notebook


def _as_answer(exercise: NotebookNode) -> NotebookNode:
    answer = deepcopy(exercise)
    answer.id = exercise.id + ANSWER
    answer.metadata.tags = ["answer"]
    if answer.metadata.get("slideshow", {}).get("slide_type") != "skip":
        answer.metadata.slideshow = {"slide_type": "fragment"}
    return answer
