"""The course's own code for the browser: the checker, the library and the published lectures."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from course_checker.cells import CHECK, code_cells
from course_checker.lectures import INSTALLED, PACKAGE, whole
from course_checker.markers import split_solutions
from course_tools.enclosures import enclosures
from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.publish.answering.inside.kernel import CELLS
from course_tools.publish.answering.questions import name_of

SHARED = (
    "course_checker/**/*.py",
    "course_utils/**/*.py",
    f"{PACKAGE}/__init__.py",
    f"{PACKAGE}/common/**/*.py",
    "course_tools/publish/answering/inside/*.py",
)


def bundle(lectures: Sequence[Lecture]) -> bytes:
    """A zip, to unpack among the installed packages."""
    top = INSTALLED.parent
    files = {_name(p, top): p.read_bytes() for pattern in SHARED for p in top.glob(pattern)}
    for lecture in lectures:
        files |= {f"{PACKAGE}/{lecture.folder.name}/{n}": data for n, data in _files(lecture)}
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            with archive.open(name, "w") as file:  # with no date, so that each build is the same
                file.write(content)
    return packed.getvalue()


def _files(lecture: Lecture) -> Iterator[tuple[str, bytes]]:
    for path in {*lecture.modules().values(), *lecture.folder.glob("exercises/**/*.*")}:
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(("test_", ".")):
            yield _name(path, lecture.folder), path.read_bytes()
    cells = [cell for cell in edition.read_cells(lecture) if cell.cell_type == "code"]
    yield from enclosures(lecture, cells).items()
    yield CELLS, json.dumps([[name_of(cell), cell.source] for cell in cells]).encode()

    # The checker reads its solutions from the text. It needs no prose, speaker notes or claims.
    shown = {cell.source.strip() for cell in cells}
    needed = [
        f"```{{code-cell}}\n\n{code.lstrip()}```\n"
        for code in code_cells(whole(lecture.source))
        if CHECK.search(code) or split_solutions(code)[0].strip() in shown
    ]
    yield lecture.source.name, "\n".join(needed).encode()


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()
