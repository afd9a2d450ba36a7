"""Commands for work that was handed in."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands import Lectures
from course_tools.lectures import find_lectures

app = typer.Typer()


@app.command()
def mistakes(
    folder: Annotated[Path, typer.Argument(help="The nbgrader course, after autograding.")],
    lectures: Lectures = None,
    csv: Annotated[Path | None, typer.Option(help="Write the table to this file too.")] = None,
) -> None:
    """Show which mistakes the class made most, exercise by exercise."""
    from course_tools.grading.mistakes import mistakes

    table = csv.expanduser() if csv else None
    mistakes(folder.expanduser(), find_lectures(lectures or ()), table, typer.echo)
