"""What `course homework` hands out, what it keeps, and what it refuses."""

import json
import re
from random import Random
from zipfile import ZipFile

import nbformat
import pytest
from typer.testing import CliRunner

from course_checker.practice import Part, Problem, generator
from course_checker.practice.drawing import generators_of
from course_tools.cli import app
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.homework import release
from course_tools.homework.keys import Keys
from course_tools.homework.marking import open_homework

SECRET = '\n+++ {"tags": ["solution"]}\n\nSECRET\n\n+++\n\n### The Huber loss in'


def test_nothing_secret_is_handed_out_or_enters_the_sandbox(course):
    course.edit("questions.md", "### The Huber loss in", SECRET)
    homework = course.release("s1", "s2")
    nbformat.validate(read_notebook(course.paper("s1")))
    with ZipFile(course.folder / "handout" / "hw1.zip") as archive:
        assert archive.namelist() == ["s1/hw1.ipynb", "s2/hw1.ipynb"]
        assert archive.read("s1/hw1.ipynb") == course.paper("s1").read_bytes()
    released = course.paper("s1").read_text("utf-8")
    graded = notebook_bytes(homework.notebook_for("s1")).decode()
    assert "-1.333" in graded and "-1.333" not in released  # a probe
    for text in (released, graded):
        assert not re.search("SECRET|SOLUTION|np.where|np.abs|sign_kept|wrong_piece|check\\(", text)


def test_the_command_makes_a_zip_for_moodle_from_its_worksheet(course, tmp_path):
    roster = tmp_path / "worksheet.csv"
    roster.write_text(
        "Identifier,Full name,Email address\n"
        "Participant 17,Student One,one@example.org\nParticipant 18,Student Two,../two_\n",
        "utf-8",
    )
    words = ["homework", str(course.folder), "hw1", "--roster", str(roster)]
    assert "2 papers" in CliRunner().invoke(app, words, catch_exceptions=False).output
    assert len(list(course.folder.glob("handout/hw1/*/hw1.ipynb"))) == 2
    with ZipFile(course.folder / "handout" / "hw1-moodle.zip") as archive:
        first = archive.namelist()[0]
        assert first.split("_", 4)[1:] == ["17", "assignsubmission", "file", "hw1.ipynb"]
        assert archive.read(first) == course.paper("one@example.org").read_bytes()


def test_a_listed_generator_can_be_copied_into_a_homework(course):
    listed = CliRunner().invoke(app, ["generators", "4"]).output
    line = re.match("<<.+?>>", listed)[0]
    course.edit("questions.md", "<<problem 1 batch_step>>", line)
    assert course.release("s1").keys.questions[0] == "logistic_loss"


def test_a_paper_does_not_depend_on_its_key(course):
    course.release("s1")
    before, path = course.paper("s1").read_bytes(), course.private / "keys.json"
    keys = json.loads(path.read_bytes())
    for problem in keys["papers"]["s1"]["problems"].values():
        for part in problem["parts"]:
            other = json.loads(re.sub(r"\d+", "7", json.dumps(part["answer"])))
            part.update(answer=other, working="", mistakes={}, tolerance=9)
    path.write_text(json.dumps(keys), "utf-8")
    course.paper("s1").unlink()
    course.release("s1")
    assert course.paper("s1").read_bytes() == before


def test_a_late_comer_and_a_mended_text_change_no_numbers(course):
    first = course.release("s1", "s2").keys.papers
    before = course.paper("s2").read_bytes()
    assert list(course.release("s0", "s2", seed=1).keys.papers) == ["s1", "s2", "s0"]
    assert course.paper("s2").read_bytes() == before
    course.edit("questions.md", "Return its mean", "Return the mean")
    assert course.release("s1", seed=2).keys.papers["s2"] == first["s2"]
    assert b"Return the mean" in course.paper("s2").read_bytes()


def test_without_a_seed_two_classes_differ(course):
    papers = []
    for _ in range(2):
        release.release(course.folder, "hw1", {"s1": ""}, print, redraw=True)
        papers.append(open_homework(course.folder, "hw1").keys.papers["s1"])
    assert papers[0].label != papers[1].label and papers[0].asked != papers[1].asked


@pytest.mark.parametrize(
    ("lecture", "name"),
    [
        (1, "stable_rate"),
        (2, "inverse_time"),
        (8, "first_cost"),
        (8, "deep_variance"),
        (11, "standard_error"),
    ],
)
def test_one_problem_is_enough_for_200_different_papers(lecture, name):
    keys = Keys([name])
    keys.add(list(map(str, range(200))), {name: generators_of(lecture)[name]}, Random(0))
    assert len({paper.asked[0] for paper in keys.papers.values()}) == 200


def test_no_paper_is_given_twice():
    @generator("Three")
    def three(rng):
        x = int(rng.integers(3))
        return Problem("Let $x = <<x>>$.", [Part("Find $2x$.", 2 * x, "")], locals())

    keys = Keys(["three"])
    keys.add(["a", "b", "c"], {"three": three}, Random(0))
    with pytest.raises(CourseError, match="only 3 different papers"):
        keys.add(["d"], {"three": three}, Random(0))


def test_other_questions_need_a_redraw_which_keeps_the_old_keys(course):
    course.release("s1")
    keys = (course.private / "keys.json").read_bytes()
    course.edit("questions.md", "<<problem 1 batch_step>>", "<<problem 1 batch_step>>\n" * 2)
    for attempt in (lambda: course.release("s1"), lambda: open_homework(course.folder, "hw1")):
        with pytest.raises(CourseError, match="now has others"):
            attempt()
    assert "batch_step_2" in course.release("s2", redraw=True).keys.questions
    assert not course.paper("s1").exists()
    assert [path.read_bytes() for path in course.private.glob("earlier-*/keys.json")] == [keys]


def test_an_edited_paper_and_lost_keys_stop_it(course):
    course.release("s1")
    edited = course.paper("s1").read_bytes().replace(b"answer_2a = ...", b"answer_2a = 1")
    course.paper("s1").write_bytes(edited)
    with pytest.raises(CourseError, match="has been edited"):
        course.release("s1")
    for content, cause in [(b'{"format": 2}', "later version"), (b'{"form', "damaged")]:
        (course.private / "keys.json").write_bytes(content)
        with pytest.raises(CourseError, match=cause):
            course.release("s1")
    (course.private / "keys.json").unlink()
    with pytest.raises(CourseError, match="is gone"):
        course.release("s1")
    assert course.paper("s1").read_bytes() == edited


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("questions.md", ":tags: [exercise]\n", "", "tag it `exercise`"),
        ("questions.md", "[exercise]", "[exercise, soluton]", "can have only"),
        ("questions.md", "    ### END SOLUTION", "", "no ### END SOLUTION"),
        ("questions.md", "###", "#", "no solution markers"),
        ("questions.md", "# Homework", "```python\nx = 1  ### SOLUTION\n```", "has a solution"),
        ("questions.md", "points: 3", "points: many", "whole number"),
        ("questions.md", "batch_step", "batch", "It has: batch_step, stable_rate"),
        ("questions.md", "problem 1", "problem 77", "no lecture '77'"),
        ("questions.md", "<<problem 1", "See <<problem 1", "line of its own"),
        ("exercises.py", '"huber"', '"sigmoid"', "no exercise in questions.md"),
        ("exercises.py", "[HUBER]", "[]", "lacks it"),
        ("exercises.py", "[HUBER]", "[HUBRE]", r"exercises.py, line \d+: NameError"),
        ("exercises.py", "np.mean ->", "np.median ->", "matches nothing"),
        ("exercises.py", "(-3, 2, m)", "(0, 2, m)", "shows the mistake sign_kept"),
        ("exercises.py", "m), delta)", "m), abs)", "only numbers and text"),
        ("exercises.py", "m), delta)", "m), 'a')", "does not pass"),
        ("generators.py", "<<r>>", "<<s>>", "generators.py: KeyError"),
    ],
)
def test_a_faulty_homework_is_refused_with_the_cause(course, file, old, new, cause):
    course.edit(file, old, new)
    with pytest.raises(CourseError, match=cause):
        course.release("s1")
    assert not (course.folder / "handout").exists()


@pytest.mark.parametrize("name", ["../hw", "04_logistic_regression", "hw 1", ""])
def test_a_name_that_could_be_a_path_or_a_lectures_is_refused(tmp_path, name):
    with pytest.raises(CourseError, match="cannot be a homework's name"):
        release.start(tmp_path, name, print)


def test_a_class_folder_among_the_published_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("DESCENT_COURSE", str(tmp_path))
    with pytest.raises(CourseError, match="are handed out"):
        release.start(tmp_path / "course_lectures" / "trees" / "class", "hw1", print)
    assert not list(tmp_path.iterdir())
