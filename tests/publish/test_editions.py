"""Who gets which cells, and what happens to files that are in the way."""

import re

import pytest
from typer.testing import CliRunner

from course_tools.cli import app
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.lectures import find_lectures
from course_tools.live_figures import live_figures
from course_tools.publish import edition
from course_tools.publish.decks import slides
from course_tools.publish.handouts import render_handout
from course_tools.publish.output import RECORD, publishing

LIVE = live_figures()
WORDS = {"WHISPERED", "CHAPTERONLY", "PREPARED", "DRAWN", "ANSWERED", "EXPLAINED", "CLAIMED"}
PRIVATE = {"WHISPERED", "ANSWERED", "EXPLAINED"}


def words(text):
    return {word for word in WORDS if word in text}


def publish(folder, files, prune=False):
    with publishing(folder, prune) as built:
        for name, text in files.items():
            (built / name).write_text(text, encoding="utf-8")


def contents(folder):
    return {p.name: p.read_text(encoding="utf-8") for p in folder.iterdir() if p.name != RECORD}


def test_decks_of_students_and_instructors_are_kept_apart(small_course, tmp_path):
    theirs = slides(small_course, True, tmp_path, print)
    ours = slides(small_course, False, tmp_path, print)
    assert words((ours / "01_demo.html").read_text(encoding="utf-8")) == set()
    assert words((theirs / "01_demo-instructor.html").read_text(encoding="utf-8")) == PRIVATE
    assert not list(ours.rglob("*instructor*"))


def test_handouts_have_the_chapter_without_drawing_calls(small_course):
    chapter = {"CHAPTERONLY", "PREPARED"}
    assert words(render_handout(small_course[0], False, {})) == chapter
    assert words(render_handout(small_course[0], True, {})) == chapter | PRIVATE


def test_titles_and_maths_stay_text(small_course):
    page = render_handout(small_course[0], False, {})
    assert "<title>1. Café &lt;b&gt;&amp; co" in page
    assert r"a &amp;&lt; b \\ c" in page


def test_decks_and_handouts_follow_the_settings(small_course, tmp_path):
    lecture = small_course[0]
    (lecture.root / "mark.svg").write_text("<svg/>", encoding="utf-8")
    settings = 'title = "A <i>course"\nname = "R & <u>D"\nlogo = "mark.svg"\n'
    (lecture.root / "descent.toml").write_text(settings, encoding="utf-8")
    folder = slides([lecture], False, tmp_path, print)
    deck, contents = ((folder / n).read_text("utf-8") for n in ("01_demo.html", "contents.html"))
    handout = render_handout(lecture, False, {})
    for page in (deck, contents, handout):
        assert "A &lt;i&gt;course" in page and "R &amp; &lt;u&gt;D" in page
        assert not re.search("<i>|<u>|Descent", page)
    assert all("data:image/svg+xml;base64,PHN2Zy8+" in page for page in (deck, handout))


def test_a_deck_links_only_to_decks_that_are_there(small_course, tmp_path):
    def first_deck():
        folder = slides(small_course[:1], False, tmp_path, print)
        return (folder / "01_demo.html").read_text(encoding="utf-8")

    assert "<a>the next</a>" in first_deck()
    slides(small_course[1:], False, tmp_path, print)
    assert '<a href="02_next.html">the next</a>' in first_deck()


def test_a_notebook_solved_in_place_is_not_published(small_course, tmp_path):
    path = small_course[0].notebook()
    notebook = read_notebook(path)
    notebook.cells[-1].source = "answer = 'ANSWERED'"
    path.write_bytes(notebook_bytes(notebook))
    with pytest.raises(CourseError, match="has been edited"):
        slides(small_course, False, tmp_path / "out", print)
    assert not (tmp_path / "out").exists()


def test_a_lecture_without_a_title_is_refused(saved_lecture, tmp_path):
    with pytest.raises(CourseError, match="01_demo.md must begin with a title"):
        slides([saved_lecture(("text", "slide", "Hello"))], False, tmp_path, print)


@pytest.mark.parametrize("lecture", find_lectures(), ids=lambda lecture: lecture.name)
def test_live_figures_are_told_from_plots(lecture):
    names = [name.split(":")[1] for name in LIVE if f".{lecture.folder.name}." in name]
    for cell in edition.read_cells(lecture):
        if figures := edition.figures_in(cell):
            called = re.findall(r"(?<!draw\.)\b(\w+)\(", cell.source)
            is_live = not {"Live", *names}.isdisjoint(called)
            assert any(figure.live for figure in figures) == is_live, cell.source


def test_own_files_are_updated_and_pruned_and_others_are_kept(tmp_path):
    publish(tmp_path, {"page": "1", "stale": "1", "edited": "1"})
    for name in ("edited", "mine"):
        (tmp_path / name).write_text("work", encoding="utf-8")
    publish(tmp_path, {"page": "2"})
    assert contents(tmp_path)["stale"] == "1"
    publish(tmp_path, {"page": "3"}, prune=True)
    assert contents(tmp_path) == {"page": "3", "edited": "work", "mine": "work"}


@pytest.mark.parametrize("name", ["page", "new"])
def test_a_file_in_the_way_stops_everything(tmp_path, name):
    publish(tmp_path, {"other": "1", "page": "1"})
    (tmp_path / name).write_text("work", encoding="utf-8")
    before = contents(tmp_path)
    with pytest.raises(CourseError, match=f"{name} is yours"):
        publish(tmp_path, {"other": "2", "page": "2", "new": "2"})
    assert contents(tmp_path) == before


def test_a_damaged_record_replaces_nothing(tmp_path):
    publish(tmp_path, {"page": "1"})
    (tmp_path / RECORD).write_text("[1", encoding="utf-8")
    with pytest.raises(CourseError, match="page is yours"):
        publish(tmp_path, {"page": "2"})


@pytest.mark.parametrize("command", ["site", "slides", "pdf"])
def test_bad_input_gets_one_line(command, tmp_path):
    (tmp_path / "file").touch()
    assert "--out" in CliRunner().invoke(app, [command, "--help"]).output
    for arguments, cause in (
        (["99"], "no lecture '99'"),
        (["--out", tmp_path / "file"], "is a file"),
    ):
        error = CliRunner().invoke(app, [command, *map(str, arguments)]).exception
        assert isinstance(error, CourseError)
        assert cause in str(error) and "\n" not in str(error)
