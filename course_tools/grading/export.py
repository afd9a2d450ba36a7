"""`nbgrader export`, with the same columns. Its own exporter quotes nothing, not even a comma."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.plugins import ExportPlugin

from course_tools.grading.classroom import Classroom, the_list
from course_tools.grading.table import write_table

WHEN = ("assignment", "duedate", "timestamp")
WHO = ("student_id", "last_name", "first_name", "email")
SCORES = ("raw_score", "late_submission_penalty", "score", "max_score")


def final_score(work: SubmittedAssignment | None) -> float:
    return max(0.0, work.score - work.late_submission_penalty) if work else 0.0


class ExportGrades(ExportPlugin):
    """A score that is not final is left empty."""

    def export(self, gradebook: Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        write_table(path, [*WHEN, *WHO, *SCORES], self._rows(gradebook))
        self.log.info("Wrote %s", path)

    def _rows(self, gradebook: Gradebook) -> Iterator[list[object]]:
        names, ids = set(map(str, self.assignment)), set(map(str, self.student))
        students = [student for student in gradebook.students if not ids or student.id in ids]
        for assignment in gradebook.assignments:
            if names and assignment.name not in names:
                continue
            room = Classroom(self.parent.coursedir, assignment.name)
            handed_in, held = room.marks(gradebook), room.held()
            if held:
                self.log.warning("%s: %s", assignment.name, the_list(held))
            for student in students:
                work = handed_in.get(student.id)
                raw, penalty = (work.score, work.late_submission_penalty) if work else (0.0, 0.0)
                yield [
                    *(assignment.name, assignment.duedate, work and work.timestamp),
                    *(student.id, student.last_name, student.first_name, student.email),
                    *(raw, penalty, None if student.id in held else final_score(work)),
                    assignment.max_score,
                ]
