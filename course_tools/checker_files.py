"""What the checker needs to know of an instructor's course, besides the installed package."""

import json
from collections.abc import Iterator
from pathlib import Path

from course_checker.course import HANDED_OUT, SETTINGS, left_out
from course_checker.lectures import PACKAGE, parts
from course_tools.lectures import Lecture, find_lectures, is_own_course
from course_tools.parts import headings
from course_tools.settings import FORMAT, course_root, course_settings
from course_tools.source import read_file

SHARED = "shared"  # in an instructor's course_lectures/: code that two of their lectures use


def checker_files(root: Path | None = None) -> dict[str, bytes]:
    """Each file's path and content. With no settings file there are none.

    Put them in a kernel's working folder, or one above it, before the course is imported. They all
    lie in .course/, and hold the solutions of the instructor's exercises, but no prose or note.
    """
    root = root or course_root()
    if not is_own_course(root):
        return {}
    lectures = find_lectures(root=root)
    files = {SETTINGS: _settings(root, lectures).encode()}
    own = [lecture for lecture in lectures if lecture.is_own]
    for folder in (root / PACKAGE / SHARED, *(lecture.folder for lecture in own)):
        files |= {path.relative_to(root).as_posix(): path.read_bytes() for path in _code(folder)}
    for text in (text for lecture in own for text in parts(lecture.source)):
        files[text.relative_to(root).as_posix()] = _without_prose(text).encode()
    return {f"{HANDED_OUT}/{name}": content for name, content in files.items()}


def _settings(root: Path, lectures: list[Lecture]) -> str:
    """Written afresh, so that the instructor's comments stay theirs."""
    settings = course_settings(root)
    numbers = {int(lecture.name[:2]): lecture for lecture in lectures}
    values = {
        "format": FORMAT,
        "title": settings.title,
        "name": settings.name or "",
        "repository": settings.repository or "",
        "lectures": list(numbers),
        "solutions": [n for n, lecture in numbers.items() if settings.releases_solutions(lecture)],
        **{f"leave_out.{n}": words for n in numbers if (words := left_out(n, root))},
    }
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return "".join(lines)


def _code(folder: Path) -> Iterator[Path]:
    """The Python, the exercises' known mistakes, and any other file that the Python names."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.match("test_*.py") and path.suffix not in (".pyc", ".md")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    python = b"".join(path.read_bytes() for path in found if path.suffix == ".py")
    for path in found:
        if path.suffix == ".py" or path.match("exercises/*.toml") or path.name.encode() in python:
            yield path


def _without_prose(text: Path) -> str:
    """The code cells, under the headings of their parts."""
    cells = [cell for cell, _ in read_file(text)]
    pieces, latest = [], ""
    for cell, heading in zip(cells, headings(cells), strict=True):
        if heading != latest:
            pieces.append(f"+++\n\n## {(latest := heading)}\n")
        if cell.cell_type == "code" and "claim" not in cell.metadata.get("tags", []):
            pieces.append(f"```{{code-cell}} ipython3\n:tags: []\n\n{cell.source}\n```\n")
    return "\n".join(pieces)
