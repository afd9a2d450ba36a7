"""One assignment in an nbgrader course: who handed it in, and whose mark is not final."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import fill, indent

from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from course_tools.errors import CourseError
from course_tools.grading.archives import Listing, list_folder
from course_tools.grading.assignments import CONFIG_NAME
from course_tools.grading.names import find_assignments
from course_tools.grading.records import Records
from course_tools.grading.table import printable

# nbgrader draws three of these from SQLAlchemy for each student. They do no harm.
warnings.filterwarnings("ignore", "Object of type <.*> not in session", module="nbgrader")


class Classroom:
    def __init__(self, course: CourseDirectory, assignment: str) -> None:
        self.course, self.assignment, self.root = course, assignment, Path(course.root)
        self.records = Records(self.root, assignment)
        self.source = self.path(course.source_directory)
        self.release = self.path(course.release_directory)
        self.submitted: Path = self.root / course.submitted_directory

    @classmethod
    def open(cls, folder: Path, assignment: str) -> "Classroom":
        """With the settings in the course's nbgrader_config.py."""
        (name,) = find_assignments(folder, [assignment])
        config = PyFileConfigLoader(CONFIG_NAME, str(folder.resolve())).load_config()
        config.CourseDirectory.setdefault("root", str(folder.resolve()))
        return cls(CourseDirectory(config=config), name)

    def path(self, step: str, student: str = ".") -> Path:
        return Path(self.course.format_path(step, student, self.assignment))

    def gradebook(self) -> Gradebook:
        return Gradebook(self.course.db_url, self.course.course_id)

    def require_release(self) -> None:
        with self.gradebook() as gradebook:
            known = self.assignment in [assignment.name for assignment in gradebook.assignments]
        if not (known and self.release.is_dir()):
            raise CourseError(
                f"{self.assignment} is not released: in {self.root}, "
                f"run `nbgrader generate_assignment {self.assignment}`."
            )

    def files(self, student: str) -> Listing:
        """Those in the assignment's folder, or else any that are not another assignment's."""
        if inside := list_folder(self.path(self.course.submitted_directory, student)):
            return inside
        others = {path.name for path in self.source.parent.iterdir()} - {self.assignment}
        return {
            name: opener
            for name, opener in list_folder(self.submitted / student).items()
            if not others & {name[0], Path(name[0]).stem}
        }

    def students(self) -> list[str]:
        """All who handed something in."""
        found = {path.name for path in self.submitted.glob("[!.]*/") if self.files(path.name)}
        return sorted(found | {s for s in self.records.students() if self.records[s].unreadable})

    def marks(self, gradebook: Gradebook) -> dict[str, SubmittedAssignment]:
        try:
            submissions = gradebook.find_assignment(self.assignment).submissions
        except MissingEntry:
            return {}
        return {work.student.id: work for work in submissions}

    def held(self) -> dict[str, list[str]]:
        """Why each mark that is not final needs a person."""
        with self.gradebook() as gradebook:
            marks = self.marks(gradebook)
            students = sorted({*self.students(), *marks})
            reasons = {s: list(self._reasons(s, marks.get(s))) for s in students}
        for path in self.submitted.glob("[!.]*"):
            if path.suffix.lower() in (".ipynb", ".zip") and path.is_file():
                reasons[path.name] = [
                    "This file is in no student's folder. Move it, and name it to `course grade`."
                ]
        return {student: said for student, said in reasons.items() if said}

    def _reasons(self, student: str, work: SubmittedAssignment | None) -> Iterator[str]:
        record = self.records[student]
        if not record.accepted:
            yield from filter(None, [record.unreadable, record.unknown, *record.doubts])
            if work is None and not (record.unreadable or record.doubts):
                yield "It is not graded yet."
        waiting = [
            grade.name
            for notebook in (work.notebooks if work else [])
            for grade in notebook.grades
            if grade.auto_score is None and grade.manual_score is None and grade.max_score
        ]
        if waiting:
            yield f"To be marked by hand: {', '.join(sorted(waiting))}."


def the_list(held: Mapping[str, Sequence[str]]) -> str:
    """Each reason once, with the students to whom it applies."""
    students = defaultdict(list)
    for student, reasons in held.items():
        for reason in reasons:
            students[printable(reason)].append(printable(student))
    lines = [f"Marks that are not final, for a person to look at: {len(held)}"]
    for reason, names in students.items():
        lines += ["", "; ".join(names), indent(fill(reason, 96), "    ")]
    return "\n".join(lines)
