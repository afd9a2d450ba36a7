"""Commands for a copy of the course."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.lectures import find_lectures

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where your copy goes.")],
    source: Annotated[
        Path | None,
        typer.Option("--from", help="Your instructor's course: a zip file or a folder."),
    ] = None,
) -> None:
    """Make or update your own copy of the course. Your work is carried over."""
    from course_tools.student_copy import init

    init(folder.expanduser(), typer.echo, source.expanduser() if source else None)


@app.command()
def mend(
    notebook: Annotated[Path, typer.Argument(help="An assignment, or your own notebook.")],
) -> None:
    """Update the imports in a notebook from an earlier version. The old file is kept."""
    from course_tools.mend import mend

    mend(notebook.expanduser(), typer.echo)


@app.command()
def present(
    lecture: Annotated[str | None, typer.Argument(help="A lecture number, such as 04.")] = None,
    folder: Annotated[Path, typer.Option(help="Where that copy is kept.")] = Path("my-lectures"),
) -> None:
    """Open the presenter's copy in JupyterLab: speaker notes, and each answer on a key press."""
    from course_tools.lab import open_lab
    from course_tools.student_copy import init

    notebook = find_lectures([lecture])[0].notebook().name if lecture else None
    init(folder.expanduser(), typer.echo, presenter=True)
    open_lab(folder.expanduser(), notebook)


@app.command()
def doctor() -> None:
    """Check this installation, and say how to mend it."""
    from course_tools.doctor import doctor

    doctor(typer.echo)
