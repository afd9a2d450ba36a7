"""Commands for work that was handed in."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course_tools.errors import CourseError

if TYPE_CHECKING:
    from course_tools.grading.classroom import Classroom

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(help="The folder that `course assignments` made.")]
Assignment = Annotated[str, typer.Argument(help="Its name, or its lecture's number.")]


def _open(folder: Path, assignment: str) -> "Classroom":
    if not find_spec("nbgrader"):
        raise CourseError("this command needs nbgrader: install the course with [grading].")
    from course_tools.grading.classroom import Classroom

    return Classroom.open(folder.expanduser(), assignment)


@app.command()
def grade(
    folder: Folder,
    assignment: Assignment,
    download: Annotated[
        Path | None,
        typer.Argument(help="The zip from Moodle or Canvas, or a folder. Default: submitted/."),
    ] = None,
    roster: Annotated[Path | None, typer.Option(help="The class list, as CSV or Excel.")] = None,
    jobs: Annotated[int, typer.Option(min=0, help="How many at once; 0 for one a core.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    no_sandbox: Annotated[
        bool,
        typer.Option("--no-sandbox", help="Let students' code use your files and the network."),
    ] = False,
) -> None:
    """Collect and grade the work, and list the marks that need a person."""
    room = _open(folder, assignment)
    from course_tools.grading import commands
    from course_tools.grading.autograde import GradeClass

    if no_sandbox:
        room.course.config.Sandbox.enabled = False
    grader = GradeClass(coursedir=room.course, config=room.course.config)
    grader.jobs, grader.force = jobs or grader.jobs, force
    paths = download and download.expanduser(), roster and roster.expanduser()
    commands.grade(room, *paths, grader, typer.echo)


@app.command()
def marks(
    folder: Folder,
    assignment: Assignment,
    accept: Annotated[
        list[str] | None, typer.Option(help="A listed student whose mark stands. Repeat for more.")
    ] = None,
    out_of: Annotated[float | None, typer.Option(min=0, help="Scale to this maximum.")] = None,
) -> None:
    """Write the final marks and the feedback, ready to upload to Moodle or Canvas."""
    room = _open(folder, assignment)
    from course_tools.grading import commands

    commands.marks(room, accept or (), out_of, typer.echo)


@app.command()
def mistakes(
    folder: Folder,
    assignments: Annotated[
        list[str] | None, typer.Argument(help="Names, or lecture numbers. Default: all.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Write the table to this file too.")] = None,
) -> None:
    """Show which mistakes the class made most, and who made them."""
    from course_tools.grading.mistakes import mistakes

    table = csv.expanduser() if csv else None
    mistakes(folder.expanduser(), assignments or (), table, typer.echo)
