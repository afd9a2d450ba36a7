"""The `course` command."""

import io
import os
import sys
from typing import Annotated

import typer

from course_checker.course import VARIABLE, has_settings
from course_tools.commands import adopting, homework, marking, publishing, studying, writing
from course_tools.errors import CourseError
from course_tools.settings import course_root

app = typer.Typer(
    help="Set up, build and publish the Descent course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100},
)

for group in (studying, adopting, writing, publishing, homework, marking):
    app.add_typer(group.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from course_tools.version import running_version

        typer.echo(f"Descent {running_version()}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command, and report a problem that the user can mend without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows writes files in a code page with no θ
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        if has_settings(root := course_root()):
            os.environ[VARIABLE] = str(root)  # for the kernels that a command starts
        app()
    except (CourseError, OSError) as error:
        sys.exit(f"course: {error}")
    except ModuleNotFoundError as error:
        cure = 'pip install ".[dev]" in the checkout, or add [dev] after the name of the wheel'
        sys.exit(f"course: this command needs {error.name}: {cure}.")
