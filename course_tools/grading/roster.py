"""Read a class list, from Moodle, Canvas or a spreadsheet, and find a student in it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from course_tools.errors import CourseError
from course_tools.grading.archives import plain
from course_utils.datasets.files import read_sheets
from course_utils.datasets.report import Report

# Headings without case, spaces or punctuation. The earlier of two is preferred.
HEADINGS = {
    "id": "studentid username sisloginid login loginid netid userid idnumber studentnumber "
    "studentno sisuserid id",
    "name": "fullname name studentname student",
    "first": "firstname first givenname givennames forename",
    "last": "lastname last surname familyname",
    "email": "emailaddress email mail",
}


class Student(NamedTuple):
    id: str  # in the gradebook, and the name of their folder
    first: str
    last: str
    email: str
    account: str  # "moodle 17" or "canvas 17", if the list came from there
    keys: frozenset[str]  # each way in which a file may be named for them
    out_of: float = 0  # the assignment's maximum, if this is Moodle's worksheet


def squashed(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_roster(path: Path) -> list[Student]:
    """The rows under the first row of known headings, in any encoding and with any delimiter."""
    try:
        sheets = read_sheets(path, None, None, None, Report())
    except ValueError as error:
        raise CourseError(f"{path}: {error}") from error
    known = set(" ".join(HEADINGS.values()).split())
    for sheet in sheets:
        rows = list(sheet.rows.values())
        if sheet.delimiter == " ":  # one column, of names with spaces
            rows = [[" ".join(row)] for row in rows]
        for place, row in enumerate(rows):
            if known.intersection(headings := list(map(squashed, row))):
                found = (_student(dict(zip(headings, r, strict=False))) for r in rows[place + 1 :])
                return _distinct([student for student in dict.fromkeys(found) if student.id], path)
    raise CourseError(f"{path} needs a row of headings, such as: ID, Name, Email.")


def _student(row: dict[str, str]) -> Student:
    values = {
        field: [row[heading] for heading in headings.split() if row.get(heading)]
        for field, headings in HEADINGS.items()
    }
    given, name, first, last, email = (next(iter(found), "") for found in values.values())
    if name in ("Points Possible", "Student, Test"):  # Canvas adds both
        return Student("", "", "", "", "", frozenset())
    if not (first and last) and name:
        last, comma, first = map(str.strip, name.partition(","))
        if not comma:
            first, _, last = name.rpartition(" ")
    account = ""
    if participant := re.search(r"^\D+(\d+)$", row.get("identifier", "")):
        account = f"moodle {participant[1]}"
    elif "section" in row and "student" in row and row.get("id"):
        account = f"canvas {row['id']}"
    words = f"{first} {last}".split()
    names = ("".join(words[n:] + words[:n]) for n in range(len(words)))  # Canvas: surname first
    keys = {*map(squashed, [*values["id"], email, email.partition("@")[0], *names])} - {""}
    label = given or email or " ".join(words)
    most = re.fullmatch(r"(\d+)(?:[.,](\d+))?", row.get("maximumgrade", ""))
    out_of = float(".".join(most.groups("0"))) if most else 0
    return Student(label and plain(label), first, last, email, account, frozenset(keys), out_of)


def _distinct(students: list[Student], path: Path) -> list[Student]:
    counts = Counter(student.id.casefold() for student in students)
    if twice := [student.id for student in students if counts[student.id.casefold()] > 1]:
        raise CourseError(f"{path} has two different rows for {twice[0]}. Give each its own ID.")
    if not students:
        raise CourseError(f"{path} has no student under its headings.")
    return students


def matches(roster: Sequence[Student], name: str, account: str) -> list[Student]:
    """Those who could have handed in under this name, from this account."""
    system = account.partition(" ")[0]
    return (
        [student for student in roster if account and student.account == account]
        or [student for student in roster if not account and student.id == name]
        or [
            student
            for student in roster
            if squashed(name) in student.keys
            and not (system == "canvas" and student.account.startswith(system))
        ]
    )
