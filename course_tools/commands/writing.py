"""Commands for the authors of lectures."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands import Lectures
from course_tools.lectures import find_lectures, is_own_course
from course_tools.settings import course_root

app = typer.Typer()


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Such as decision_trees, or 12_decision_trees.")],
) -> None:
    """Start a lecture in a folder of its own, and generate its notebooks."""
    from course_tools.build import build_all
    from course_tools.new import new_lecture

    lecture = new_lecture(name, course_root())
    typer.echo(f"Made {lecture.folder}. Its text is {lecture.source.name}.")
    build_all([lecture], False, typer.echo)


@app.command()
def notebooks(
    lectures: Lectures = None,
    rerun: Annotated[bool, typer.Option("--rerun", help="Run unchanged code too.")] = False,
) -> None:
    """Generate the student and solution notebooks from course_lectures/."""
    from course_tools.build import build_all, remove_leftovers
    from course_tools.new import refuse_installed

    refuse_installed(course_root())
    if not lectures:
        remove_leftovers(course_root(), typer.echo)
    build_all(find_lectures(lectures or ()), rerun, typer.echo)


@app.command()
def keep(
    notebook: Annotated[Path, typer.Argument(help="Such as my-lectures/03_optimizers.ipynb.")],
) -> None:
    """Carry the changes that you saved in a notebook back to the lecture's source."""
    from course_tools.keep import keep

    keep(notebook.expanduser(), course_root(), typer.echo)


@app.command()
def preview(
    lecture: Annotated[str, typer.Argument(help="A lecture number, such as 04.")],
    out: Annotated[Path, typer.Option(help="Folder for the pictures.")] = Path("build/preview"),
    solutions: Annotated[bool, typer.Option("--solutions", help="With the answers shown.")] = False,
    still: Annotated[bool, typer.Option("--still", help="Saved outputs; run nothing.")] = False,
) -> None:
    """Photograph a lecture's slides in RISE, and list those that do not fit."""
    from course_tools.build import build
    from course_tools.preview import preview

    (found,) = find_lectures([lecture])
    if is_own_course(found.root):
        build(found, solutions)
    preview(found, solutions, out, still, typer.echo)
