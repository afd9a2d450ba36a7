"""Exercises that are answered and marked on their page."""

from collections.abc import Callable, Sequence
from pathlib import Path

from nbformat import NotebookNode

from course_tools.lectures import Lecture


def after(lecture: Lecture, cell: NotebookNode) -> str:
    return ""


def write(lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]) -> None:
    return None
