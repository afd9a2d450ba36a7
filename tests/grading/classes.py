"""A small assignment's answers, which are model-written, and ways to hand them in."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing
from copy import deepcopy

from course_tools.grading.assignments import is_exercise
from course_utils.exercises import EXERCISES

NAME = "00_start_here"
RIGHT = {
    "average_miss": "def average_miss(y_hat, y):\n    return abs(y_hat - y).mean()",
    "product_by_hand": "product = [4, -1, 5]",
    "column_minus_flat": f'prediction = "{EXERCISES["column_minus_flat"].answer}"  # évidemment',
    "misses": "def misses(y_hat, y):\n    return y_hat.ravel() - y",
    "row_shares": "def row_shares(A):\n    return A / A.sum(1)[:, None]",
}
# Right too, and not the instructor's word for word.
OWN = RIGHT | {"row_shares": "def row_shares(A):\n    return (A.T / A.sum(1)).T"}
SUMMED = "def average_miss(y_hat, y):\n    return abs(y_hat - y).sum()"
SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
"""


def answered(released, answers):
    notebook = deepcopy(released)
    for cell in filter(is_exercise, notebook.cells):
        name = cell.metadata.nbgrader.grade_id.removesuffix("-answer")
        cell.source = answers.get(name, cell.source)
    return notebook


def points(folder):
    """Student: the exercises that scored, by nbgrader's own gradebook."""
    scored = {}
    with closing(sqlite3.connect(folder / "gradebook.db")) as gradebook:
        for student, exercise, score in gradebook.execute(SCORES):
            scored.setdefault(student, set()).update([exercise] if score else [])
    return scored


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def place(notebook, grade_id):
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells]
    return ids.index(grade_id)
