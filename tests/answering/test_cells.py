"""What a cell gets from the notebook above it, and what is sent to the browser."""

import io
import json
import random
from zipfile import ZipFile

import pytest

from course_checker.cells import cell_of
from course_tools.errors import CourseError
from course_tools.lectures import find_lectures
from course_tools.publish import answering, edition
from course_tools.publish.answering.bundle import bundle
from course_tools.publish.answering.inside import context, kernel
from course_tools.publish.answering.questions import questions
from course_tools.publish.answering.runtime import runtime

STATEMENTS = [
    "{a} = [{n}]",
    "{a} = {b} + [{n}]",
    "{a}.append({n})",
    "{a}[0] = len({b})",
    "{a} += {b}[:1]",
    "{a}, {b} = [{n}], [*{a}]",
    "if len({b}) > 1: {a} = [{n}]",
    "for i in range(2): {a}.append(i + {b}[0])",
    "{a} = [x + {b}[0] for x in {a}]",
    "def f(): return [*{a}, {n}]",
    "def g(k={b}[0]): return [k, *f()]",
    "{a} = g()",
]
ABOVE = """import numpy as np
from os import path, nothing_of_the_kind
import absent_package
X = absent_package.load()
np.save(1 / 0)
scale = 1"""


@pytest.mark.parametrize("seed", range(40))
def test_a_slice_gives_the_values_that_the_whole_notebook_gives(seed):
    rng = random.Random(seed)
    lines = ["a = [0]; b = [0]; c = [0]", "def f(): return [0]", "def g(): return f()"]
    for n in range(12):
        a, b = rng.sample("abc", 2)
        lines.append(rng.choice(STATEMENTS).format(a=a, b=b, n=n))
    exec(code := "\n".join(lines), whole := {})
    for name, use in {"a": "a", "b": "b", "c": "c", "g": "g()"}.items():
        assert context.provide([name], context.statements(code, "<cell>"), sliced := {}) == {}
        assert eval(use, sliced) == eval(use, whole), code


@pytest.fixture
def respond(monkeypatch):
    """Answer the exercise `sigmoid`, which follows ABOVE and an exercise `earlier`."""
    cells = [(None, ABOVE), ("earlier", "def one(): raise NotImplementedError"), ("sigmoid", "")]
    monkeypatch.setattr(kernel, "cells_of", lambda lecture: cells)

    def ask(code, **answers):
        answers["sigmoid"] = code
        request = {"lecture": "logistic_regression", "name": "sigmoid", "answers": answers}
        return json.loads(kernel.respond(json.dumps(request)))

    return ask


def test_an_earlier_answer_is_used_but_cannot_replace_the_lecture_s_values(respond):
    code = "def f(z):\n    return scale / (one() + np.exp(-z))\ncheck('sigmoid', f)\nprint('end')"
    earlier = "scale = 7\ndef one(): return 1\nwhile True: pass\ncheck('earlier', one)"
    assert respond(code, earlier=earlier)["status"] == "RIGHT"
    assert "<code>one</code>, which is not yet written" in respond(code)["html"]
    assert respond(code, earlier="def one(:")["status"] == "CRASHED"


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("X.shape", "CRASHED", "needs <code>absent_package</code>, which this page does not have"),
        ("X = 6\nX * 7", None, '<pre tabindex="0">42\n</pre>'),
        ("import absent_package", "CRASHED", "For more, use the notebook."),
        ("a = 1\nb = (", "CRASHED", "Line 2:"),
        ("return 1", "CRASHED", "Python cannot read your code."),
        ("raise SystemExit('<b>')", "CRASHED", "SystemExit: &lt;b&gt;"),
        ("print('x' * 10**6)", None, "x\n(The rest is left out.)"),
        ("", None, "To have your answer marked"),
        ("check('sigmoid', ...)", "BLANK", "For a nudge, press Hint."),
    ],
)
def test_what_a_cell_is_told(respond, code, status, words):
    said = respond(code)
    assert said["status"] == status and words in said["html"] and len(said["html"]) < 20_000


def test_only_published_lectures_are_sent_and_without_their_prose_or_tests():
    (lecture,) = find_lectures(["4"])
    archive = ZipFile(io.BytesIO(bundle([lecture])))
    folders = {n.split("/")[1] for n in archive.namelist() if n.startswith("course_lectures/")}
    assert folders == {"__init__.py", "common", "logistic_regression"}
    assert not [name for name in archive.namelist() if "/test_" in name or "approved" in name]
    text = archive.read(f"course_lectures/logistic_regression/{lecture.source.name}").decode()
    assert "1 / (1 + np.exp(-z))" in text and "+++" not in text and "assert " not in text


def test_a_withheld_solution_is_not_among_the_hints():
    cells = edition.read_cells(*find_lectures(["4"]))
    line = cell_of("logistic_gradient").solution.splitlines()[-1].strip()
    assert line in json.dumps([*questions(cells, with_solutions=True)])
    assert line not in json.dumps([*questions(cells, with_solutions=False)])


def test_each_exercise_has_one_place_on_its_page():
    (lecture,) = find_lectures(["4"])
    cells = edition.read_cells(lecture)
    html = "".join(answering.after(lecture, cell) for cell in edition.as_chapter(cells))
    exercises = [cell for cell in cells if "exercise" in edition.roles(cell)]
    assert html.count("data-exercise=") == len(exercises) > 10


def test_without_node_the_error_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path)
    with pytest.raises(CourseError, match="Install Node.js 20 or later, or leave out"):
        runtime(print)
    assert not list(tmp_path.glob("browser/*"))
