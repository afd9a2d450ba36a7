"""After a run: the signs that a mark may be lower than the student earned."""

from collections.abc import Iterator

from nbformat import NotebookNode

from course_tools.grading.cell import KEY
from course_tools.grading.choose import passed
from course_tools.grading.runner import first_line, is_ours
from course_tools.grading.strays import role
from course_tools.grading.unread import unread

STOPPED = ("endless_loop", "kernel_died", "not_run")
LACKING = ("ModuleNotFoundError", "FileNotFoundError", "URLError", "ConnectionError")


def doubts_about(
    graded: NotebookNode, released: NotebookNode, passed_at_home: set[str]
) -> Iterator[str]:
    tests = [c for c in graded.cells if role(c).get("grade") and not role(c).get("solution")]
    lost = {role(cell)["grade_id"]: cell for cell in tests if _errors(cell)}
    if once := sorted(lost.keys() & (passed_at_home | passed(graded))):
        yield (
            f"{', '.join(once)}: Right in the saved notebook or in another cell, "
            "but not in the grading cell when run from top to bottom."
        )
    if names := [name for name in unread(graded, released) if name not in once]:
        yield f"{', '.join(names)}: an answer is written there, but not so that it can be checked."
    verdicts = [cell.metadata.get(KEY, {}) for cell in lost.values()]
    if not any(verdict.get("status", "CRASHED") == "CRASHED" for verdict in verdicts):
        return
    for cell in graded.cells:
        for error in _errors(cell):
            said = f"{error.ename}: {error.evalue}"[:200]
            if error.ename in STOPPED or "This cell ran for more than" in said:
                yield f"A cell was stopped, which may have cost points: `{first_line(cell)}`"
            elif is_ours(cell):
                yield f"The course's own cell `{first_line(cell)}` failed. {said}"
            elif any(name in said for name in LACKING) and "google" not in said:
                yield f"It needs something that is not here, which may have cost points. {said}"
            else:
                continue
            return


def _errors(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if output.output_type == "error"]
