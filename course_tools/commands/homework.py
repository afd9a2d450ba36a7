"""Commands that set homework."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands import Lectures
from course_tools.errors import CourseError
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


@app.command()
def homework(
    folder: Annotated[Path, typer.Argument(help="The class folder. It is made if need be.")],
    name: Annotated[str, typer.Argument(help="The homework's name, such as hw1.")],
    roster: Annotated[
        Path | None, typer.Option(help="The class list, as CSV or Excel: make a paper for each.")
    ] = None,
    redraw: Annotated[
        bool, typer.Option("--redraw", help="New papers for all. The old ones can't be graded.")
    ] = False,
) -> None:
    """Start a private homework, or make each student's paper, with numbers of their own."""
    from course_tools.grading.roster import read_roster
    from course_tools.homework import release

    if roster is None:
        if redraw:
            raise CourseError("--redraw needs --roster.")
        release.start(folder.expanduser(), name, typer.echo)
    else:
        students = {student.id: student.account for student in read_roster(roster.expanduser())}
        release.release(folder.expanduser(), name, students, typer.echo, redraw)


@app.command()
def generators(lectures: Lectures = None) -> None:
    """List the lectures' problems with fresh numbers, as lines to copy into a homework."""
    from course_checker.practice.card import marks
    from course_checker.practice.drawing import generators_of

    for number in (int(lecture.name[:2]) for lecture in find_lectures(lectures or ())):
        for name, found in generators_of(number).items():
            line = f"<<problem {number} {name}>>"
            typer.echo(f"{line:36} {found.title} ({marks(found(0).marks)})")
