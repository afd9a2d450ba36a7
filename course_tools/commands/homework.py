"""Commands that set homework."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands import Lectures
from course_tools.lectures import find_lectures

app = typer.Typer()


@app.command()
def assignments(
    folder: Annotated[Path, typer.Argument(help="Where the nbgrader course goes.")],
    lectures: Lectures = None,
) -> None:
    """Write an nbgrader course, one assignment a lecture. No file is replaced."""
    from course_tools.grading.assignments import assignments

    assignments(folder.expanduser(), find_lectures(lectures or ()), typer.echo)
