"""Sort a download from Moodle or Canvas, or a folder of work, into nbgrader's submitted/."""

import io
import os
import re
import shutil
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from nbgrader.plugins import FileNameCollectorPlugin

from course_tools.errors import CourseError
from course_tools.grading import archives
from course_tools.grading.archives import Listing, Name, plain
from course_tools.grading.classroom import NOT_YET, Classroom
from course_tools.grading.roster import Student, matches

MAX_BYTES = 10 * 10**9  # in one download, unpacked
AMBIGUOUS = "Two students, or two sets of files, have this name. Whose work is it?"
SYSTEMS = {
    "moodle": r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "canvas": r"(?:(?P<name>[^\W_]*?\D\w*?)_)??(?:LATE_|late_)?(?P<id>\d+)_"
    r"(?:[1-9]\d*_|(?=(?:text|link)\.html$))(?P<file>.+)",
}


class Sender(NamedTuple):
    name: str
    account: str = ""


class NamedBySystem(FileNameCollectorPlugin):
    """Reads the name that Moodle or Canvas gave to a file or a folder, of any type."""

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        for system, pattern in SYSTEMS.items():
            if found := re.fullmatch(pattern, submitted_file, re.DOTALL):
                account = f"{system} {found['id']}"
                name = found["name"] or account
                return {"student_id": name, "account": account, "file_id": found["file"]}
        return None


def collect(room: Classroom, download: Path, roster: Sequence[Student]) -> None:
    """Work that has changed since the last download replaces the earlier, which is kept."""
    if room.root.is_relative_to(download.resolve()) or download.resolve() == room.submitted:
        raise CourseError(f"To grade what is in {room.submitted}, name no download.")
    with ExitStack() as stack:
        if download.is_dir():
            listing = archives.list_folder(download)
        elif download.suffix == ".ipynb" or NamedBySystem().collect(download.name):
            listing = {(download.name,): partial(io.FileIO, download)}
        else:
            listing = archives.list_zip(stack.enter_context(_open(download)))
        if not listing:
            raise CourseError(f"{download} holds no files.")
        work: dict[Sender, Listing] = defaultdict(dict)
        uploads = {}
        for name, opener in _unwrapped(listing, room, roster).items():
            sender, inside = _sender(name)
            work[sender][inside] = opener
            if sender not in uploads or name[0].endswith(".ipynb"):
                uploads[sender] = name[0]
        records = {student: room.records[student] for student in room.records.students()}
        owners = {student: Sender(r.name, r.account) for student, r in records.items() if r.name}
        found = {sender: matches(roster, *sender) for sender in work}
        claims = Counter(student for students in found.values() for student in students)
        for sender, files in work.items():
            known, unknown = None, ""
            if [claims[student] for student in found[sender]] == [1]:
                known = found[sender][0].id
            elif roster:
                unknown = AMBIGUOUS if found[sender] else "This name is not on the roster."
            student = _identify(room, sender, known, roster, owners, set(work))
            owners[student] = sender
            _store(room, student, sender, files, uploads[sender], unknown)
            # Moodle numbers its participants afresh in each assignment's worksheet.
            if known and sender.account and found[sender][0].account == sender.account:
                record = room.records[student]
                room.records[student] = replace(record, out_of=found[sender][0].out_of)


def _open(download: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(download)
    except zipfile.BadZipFile as error:
        raise CourseError(f"{download} is not a whole zip file. Download it again.") from error
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES or any(
        member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()
    ):
        archive.close()
        raise CourseError(
            f"{download} unpacks to more than {MAX_BYTES // 10**9} GB, or has an unusual "
            "compression. Unpack it yourself, and name the folder."
        )
    return archive


def _unwrapped(listing: Listing, room: Classroom, roster: Sequence[Student]) -> Listing:
    """Without the folders that hold the whole class. A lone student's folder stays."""
    while len({name[0] for name in listing}) == 1 and min(map(len, listing)) > 1:
        top, below = next(iter(listing))[0], {name[1] for name in listing}
        named = any(map(NamedBySystem().collect, below))
        lone = len(below) == 1 or any(name.startswith(room.assignment) for name in below)
        if NamedBySystem().collect(top) or (not named and (lone or matches(roster, top, ""))):
            break
        listing = {name[1:]: opener for name, opener in listing.items()}
    return listing


def _sender(name: Name) -> tuple[Sender, Name]:
    """Who sent a file, and its name among their files."""
    found = NamedBySystem().collect(name[0])
    if found and found["account"].startswith("moodle"):
        inside = tuple(filter(None, (found["file_id"], *name[1:]))) or name
        return Sender(found["student_id"], found["account"]), inside
    if len(name) > 1:
        return Sender(name[0]), name[1:]
    if found:
        return Sender(found["student_id"], found["account"]), name  # two files may share a name
    return Sender(Path(name[0]).stem), name


def _identify(
    room: Classroom,
    sender: Sender,
    known: str | None,
    roster: Sequence[Student],
    owners: dict[str, Sender],
    senders: set[Sender],
) -> str:
    """Their ID in the gradebook, `known` if the roster tells. No two accounts share one."""
    if known and sender.account and owners.get(known, sender).account not in ("", sender.account):
        known = None
    for student, owner in owners.items():
        same = owner.account == sender.account if sender.account else student == plain(sender.name)
        if owner == sender or (same and owner not in senders):
            if known and known not in owners and _rename(room, student, known):
                del owners[student]
                return known
            return student
    taken = {student.casefold() for student in [*owners, *(student.id for student in roster)]}
    name = plain(sender.name)
    others = (f"{name} ({n})" for n in chain(sender.account.split()[1:], count(2)))
    return known or next(free for free in chain([name], others) if free.casefold() not in taken)


def _rename(room: Classroom, old: str, new: str) -> bool:
    """Move work to the ID that a roster now gives it, unless a person has marked it."""
    before, after = (room.path(room.course.submitted_directory, who) for who in (old, new))
    if after.exists() or not before.exists():
        return False
    with room.gradebook() as gradebook:
        if work := room.marks(gradebook).get(old):
            grades = (g.manual_score for notebook in work.notebooks for g in notebook.grades)
            comments = (c.manual_comment for notebook in work.notebooks for c in notebook.comments)
            if any(given is not None for given in chain(grades, comments)):
                return False
            gradebook.remove_submission(room.assignment, old)
        if work and not gradebook.find_student(old).submissions:
            gradebook.remove_student(old)
    shutil.rmtree(room.path(room.course.autograded_directory, old), ignore_errors=True)
    os.renames(before, after)
    room.records[new] = room.records[old]
    del room.records[old]
    return True


def _store(
    room: Classroom, student: str, sender: Sender, listing: Listing, upload: str, unknown: str
) -> None:
    record = room.records[student]
    if sender.account or not record.account:
        record.name, record.account, record.upload = *sender, upload
    before, record.unknown, record.unreadable = record.unreadable, unknown, ""
    folder = room.path(room.course.submitted_directory, student)
    try:
        files = archives.read_files(listing, unpack=False)
        # If the download is the same, what the instructor has mended in the folder stays.
        if record.collected != archives.fingerprint(files) or not folder.exists():
            with tempfile.TemporaryDirectory(dir=room.root, prefix=".collecting") as scratch:
                archives.write_files(Path(scratch, "new"), files)
                _set_aside(folder, room.root / "replaced" / student)
                folder.parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, "new").rename(folder)
            record.collected, record.accepted = archives.fingerprint(files), False
            record.doubts = [NOT_YET]  # the mark in the gradebook is the earlier work's
    except (CourseError, OSError) as error:
        record.unreadable = f"It could not be collected. {error}"
        record.accepted &= record.unreadable == before
    room.records[student] = record


def _set_aside(folder: Path, attic: Path) -> None:
    if folder.exists():
        attic.mkdir(parents=True, exist_ok=True)
        places = (attic / f"{folder.name} ({n})" for n in count(1))
        folder.rename(next(place for place in places if not place.exists()))
