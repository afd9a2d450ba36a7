"""A lecture that needs another package, when that package cannot be imported."""

import sys

import pytest

from course_checker.extras import Deferred, missing_for
from course_lectures.common.extras import require
from course_tools.build import build
from course_tools.errors import CourseError
from course_tools.preview import preview
from course_tools.student_copy import python
from course_utils.exercises.code import CodeExercise
from tests.tools.checkout import Checkout

pytestmark = pytest.mark.slow

SETUP = 'from course_lectures.common.extras import require\nrequire("sympy", "Get it.")'


@pytest.fixture
def block(monkeypatch):
    """SymPy stands for the extra package. Once this is called, it cannot be imported."""
    return lambda: monkeypatch.setitem(sys.modules, "sympy", None)


def test_the_notebook_stops_with_one_line(block):
    require("sympy", "Get it.")
    block()
    with pytest.raises(ModuleNotFoundError) as stop:
        require("sympy", "Get it.")
    assert stop.value._render_traceback_() == ["This lecture needs sympy. Get it."]


def test_the_build_updates_the_text_and_runs_nothing(write_lecture, block):
    def write(text, code):
        return write_lecture(("text", "", text), ("code", "", SETUP), ("code", "", code))

    lecture = write("Old", "6 * 7")
    assert not missing_for(lecture.source) and build(lecture, False).startswith("run")
    block()
    assert build(write("New", "6 * 7"), False).startswith("text updated")
    before = lecture.notebook().read_bytes()
    assert build(write("New", "6 * 8"), False) == "left alone, since running it needs sympy"
    assert lecture.notebook().read_bytes() == before and b"42" in before
    with pytest.raises(CourseError, match="needs sympy"):
        preview(lecture, False, lecture.root, False, print)


def test_an_update_does_not_take_the_lectures_modules_for_lost(write_lecture, block, monkeypatch):
    monkeypatch.setattr(python, "texts", lambda: [write_lecture(("code", "", SETUP)).source])
    assert not python.exists("course_lectures.demo.draw")
    block()
    assert python.exists("course_lectures.demo.draw")
    assert not python.exists("course_lectures.other.draw")


def test_a_check_raises_and_blames_no_answer(block):
    block()
    exercise = CodeExercise(
        name="demo",
        reference=abs,
        uses={"sympy": Deferred("sympy")},
        probes=[(-1,)],
        also_right=[],
        mistakes=[],
        hints=[],
        lesson="",
    )
    with pytest.raises(ModuleNotFoundError, match="sympy"):
        exercise.mark(abs)


def test_just_the_tests_about_that_lecture_are_marked(tmp_path):
    checkout = Checkout(tmp_path)
    text = tmp_path / "course_lectures/start_here/00_start_here.md"
    text.write_text(text.read_text("utf-8") + '\nrequire("absent", "")\n', encoding="utf-8")
    places = ["course_lectures/start_here", "notebooks/00_start_here.ipynb"]
    places += ["tests/exercises/test_catalogue.py", "tests/plots/test_live_figures.py"]
    listed = checkout.python("-m", "pytest", "--collect-only", "-q", "-m", "not extra", *places)
    assert "[mse_cost]" in listed and "course_lectures.optimizers.live" in listed
    assert "start_here" not in listed and "[average_miss]" not in listed
