"""`course keep`: carry what was changed in a lecture's notebook back to its source.

The notebook is compared with the one that the source makes today, so only the differences are
written. What the notebook does not show, such as claims and solutions, stays as it is.
"""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from course_checker.lectures import parts
from course_tools.build import build_all, digests
from course_tools.enclosures import enclosures, write_files
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.keep.changes import Changes
from course_tools.lectures import Lecture, find_lectures, is_own_course
from course_tools.new import copy_lecture, refuse_installed
from course_tools.presenter import presenters_source
from course_tools.source import read_source
from course_tools.student_copy import back_up
from course_tools.student_copy.edition import KEY, digest, edition_of, read_edition, stamp
from course_tools.student_copy.material import moved_up
from course_tools.student_copy.saved import read_saved

PICTURES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}


@dataclass(frozen=True)
class Version:
    """A kind of notebook. One in a copy has its figures so many `folders` nearer."""

    read: Callable[[Lecture], NotebookNode]
    folders: int

    def of(self, lecture: Lecture) -> NotebookNode:
        return moved_up(self.read(lecture), self.folders)


VERSIONS = [
    Version(presenters_source, 2),
    *(Version(lambda lecture: read_source(lecture, False), folders) for folders in (0, 1)),
    *(Version(lambda lecture: read_source(lecture, True), folders) for folders in (0, 1)),
]


def keep(path: Path, root: Path, report: Callable[[str], None]) -> None:
    """Change the source, renew the notebook from it, and build. Both old files are backed up."""
    refuse_installed(root)
    content = path.read_bytes()
    (lecture,) = find_lectures([path.name], root)
    try:
        saved = read_saved(content)
        version = _version_of(saved, lecture)
        pictures = _detach_pictures(saved)
        changes = Changes(lecture, version.of(lecture).cells, saved.cells)
    except CourseError as error:
        raise CourseError(f"{path} was not carried over: {error}") from error
    for line in changes.news:
        report(line)
    if not changes.texts:
        report(f"{lecture.source.name} is as it was.")
        return

    if is_own_course(root) and not lecture.is_own:
        copy_lecture(lecture)
        report(f"Copied the lecture to {lecture.folder}, where it takes the place of ours.")
    _write_source(lecture, changes.texts, report)
    write_files(lecture.folder, pictures)
    if path.read_bytes() != content:
        raise CourseError(f"{path} was saved meanwhile, and is kept. Its newest changes are not.")
    report(f"The old notebook is {root / back_up(root, path.name, content)}.")
    if path.resolve() in (lecture.notebook(solved).resolve() for solved in (False, True)):
        path.unlink()  # the build makes it again
    else:
        _renew(path, saved, version.of(lecture), lecture)
    report("If the notebook is open, choose File > Reload Notebook from Disk.")
    try:
        build_all([lecture], False, report)
    except CourseError as error:
        raise CourseError(f"The source has your changes, but does not build. {error}") from error


def _version_of(saved: NotebookNode, lecture: Lecture) -> Version:
    edition, built = read_edition(saved.metadata.get(KEY)), saved.metadata.get("descent", {})
    for version in VERSIONS:
        made = version.of(lecture)
        if edition and edition.cells == edition_of(made).cells:
            return version
        if not edition and built.get("cells") == digests(made)["cells"]:
            return version
    if edition:
        cure = "Run `course present` or `course init`, which merges the two, and then this again."
    else:
        cure = "Copy your changes to the source by hand."
    raise CourseError(f"it was not made from today's {lecture.source.name} and settings. {cure}")


def _detach_pictures(saved: NotebookNode) -> dict[str, bytes]:
    """Make each pasted picture a file, and link to that."""
    files = {}
    for cell in saved.cells:
        for name, bundle in cell.pop("attachments", {}).items():
            if f"attachment:{name}" not in cell.source:
                continue
            if not (kind := next((kind for kind in PICTURES if kind in bundle), None)):
                raise CourseError(f"put {name} in the lecture's folder, and link to it there.")
            file = f"pasted_{digest(bundle[kind])}.{PICTURES[kind]}"
            files[file] = base64.b64decode(bundle[kind])
            cell.source = cell.source.replace(f"attachment:{name}", file)
    return files


def _write_source(
    lecture: Lecture, texts: Mapping[str, str], report: Callable[[str], None]
) -> None:
    """A source that cannot be read is put back as it was."""
    old = {file: file.read_bytes() for file in parts(lecture.source) if file.name in texts}
    backups = [
        back_up(lecture.root, f"{lecture.folder.name}/{file.name}", content)
        for file, content in old.items()
    ]
    write_files(lecture.folder, {name: text.encode() for name, text in texts.items()})
    try:
        read_source(lecture, solutions=True)
    except CourseError as error:
        write_files(lecture.folder, {file.name: content for file, content in old.items()})
        raise CourseError(f"The source is as it was, since it would be refused: {error}") from error
    for file, backup in zip(old, backups, strict=True):
        report(f"Changed {file}. The old one is {lecture.root / backup}.")


def _renew(path: Path, saved: NotebookNode, new: NotebookNode, lecture: Lecture) -> None:
    """So that neither an update nor this command takes the same changes for new ones."""
    outputs = {cell.source.strip(): cell.outputs for cell in saved.cells if "outputs" in cell}
    for cell in new.cells:
        if cell.cell_type == "code":
            cell.outputs = outputs.get(cell.source.strip(), [])
    files = enclosures(lecture, new.cells)
    write_files(path.parent, {n: files[n] for n in files if not (path.parent / n).exists()})
    write_whole(path, notebook_bytes(stamp(new)))
