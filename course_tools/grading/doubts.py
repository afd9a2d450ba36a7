"""After a run: the signs that a mark may be lower than the student earned."""

import builtins
from collections.abc import Iterator

from nbformat import NotebookNode

from course_tools.grading.cell import KEY
from course_tools.grading.choose import passed
from course_tools.grading.runner import first_line, is_ours
from course_tools.grading.strays import TWICE, role
from course_tools.grading.unread import NO_ANSWER, SYNTAX_ERROR, unread
from course_tools.grading.usage import usage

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
    for name, line in unread(graded, released):
        if name not in once:
            verdict = lost[name].metadata[KEY]
            why = verdict["advice"] if verdict["mistake"] in (NO_ANSWER, SYNTAX_ERROR) else ""
            yield f"{name}: an answer is written, but was not read: `{line[:80]}`. {why[:200]}"
    for name, cell in lost.items():
        if TWICE in cell.metadata.get("tags", []) and name not in once:
            yield f"{name}: it is answered again further down. Only the first answer was marked."
        if hidden := _hidden_names(graded, released, name):
            yield f"{name}: it uses `{min(hidden)}`, to which another cell has given a new value."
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


def _hidden_names(graded: NotebookNode, released: NotebookNode, name: str) -> set[str]:
    """Built-in and imported names that this answer needs, and the student's other cells replace."""
    known = {*vars(builtins)}.union(*(usage(cell.source).imported for cell in _code(released)))
    assigned: set[str] = set()
    for cell in _code(graded):
        if role(cell).get("grade_id") == f"{name}-answer":
            return known & assigned & (usage(cell.source).read - usage(cell.source).bound)
        if not is_ours(cell):
            assigned |= usage(cell.source).assigned
    return set()


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _errors(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if output.output_type == "error"]
