"""Things to start from: a small, whole lecture, a copy of one of ours, or a course's folder."""

import json
import keyword
import re
import tempfile
from pathlib import Path

import jinja2

from course_checker.course import HANDED_OUT, SETTINGS, chooses, has_settings, stored_settings
from course_checker.lectures import INSTALLED, available, texts_in
from course_tools.checker_files import SHARED
from course_tools.enclosures import RECORDS
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.lectures import ROOT, Lecture, find_lectures, is_own_course, lectures_folder

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
)
LONGEST_NAME = 30  # with a longer one, the lines that hold it would not fit


def new_course(folder: Path) -> Path:
    """Write a settings file that explains itself, and return its path."""
    if folder.is_file():
        raise CourseError(f"{folder} is a file; name a folder.")
    if has_settings(folder):
        raise CourseError(f"{folder / SETTINGS} is there already.")
    lectures = [Lecture(text.stem) for text in available(None)]
    settings = TEMPLATES.get_template("descent.toml.in").render(lectures=lectures)
    write_whole(folder / SETTINGS, settings.encode())
    return folder / SETTINGS


def copy_lecture(lecture: Lecture) -> None:
    """Put one of our lectures into the instructor's folder, where it takes the place of ours."""
    refuse_installed(lecture.root)
    target = lectures_folder(lecture.root) / lecture.folder.name
    if target.exists():
        raise CourseError(f"{target} is there already.")
    target.parent.mkdir(exist_ok=True)
    left = {"__pycache__", RECORDS}
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        for path in lecture.folder.rglob("*"):
            name = path.relative_to(lecture.folder)
            if path.is_file() and left.isdisjoint(name.parts) and not path.match("test_*.py"):
                write_whole(Path(scratch, target.name, name), path.read_bytes())  # as writable
        Path(scratch, target.name).rename(target)  # whole or not at all


def new_lecture(wanted: str, root: Path = ROOT) -> Lecture:
    """Write the folder for NAME or NN_NAME. Without a number, it follows the last lecture."""
    lecture = _free_place(wanted, root)
    name = lecture.folder.name
    words = {"name": name, "number": int(lecture.name[:2])}
    words["title"] = name.replace("_", " ").capitalize()
    lecture.folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=lecture.folder.parent) as scratch:
        folder = Path(scratch, name)
        for template in TEMPLATES.list_templates(extensions=["jinja"]):
            if template.startswith("test_") and is_own_course(root):
                continue  # they need the checkout's tests/
            file = template.removesuffix(".jinja").replace("text.md", lecture.source.name)
            write_whole(folder / file, TEMPLATES.get_template(template).render(words).encode())
        folder.rename(lecture.folder)  # whole or not at all
    _teach(root, int(lecture.name[:2]))
    return lecture


def _teach(root: Path, number: int) -> None:
    """Add a lecture to the settings' `lectures`, and change nothing else in the file."""
    if chooses(stored_settings(root).get("lectures", "all"), number):
        return
    content = (root / SETTINGS).read_bytes()
    encoding = json.detect_encoding(content)
    text = re.sub(
        r"""(?m)^[ \t]*["']?lectures["']?\s*=\s*\[(?P<numbers>[\d\s,]*\d)?""",
        lambda start: start[0] + (f", {number}" if start["numbers"] else f"{number}, "),
        content.decode(encoding),
    )
    write_whole(root / SETTINGS, text.encode(encoding))


def refuse_installed(root: Path) -> None:
    if root.name == HANDED_OUT or not (has_settings(root) or (root / "pyproject.toml").is_file()):
        raise CourseError(
            "Lectures are written in a course of your own, not an installed copy. Run this in "
            f"the folder with your {SETTINGS}, which `course start FOLDER` makes."
        )


def _free_place(wanted: str, root: Path) -> Lecture:
    refuse_installed(root)
    parts = re.fullmatch(r"(?:([0-9]{1,2})_)?([a-z][a-z0-9]*(?:_[a-z0-9]+)*)", wanted)
    if parts is None or len(parts[2]) > LONGEST_NAME:
        raise CourseError(
            f"{wanted!r} cannot name a lecture. Use up to {LONGEST_NAME} small letters, digits "
            "and underscores, as in decision_trees or 12_decision_trees."
        )
    if keyword.iskeyword(parts[2]) or parts[2] == "conftest":
        raise CourseError(f"Python keeps the name {parts[2]!r} for itself. Choose another.")
    taken = {int(other.name[:2]): other.name for other in find_lectures(root=root)}
    known = set(taken)
    if is_own_course(root):
        if parts[2] == SHARED or (INSTALLED / parts[2]).exists():
            raise CourseError(
                f"The course has a folder {parts[2]} already. Choose another name, or change one "
                "of its lectures with `course copy`."
            )
        known |= {int(text.name[:2]) for text in available(root)}
        taken |= {int(text.name[:2]): text.stem for text in texts_in(lectures_folder(root))}
    number = int(parts[1]) if parts[1] else min(max(known, default=-1) + 1, 99)
    lecture = Lecture(f"{number:02}_{parts[2]}", root)
    if lecture.folder.exists():
        raise CourseError(f"{lecture.folder} is there already. Choose another name.")
    if number in taken:
        raise CourseError(f"{taken[number]} has that number. Put a free one before the name.")
    return lecture
