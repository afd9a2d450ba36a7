"""A source file as pieces of text, one a cell, so that a change leaves the rest word for word."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

from nbformat import NotebookNode

from course_tools.errors import CourseError
from course_tools.source import parse_cells

_OPENINGS = ("+++", "```{code-cell}")


@dataclass(frozen=True)
class Piece:
    cell: NotebookNode
    text: str

    @classmethod
    def of(cls, cell: NotebookNode) -> Self:
        if cell.cell_type == "markdown":
            opening = f"+++ {json.dumps(_options(cell), ensure_ascii=False)}".removesuffix(" {}")
            return cls(cell, f"{opening}\n\n{cell.source}\n\n")
        options = _options(cell)
        lines = [f":tags: [{', '.join(options.pop('tags'))}]\n"] if "tags" in options else []
        lines += [f":{key}: {json.dumps(value)}\n" for key, value in options.items()]
        above = "".join(lines) + "\n" * bool(lines)
        return cls(cell, f"```{{code-cell}} ipython3\n{above}{cell.source}\n```\n\n")


def split(file: Path) -> tuple[str, list[Piece]]:
    """What comes before the first cell, and the cells."""
    text = file.read_text(encoding="utf-8-sig")
    lines, cells = [f"{line}\n" for line in text.split("\n")], list(parse_cells(text))
    # Jupytext gives the number of a cell's opening line, or of the line above a text with none.
    starts = [line - (line > 0 and lines[line - 1].startswith(_OPENINGS)) for _, line in cells]
    head, *texts = ("".join(lines[a:b]) for a, b in pairwise([0, *starts, len(lines)]))
    return head, [Piece(cell, text) for (cell, _), text in zip(cells, texts, strict=True)]


def join(head: str, pieces: Sequence[Piece]) -> str:
    """The file's text, which is read back to be sure that it holds these cells."""
    text, after_text = head, False
    for piece in pieces:
        if after_text and not piece.text.startswith(_OPENINGS):
            text += "+++\n"
        text += piece.text
        after_text = piece.cell.cell_type == "markdown"
    text = text.rstrip("\n") + "\n"
    read = [_meaning(cell) for cell, _ in parse_cells(text)]
    for number, piece in enumerate(pieces):
        if read[number : number + 1] != [_meaning(piece.cell)]:
            raise CourseError(
                f"{label(piece.cell)} cannot be written as MyST. Take out any line of `+++`, and "
                "any ``` that is in code or is not closed."
            )
    return text


def label(cell: NotebookNode) -> str:
    first = cell.source.strip().partition("\n")[0]
    return f"`{first[:50]}{'...' * (len(first) > 50)}`"


def _options(cell: NotebookNode) -> dict[str, Any]:
    return {key: value for key, value in cell.metadata.items() if value}


def _meaning(cell: NotebookNode) -> tuple[str, str, dict[str, Any]]:
    return cell.cell_type, cell.source.strip(), _options(cell)
