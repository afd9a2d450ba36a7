"""A lecture's pictures and data files go wherever its notebook goes."""

import base64
import io
import shutil

import pytest
from PIL import Image

from course_tools.build import build, build_all, remove_leftovers
from course_tools.errors import CourseError
from course_tools.files import read_notebook, write_whole
from course_tools.grading.assignments import assignments
from course_tools.publish.decks import render_deck
from course_tools.publish.handouts import render_handout
from course_tools.publish.site import site
from course_tools.student_copy import init

pytestmark = pytest.mark.slow

COLOURS = {"my cat.png": "red", "sized.png": "green", "key.png": "blue", "note.png": "black"}
PUBLIC = {"my cat.png", "sized.png", "data/rows.csv"}
READ = ("code", "", 'print(open("data/rows.csv").read())')


def picture(name):
    content = io.BytesIO()
    Image.new("RGB", (4, 4), COLOURS[name]).save(content, "png")
    return content.getvalue()


def enclosed(folder):
    paths = (path for path in folder.rglob("*") if path.suffix in (".png", ".csv"))
    return {path.relative_to(folder).as_posix() for path in paths}


@pytest.fixture
def said():
    return []


@pytest.fixture
def lecture(write_lecture, said):
    lecture = write_lecture(
        ("text", "slide", '# 1. Demo\n\n![Cat](my%20cat.png)\n\n<img alt="A" src="./sized.png">'),
        ("text", "solution", "![The key](key.png)"),
        ("text", "notes", "1 min. ![A note](note.png)"),
        READ,
    )
    files = {name: picture(name) for name in COLOURS} | {"data/rows.csv": b"1,2", "rows.csv": b""}
    for name, content in files.items():
        write_whole(lecture.folder / name, content)
    build_all([lecture], False, said.append)
    return lecture


def test_each_copy_gets_the_files_that_it_names(lecture, said, tmp_path):
    assert said[2:] == ["rows.csv is not handed out, since 01_demo.md does not name it."]
    init(tmp_path / "student", print, lecture.root)
    solved = {f"solutions/{name}" for name in PUBLIC | {"key.png"}}
    assert enclosed(tmp_path / "student") == PUBLIC | solved
    init(tmp_path / "presenter", print, lecture.root, presenter=True)
    assert enclosed(tmp_path / "presenter") == PUBLIC | {"key.png", "note.png"}
    assignments(tmp_path / "class", [lecture], print)
    assert enclosed(tmp_path / "class/source/01_demo") == PUBLIC


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::PendingDeprecationWarning")
def test_what_is_published_has_them(lecture, tmp_path):
    for render in (render_deck, render_handout):  # the PDFs are printed from these
        for instructor in (False, True):
            page = render(lecture, instructor, {})
            shown = {name for name in COLOURS if base64.b64encode(picture(name)).decode() in page}
            assert shown == (set(COLOURS) if instructor else PUBLIC & set(COLOURS))
    folder = site([lecture], tmp_path, print)
    published = {name.rpartition("/")[2] for name in enclosed(folder)}
    assert {"my cat.png", "sized.png", "key.png", "rows.csv"} <= published
    assert "note.png" not in published


def test_changed_data_is_run_again_and_no_other_file_is_replaced(lecture, write_lecture):
    copy = lecture.notebook().parent / "data/rows.csv"
    (lecture.folder / "data/rows.csv").write_bytes(b"3,4")
    build(lecture, solutions=False)
    assert read_notebook(lecture.notebook()).cells[-1].outputs[0].text == "3,4\n"

    other = write_lecture(READ, name="02_other")
    write_whole(other.folder / "data/rows.csv", b"5,6")
    with pytest.raises(CourseError, match="rows.csv has been edited or is another lecture's"):
        build(other, solutions=False)
    assert copy.read_bytes() == b"3,4"


def test_a_dropped_lecture_leaves_only_what_was_edited(lecture):
    notebooks, solved = lecture.notebook().parent, lecture.notebook(solutions=True)
    (notebooks / "data/rows.csv").write_bytes(b"mine")
    solved.write_bytes(solved.read_bytes().replace(b"The key", b"My key"))
    shutil.rmtree(lecture.folder)
    remove_leftovers(lecture.root, print)
    assert list(notebooks.rglob("*.ipynb")) == [solved]
    assert {name for name in enclosed(notebooks) if "solutions" not in name} == {"data/rows.csv"}
