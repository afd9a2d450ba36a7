"""Text that came from students stays text, in a terminal and in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.files import write_whole


def printable(text: object) -> str:
    """Spell out control characters, with which text could drive the terminal."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(text))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file. It replaces an earlier table with the same columns, and no other file."""
    if path.exists() and not _has_columns(path, columns):
        raise CourseError(f"{path} exists and holds something else; name another file.")
    write_whole(path, _csv([columns, *rows]))


def _has_columns(path: Path, columns: Sequence[str]) -> bool:
    """Or all but the last of them, as a table from an earlier version may."""
    return path.read_bytes().startswith((_csv([columns]), _csv([columns[:-1]])))


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_not_a_formula, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark


def _not_a_formula(value: object) -> object:
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
