"""Lay out a student's own copy of the course, and update it with their work carried over.

Each write replaces one whole file, and an old file is backed up before it is replaced. A notebook
names its own edition, so an interrupted update needs no repair: the next run finishes it.
"""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from nbformat import NotebookNode

from course_checker.course import HANDED_OUT
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.lectures import ROOT, is_own_course
from course_tools.settings import course_root
from course_tools.student_copy.carry import carry_over
from course_tools.student_copy.edition import edition_of, is_untouched, origin, stamp
from course_tools.student_copy.material import material
from course_tools.student_copy.record import RECORD, Record
from course_tools.student_copy.release import note_source, read_release, source_of, stays_inside
from course_tools.student_copy.saved import read_saved

__all__ = ["BACKUPS", "RECORD", "back_up", "init"]

BACKUPS = "backups"
Report = Callable[[str], None]


def init(folder: Path, report: Report, root: Path | None = None, presenter: bool = False) -> None:
    """Add what is missing from a student's or a presenter's copy, and bring the rest up to date.

    `root` is a course's folder, or a release of one. By default it is the instructor's folder that
    we are in, or else the one that the copy came from.
    """
    root = root or _default_root(folder)
    if folder.is_file():
        raise CourseError(f"{folder} is a file; name a folder.")
    if folder.resolve() == (root / "notebooks").resolve():
        raise CourseError(f"{folder} holds the course's own notebooks; name another folder.")
    if is_own_course(folder):
        raise CourseError(f"{folder} is an instructor's own folder; name another.")
    files = _files(root, presenter, report)
    done: Counter[str] = Counter()
    record = Record(folder / RECORD, presenter)
    for name, new in files.items():
        with _naming(folder / name):
            try:
                done[_bring_up_to_date(folder, name, new, record, report)] += 1
            except CourseError as error:
                report(f"Kept your {name}: {error}")
    counts = f"{done['added']} files added, {done['updated']} updated"
    with _naming(record.path):
        if any(name.startswith(HANDED_OUT) for name in files):
            _withdraw(folder, files.keys(), record, report)
            note_source(folder, root)
            counts += f", from {root}"
        record.save()
    report(f"{folder}: {counts}." + ("" if presenter else " Run `jupyter lab` in that folder."))
    if done["updated"]:
        report("If a notebook is open already, choose File > Reload Notebook from Disk.")


def _default_root(folder: Path) -> Path:
    root = course_root()
    return root if is_own_course(root) and root.name != HANDED_OUT else source_of(folder) or ROOT


def _files(root: Path, presenter: bool, report: Report) -> dict[str, NotebookNode | bytes]:
    if is_own_course(root) or (root / "notebooks").is_dir():
        return dict(material(root, presenter))
    if presenter:
        raise CourseError(f"{root} is not an instructor's folder. Run this in one.")
    return read_release(root, report)


def _withdraw(folder: Path, wanted: Collection[str], record: Record, report: Report) -> None:
    """Remove the notebooks and the checker's files that the course has dropped, if untouched."""
    for name in sorted(record.files.keys() - wanted):
        path, is_notebook = folder / name, name.endswith(".ipynb")
        if not stays_inside(name) or not (is_notebook or name.startswith(HANDED_OUT)):
            continue
        if path.is_file() and record.was_handed_out(name, path.read_bytes()):
            path.unlink()
        elif path.is_file():
            report(f"Kept your {name}, which is no longer in the course.")
        del record.files[name]


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """The system's own message would name a temporary file."""
    try:
        yield
    except OSError as error:
        cause = f"{error.strerror or error}. Nothing is lost: mend that, and run this again."
        raise CourseError(f"{path} cannot be updated: {cause}") from error


def _bring_up_to_date(
    folder: Path, name: str, new: NotebookNode | bytes, record: Record, report: Report
) -> str:
    """Say what became of one file. A CourseError says why it is left as it is."""
    path = folder / name
    edition = None if isinstance(new, bytes) else edition_of(new)
    content = new if isinstance(new, bytes) else notebook_bytes(stamp(new))
    present = path.read_bytes() if path.exists() else None

    replacement: bytes | None = content
    news = ""
    if present == content:
        replacement = None
    elif present is not None and not record.was_handed_out(name, present):
        if isinstance(new, bytes):
            if record.was_handed_out(name, content):
                return "unchanged"
            raise CourseError("for the newer one, rename yours and run this again.")
        saved = read_saved(present)
        base = origin(saved, record.editions_of(name), edition_of(new))
        if base == edition:
            replacement = None
        elif not is_untouched(saved, base):
            carried, news = carry_over(saved, base, new)
            replacement = notebook_bytes(carried)
            news += f" Your old file is {back_up(folder, name, present)}."

    if replacement is not None:
        if present is not None and path.read_bytes() != present:
            raise CourseError("it was saved during the update. Run this again.")
        write_whole(path, replacement)
    if news:
        report(f"{name}: {news}")
    record.note(name, content, edition)
    if replacement is None:
        return "unchanged"
    return "added" if present is None else "updated"


def back_up(folder: Path, name: str, content: bytes) -> str:
    """Keep the content under the first free number, unless it is there already."""
    stem, suffix = os.path.splitext(name)
    for number in itertools.count(1):
        backup = f"{BACKUPS}/{stem}.{number}{suffix}"
        if not (folder / backup).exists():
            write_whole(folder / backup, content)
        if (folder / backup).read_bytes() == content:
            break
    return backup
