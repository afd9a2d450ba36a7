"""Exercises that are answered and marked on their page. docs/browser.md describes the parts."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from course_tools.files import write_whole
from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.publish.answering.bundle import bundle
from course_tools.publish.answering.questions import places, questions
from course_tools.publish.answering.runtime import HERE, INSIDE, run_python, runtime
from course_tools.settings import course_settings

FOLDER = "answering"  # at the top of the site
OPENING = (
    f'<link rel="stylesheet" href="../{FOLDER}/answering.css">'
    f'<script type="module" src="../{FOLDER}/page.js"></script>'
    '<div class="answering-progress" data-lecture="{}">To answer the exercises on this page, '
    "open it from a web server, with JavaScript on.</div>"
)
ENDING = '<div class="answering-progress"></div>'


def after(lecture: Lecture, cell: NotebookNode) -> str:
    html = _html(lecture, lecture.notebook().stat().st_mtime_ns)
    return "".join(part for follows, part in html if follows == cell.id)


@lru_cache(maxsize=1)
def _html(lecture: Lecture, saved_at: int) -> list[tuple[str, str]]:
    """Each piece of HTML, with the id of the cell that it follows."""
    cells = edition.read_cells(lecture)
    boxes = [
        (follows, f'<div class="answering" data-exercise="{name}"></div>')
        for name, follows in places(cells).items()
    ]
    if not boxes:
        return []
    opening = OPENING.format(escape(lecture.name))
    return [(cells[0].id, opening), *boxes, (edition.as_chapter(cells)[-1].id, ENDING)]


def write(lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]) -> None:
    if not any(places(edition.read_cells(lecture)) for lecture in lectures):
        return
    folder, cached = folder / FOLDER, runtime(report)
    shutil.copytree(HERE / "static", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    shutil.copytree(cached, folder / cached.name, dirs_exist_ok=True)
    write_whole(folder / "course.zip", course := bundle(lectures))

    report("Trying each solution under Pyodide")
    failed = json.loads(run_in_site(folder, INSIDE / "trial.py"))
    for name, why in failed.items():
        cause = f"it needs {why['package']}" if why["package"] else why["said"]
        report(f"The exercise {name} is left to the notebook: {cause}")

    shared = {
        "runtime": cached.name,
        "course": f"course.zip?{hashlib.sha256(course).hexdigest()[:12]}",
        "sizes": {path.name: path.stat().st_size for path in _downloads(folder)},
    }
    for lecture in lectures:
        released = course_settings(lecture.root).releases_solutions(lecture)
        asked = list(questions(edition.read_cells(lecture), released))
        for question in asked:
            if why := failed.get(question["name"]):
                question |= {"form": "notebook", "needs": why["package"]}
        page = {**shared, "folder": lecture.folder.name, "questions": asked}
        write_whole(folder / f"{lecture.name}.json", json.dumps(page, sort_keys=True).encode())


def run_in_site(folder: Path, script: Path) -> str:
    """What a script prints under the Python of a built site's `answering` folder."""
    (python,) = folder.resolve().glob("runtime-*")
    packages = [python / f"{name}.zip" for name in ("numpy", "mpmath", "sympy")]
    return run_python(python, script, [*packages, python.with_name("course.zip")], folder)


def _downloads(folder: Path) -> list[Path]:
    """The large files, by which a page shows its progress."""
    return [path for path in folder.rglob("*") if path.suffix in (".zip", ".wasm")]
