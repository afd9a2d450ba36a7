"""What `course grade` and `course marks` do."""

from collections.abc import Callable, Sequence
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.grading.autograde import GradeClass
from course_tools.grading.classroom import Classroom, the_list
from course_tools.grading.collect import collect
from course_tools.grading.export import final_score
from course_tools.grading.hand_back import HandBack, ToCanvas, ToMoodle
from course_tools.grading.roster import Student, read_roster
from course_tools.grading.table import printable
from course_utils.datasets.report import counted

Report = Callable[[str], None]


def grade(
    room: Classroom, download: Path | None, roster: Path | None, grader: GradeClass, report: Report
) -> None:
    room.require_release()
    students = read_roster(roster) if roster else []
    if download:
        collect(room, download, students)
    handed_in = room.students()
    if not (handed_in or room.held()):
        raise CourseError("Nothing is handed in: name the zip file or folder with the work.")
    _enrol(room, students)
    held = grader.grade(room)
    final = [student for student in handed_in if student not in held]
    report(f"{room.assignment}: {len(handed_in)} handed in, {len(final)} with a final mark.")
    if absent := [student.id for student in students if student.id not in handed_in]:
        report(f"On the roster, with nothing handed in: {printable('; '.join(absent))}")
    _stop_for(held, report)


def _enrol(room: Classroom, students: Sequence[Student]) -> None:
    with room.gradebook() as gradebook:
        for student in students:
            known = {"first_name": student.first, "last_name": student.last, "email": student.email}
            gradebook.update_or_create_student(student.id, **{k: v for k, v in known.items() if v})


def marks(room: Classroom, accept: Sequence[str], out_of: float | None, report: Report) -> None:
    room.require_release()
    with room.gradebook() as gradebook:
        students = sorted({*room.students(), *room.marks(gradebook)})
        most = gradebook.find_assignment(room.assignment).max_score
    if not students:
        raise CourseError("Nothing is graded yet: run `course grade`.")
    if strangers := [student for student in accept if student not in students]:
        raise CourseError(f"Nobody called {strangers[0]!r} handed in. Copy the name from the list.")
    for student in accept:
        record = room.records[student]
        record.accepted = True
        room.records[student] = record
    held = room.held()
    final = [student for student in students if student not in held]
    with room.gradebook() as gradebook:
        for student in filter(final.__contains__, accept):
            score = final_score(room.marks(gradebook).get(student))
            report(f"Accepted {score:g} of {most:g} for {printable(student)}.")
        for form in (ToMoodle, ToCanvas, HandBack):
            plugin = form(room, final, out_of)
            plugin.export(gradebook)
            if plugin.records:
                count = counted(len(plugin.records), "mark")
                report(
                    f"Wrote {plugin.table}: {count}, with a maximum of {plugin.out_of or most:g}"
                )
                report(f"Wrote {plugin.zip}")
    _stop_for(held, report)


def _stop_for(held: dict[str, list[str]], report: Report) -> None:
    if held:
        report(f"\n{the_list(held)}\n")
        raise CourseError(
            "the marks on this list are held back. Mend the file in submitted/ and grade again, "
            "or mark by hand, or let a mark stand with `course marks ... --accept STUDENT`."
        )
