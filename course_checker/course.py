"""An instructor's own course: where it is, and what its settings choose.

It is a folder with a descent.toml. A student's copy holds what the checker needs of it in .course/.
"""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SETTINGS = "descent.toml"
HANDED_OUT = ".course"
VARIABLE = "DESCENT_COURSE"  # names the course for a kernel that runs in some other folder


def courses_around() -> Iterator[Path]:
    """The course that VARIABLE names, or else those that hold the working folder, nearest first."""
    if named := os.environ.get(VARIABLE):
        yield Path(named)
        return
    for folder in (Path.cwd(), *Path.cwd().parents):
        yield from filter(has_settings, (folder, folder / HANDED_OUT))


def has_settings(folder: Path) -> bool:
    return os.path.isfile(folder / SETTINGS)  # False too for a folder that we may not enter


COURSE = next(courses_around(), None)


def stored_settings(course: Path | None) -> dict[str, Any]:
    """As they are written: the `course` command validates them. A part such as 3.10 stays text."""
    if course is None or not has_settings(course):
        return {}
    content = (course / SETTINGS).read_bytes()
    return tomllib.loads(content.decode(json.detect_encoding(content)), parse_float=str)


def chooses(choice: Any, number: int) -> bool:
    """Whether a setting, which is "all", "none" or a list of numbers, includes this lecture."""
    return choice == "all" if isinstance(choice, str) else number in map(int, choice)


def releases_solutions(number: int, course: Path | None = COURSE) -> bool:
    return chooses(stored_settings(course).get("solutions", "all"), number)


def left_out(number: int, course: Path | None = COURSE) -> list[str]:
    """The words by which the settings name the parts that this lecture is taught without."""
    named = stored_settings(course).get("leave_out", {})
    return [word for key, words in named.items() if int(key) == number for word in words]


def names_part(word: str, heading: str) -> bool:
    """The part "3.2 Momentum" is named by "3.2", by "momentum" or by both."""
    first, _, rest = heading.casefold().strip().partition(" ")
    names = [f"{first} {rest}".strip(), *([first, rest] if first[:1].isdigit() else [])]
    return " ".join(word.casefold().split()) in names
