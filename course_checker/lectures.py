"""Where the lectures are. Each is a folder NAME that holds its text, as NN_NAME.md.

A problem set may lie beside the text, and is read as its last part.
"""

import re
from pathlib import Path

from course_checker.course import COURSE, chooses, left_out, names_part, stored_settings

PACKAGE = "course_lectures"
INSTALLED = Path(__file__).resolve().parent.parent / PACKAGE
PROBLEMS = "problems.md"
_PART = re.compile(r"^(?:\+\+\+.*|```)\n\s*^## (.+)", re.MULTILINE)  # a heading that starts a cell


def texts(course: Path | None = COURSE) -> list[Path]:
    """The text of each lecture that is taught, in the order of their numbers. It imports none."""
    taught = stored_settings(course).get("lectures", "all")
    return [text for text in available(course) if chooses(taught, int(text.name[:2]))]


def available(course: Path | None) -> list[Path]:
    """Taught or not. A course's own lecture takes the place of ours with its number or name."""
    own = texts_in(course / PACKAGE) if course else []
    taken = {key for text in own for key in text.stem.split("_", 1)}
    ours = [text for text in texts_in(INSTALLED) if taken.isdisjoint(text.stem.split("_", 1))]
    return sorted(own + ours, key=lambda text: text.name)


def texts_in(folder: Path) -> list[Path]:
    found = (text for text in folder.glob("*/[0-9][0-9]_*.md") if text.stem[3:] == text.parent.name)
    return sorted(found, key=lambda text: text.name)


def parts(text: Path) -> list[Path]:
    """The text's own file, and then its problem set if it has one."""
    problems = text.with_name(PROBLEMS)
    return [text, problems] if problems.is_file() else [text]


def read(*files: Path) -> str:
    return "\n".join(file.read_text("utf-8-sig", errors="replace") for file in files)


def whole(text: Path) -> str:
    """All that a lecture's notebook is made from."""
    return read(*parts(text))


def taught_parts(text: Path, course: Path | None = COURSE) -> str:
    """As `whole`, without the parts that the course leaves out."""
    opening, *pieces = _PART.split(read(text))
    headed = [*zip(pieces[::2], pieces[1::2], strict=True), ("Problems", read(*parts(text)[1:]))]
    words = left_out(int(text.name[:2]), course)
    kept = (part for heading, part in headed if not any(names_part(w, heading) for w in words))
    return "\n".join([opening, *kept])
