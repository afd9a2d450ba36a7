"""A release: what students may have of an instructor's course, as one zip file.

It lists its files in release.json. Unpacked into a folder, it is a release still.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

import nbformat
from nbformat import NotebookNode

from course_checker.course import HANDED_OUT, SETTINGS
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.student_copy.material import material
from course_tools.version import running_version

FORMAT = 1  # of the list, and of the note
LIST = "release.json"
NOTE = f"{HANDED_OUT}/source.json"  # in a copy: where it came from


def write_release(root: Path, path: Path) -> None:
    files = {
        name: content if isinstance(content, bytes) else notebook_bytes(content)
        for name, content in material(root)
    }
    listed = {"format": FORMAT, "version": running_version(), "files": list(files)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (files | {LIST: json.dumps(listed, indent=1).encode()}).items():
            archive.writestr(name, content)
    write_whole(path, packed.getvalue())


def read_release(source: Path, report: Callable[[str], None]) -> dict[str, NotebookNode | bytes]:
    """Each file's name in the copy, and its content."""
    if not source.exists():
        raise CourseError(f"{source} is not there. Name your instructor's course with --from.")
    try:
        if source.is_dir():
            return _read(lambda name: (source / name).read_bytes(), report)
        with zipfile.ZipFile(source) as archive:
            return _read(archive.read, report)
    except (
        FileNotFoundError,
        LookupError,
        TypeError,
        ValueError,
        zipfile.error,
        zlib.error,
    ) as bad:
        raise CourseError(
            f"{source} is not a whole course ({bad}). Name the zip file that `course release` "
            f"made, or a folder with a {SETTINGS}."
        ) from bad


def _read(
    read: Callable[[str], bytes], report: Callable[[str], None]
) -> dict[str, NotebookNode | bytes]:
    listed = _stored(read(LIST), "This course")
    if outside := [name for name in listed["files"] if not stays_inside(name)]:
        raise ValueError(f"{outside[0]} would lie outside your copy")
    files = {
        name: nbformat.reads(read(name).decode(), 4) if name.endswith(".ipynb") else read(name)
        for name in listed["files"]
    }
    if listed["version"] != running_version():
        report(
            f"This course was made with Descent {listed['version']}, and you have "
            f"{running_version()}. If a cell fails, install your instructor's version."
        )
    return files


def stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which takes both kinds of slash
    return not path.anchor and ".." not in path.parts


def note_source(copy: Path, source: Path) -> None:
    note = {"format": FORMAT, "source": str(source.resolve())}
    write_whole(copy / NOTE, json.dumps(note).encode())


def source_of(copy: Path) -> Path | None:
    """Where a copy of an instructor's course came from."""
    if not (copy / HANDED_OUT).is_dir():
        return None
    try:
        return Path(_stored((copy / NOTE).read_bytes(), str(copy))["source"])
    except (FileNotFoundError, LookupError, TypeError, ValueError) as error:
        raise CourseError(f"{copy} holds an instructor's course. Name it with --from.") from error


def _stored(content: bytes, what: str) -> Any:
    stored = json.loads(content)
    if stored["format"] > FORMAT:
        raise CourseError(f"{what} comes from a newer version of Descent. Install that version.")
    return stored
