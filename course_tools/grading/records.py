"""What nbgrader's gradebook has no place for: where work came from, and doubts about its mark."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.files import write_whole

FOLDER = "records"
FORMAT = 1


@dataclass
class Record:
    """One student's, for one assignment."""

    name: str = ""  # as the download has it
    account: str = ""  # "moodle 17" or "canvas 17"
    upload: str = ""  # the name of a file in the download, by which Canvas takes feedback
    out_of: float = 0  # the assignment's maximum in that system, if its roster has told
    collected: str = ""  # the fingerprint of their files in the download
    unreadable: str = ""  # why those could not be collected
    unknown: str = ""  # why the roster does not say who this is
    graded: str = ""  # the fingerprint of the files that were graded
    doubts: list[str] = field(default_factory=list)
    accepted: bool = False  # a person has looked, and the mark stands


class Records:
    """One small file a student, so that two graders never write the same one."""

    def __init__(self, root: Path, assignment: str) -> None:
        self.folder = root / FOLDER / assignment

    def students(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("[!.]*.json"))

    def __getitem__(self, student: str) -> Record:
        path = self.folder / f"{student}.json"
        if not path.exists():
            return Record()
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") > FORMAT:
                raise CourseError(f"{path} is from a newer version of the course: update it.")
            return Record(**stored)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise CourseError(f"{path} is damaged. Delete it, and grade again.") from error

    def __setitem__(self, student: str, record: Record) -> None:
        text = json.dumps({"format": FORMAT, **asdict(record)}, indent=1)
        write_whole(self.folder / f"{student}.json", text.encode())

    def __delitem__(self, student: str) -> None:
        (self.folder / f"{student}.json").unlink()
