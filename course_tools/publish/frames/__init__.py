"""Recorded frames for the main controls of each live figure. The site shares its decks' frames."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode

from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.publish.assets import TEMPLATES
from course_tools.publish.frames.recording import live_in, recording


def after(lecture: Lecture, cell: NotebookNode) -> str:
    return str(controls(lecture, cell, "../slides/", notebook_on_site(lecture)))


def write(lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]) -> None:
    write_frames(lectures, False, folder / "slides", report)


def notebook_on_site(lecture: Lecture) -> str:
    """Its address, from a lecture's page or deck."""
    return f"../downloads/{lecture.name}.ipynb"


def controls(lecture: Lecture, cell: NotebookNode, decks: str, notebook: str | None) -> Markup:
    """HTML to follow the cell's live figures. `decks` is the address of the decks' folder."""
    template = TEMPLATES.get_template("frames.html")
    return Markup("").join(
        Markup(template.render(decks=decks, name=name, alt=figure.alt, notebook=notebook))
        for number, figure in enumerate(live_in(cell))
        for name in [f"{lecture.name}/{cell.id}-{number}"]
    )


def write_frames(
    lectures: Sequence[Lecture], solutions: bool, decks: Path, report: Callable[[str], None]
) -> None:
    """Put the frames in the decks' folder. A figure that has none gets a script that is empty."""
    for lecture in lectures:
        folder = decks / "frames" / lecture.name
        if folder.exists():  # the site has written them
            continue
        if archive := recording(lecture, solutions, report):
            shutil.unpack_archive(archive, folder)
        for cell in edition.read_cells(lecture, solutions):
            for number, _ in enumerate(live_in(cell)):
                (folder / f"{cell.id}-{number}").mkdir(parents=True, exist_ok=True)
                (folder / f"{cell.id}-{number}" / "figure.js").touch()
