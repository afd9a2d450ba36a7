"""Sort a download from Moodle or Canvas, or a folder of work, into nbgrader's submitted/."""

import io
import re
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from nbgrader.plugins import FileNameCollectorPlugin

from course_tools.errors import CourseError
from course_tools.grading import archives
from course_tools.grading.archives import Listing, Name, plain
from course_tools.grading.classroom import Classroom
from course_tools.grading.roster import Student, matches

MAX_BYTES = 10 * 10**9  # in one download, unpacked
SYSTEMS = {
    "moodle": r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "canvas": r"(?:(?P<name>[^\W_]*?\D\w*?)_)??(?:LATE_|late_)?(?P<id>\d+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)",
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
        owners = {
            s: Sender(r.name, r.account)
            for s in room.records.students()
            if (r := room.records[s]).name
        }
        for sender, files in work.items():
            student, unknown = _identify(sender, list(work), roster, owners)
            owners[student] = sender
            _store(room, student, sender, files, uploads[sender], unknown)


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
    sender: Sender, senders: list[Sender], roster: Sequence[Student], owners: dict[str, Sender]
) -> tuple[str, str]:
    """Their ID in the gradebook, and any doubt about it. Two senders never share an ID."""
    found = matches(roster, *sender)
    rivals = [other for other in senders if other != sender and matches(roster, *other) == found]
    unknown = ""
    if roster and (len(found) != 1 or rivals):
        unknown = "The roster does not tell who of this name it is."
        unknown = unknown if found else "This name is not on the roster."
    for student, owner in owners.items():  # keep the ID under which they may have marks by hand
        if owner == sender or (sender.account and owner.account == sender.account):
            return student, unknown
    first = found[0].id if found and not unknown else plain(sender.name)
    if found and not unknown and not sender.account:
        return first, ""
    taken = {student.casefold() for student in owners}
    taken |= {student.id.casefold() for student in roster if unknown}
    others = (f"{first} ({sender.account or n}{'+' * (n - 2)})" for n in count(2))
    if first.casefold() in taken:
        first = next(name for name in others if name.casefold() not in taken)
    return first, unknown


def _store(
    room: Classroom, student: str, sender: Sender, listing: Listing, upload: str, unknown: str
) -> None:
    record = room.records[student]
    if sender.account or not record.account:
        record.name, record.account, record.upload = *sender, upload
    record.unknown, record.unreadable = unknown, ""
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
    except (CourseError, OSError) as error:
        record.unreadable = f"It could not be collected. {error}"
    room.records[student] = record


def _set_aside(folder: Path, attic: Path) -> None:
    if folder.exists():
        attic.mkdir(parents=True, exist_ok=True)
        places = (attic / f"{folder.name} ({n})" for n in count(1))
        folder.rename(next(place for place in places if not place.exists()))
