"""Among a student's files, find the notebook to grade, and say what a person should check."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from course_checker.markers import MARKER
from course_checker.result import Status
from course_tools.errors import CourseError
from course_tools.grading.archives import Files, Name
from course_tools.grading.restore import restore
from course_tools.grading.strays import WORK, is_answer, role, words

OURS = 0.9  # the share of the answers that must be the instructor's, word for word
UNLIKELY = 100  # characters of solution that no student would match by chance
WRITTEN = (".py", ".pdf", ".html", ".doc", ".docx", ".txt", ".md", ".rar", ".7z", ".gz", ".tar")

_NOTEBOOK = re.compile(r"\.ipynb|\.json$|^[^.]*$", re.IGNORECASE)
_MARKS = re.compile(r"""^(?:check|grade)\(\s*["'](\w+)["']""", re.MULTILINE)


class Choice(NamedTuple):
    name: Name
    notebook: NotebookNode  # restored
    work: frozenset[str]
    copied: bool
    passed: set[str]  # the exercises that say Right in its saved outputs


def choose(files: Files, released: NotebookNode, source: NotebookNode) -> tuple[Choice, list[str]]:
    """The notebook with the most work in it, and any doubts. CourseError if there is none."""
    found, damaged, foreign = [], [], []
    for name, content in files.items():
        if not _NOTEBOOK.search(name[-1]):
            continue
        try:
            handed_in = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
            notebook = restore(handed_in, released)
        except CourseError as error:
            foreign.append(f"{name[-1]}: {error}")
        except Exception:  # JSON of any other shape
            if ".ipynb" in name[-1].lower():
                damaged.append(f"{name[-1]} is not a readable notebook.")
        else:
            work = (words(c) for c in notebook.cells if WORK in c.metadata.get("tags", []))
            copied = _is_copied(notebook, released, source)
            found.append(Choice(name, notebook, frozenset(work), copied, passed(handed_in)))
    if not found:
        names = ", ".join(name[-1] for name in list(files)[:5])
        raise CourseError(" ".join((damaged + foreign)[:3]) or f"There is no notebook in: {names}")

    best = max(found, key=lambda c: (bool(c.work), not c.copied, len(c.work), len(c.passed)))
    doubts = damaged[:3]
    if best.copied:
        doubts.append("Its answers are the course's own solutions, word for word.")
    if rivals := ["/".join(c.name) for c in found if not (c.work <= best.work or c.copied)]:
        doubts.append(f"{'/'.join(best.name)} was graded, but {rivals[0]} has other answers.")
    elsewhere = [name[-1] for name in files if name[-1].lower().endswith(WRITTEN)]
    if not best.work and (elsewhere := [n for n in elsewhere if n != "timestamp.txt"]):
        doubts.append(f"The notebook has no answers. Are they in {elsewhere[0]}?")
    return best, doubts


def passed(notebook: NotebookNode) -> set[str]:
    """The exercises for which some cell's output says Right."""
    return {
        names[0]
        for cell in notebook.cells
        if len(names := _MARKS.findall(cell.source)) == 1
        for output in cell.get("outputs", [])
        if str(output.get("data", {}).get("text/plain")).startswith(Status.RIGHT.heading)
    }


def _is_copied(notebook: NotebookNode, released: NotebookNode, source: NotebookNode) -> bool:
    answers = _answers(notebook)
    blanks, solutions = _answers(released), _answers(source)
    asked = [name for name in solutions if name in blanks and solutions[name] != blanks[name]]
    same = [name for name in asked if answers.get(name) == solutions[name]]
    length = sum(len(line) for name in same for line in set(solutions[name]) - set(blanks[name]))
    marked = any(MARKER.search(c.source) for c in notebook.cells if is_answer(c))
    return len(same) >= OURS * len(asked) > 0 and (length >= UNLIKELY or marked)


def _answers(notebook: NotebookNode) -> dict[str, list[str]]:
    return {
        role(cell)["grade_id"]: list(_lines(cell.source))
        for cell in notebook.cells
        if is_answer(cell) and not role(cell).get("grade")
    }


def _lines(code: str) -> Iterator[str]:
    """Without comments, and so without solution markers and starter code."""
    for line in code.splitlines():
        if (text := line.partition("#")[0].strip()) and not _MARKS.match(text):
            yield text
