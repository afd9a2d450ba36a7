"""Commands for an instructor who makes the course their own."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands import Lectures
from course_tools.errors import CourseError
from course_tools.lectures import find_lectures, is_own_course
from course_tools.settings import course_root, course_settings

app = typer.Typer()


@app.command()
def start(folder: Annotated[Path, typer.Argument(help="Where your course goes.")]) -> None:
    """Start a course of your own: a folder with a settings file."""
    from course_tools.new import new_course

    typer.echo(f"Made {new_course(folder.expanduser())}. Edit it, and work in that folder.")


@app.command()
def copy(lecture: Annotated[str, typer.Argument(help="A lecture number, such as 04.")]) -> None:
    """Copy one of our lectures into your course, to change it. It takes the place of ours."""
    from course_tools.new import copy_lecture

    (found,) = find_lectures([lecture])
    copy_lecture(found)
    typer.echo(f"Edit {found.source}, then run `course notebooks {lecture}`.")


@app.command()
def minutes(lectures: Lectures = None) -> None:
    """List the lectures' parts, and add up the minutes in their speaker notes."""
    from course_tools.minutes import timetable

    for line in timetable(find_lectures(lectures or ())):
        typer.echo(line)


@app.command()
def release(
    out: Annotated[Path, typer.Option(help="The zip file to write.")] = Path("build/course.zip"),
) -> None:
    """Pack what students may have of your course, for `course init --from`."""
    from course_tools.build import build_all
    from course_tools.student_copy.release import write_release

    if not is_own_course(root := course_root()):
        raise CourseError("Run this in your course's folder, which `course start FOLDER` makes.")
    lectures, settings = find_lectures(), course_settings()
    build_all(lectures, False, typer.echo)
    write_release(root, out.expanduser())
    solved = [lecture.name[:2] for lecture in lectures if settings.releases_solutions(lecture)]
    typer.echo(f"Made {out}. Solution notebooks in it: {', '.join(solved) or 'none'}.")
    typer.echo(f"Students run: course init my-course --from {out.name}")
