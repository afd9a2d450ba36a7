"""Recorded frames for the main controls of each live figure. The site shares its decks' frames."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode

from course_tools.lectures import Lecture
from course_tools.publish import downloads, edition
from course_tools.publish.assets import TEMPLATES
from course_tools.publish.frames.recording import live_in, recording


def after(lecture: Lecture, cell: NotebookNode) -> str:
    return str(caption(lecture, cell, on_site=True, recorded_in="../slides/"))


def write(lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]) -> None:
    write_frames(lectures, False, folder / "slides", report)


def caption(
    lecture: Lecture, cell: NotebookNode, on_site: bool = False, recorded_in: str | None = None
) -> Markup:
    """HTML that marks each of the cell's live figures as a still, or gives it its controls.

    `recorded_in` is the address of the decks' folder, if that has frames.
    """
    notebook = f"../{downloads.FOLDER}/{lecture.name}.ipynb" if on_site else None
    return Markup(
        "".join(
            TEMPLATES.get_template("frames.html").render(
                decks=recorded_in, folder=folder, alt=figure.alt, notebook=notebook
            )
            for folder, figure in _folders(lecture, cell).items()
        )
    )


def write_frames(
    lectures: Sequence[Lecture], solutions: bool, decks: Path, report: Callable[[str], None]
) -> None:
    """Put the frames in the decks' folder. A figure that has none gets an empty script."""
    for lecture in lectures:
        if archive := recording(lecture, solutions, report):
            shutil.unpack_archive(archive, decks / "frames" / lecture.name)
        for cell in edition.read_cells(lecture, solutions):
            for folder in _folders(lecture, cell):
                (decks / folder).mkdir(parents=True, exist_ok=True)
                (decks / folder / "figure.js").touch()


def _folders(lecture: Lecture, cell: NotebookNode) -> dict[str, edition.Figure]:
    figures = enumerate(live_in(cell))
    return {f"frames/{lecture.name}/{cell.id}-{number}": figure for number, figure in figures}
