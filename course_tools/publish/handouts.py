"""A lecture set as an A4 chapter."""

import ast
from collections.abc import Mapping
from functools import partial

from nbformat import NotebookNode

from course_tools.lectures import Lecture
from course_tools.publish import edition, frames
from course_tools.publish.assets import TEMPLATES
from course_tools.publish.cells import Renderer, python
from course_tools.settings import course_settings


def printed_code(cell: NotebookNode) -> str:
    """A figure's cell loses its drawing call, but keeps the names that later cells use."""
    if "hide-input" not in edition.roles(cell):
        return str(cell.source)
    last = ast.parse(cell.source).body[-1:]
    if last and isinstance(last[0], ast.Expr):
        return "\n".join(cell.source.split("\n")[: last[0].lineno - 1]).rstrip()
    return str(cell.source)


def render_handout(lecture: Lecture, instructor: bool, pages: Mapping[str, str]) -> str:
    """The chapter's page, to be saved beside assets/."""
    cells = edition.as_chapter(edition.read_cells(lecture, solutions=instructor, notes=instructor))
    if not instructor:  # on paper a fold is open
        cells = [cell for cell in cells if "model" not in edition.roles(cell)]
    return TEMPLATES.get_template("handout.html").render(
        title=edition.title_of(lecture, cells),
        cells=cells,
        course=course_settings(lecture.root),
        caption=partial(frames.caption, lecture),
        render=Renderer(lecture.notebook(instructor).parent, pages),
        edition=edition,
        python=python,
        printed_code=printed_code,
        instructor=instructor,
    )
