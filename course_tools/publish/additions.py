"""What the website adds to the text of a lecture."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from nbformat import NotebookNode

from course_tools.lectures import Lecture
from course_tools.publish import answering, downloads, edition, frames


class Addition(Protocol):
    def after(self, lecture: Lecture, cell: NotebookNode) -> str:
        """HTML, with no blank line, to follow this cell on the lecture's page. Most get none."""

    def write(
        self, lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]
    ) -> None:
        """Put the files that the HTML refers to into the site, whose top is `folder`."""


class Stills:
    """Without recorded frames, each live figure says that it is a still picture."""

    def after(self, lecture: Lecture, cell: NotebookNode) -> str:
        still = f'<p class="still">{edition.STILL}</p>'
        return still * sum(figure.live for figure in edition.figures_in(cell))

    def write(
        self, lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]
    ) -> None:
        """The pictures are in the pages already."""


def additions(interactive: bool) -> list[Addition]:
    return [downloads, answering, frames] if interactive else [downloads, Stills()]
