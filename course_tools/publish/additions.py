"""What the website adds to the text of a lecture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from nbformat import NotebookNode

from course_tools.lectures import Lecture
from course_tools.publish import answering, downloads, frames


class Addition(Protocol):
    def after(self, lecture: Lecture, cell: NotebookNode) -> str:
        """HTML, with no blank line, to follow this cell on the lecture's page. Most get none."""

    def write(
        self, lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]
    ) -> None:
        """Put the files that the HTML refers to into the site, whose top is `folder`."""


@dataclass(frozen=True)
class Stills:
    """Without recorded frames, each live figure says that it is a still picture."""

    linked: bool = True  # to the notebook, from a lecture's own page

    def after(self, lecture: Lecture, cell: NotebookNode) -> str:
        return str(frames.caption(lecture, cell, on_site=self.linked))

    def write(
        self, lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]
    ) -> None:
        """The pictures are in the pages already."""


def additions(interactive: bool) -> list[Addition]:
    return [downloads, answering, frames] if interactive else [downloads, Stills()]
