"""An instructor's settings, from the descent.toml in their folder. See docs/own-course.md."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from course_checker.course import HANDED_OUT, SETTINGS, chooses, courses_around, stored_settings
from course_checker.lectures import INSTALLED, available
from course_tools.errors import CourseError

FORMAT = 1
_PACKED = INSTALLED.with_name("course_material")
# The folder with our notebooks/, figures/ and docs/: the checkout, or the copy in a wheel.
ROOT = _PACKED if _PACKED.is_dir() else INSTALLED.parent


def _text(pattern: str, description: str) -> dict[str, Any]:
    return {"type": "string", "pattern": pattern, "description": description}


_NUMBER = "^[0-9]{1,2}$"
_NUMBERS = {"type": "array", "items": {"type": ["integer", "string"], "pattern": _NUMBER}}
_WORDS = _text(r"\A[^\x00-\x1f\x7f]*\Z", "one line of text, in quotes")
SCHEMA: dict[str, Any] = {
    "additionalProperties": False,
    "properties": {
        "format": {
            "enum": [FORMAT, str(FORMAT)],
            "description": f"{FORMAT} for this version of the course",
        },
        "title": _WORDS,
        "name": _WORDS,
        "logo": _text(r"(?i)^$|\.(png|jpe?g|svg|webp|gif)$", 'a picture, such as "logo.png"'),
        "repository": _text(r'\A(https?://[^\s<>"]+)?\Z', "an address that begins with https://"),
        "lectures": {
            "anyOf": [_NUMBERS | {"minItems": 1}, {"const": "all"}],
            "description": 'a list of lecture numbers, such as [1, 2, 4], or "all"',
        },
        "solutions": {
            "anyOf": [_NUMBERS, {"enum": ["all", "none"]}],
            "description": 'a list of lecture numbers, such as [1, 2], or "all" or "none"',
        },
        "leave_out": {
            "type": "object",
            "propertyNames": {"pattern": _NUMBER},
            "additionalProperties": {"type": "array", "items": {"type": "string"}},
            "description": 'one line a lecture, such as leave_out.3 = ["3.6", "Problems"]',
        },
    },
}


class Named(Protocol):
    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Settings:
    """`name` is the instructor's or the institution's. The texts are plain, so escape them."""

    title: str = "Descent"
    name: str | None = None
    logo: Path | None = None
    repository: str | None = None
    solutions: str | tuple[int, ...] = "all"

    def releases_solutions(self, lecture: Named) -> bool:
        """Whether students get this Lecture's solutions."""
        return chooses(self.solutions, int(lecture.name[:2]))


def course_root() -> Path:
    """The instructor's folder that we are in, or else a student's copy of one, or else ROOT."""
    return min(courses_around(), key=lambda folder: folder.name == HANDED_OUT, default=ROOT)


def course_settings(root: Path | None = None) -> Settings:
    """Those of the course in `root`, such as a lecture's, or of the one that we are in."""
    root = root or course_root()
    try:
        stored = _validated(root)
    except CourseError as error:
        raise CourseError(f"{root / SETTINGS}: {error}") from error
    solutions = stored.get("solutions", "all")
    return Settings(
        title=stored.get("title", "").strip() or Settings.title,
        name=stored.get("name", "").strip() or None,
        logo=root / stored["logo"] if stored.get("logo") else None,
        repository=stored.get("repository", "").rstrip("/") or None,
        solutions=solutions if isinstance(solutions, str) else tuple(map(int, solutions)),
    )


def _validated(root: Path) -> dict[str, Any]:
    try:
        stored = stored_settings(root)
    except UnicodeDecodeError as error:
        raise CourseError("it is not in UTF-8. Save it again with that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        advice = "Put text in straight quotes, and write numbers with no 0 in front"
        raise CourseError(f'{error}. {advice}: title = "Learning", lectures = [1, 2].') from error
    if stored:
        _check_form(stored)
        _check_lectures(stored, root)
        if stored.get("logo") and not (root / stored["logo"]).is_file():
            raise CourseError(f"the logo {stored['logo']} is not in {root}.")
    return stored


def _check_form(stored: dict[str, Any]) -> None:
    from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

    known = SCHEMA["properties"]
    errors = list(Draft202012Validator(SCHEMA).iter_errors(stored))
    if wrong := next((error.path[0] for error in errors if error.path), None):
        raise CourseError(
            f"`{wrong}` must be {known[wrong]['description']}, not {stored[wrong]!r}."
        )
    if errors:
        unknown = min(stored.keys() - known.keys())
        raise CourseError(f"there is no setting `{unknown}`. There are {', '.join(known)}.")


def _check_lectures(stored: dict[str, Any], root: Path) -> None:
    found: dict[int, Path] = {}
    for text in available(root):
        if (other := found.setdefault(int(text.name[:2]), text)) != text:
            raise CourseError(f"{other.name} and {text.name} have one number. Give one another.")
    for key in ("lectures", "solutions", "leave_out"):
        numbers = () if isinstance(stored.get(key, ""), str) else stored[key]
        if unknown := sorted(set(map(int, numbers)) - found.keys()):
            there = ", ".join(map(str, found))
            raise CourseError(f"`{key}` names lecture {unknown[0]}, but the lectures are {there}.")
