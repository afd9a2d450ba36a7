"""One assignment in an nbgrader course: who handed it in, and whose mark is not final."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from textwrap import fill, indent

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ComputeChecksums, SaveCells
from traitlets.config.loader import PyFileConfigLoader

from course_tools.errors import CourseError
from course_tools.files import read_notebook
from course_tools.grading.archives import Listing, list_folder
from course_tools.grading.assignments import CONFIG_NAME
from course_tools.grading.names import find_assignments
from course_tools.grading.records import Records
from course_tools.grading.table import printable
from course_tools.homework.marking import Homework, open_homework

# nbgrader draws three of these from SQLAlchemy for each student. They do no harm.
warnings.filterwarnings("ignore", "Object of type <.*> not in session", module="nbgrader")
NOT_YET = "It is not graded yet."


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

    @cached_property
    def homework(self) -> Homework | None:
        """If this is private homework, which has a paper for each student and no release."""
        return open_homework(self.root, self.assignment)

    def originals(self, student: str) -> dict[str, tuple[NotebookNode, NotebookNode]]:
        """By file name: each notebook as this student got it, and with its solutions."""
        if self.homework is None:
            return self._notebooks
        if student not in self.homework.keys.papers:
            raise CourseError("No paper was made for this ID. Give the homework's --roster.")
        paper = self.homework.notebook_for(student)
        ComputeChecksums().preprocess(paper, {})
        return {f"{self.assignment}.ipynb": (paper, paper)}

    @cached_property
    def _notebooks(self) -> dict[str, tuple[NotebookNode, NotebookNode]]:
        released = sorted(self.release.glob("*.ipynb"))
        return {path.name: (_read(path), _read(self.source / path.name)) for path in released}

    def require_release(self) -> None:
        if self.homework:
            return self._enter_homework(next(iter(self.homework.keys.papers)))
        with self.gradebook() as gradebook:
            known = self.assignment in [assignment.name for assignment in gradebook.assignments]
        if not (known and self.release.is_dir()):
            raise CourseError(
                f"{self.assignment} is not released: in {self.root}, "
                f"run `nbgrader generate_assignment {self.assignment}`."
            )

    def _enter_homework(self, anyone: str) -> None:
        """Give the gradebook its questions and points, which are the same on every paper."""
        with self.gradebook() as gradebook:
            gradebook.update_or_create_assignment(self.assignment)
        ((paper, _),) = self.originals(anyone).values()
        names = dict.fromkeys(("assignment", "notebook"), self.assignment)
        try:
            SaveCells().preprocess(paper, {"nbgrader": names | {"db_url": self.course.db_url}})
        except RuntimeError as error:
            raise CourseError(
                f"{self.assignment} had other questions when it was graded. To forget those marks: "
                f"`nbgrader db assignment remove {self.assignment} --force`."
            ) from error

    def files(self, student: str) -> Listing:
        """Those in the assignment's folder, or else any that are not another assignment's."""
        if inside := list_folder(self.path(self.course.submitted_directory, student)):
            return inside
        others = set(find_assignments(self.root)) - {self.assignment}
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
                yield NOT_YET
        if not self.path(self.course.autograded_directory, student).exists():
            return
        waiting = [
            grade.name
            for notebook in (work.notebooks if work else [])
            for grade in notebook.grades
            if grade.auto_score is None and grade.manual_score is None and grade.max_score
        ]
        if waiting:
            yield f"To be marked by hand: {', '.join(sorted(waiting))}."


def the_list(held: Mapping[str, Sequence[str]]) -> str:
    """Each student once. Those who have the same reasons share an entry."""
    students = defaultdict(list)
    for student, reasons in held.items():
        students[tuple(map(printable, reasons))].append(printable(student))
    lines = [f"Marks that are not final, for a person to look at: {len(held)}"]
    for said, names in students.items():
        lines += ["", "; ".join(names), *(indent(fill(reason, 96), "    ") for reason in said)]
    return "\n".join(lines)


def _read(path: Path) -> NotebookNode:
    """Without outputs, which would only be cleared, and with the ids that old notebooks lack."""
    if not path.exists():
        raise CourseError(f"{path} is missing.")
    notebook = read_notebook(path)
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
        if cell.cell_type == "code":
            cell.outputs = []
    return notebook
