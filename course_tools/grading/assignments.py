"""Write an nbgrader course: one assignment a lecture, one point an exercise or a problem.

A proof has no points until the instructor gives it some, so the automatic marks are final.
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

from course_checker.cells import code_cells
from course_checker.lectures import whole
from course_tools.build import digests, generated
from course_tools.checker_files import checker_files
from course_tools.enclosures import enclosures
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.grading.cell import KEY
from course_tools.lectures import Lecture
from course_tools.markers import split_solutions
from course_tools.settings import Settings, course_settings
from course_tools.source import MODEL, read_source, unlink_lectures

CONFIG_NAME = "nbgrader_config.py"
CONFIG = """\
from pathlib import Path

from course_tools.grading.pipeline import configure

c = get_config()
configure(c)  # blanks the exercises, mends submissions, and runs them

c.CourseDirectory.course_id = "descent"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.Execute.timeout = 30  # seconds for one cell of a submission
"""

INSTRUCTIONS = """\
**This notebook is an assignment.** Under each exercise is a locked cell that calls `grade`. Run
your answer, then that cell: it tells you what is wrong, as often as you like, and the exercise
scores if it says **Right**. You may add cells of your own.

Before you hand it in, choose **Kernel > Restart Kernel and Run All Cells**, since that is how it
is graded. Then save it under the same name."""

GRADING_CELL = 'from course_tools.grading.cell import grade\n\ngrade("{name}", {answer})'

_CHECK = re.compile(r'^check\("(?P<name>\w+)", (?P<answer>.+)\)$', re.MULTILINE)
_FIGURE = re.compile(r"\.\./(figures/[\w-]+\.svg)")


def assignments(folder: Path, lectures: Sequence[Lecture], report: Callable[[str], None]) -> None:
    """Add the files that are missing. None is replaced: the class may be working on it."""
    start_class(folder)
    for lecture in lectures:
        notebook = assignment(lecture)
        added = 0
        for name, content in _files(lecture, notebook):
            path = folder / "source" / lecture.name / name
            if not path.exists():
                write_whole(path, content)
                added += 1
            elif path.read_bytes() != content:
                report(f"Kept your {path}. For the course's version, move it and run this again.")
        count = sum(KEY in cell.metadata for cell in notebook.cells)
        report(f"{lecture.name}: {count} exercises, {added} files added")
    report(f"Next, in {folder}: nbgrader generate_assignment {lectures[0].name}")


def start_class(folder: Path) -> None:
    """Make `folder` an nbgrader course, unless it is one of ours already."""
    if folder.is_file():
        raise CourseError(f"{folder} is a file; name a folder.")
    if sign := re.search(r"[\[*?]", str(folder.resolve())):
        raise CourseError(f"nbgrader cannot work in {folder.resolve()}: the path has a {sign[0]}.")
    config = folder / CONFIG_NAME
    if not config.exists():
        write_whole(config, CONFIG.encode("utf-8"))
    elif b"course_tools.grading" not in config.read_bytes():
        raise CourseError(
            f"{config} belongs to another course. Name a new folder, or end that file with "
            "`from course_tools.grading.pipeline import configure; configure(c)`."
        )


def assignment(lecture: Lecture) -> NotebookNode:
    """The student's lecture. Exercises keep their solutions until it is released."""
    notebook = read_source(lecture, solutions=False)
    stills = _stills(lecture, notebook)
    written = (code.strip() for code in code_cells(whole(lecture.source)))
    marked = {split_solutions(code)[0]: code for code in written}
    before, after = MODEL.split("{}")
    models = (
        cell.source[len(before) : -len(after)] for cell in notebook.cells if _has(cell, "model")
    )

    cells = [v4.new_markdown_cell(course_line(lecture.root) + INSTRUCTIONS, id="instructions")]
    for cell in notebook.cells:
        cell.metadata.pop("slideshow", None)
        if _has(cell, "model"):
            continue
        if _has(cell, "self-marked"):  # in an assignment a person marks the essay above it
            essay = next(above for above in reversed(cells) if _has(above, "essay"))
            name = _only_check(cell.source, lecture)["name"]
            essay.source = next(models)
            essay.metadata["nbgrader"] = role(name, grade=True, solution=True, points=0)
            continue
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = unlink_lectures(_FIGURE.sub(r"\1", cell.source))
        elif is_exercise(cell):
            if cell.source.strip() not in marked:
                raise CourseError(
                    f"{lecture.source.name}: the exercise that begins `{cell.source[:40]}` must "
                    "lie between fences of three backticks, which start their lines."
                )
            cells.append(_split_off_check(cell, marked[cell.source.strip()], lecture))
        else:
            cell.outputs = stills.get(cell.id, [])
    notebook.cells = cells
    del notebook.metadata["rise"]
    return notebook


def course_line(root: Path | None = None) -> str:
    """A paragraph with the course's title and name, as HTML. It is empty if they are ours."""
    settings = course_settings(root)
    if (settings.title, settings.name) == (Settings.title, None):
        return ""
    words = html.escape(" · ".join(filter(None, [settings.title, settings.name])))
    return f'<p class="tex2jax_ignore mathjax_ignore">{words.replace("$", "&#36;")}</p>\n\n'


def _stills(lecture: Lecture, notebook: NotebookNode) -> dict[str, list[NotebookNode]]:
    """Each cell's saved outputs. An instructor's notebook is built if it is out of date."""
    built = read_notebook(lecture.notebook()) if lecture.notebook().exists() else None
    if built is None or digests(built)["cells"] != digests(notebook)["cells"]:
        built = generated(lecture, solutions=False)
    return {cell.id: cell.get("outputs", []) for cell in built.cells}


def is_exercise(cell: NotebookNode) -> bool:
    return _has(cell, "exercise")


def _has(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _only_check(marked: str, lecture: Lecture) -> re.Match[str]:
    checks = list(_CHECK.finditer(marked))
    if len(checks) != 1:
        raise CourseError(
            f"{lecture.source.name}: the exercise that begins `{marked.splitlines()[0]}` needs "
            'exactly one line of the form check("name", answer).'
        )
    return checks[0]


def _split_off_check(cell: NotebookNode, marked: str, lecture: Lecture) -> NotebookNode:
    """Make `cell` the answer cell, and return the grading cell that takes over its check."""
    name, answer = _only_check(marked, lecture).groups()
    cell.source = _CHECK.sub("", marked).strip()
    cell.metadata["nbgrader"] = role(f"{name}-answer", solution=True)
    grading: NotebookNode = v4.new_code_cell(
        GRADING_CELL.format(name=name, answer=answer),
        id=f"grade-{name}",
        metadata={
            "nbgrader": role(name, grade=True, locked=True, points=1),
            KEY: {"answer": answer},
        },
    )
    return grading


def role(grade_id: str, **role: Any) -> dict[str, Any]:
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"schema_version": 3, "grade_id": grade_id, **plain, **role}


def _files(lecture: Lecture, notebook: NotebookNode) -> Iterator[tuple[str, bytes]]:
    yield f"{lecture.name}.ipynb", notebook_bytes(notebook)
    yield from enclosures(lecture, notebook.cells).items()
    yield from checker_files(lecture.root).items()
    text = "\n".join(cell.source for cell in notebook.cells)
    for name in sorted(set(_FIGURE.findall(whole(lecture.source)))):
        if name in text:  # not one that only a solution or a note shows
            yield name, (lecture.root / name).read_bytes()
