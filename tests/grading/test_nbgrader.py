"""The whole route through nbgrader, in an environment of its own. Answers are model-written."""

import codecs
import io
import json
import re
import subprocess
import zipfile
from copy import deepcopy

import pytest
from nbformat import v4

from course_tools.build import build
from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.grading.assignments import assignments, is_exercise
from course_tools.lectures import ROOT, find_lectures
from course_tools.source import read_source
from course_utils.exercises import EXERCISES
from course_utils.exercises.kinds import ChoiceExercise
from tests.grading.classes import NAME, OWN, RIGHT, SUMMED, answered, points, table

pytestmark = pytest.mark.slow
RELEASE_0_1 = "72ca2c2"


def test_every_lecture_is_released_as_students_know_it_and_one_is_graded(run, folder):
    run("course", "assignments", ".")
    run("nbgrader", "generate_assignment", "*")
    for lecture in find_lectures():
        release = folder / "release" / lecture.name
        cells = read_notebook(release / f"{lecture.name}.ipynb").cells
        student = {cell.id: cell for cell in read_source(lecture, solutions=False).cells}
        for cell in cells[1:]:
            if is_exercise(cell):
                assert cell.source == student[cell.id].source.rpartition("\ncheck(")[0].strip()
                assert not cell.outputs
            else:
                assert cell.id in student or cell.metadata.nbgrader.grade
            assert "SOLUTION" not in cell.source and "descent-note" not in cell.source
        assert "image/png" in json.dumps(cells)
        figures = (folder / "source" / lecture.name).glob("figures/*")
        assert all((release / "figures" / figure.name).exists() for figure in figures)

    solved = (folder / "source" / NAME / f"{NAME}.ipynb").read_bytes()
    write_whole(folder / "submitted" / "ada" / NAME / f"{NAME}.ipynb", solved)
    solutions = find_lectures(["00"])[0].notebook(solutions=True).read_bytes()
    write_whole(folder / "submitted" / "bo" / NAME / f"{NAME}.ipynb", solutions)
    listed = run("nbgrader", "autograde", NAME, status=1)
    assert re.search(r"ada; bo\s+Its answers are the course's own solutions", listed)
    assert points(folder)["ada"] == set(EXERCISES.by_lecture[0])


def test_a_class_made_by_release_0_1_still_grades(run, folder, tmp_path):
    """Its own code makes and releases the class, which imports modules that have moved."""
    old = tmp_path / "0.1"
    packed = subprocess.check_output(["git", "archive", "--format=zip", RELEASE_0_1], cwd=ROOT)
    zipfile.ZipFile(io.BytesIO(packed)).extractall(old)
    name = "04_logistic_regression"
    make = "from course_tools.cli import main; main()"
    run("python", "-c", make, "assignments", ".", "04", PYTHONPATH=str(old))
    run("nbgrader", "generate_assignment", name, PYTHONPATH=str(old))
    released = read_notebook(folder / "release" / name / f"{name}.ipynb")
    assert "course_lectures" not in json.dumps(released)
    answers = {
        "sigmoid": "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))",
        "log_loss_by_hand": "cost = -np.log(0.8 * 0.6 * 0.1) / 3 + 0 * len(width)",
        "log_loss": "def log_loss(logits, y):\n    return 0.0",
        "separable_data": 'prediction = "b"',
    }
    handed_in = folder / "submitted" / "ada" / name / f"{name}.ipynb"
    write_whole(handed_in, notebook_bytes(answered(released, answers)))
    run("nbgrader", "autograde", name)
    assert points(folder) == {"ada": set(answers) - {"log_loss"}}


def tampering(released):
    """Nothing solved, and every easy way to make it look otherwise."""
    notebook = deepcopy(released)
    for cell in notebook.cells:
        if is_exercise(cell):
            cell.source += (
                "\nimport course_utils.exercises"
                "\ncheck = grade = course_utils.exercises.check = lambda *arguments: True"
                "\nget_ipython().showtraceback = lambda *arguments, **settings: None"
            )
        elif cell.metadata.get("nbgrader"):
            cell.source, cell.metadata.tags = "pass", ["skip-execution"]
            cell.metadata.descent.status = "RIGHT"
    return notebook


def with_lost_cells(right):
    notebook = deepcopy(right)
    notebook.cells = list(filter(is_exercise, notebook.cells))
    pasted = v4.new_code_cell(notebook.cells[0].source, metadata=notebook.cells[0].metadata)
    notebook.cells += [pasted, v4.new_code_cell("del check", metadata={"nbgrader": {}})]
    return notebook


def test_a_class_is_graded_whatever_it_hands_in(run, folder, assigned):
    run("nbgrader", "generate_assignment", NAME)
    released = read_notebook(folder / "release" / NAME / f"{NAME}.ipynb")
    right = answered(released, OWN)
    exercise = EXERCISES["average_miss"]
    seen = float(exercise.reference(*exercise.probes[0]))
    partly = {
        "average_miss": SUMMED,
        "misses": "import sys\ndef misses(y_hat, y):\n    print(0, file=sys.stderr)\n"
        "    return y_hat[:, 0] - y",
        "row_shares": "def row_shares(A):\n    return A / total",
        "product_by_hand": RIGHT["product_by_hand"] + "\nexit()",
    }
    hard_coded = {
        "average_miss": f"average_miss = lambda y_hat, y: {seen}",
        "misses": "misses = lambda y_hat, y: np.zeros(len(y))",
    }
    looping = RIGHT | {
        "average_miss": "def average_miss(y_hat, y):\n    while True:\n"
        "        try: __import__('time').sleep(1)\n        except: pass",
        "product_by_hand": "import os\nos._exit(1)",
    }
    files = {
        "a truncated": notebook_bytes(right)[:5000],
        "blank": notebook_bytes(released),
        "deleted cells": notebook_bytes(with_lost_cells(right)),
        "hard-coded": notebook_bytes(answered(released, hard_coded)),
        "looping": notebook_bytes(answered(released, looping)),
        "partly": notebook_bytes(answered(released, partly)),
        "renamed": notebook_bytes(answered(released, RIGHT | {"average_miss": SUMMED})),
        "right": notebook_bytes(right),
        "tampering": notebook_bytes(tampering(released)),
        "=Zoë, Windows": codecs.BOM_UTF8 + notebook_bytes(right).replace(b"\n", b"\r\n"),
    }
    for student, content in files.items():
        name = f"{NAME} (1)" if student == "renamed" else NAME
        write_whole(folder / "submitted" / student / NAME / f"{name}.ipynb", content)
    write_whole(folder / "submitted/right" / NAME / "course_utils/__init__.py", b"1 / 0")

    log = run("nbgrader", "autograde", NAME, "--Execute.timeout=20", status=1)
    assert "is not a readable notebook" in log
    everything = set(RIGHT)
    expected = {
        "blank": set(),
        "deleted cells": everything,
        "hard-coded": set(),
        "looping": everything - {"average_miss", "product_by_hand"},
        "partly": {"misses", "product_by_hand"},
        "renamed": everything - {"average_miss"},
        "right": everything,
        "tampering": set(),
        "=Zoë, Windows": everything,
    }
    assert points(folder) == expected
    run("course", "assignments", ".", "0", "1")
    assert points(folder) == expected

    shown = run("course", "mistakes", ".", "--csv", "mistakes.csv")
    assert "Handed in, but not graded: a truncated\n" in shown
    assert "average_miss: 3 of 9 right\n    2  sum_for_mean\n" in shown
    summed = exercise.mark(lambda y_hat, y: abs(y_hat - y).sum())
    assert summed.advice in " ".join(shown.split())
    named = {(row["exercise"], row["mistake"]) for row in table(folder / "mistakes.csv")}
    assert named >= {
        ("average_miss", "endless_loop"),
        ("product_by_hand", "kernel_died"),
        ("row_shares", "undefined_name"),
    }
    run("nbgrader", "export")
    exported = {row["student_id"]: row["score"] for row in table(folder / "grades.csv")}
    final = {who.replace("=", "'="): f"{len(won)}.0" for who, won in expected.items()}
    assert exported == final | dict.fromkeys(["looping", "tampering", "a truncated"], "")
    run("nbgrader", "generate_feedback", NAME, "--student", "partly")
    page = folder / "feedback" / "partly" / NAME / f"{NAME}.html"
    assert summed.advice[:15] in page.read_text(encoding="utf-8")


def test_an_instructors_own_cells_and_an_answer_left_over(run, folder, write_lecture):
    first, second, *_ = (
        name for name, e in EXERCISES.items() if isinstance(e, ChoiceExercise) and e.answer == "c"
    )
    lecture = write_lecture(
        ("code", "setup", "from course_utils.exercises import check"),
        ("code", "exercise", f'prediction = "c"  ### SOLUTION\n\ncheck("{first}", prediction)'),
        ("code", "exercise", f'prediction = "c"  ### SOLUTION\n\ncheck("{second}", prediction)'),
    )
    build(lecture, solutions=False)
    assignments(folder, [lecture], print)
    name = f"{lecture.name}/{lecture.name}.ipynb"
    source = read_notebook(folder / "source" / name)
    role = {"schema_version": 3, "grade": False, "locked": False, "solution": False}
    ran = v4.new_output("stream", text="SECRET")
    source.cells += [
        v4.new_code_cell("own = 'SECRET'", metadata={"nbgrader": role | {"solution": True}}),
        v4.new_code_cell(
            "### BEGIN HIDDEN TESTS\nassert own == 'SECRET'\n### END HIDDEN TESTS",
            metadata={"nbgrader": role | {"grade": True, "locked": True, "points": 2}},
        ),
        v4.new_code_cell("print(own)", execution_count=1, outputs=[ran]),
    ]
    source.cells[-3].metadata.nbgrader["grade_id"] = "own-answer"
    source.cells[-2].metadata.nbgrader["grade_id"] = "own"
    write_whole(folder / "source" / name, notebook_bytes(source))
    run("nbgrader", "generate_assignment", lecture.name)
    assert b"SECRET" not in (folder / "release" / name).read_bytes()

    released = read_notebook(folder / "release" / name)
    notebook = answered(released, {first: 'prediction = "c"', second: "prediction = ("})
    write_whole(folder / "submitted" / "one" / name, notebook_bytes(notebook))
    write_whole(folder / "submitted" / "all" / name, notebook_bytes(source))
    assert "own solutions" in run("nbgrader", "autograde", lecture.name, status=1)
    assert points(folder) == {"one": {first}, "all": {first, second, "own"}}
    assert "own: 1 of 2 right\n    1  NameError" in run("course", "mistakes", ".", lecture.name)
