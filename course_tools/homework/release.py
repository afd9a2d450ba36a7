"""`course homework`: start a homework, and make each student's paper."""

import io
import re
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from zipfile import ZIP_DEFLATED, ZipFile

from course_checker.code import CodeExercise
from course_tools.build import digests, read_generated
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.grading.assignments import start_class
from course_tools.homework.keys import Keys
from course_tools.homework.marking import KEYS, PRIVATE, Homework, open_homework
from course_tools.homework.papers import paper
from course_tools.homework.questions import (
    EXERCISES,
    GENERATORS,
    TEXT,
    Drawn,
    Private,
    blaming,
    find_generator,
    names,
    read_questions,
)
from course_tools.homework.verdicts import check_exercise
from course_tools.settings import course_root

HANDOUT = "handout"  # in the class folder
PUBLISHED = ("course_lectures", "notebooks", "figures", "docs")  # in the course's folder
EXAMPLE = Path(__file__).with_name("example")
IGNORE = b"# Solutions and keys. Remove this file only if the repository is private.\n*\n"

Report = Callable[[str], None]


def start(folder: Path, name: str, report: Report) -> None:
    """Write an example to edit. If the homework is there already, only check it."""
    private = _private_folder(folder, name)
    if (private / TEXT).exists():
        homework = _checked(private)
        _draw(private, homework, ["trial"], Random(0))
        report(f"{name} is in order: {', '.join(homework.keys.questions)}.")
    else:
        start_class(folder)
        if not private.parent.exists():
            write_whole(private.parent / ".gitignore", IGNORE)
        for example in EXAMPLE.iterdir():
            if not (path := private / example.name.removesuffix(".txt")).exists():
                write_whole(path, example.read_bytes())
        report(f"Wrote an example into {private}. Put your own questions in its place.")
    report("To make the papers, run this again with --roster FILE.")


def release(
    folder: Path,
    name: str,
    roster: Mapping[str, str],
    report: Report,
    redraw: bool = False,
    chance: Random | None = None,
) -> None:
    """Make a paper for each student who has none. The others keep their problems.

    `roster` gives each student's id, and their account, such as "moodle 17", or else "".
    """
    private, out = _private_folder(folder, name), folder / HANDOUT / name
    if not (private / TEXT).exists():
        raise CourseError(f"{private / TEXT} is missing. To start it, leave out --roster.")
    homework = _checked(private)
    if (private / KEYS).exists() and not redraw:
        homework = open_homework(folder, name) or homework
    elif out.exists() and not redraw:
        raise CourseError(f"{out} has papers, but {private / KEYS} is gone. Put it back.")
    before = len(homework.keys.papers)
    _draw(private, homework, list(roster), chance or secrets.SystemRandom())
    papers = {student: _paper(homework, student) for student in homework.keys.papers}
    paths = {student: out / student / f"{name}.ipynb" for student in papers}

    start_class(folder)
    if redraw and (old := [path for path in (private / KEYS, out) if path.exists()]):
        kept = Path(mkdtemp(prefix="earlier-", dir=private))
        for path in old:
            path.rename(kept / path.name)
        report(f"The earlier papers and keys are now in {kept}.")
    changed = [s for s, path in paths.items() if _differs(path, papers[s])]
    homework.keys.write(private / KEYS)  # first, so that no paper is ever without its key
    for student in changed:
        write_whole(paths[student], papers[student])
    report(f"{name}: {len(papers)} papers, {len(papers) - before} of them new, in {out}")

    everyone = {f"{student}/{name}.ipynb": content for student, content in papers.items()}
    _write_zip(out.with_name(f"{name}.zip"), everyone, "to post for the whole class", report)
    each = {  # Moodle reads the number, and ignores what comes before it
        f"paper_{account.split()[1]}_assignsubmission_file_{name}.ipynb": papers[student]
        for student, account in roster.items()
        if account.startswith("moodle ")
    }
    _write_zip(out.with_name(f"{name}-moodle.zip"), each, "to upload as feedback files", report)
    if not homework.keys.titles:
        report("It has no `<<problem ...>>`, so the papers differ only in their labels.")
    report(f"Keep {private} secret, and keep a copy: without it nothing can be marked.")


def _private_folder(folder: Path, name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z]\w{0,59}", name, re.ASCII):
        raise CourseError(
            f"{name!r} cannot be a homework's name. Begin with a letter, and use only letters, "
            "digits and _, as in hw1."
        )
    for shared in (course_root() / part for part in PUBLISHED):
        if folder.resolve().is_relative_to(shared.resolve()):
            raise CourseError(f"Files in {shared} are handed out. Put the class folder elsewhere.")
    return folder / PRIVATE / name


def _checked(private: Path) -> Homework:
    """With no papers yet."""
    items = read_questions(private)
    for item in items:
        if isinstance(item, Private) and isinstance(item.exercise, CodeExercise):
            with blaming(private / EXERCISES):
                check_exercise(item.exercise)
    return Homework(items, Keys(names(items)))


def _draw(private: Path, homework: Homework, students: list[str], chance: Random) -> None:
    drawn = [item for item in homework.items if isinstance(item, Drawn)]
    generators = {item.name: find_generator(private, item) for item in drawn}
    with blaming(private / GENERATORS if any(not d.lecture for d in drawn) else private / TEXT):
        homework.keys.add(students, generators, chance)


def _paper(homework: Homework, student: str) -> bytes:
    notebook = paper(homework.items, homework.keys, student)
    notebook.metadata["descent"] = digests(notebook)
    return notebook_bytes(notebook)


def _differs(path: Path, content: bytes) -> bool:
    """Whether the paper must be written. One that someone has worked in is never replaced."""
    if not path.exists():
        return True
    if path.read_bytes() == content:
        return False
    try:
        read_generated(path)
    except CourseError as error:
        raise CourseError(f"{path} has been edited, and may hold answers. Move it.") from error
    return True


def _write_zip(path: Path, files: Mapping[str, bytes], use: str, report: Report) -> None:
    """With no files, it removes an earlier zip, which may be out of date."""
    if not files:
        return path.unlink(missing_ok=True)
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    write_whole(path, packed.getvalue())
    report(f"{path}: {len(files)} of them, {use}")
