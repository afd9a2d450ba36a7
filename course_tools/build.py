"""Generate the student and solution notebooks, and never overwrite an edited one.

A generated notebook records digests of its cells, its outputs and the modules that made them. If
its own cells no longer match, someone edited it; if the source's cells or the modules don't, it is
out of date.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course_checker.catalogue import set_by
from course_checker.course import HANDED_OUT, SETTINGS, left_out
from course_checker.extras import missing_for
from course_checker.lectures import whole
from course_tools.dependencies import code_digest
from course_tools.enclosures import KEY, all_files, enclosures, record_of, update_copies
from course_tools.errors import CourseError
from course_tools.execute import execute
from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.lectures import ROOT, Lecture, find_lectures, is_own_course, lectures_folder
from course_tools.source import read_source

STYLES = ("notebooks/rise.css", "notebooks/solutions/rise.css")


def build_all(lectures: Sequence[Lecture], rerun: bool, report: Callable[[str], None]) -> None:
    """Build each lecture; one that fails does not stop the others."""
    failures = []
    for lecture in lectures:
        try:
            if lecture.is_own:
                from course_tools.diagrams import draw_all  # Matplotlib is slow to import

                draw_all([lecture], report)
            for solutions in (True, False):
                path = lecture.notebook(solutions).relative_to(lecture.root).as_posix()
                report(f"{path}: {build(lecture, solutions, rerun)}")
            for name in sorted(all_files(lecture).keys() - _files(lecture, solutions=True).keys()):
                report(f"{name} is not handed out, since {lecture.source.name} does not name it.")
        except CourseError as error:
            failures.append(str(error))
    if failures:
        raise CourseError("\n".join(failures))


def build(lecture: Lecture, solutions: bool, rerun: bool = False) -> str:
    """Bring one notebook up to date, and say what that took."""
    path = lecture.notebook(solutions)
    course = lecture.root if is_own_course(lecture.root) else None
    if course:
        _furnish(lecture)
    if lecture.is_own:
        _refuse_taken_names(lecture)
    notebook = read_source(lecture, solutions)
    files = _files(lecture, solutions)
    if files:
        notebook.metadata[KEY] = record_of(files)
    modules = {"modules": code_digest(lecture, notebook.cells)}
    old = _read_unedited(path)
    if old is not None and not rerun and _outputs_still_hold(old, notebook, modules):
        _take_outputs(notebook, old)
        outcome = "text updated, outputs kept"
    elif course and not rerun and (installed := _installed_run(lecture, solutions, notebook)):
        _take_outputs(notebook, installed)
        outcome = "made with the installed outputs"
    elif missing := missing_for(lecture.source):
        return f"left alone, since running it needs {' and '.join(missing)}"
    else:
        try:
            execute(notebook, files, solutions, course)
        except CourseError as error:
            version = "solution version" if solutions else "student version"
            if left_out(int(lecture.name[:2]), lecture.root):
                version += f", without the parts that {SETTINGS} leaves out"
            raise CourseError(f"{lecture.source.name}, {version}: {error}") from error
        _read_unedited(path)  # it may have been saved in the meantime
        outcome = "run"
    update_copies(path.parent, files, old.metadata.get(KEY, {}) if old is not None else {})
    notebook.metadata["descent"] = digests(notebook) | modules
    content = notebook_bytes(notebook)
    if old is not None and content == path.read_bytes():
        return "unchanged"
    write_whole(path, content)
    return f"{outcome}, {len(content) / 1e6:.2f} MB"


def generated(lecture: Lecture, solutions: bool) -> NotebookNode:
    """The notebook to publish or to hand out. In an instructor's course it follows the settings."""
    path = lecture.notebook(solutions)
    if is_own_course(lecture.root):
        wanted = digests(read_source(lecture, solutions))["cells"]
        if not path.exists() or digests(read_generated(path))["cells"] != wanted:
            outcome = build(lecture, solutions)
            if not path.exists() or digests(read_generated(path))["cells"] != wanted:
                raise CourseError(f"{path} is {outcome}.")
    return read_generated(path)


def _furnish(lecture: Lecture) -> None:
    """Give an instructor's folder the slides' style and our diagrams for this lecture."""
    if lecture.root.name == HANDED_OUT:
        raise CourseError(f"{lecture.root.parent} is a copy of a course. Run this outside it.")
    text = whole(lecture.source)
    figures = [f"figures/{path.name}" for path in ROOT.glob("figures/*.svg") if path.name in text]
    (lecture.root / "figures").mkdir(exist_ok=True)
    for name in (*STYLES, *figures):
        path, content = lecture.root / name, (ROOT / name).read_bytes()
        redrawn = name in figures and lecture.is_own
        if not path.exists() or (not redrawn and path.read_bytes() != content):
            write_whole(path, content)


def _refuse_taken_names(lecture: Lecture) -> None:
    """The checker would mark the answer as the other lecture's exercise."""
    names = set(set_by(lecture.source))
    for other in find_lectures(root=lecture.root):
        if other != lecture and (both := names.intersection(set_by(other.source))):
            pair = f"{lecture.name} and {other.name}"
            raise CourseError(f"{pair} both have an exercise {min(both)!r}. Rename yours.")


def _installed_run(lecture: Lecture, solutions: bool, new: NotebookNode) -> NotebookNode | None:
    """Our own notebook, if the instructor's runs just the same code."""
    if lecture.is_own:
        return None
    installed = read_generated(Lecture(lecture.name).notebook(solutions))
    return installed if _what_is_run(installed) == _what_is_run(new) else None


def _take_outputs(notebook: NotebookNode, run: NotebookNode) -> None:
    for cell, before in zip(_code(notebook), _code(run), strict=True):
        cell.update(outputs=before.outputs, execution_count=before.execution_count)


def remove_leftovers(root: Path, report: Callable[[str], None]) -> None:
    """Remove what was generated for lectures that are gone. An edited notebook stays."""
    wanted = {lecture.name for lecture in find_lectures(root=root)}
    for text in lectures_folder(root).glob("*/[0-9][0-9]_*.md"):
        if text.stem[3:] != text.parent.name:
            report(f"{text} is not a lecture, since its folder is not called {text.stem[3:]}.")
    for folder in ("notebooks", "notebooks/solutions"):
        for path in sorted((root / folder).glob("[0-9][0-9]_*.ipynb")):
            if path.stem in wanted:
                continue
            try:
                notebook = read_generated(path)
            except CourseError:
                report(f"{folder}/{path.name}: kept; it has no lecture, but has been edited")
            else:
                update_copies(path.parent, {}, notebook.metadata.get(KEY, {}))
                path.unlink()
                report(f"{folder}/{path.name}: removed, since its lecture is gone")


def digests(notebook: NotebookNode) -> dict[str, str]:
    """Digests of what a person can edit, and of what running the notebook changes."""
    cells = [
        (
            cell.cell_type,
            cell.source,
            cell.metadata.get("tags", []),
            " ".join(value for _, value in sorted(cell.metadata.get("slideshow", {}).items())),
            cell.get("attachments", {}),
        )
        for cell in notebook.cells
    ]
    outputs = [(cell.execution_count, cell.outputs) for cell in _code(notebook)]
    return {"cells": _digest(cells), "outputs": _digest(outputs)}


def read_generated(path: Path) -> NotebookNode:
    """A generated notebook that is safe to publish or to hand out."""
    notebook = read_notebook(path)
    if notebook.metadata.get("descent", {}).get("cells") != digests(notebook)["cells"]:
        raise CourseError(
            f"{path} has been edited and may hold answers. Move it, then run `course notebooks`."
        )
    return notebook


def _files(lecture: Lecture, solutions: bool) -> dict[str, bytes]:
    """Those beside the solutions serve the speaker notes too."""
    return enclosures(lecture, read_source(lecture, solutions, notes=solutions).cells)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode("utf-8")).hexdigest()[:16]


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _read_unedited(path: Path) -> NotebookNode | None:
    if not path.exists():
        return None
    notebook = read_notebook(path)
    if notebook.metadata.get("descent", {}).get("cells") != digests(notebook)["cells"]:
        raise CourseError(
            f"{path} has been edited, so it is kept. "
            "Carry the changes to its source with `course keep`, or move or delete it."
        )
    return notebook


def _outputs_still_hold(old: NotebookNode, new: NotebookNode, modules: dict[str, str]) -> bool:
    same_code = _what_is_run(old) == _what_is_run(new)
    same_files = old.metadata.get(KEY) == new.metadata.get(KEY)
    return same_code and same_files and old.metadata.descent == digests(old) | modules


def _what_is_run(notebook: NotebookNode) -> list[tuple[str, bool]]:
    """Each cell's code, and whether it is an exercise, whose solution must be right."""
    return [(cell.source, "exercise" in cell.metadata.get("tags", [])) for cell in _code(notebook)]
