"""Write final marks and feedback in the forms that Moodle and Canvas import."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbformat import v4
from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course_tools.files import notebook_bytes, write_whole
from course_tools.grading.archives import plain
from course_tools.grading.classroom import Classroom
from course_tools.grading.export import final_score
from course_tools.grading.feedback import HEAD, feedback
from course_tools.grading.records import Record
from course_tools.grading.table import write_table


class HandBack(ExportPlugin):
    """For work that came by hand. Each subclass serves the accounts of one system."""

    system = ""

    def __init__(self, room: Classroom, students: Iterable[str], out_of: float | None) -> None:
        super().__init__()
        self.room = room
        records = {student: room.records[student] for student in students}
        self.records = {s: r for s, r in records.items() if r.account.split(" ")[0] == self.system}
        self.out_of = out_of or max((r.out_of for r in self.records.values()), default=0)
        folder, ending = room.root / "upload" / room.assignment, self.system and f"-{self.system}"
        self.table, self.zip = folder / f"marks{ending}.csv", folder / f"feedback{ending}.zip"

    def export(self, gradebook: Gradebook) -> None:
        """With nobody to write for, it removes its earlier files, which would be out of date."""
        if not self.records:
            self.table.unlink(missing_ok=True)
            self.zip.unlink(missing_ok=True)
            return
        marks = self.room.marks(gradebook)
        most = gradebook.find_assignment(self.room.assignment).max_score
        scale = self.out_of / most if self.out_of and most else 1
        scores = {s: f"{round(scale * final_score(marks.get(s)), 2):g}" for s in self.records}
        columns, *rows = self.rows(scores, f"{scale * most:g}")
        write_table(self.table, columns, rows)
        pages: dict[str, bytes] = {}
        for student, record in self.records.items():
            if student in marks:
                page = feedback(self.room, marks[student], record.name or student)
                pages.update([self.file(student, record, page)])
        write_whole(self.zip, _zipped(pages))

    def rows(self, scores: dict[str, str], most: str) -> Iterator[list[str]]:
        yield ["Student", "Name", "Mark", "Out of"]
        for student, record in self.records.items():
            yield [student, record.name, scores[student], most]

    def file(self, student: str, record: Record, page: str) -> tuple[str, bytes]:
        return f"{student}/feedback.html", (HEAD + page).encode()


class ToMoodle(HandBack):
    """Moodle needs the first, third and last columns, and reads the second part of a file name."""

    system = "moodle"

    def rows(self, scores: dict[str, str], most: str) -> Iterator[list[str]]:
        yield ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
        for student, record in self.records.items():
            yield [f"Participant {_number(record)}", record.name, scores[student], most, "-"]

    def file(self, student: str, record: Record, page: str) -> tuple[str, bytes]:
        name = plain(record.name).replace("_", " ").lstrip("~")
        path = f"{name}_{_number(record)}_assignsubmission_file_feedback.html"
        return path, (HEAD + page).encode()


class ToCanvas(HandBack):
    """Canvas returns feedback under the name of a file that was handed in, so of the same type."""

    system = "canvas"

    def rows(self, scores: dict[str, str], most: str) -> Iterator[list[str]]:
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", self.room.assignment]
        yield ["Points Possible", "", "", "", "", most]
        for student, record in self.records.items():
            yield [record.name, _number(record), "", "", "", scores[student]]

    def file(self, student: str, record: Record, page: str) -> tuple[str, bytes]:
        content, ending = (HEAD + page).encode(), Path(record.upload).suffix.lower()
        if ending == ".ipynb":
            content = notebook_bytes(v4.new_notebook(cells=[v4.new_markdown_cell(page)]))
        elif ending == ".zip":
            content = _zipped({"feedback.html": content})
        return plain(record.upload), content


def _number(record: Record) -> str:
    return record.account.split()[1]


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
