"""An instructor's course on its way to a student, by the commands that the manual gives."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.lectures import ROOT
from course_tools.student_copy import init

STUDY = """
from course_utils.exercises import EXERCISES, check, hint, practice, summary
print(summary(), hint("trees_slope"), practice(3), check("trees_slope", lambda x: 2 * x))
print(EXERCISES.by_lecture)
"""


def python(folder, *words):
    done = subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def course(folder, *words):
    return python(folder, "-m", "course_tools", *words)


def replace_in(path, old, new):
    notebook = read_notebook(path)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    path.write_bytes(notebook_bytes(notebook))


@pytest.mark.slow
def test_a_student_gets_the_course_and_later_its_changes_and_solutions(tmp_path):
    taught, mine = tmp_path / "cours d'été", tmp_path / "mine"
    course(tmp_path, "start", taught)
    settings = taught / "descent.toml"
    settings.write_text('title = "<Trees>"\nlectures = [4]\nsolutions = []', encoding="utf-8")
    course(taught, "new", "03_trees")
    course(taught, "release")
    course(tmp_path, "init", "mine", "--from", taught / "build/course.zip")
    notebooks = sorted(path.name for path in mine.rglob("*.ipynb"))
    assert notebooks == ["03_trees.ipynb", "04_logistic_regression.ipynb"]
    assert "&lt;Trees&gt;" in (mine / "README.md").read_text("utf-8")
    said = python(mine, "-c", STUDY)
    assert "03_trees.ipynb: 0 of 1" in said and "{3: ['trees_slope'], 4: [" in said
    assert "comes down" in said and "3-parabola_slope" in said
    replace_in(mine / "03_trees.ipynb", "raise NotImplementedError", "return x + x")

    init(taught / "my-lectures", print, taught, presenter=True)
    replace_in(taught / "my-lectures/03_trees.ipynb", "A longer explanation", "An oak")
    course(taught / "my-lectures", "keep", "03_trees.ipynb")
    later = 'lectures = [3]\nsolutions = [3]\nleave_out.3 = ["Live: the tangent"]'
    settings.write_text(later, encoding="utf-8")
    course(taught, "release")
    course(mine, "init", ".")
    notebooks = sorted(path.relative_to(mine).as_posix() for path in mine.rglob("*.ipynb"))
    assert notebooks == ["03_trees.ipynb", "backups/03_trees.1.ipynb", "solutions/03_trees.ipynb"]
    text = (mine / "03_trees.ipynb").read_text("utf-8")
    assert "return x + x" in text and "An oak" in text and "tangent" not in text
    assert "1 of 1 exercises solved" in python(mine, "-c", STUDY)


def release(path, **listed):
    files = {".course/descent.toml": b"", "a.txt": b"a"}
    listed = {"format": 1, "version": "0", "files": list(files)} | listed
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (files | {"release.json": json.dumps(listed)}).items():
            archive.writestr(name, content)
    return path


def test_an_unpacked_release_serves_too_and_a_copy_never_turns_into_our_course(tmp_path):
    with zipfile.ZipFile(release(tmp_path / "course.zip")) as archive:
        archive.extractall(tmp_path / "course")
    said = []
    init(tmp_path / "mine", said.append, tmp_path / "course")
    assert (tmp_path / "mine/a.txt").exists() and "made with Descent 0," in said[0]
    (tmp_path / "course").rename(tmp_path / "moved")
    with pytest.raises(CourseError, match="--from"):
        init(tmp_path / "mine", print)


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        ({"format": 2}, "newer version"),
        ({"files": ["../a.txt"]}, "outside your copy"),
        ({"files": ["lost.txt"]}, "not a whole course"),
    ],
)
def test_a_bad_release_is_refused_and_nothing_is_written(tmp_path, listed, cause):
    with pytest.raises(CourseError, match=cause):
        init(tmp_path / "mine", print, release(tmp_path / "course.zip", **listed))
    assert [path.name for path in tmp_path.iterdir()] == ["course.zip"]
