"""Commands that make pages to hand out."""

from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands import Instructor, Lectures, Out
from course_tools.lectures import find_lectures

app = typer.Typer()


@app.command()
def site(
    lectures: Lectures = None,
    interactive: Annotated[
        bool,
        typer.Option("--interactive", help="With exercises and sliders that work on the page."),
    ] = False,
    out: Out = Path("build"),
) -> None:
    """Build the website, in build/site. Lectures that you leave out are not on it."""
    from course_tools.publish.site import site

    site(find_lectures(lectures or ()), out.expanduser(), typer.echo, interactive)


@app.command()
def slides(
    lectures: Lectures = None,
    instructor: Instructor = False,
    interactive: Annotated[
        bool, typer.Option("--interactive", help="With live figures as recorded frames.")
    ] = False,
    out: Out = Path("build"),
) -> None:
    """Build decks that need no kernel and no network, in build/slides."""
    from course_tools.publish.decks import slides

    slides(find_lectures(lectures or ()), instructor, out.expanduser(), typer.echo, interactive)


@app.command()
def pdf(
    lectures: Lectures = None, instructor: Instructor = False, out: Out = Path("build")
) -> None:
    """Print slides and A4 handouts, in build/pdf. Needs Chrome or Chromium."""
    from course_tools.publish.pdf import pdf

    pdf(find_lectures(lectures or ()), instructor, out.expanduser(), typer.echo)


@app.command()
def worksheet(
    lectures: Lectures = None,
    minutes: Annotated[
        int | None, typer.Option(min=1, max=600, help="Fill this time, at 2 minutes a mark.")
    ] = None,
    length: Annotated[
        int | None, typer.Option(min=1, max=100, help="Set this many problems. Default: 4.")
    ] = None,
    variants: Annotated[
        int, typer.Option(min=1, max=500, help="Papers with the same problems and other numbers.")
    ] = 1,
    mock: Annotated[
        bool, typer.Option("--mock", help="A mock exam for yourself: 60 minutes by default.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Repeat the papers of a key. Default: a secret one.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Folder for papers/ and keys/.")] = Path(
        "build/worksheets"
    ),
) -> None:
    """Make printable papers of pen-and-paper problems, and their worked keys in a folder apart."""
    from course_tools.worksheet import worksheet
    from course_tools.worksheet.plan import make_plan

    plan = make_plan(lectures or (), minutes, length, mock, seed)
    worksheet(plan, variants, out.expanduser(), typer.echo)
