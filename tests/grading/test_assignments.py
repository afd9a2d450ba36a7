"""What `course assignments` writes, and what a grading cell does. None of it needs nbgrader."""

import os
import re
import subprocess
import sys

import nbformat
import pytest

from course_tools.build import build
from course_tools.errors import CourseError
from course_tools.execute import REPEATABLE
from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.grading.assignments import assignment, assignments
from course_tools.grading.cell import grade
from course_tools.lectures import find_lectures
from course_tools.source import read_source
from course_utils import exercises
from course_utils.exercises import EXERCISES


@pytest.mark.parametrize("lecture", find_lectures(), ids=lambda lecture: lecture.name)
def test_every_exercise_is_graded_once_and_every_figure_is_there(lecture, tmp_path):
    assignments(tmp_path, [lecture], print)
    folder = tmp_path / "source" / lecture.name
    notebook = read_notebook(folder / f"{lecture.name}.ipynb")
    nbformat.validate(notebook)
    roles = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
    graded = [role["grade_id"] for role in roles if role.get("grade")]
    assert sorted(graded) == sorted(EXERCISES.by_lecture[int(lecture.name[:2])])

    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    local = {link for link in re.findall(r"\]\(([^)\s]+\.(?:svg|ipynb))", text) if ":" not in link}
    assert local == {path.relative_to(folder).as_posix() for path in folder.glob("figures/*")}
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_notes_claims_and_worked_solutions_stay_out(write_lecture):
    lecture = write_lecture(
        ("markdown", "slide", "Prose, and [another lecture](02_next.ipynb)."),
        ("markdown", "notes", "3 min. SECRET"),
        ("markdown", "solution", "SECRET ![A key](../figures/key.svg)"),
        ("code", "claim", "assert 'SECRET'"),
    )
    build(lecture, solutions=False)
    assignments(lecture.root / "class", [lecture], print)
    (path,) = (lecture.root / "class" / "source" / lecture.name).iterdir()
    assert "SECRET" not in path.read_text(encoding="utf-8")
    assert read_notebook(path).cells[-1].source == "Prose, and another lecture."


def test_an_assignment_follows_the_settings(tmp_path):
    settings = 'title = "<Costs> & $"\nlectures = [0]\nleave_out.0 = ["Problems"]\n'
    (tmp_path / "descent.toml").write_text(settings, "utf-8")
    own = tmp_path / "course_lectures" / "demo"
    own.mkdir(parents=True)
    exercise = '```{code-cell}\n:tags: [exercise]\n%s = 1  ### SOLUTION\ncheck("%s", x)\n```\n'
    (own / "00_demo.md").write_text("# Demo\n\n" + exercise % ("x", "kept"), "utf-8")
    (own / "problems.md").write_text(exercise % ("y", "left_out"), "utf-8")
    (lecture,) = find_lectures(root=tmp_path)
    built = read_source(lecture, solutions=False)  # as the build would leave it, but for outputs
    write_whole(lecture.notebook(), notebook_bytes(built))

    assignments(tmp_path / "class", [lecture], print)
    folder = tmp_path / "class" / "source" / "00_demo"
    cells = read_notebook(folder / "00_demo.ipynb").cells
    assert ">&lt;Costs&gt; &amp; &#36;</p>" in cells[0].source
    assert [cell.id for cell in cells if cell.id.startswith("grade-")] == ["grade-kept"]
    assert (folder / ".course" / "course_lectures" / "demo" / "00_demo.md").exists()


def test_an_exercise_without_a_check_is_refused(write_lecture):
    lecture = write_lecture(("code", "exercise", "x = 1  ### SOLUTION"))
    build(lecture, solutions=False)
    with pytest.raises(CourseError, match="01_demo.md.*exactly one line"):
        assignment(lecture)


def test_a_second_run_adds_and_never_replaces(tmp_path):
    first, second = find_lectures(["00", "01"])
    assignments(tmp_path, [first], print)
    said = []
    assignments(tmp_path, [first], said.append)
    assert "0 files added" in said[0]

    (tmp_path / "gradebook.db").write_bytes(b"grades")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    for path in files:
        path.write_bytes(path.read_bytes() + b"\n")
    before = [path.read_bytes() for path in files]
    assignments(tmp_path, [first, second], said.append)
    assert [path.read_bytes() for path in files] == before
    assert any(line.startswith("Kept your") and first.name in line for line in said)
    assert (tmp_path / "source" / second.name / f"{second.name}.ipynb").exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("file", "is a file"), ("ML [2]", r"the path has a \["), ("other", "another course")],
)
def test_an_unusable_folder_is_refused_untouched(tmp_path, name, cause):
    (tmp_path / "file").touch()
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "nbgrader_config.py").write_bytes(b"c = get_config()")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(CourseError, match=cause):
        assignments(tmp_path / name, find_lectures(["00"]), print)
    assert sorted(tmp_path.rglob("*")) == before


def variant(theta, gradient, velocity, learning_rate, beta):
    velocity = beta * velocity + (1 - beta) * gradient
    return theta - learning_rate * velocity, velocity


@pytest.mark.parametrize(
    ("answer", "heading"),
    [
        (..., "Not attempted"),
        (lambda *arguments: 1 / 0, "Crashed"),
        (lambda theta, *rest: (theta, theta), "Not yet right"),
        (variant, "A valid variant"),
    ],
)
def test_only_a_pass_scores_and_students_see_no_traceback(monkeypatch, capsys, answer, heading):
    monkeypatch.setattr(exercises, "_latest", {})
    grade("momentum_step", answer)
    assert heading in capsys.readouterr().out
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(AssertionError, match=heading):
        grade("momentum_step", answer)
    grade("momentum_step", EXERCISES["momentum_step"].reference)
    assert exercises.solved("momentum_step")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_prepared_kernel_cannot_fill_the_memory():
    script = (
        "import numpy; from course_tools.grading import cell; cell.prepare_kernel(); "
        "numpy.empty(2**28, 'u1'); print('small'); numpy.empty(cell.MEMORY_LIMIT, 'u1')"
    )
    command, env = [sys.executable, "-c", script], os.environ | REPEATABLE
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
    assert done.stdout == "small\n" and "MemoryError" in done.stderr
