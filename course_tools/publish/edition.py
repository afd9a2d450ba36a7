"""What of a lecture is published. Every product reads its cells through this module."""

import base64
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from nbformat import NotebookNode
from PIL import Image

from course_checker.result import Status
from course_tools.build import generated
from course_tools.errors import CourseError
from course_tools.lectures import Lecture
from course_tools.presenter import presenters_notebook

STILL = "Live figures appear here as stills. Open the notebook to move their sliders."


@dataclass(frozen=True)
class Figure:
    png: bytes
    alt: str
    width: int  # in CSS pixels, on a slide
    live: bool


def figure_of(output: NotebookNode) -> Figure | None:
    if "image/png" not in output.get("data", {}):
        return None
    png, about = base64.b64decode(output.data["image/png"]), output.metadata["image/png"]
    # Plots are saved at double density and state their width; a live frame is shown as drawn.
    width = about.get("width") or Image.open(io.BytesIO(png)).width
    return Figure(png, about["alt"], width, live=about.get("live", False))


def figures_in(cell: NotebookNode) -> list[Figure]:
    return [figure for output in cell.get("outputs", []) if (figure := figure_of(output))]


def first_live(cells: list[NotebookNode]) -> NotebookNode | None:
    """The one cell under which to say STILL."""
    return next((cell for cell in cells if any(f.live for f in figures_in(cell))), None)


def roles(cell: NotebookNode) -> set[str]:
    """The cell's tags, and its place on the slides."""
    place = cell.metadata.get("slideshow", {}).get("slide_type", "")
    return {*cell.metadata.get("tags", []), place}


def read_cells(
    lecture: Lecture, solutions: bool = False, notes: bool = False
) -> list[NotebookNode]:
    """The saved cells, and never a claim. With `notes`, those of the presenter's edition."""
    notebook = presenters_notebook(lecture) if notes else generated(lecture, solutions)
    cells = [cell for cell in notebook.cells if "claim" not in roles(cell)]
    for cell in cells:
        if "exercise" in roles(cell):  # "Not attempted" says nothing on a page that cannot run
            cell.outputs = [output for output in cell.outputs if not _is_blank_check(output)]
    return cells


def _is_blank_check(output: NotebookNode) -> bool:
    return bool(output.get("data", {}).get("text/plain", "").startswith(Status.BLANK.heading))


def answered(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells without the blank exercises whose answers are among them."""
    replaced = {cell.id for cell, after in pairwise(cells) if "answer" in roles(after)}
    return [cell for cell in cells if cell.id not in replaced]


def as_chapter(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells for reading, without those that keep a tally or take a student's own marks."""
    kept, in_tally = [], False
    for cell in answered(cells):
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            in_tally = cell.source.startswith("## Your progress")
        if not in_tally and not roles(cell) & {"essay", "self-marked"}:
            kept.append(cell)
    return kept


def runs(cells: list[NotebookNode]) -> Iterator[tuple[bool, Iterator[NotebookNode]]]:
    """The cells in runs, each with whether it gives a result away."""
    return groupby(cells, lambda cell: "spoiler" in roles(cell))


def title_of(lecture: Lecture, cells: list[NotebookNode]) -> str:
    heading = re.match(r"# (.+)", cells[0].source) if cells else None
    if heading is None:
        raise CourseError(f"{lecture.source.name} must begin with a title, such as `# 4. Name`.")
    return heading[1]
