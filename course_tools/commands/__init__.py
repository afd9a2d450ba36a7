"""The commands, by their users. Each imports its work when it is called, to start quickly."""

from pathlib import Path
from typing import Annotated

import typer

Lectures = Annotated[
    list[str] | None, typer.Argument(help="Lecture numbers, such as 04 05. Default: all.")
]
Out = Annotated[Path, typer.Option(help="The folder in which the output's own folder is made.")]
Instructor = Annotated[
    bool, typer.Option("--instructor", help="With solutions and speaker notes, in a folder apart.")
]
