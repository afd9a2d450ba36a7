"""An instructor's settings: how they are read, and the lectures and parts that they choose."""

import re
from pathlib import Path

import pytest

from course_checker.catalogue import set_by
from course_checker.cells import CHECK
from course_checker.lectures import INSTALLED, taught_parts
from course_tools.build import build
from course_tools.checker_files import checker_files
from course_tools.errors import CourseError
from course_tools.lectures import ROOT, Lecture, find_lectures
from course_tools.minutes import timetable
from course_tools.new import copy_lecture, new_course, new_lecture
from course_tools.parts import NEEDED
from course_tools.settings import Settings, course_settings
from course_tools.source import read_source

TYPED = 'title = "Réseaux"\nlectures = [4, "01"]\nsolutions = [1]\n'


def settle(root, text):
    (root / "descent.toml").write_text(text, encoding="utf-8")
    return root


def numbers(root):
    return [int(lecture.name[:2]) for lecture in find_lectures(root=root)]


def test_with_no_file_the_course_is_ours():
    assert course_settings(ROOT) == Settings() and checker_files(ROOT) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_file_is_read_as_editors_save_it(tmp_path, encoding, end):
    (tmp_path / "descent.toml").write_bytes(TYPED.replace("\n", end).encode(encoding))
    new_lecture("trees", tmp_path)
    settings, lectures = course_settings(tmp_path), find_lectures(root=tmp_path)
    assert settings.title == "Réseaux" and numbers(tmp_path) == [1, 4, len(find_lectures())]
    assert list(map(settings.releases_solutions, lectures)) == [True, False, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TYPED.encode("cp1252"), "UTF-8"),
        ("title = “Mine”".encode(), "line 1.*straight quotes"),
        (b"\nlectures = [01]", "line 2.*no 0 in front"),
        (b'titel = "Mine"', "no setting `titel`"),
        (b'format = 2\ncolour = "red"', "`format` must be 1"),
        (b'lectures = "1, 2"', "`lectures` must be a list"),
        (b"lectures = []", "`lectures` must be a list"),
        (b"solutions = true", "`solutions` must be a list"),
        (b"solutions = [77]", "names lecture 77"),
        (b'leave_out = ["3.2"]', "`leave_out` must be one line a lecture"),
        (b'logo = "gone.png"', "gone.png is not in"),
        (b'repository = "example.org"', "begins with https"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "descent.toml").write_bytes(content)
    with pytest.raises(CourseError, match=f"descent.toml: .*{cause}"):
        find_lectures(root=tmp_path)


def test_a_new_folder_teaches_everything_releases_nothing_and_is_not_overwritten(tmp_path):
    new_course(tmp_path)
    assert numbers(tmp_path) == numbers(ROOT) and course_settings(tmp_path).solutions == "none"
    with pytest.raises(CourseError, match="there already"):
        new_course(tmp_path)


def test_the_manuals_example_is_valid(tmp_path):
    page = (ROOT / "docs/own-course.md").read_text("utf-8")
    settle(tmp_path, re.search(r"```toml\n(.+?)```", page, re.DOTALL)[1])
    assert "out  7.6 Going further" in "\n".join(timetable(find_lectures(["7"], tmp_path)))


def test_an_own_lecture_takes_the_place_of_ours(tmp_path):
    (lecture,) = find_lectures(root=settle(tmp_path, "lectures = [4]"))
    assert lecture.folder.parent == INSTALLED
    copy_lecture(lecture)
    assert lecture.is_own and tmp_path in lecture.source.parents
    with pytest.raises(CourseError, match="not among the `lectures`"):
        find_lectures(["5"], tmp_path)
    with pytest.raises(CourseError, match="course copy"):
        new_lecture("optimizers", tmp_path)
    trees = new_lecture("05_trees", tmp_path)
    assert find_lectures(root=tmp_path) == [lecture, trees]
    link = "(05_softmax_regression.ipynb)"
    assert link in lecture.source.read_text("utf-8") and link not in str(
        read_source(lecture, False)
    )


def test_an_own_exercise_cannot_have_the_name_of_another(write_lecture):
    taken = set_by(find_lectures(["4"])[0].source)[0]
    lecture = write_lecture(("code", "exercise", f'check("{taken}", 1)'))
    settle(lecture.root, "lectures = [1, 4]")
    with pytest.raises(CourseError, match=f"both have an exercise '{taken}'"):
        build(lecture, solutions=True)


@pytest.fixture
def without(write_lecture):
    lecture = write_lecture(
        ("text", "slide", "# 1. Demo"),
        ("text", "notes", "1 min."),
        ("code", "", "a = 0"),
        ("text", "slide", "## 1.1 Data"),
        ("text", "notes", "2,5 minutes. A private remark."),
        ("code", "", "a = 1"),
        ("code", "", "b = a + 1"),
        ("code", "", "c = 3"),
        ("code", "exercise", 'b = 4  ### SOLUTION\ncheck("first", b)'),
        ("text", "slide", "## 1.10 Work"),
        ("text", "notes", "4 min, of which 1 min is a vote."),
        ("code", "exercise", 'f = 4  ### SOLUTION\ncheck("second", f)'),
        ("text", "slide", "## Results\n\n## Remarks"),
        ("code", "", "print(b, f)"),
        ("code", "claim", "assert c == 3"),
        ("code", "claim", 'assert solved("first")'),
        ("code", "claim", "assert b == 2"),
    )

    def leave(parts):
        settle(lecture.root, f"# A private comment.\nlectures = [1]\nleave_out.1 = {parts}")
        return lecture

    return leave


@pytest.mark.parametrize("named", ["[1.1]", '["data"]', '[" 1.1  Data"]'])
def test_a_part_goes_with_its_exercises_and_claims_but_needed_code_stays(without, named):
    lecture = without(named)
    cells = read_source(lecture, solutions=True, notes=True).cells
    assert [cell.source for cell in cells if cell.cell_type == "code"] == [
        *("a = 0", NEEDED + "a = 1", NEEDED + "b = a + 1"),
        *('f = 4\ncheck("second", f)', "print(b, f)", "assert b == 2"),
    ]
    assert "Data" not in str(cells) and "private" not in str(cells)
    assert CHECK.findall(taught_parts(lecture.source, lecture.root)) == ["second"]


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ("[1.10]", "use `f` from an exercise"),
        ("[1.2]", "It has: 1.1 Data"),
        ('["Results"]', "Remarks"),
    ],
)
def test_a_part_that_cannot_go_is_refused(without, named, cause):
    with pytest.raises(CourseError, match=cause):
        read_source(without(named), solutions=False)


def test_minutes_are_added_up_without_the_parts_left_out(without):
    assert next(timetable([without("[]")])) == "01_demo: 7.5 min"
    assert next(timetable([without("[1.1]")])) == "01_demo: 5 min"


def test_the_checkers_files_serve_it_and_hold_nothing_else(without, tmp_path):
    lecture = without("[1.1]")
    for name, text in {"draw.py": "'used.csv'", "used.csv": "", "key.png": "private"}.items():
        (lecture.folder / name).write_text(text, encoding="utf-8")
    files = checker_files(lecture.root)
    assert {Path(name).name for name in files} == {
        "descent.toml",
        "01_demo.md",
        "draw.py",
        "used.csv",
    }
    assert b"private" not in b"".join(files.values())
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    handed = Lecture(lecture.name, tmp_path / ".course")
    assert CHECK.findall(taught_parts(handed.source, handed.root)) == ["second"]


def test_your_progress_must_start_a_cell(write_lecture):
    with pytest.raises(CourseError, match="must start a cell"):
        read_source(write_lecture(("text", "", "The end.\n\n## Your progress")), solutions=False)
