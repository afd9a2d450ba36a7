"""Time `course grade` on a Moodle download of different submissions, and check every mark.

Run it in the grading environment. Each answer is drawn from the solution, the blank, and the
solution with one sign changed. The first two have known marks; with --compare, all marks are also
compared with those from running each notebook whole.
"""

import argparse
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from course_checker.markers import split_solutions
from course_tools.files import notebook_bytes, read_notebook
from course_tools.grading.assignments import is_exercise
from course_tools.lectures import find_lectures

SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
"""


def submission(
    released: NotebookNode, source: NotebookNode, seed: int
) -> tuple[bytes, dict[str, int]]:
    """A notebook, and the points of those answers whose points are known."""
    rng, notebook, known = random.Random(seed), deepcopy(released), {}
    solved = (split_solutions(cell.source)[1] for cell in source.cells if is_exercise(cell))
    for cell, solution in zip(filter(is_exercise, notebook.cells), solved, strict=True):
        name = cell.metadata.nbgrader.grade_id.removesuffix("-answer")
        kind = rng.choices(["right", "changed", "blank"], [6, 3, 1])[0]
        if kind == "changed":
            cell.source = re.sub(
                r" [-+*/] ", lambda s: " + " if "-" in s[0] else " - ", solution, count=1
            )
        else:
            cell.source = solution if kind == "right" else cell.source
            known[name] = int(kind == "right")
        cell.source += f"\nattempt = {seed}" * (kind != "blank")
    return notebook_bytes(notebook), known


def run(folder: Path, *arguments: str) -> int:
    return subprocess.run([sys.executable, "-m", *arguments], cwd=folder).returncode


def scores(folder: Path) -> dict[tuple[str, str], float]:
    with closing(sqlite3.connect(folder / "gradebook.db")) as gradebook:
        return {(student, name): score for student, name, score in gradebook.execute(SCORES)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.grading", description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--lecture", default="04")
    parser.add_argument("--compare", action="store_true")
    options = parser.parse_args()
    name = find_lectures([options.lecture])[0].name
    with tempfile.TemporaryDirectory() as scratch:
        folder, expected = Path(scratch), dict[tuple[str, str], int]()
        run(folder, "course_tools", "assignments", ".", name)
        run(folder, "nbgrader", "generate_assignment", name, "--log-level=ERROR")
        released, source = (
            read_notebook(folder / step / name / f"{name}.ipynb") for step in ("release", "source")
        )
        with zipfile.ZipFile(folder / "moodle.zip", "w") as download:
            for n in range(options.students):
                content, known = submission(released, source, n)
                download.writestr(f"Student {n}_{n}_assignsubmission_file/{name}.ipynb", content)
                expected |= {(f"Student {n}", exercise): won for exercise, won in known.items()}

        start = time.perf_counter()
        status = run(folder, "course_tools", "grade", ".", name, "moodle.zip")
        seconds = time.perf_counter() - start
        marks = scores(folder)
        wrong = [key for key in expected if marks.get(key) != expected[key]]
        if options.compare:
            run(folder, "nbgrader", "autograde", name, "--force", "--RunSubmission.whole=True")
            wrong += [key for key, score in scores(folder).items() if marks.get(key) != score]
    print(f"{options.students} submissions of {name} on {os.cpu_count()} cores: {seconds:.0f} s.")
    print(f"At that rate 200 take {200 * seconds / options.students / 60:.1f} min; the aim is 10.")
    print(f"Of {len(marks)} marks, {len(expected)} are known in advance. Wrong: {wrong or 'none'}.")
    sys.exit(status or bool(wrong))


if __name__ == "__main__":
    main()
