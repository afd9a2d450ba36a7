"""`course keep` writes a notebook's changes into the source, and loses nothing that it hides."""

import base64
import random
from copy import deepcopy

import pytest
from nbformat import from_dict, v4

from course_checker.lectures import parts
from course_tools import keep as keeping
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.keep import keep
from course_tools.keep.cells import recoded
from course_tools.keep.changes import Changes
from course_tools.keep.myst import Piece, join, split
from course_tools.lectures import find_lectures
from course_tools.markers import split_solutions
from course_tools.presenter import presenters_source
from course_tools.source import parse_cells, read_source
from course_tools.student_copy.edition import stamp
from course_tools.student_copy.material import moved_up

EXERCISE = '''def double(x):
    """Twice x."""
    ### BEGIN SOLUTION
    y = 2 * x
    return y
    ### END SOLUTION


guess = 4  ### SOLUTION
check("double", double)'''


@pytest.fixture
def lecture(write_lecture, monkeypatch):
    monkeypatch.setattr(keeping, "build_all", lambda *_: None)  # test_own_course.py builds
    lecture = write_lecture(
        ("text", "slide", "# 1. Demo\n\nSee [SGD](02_sgd.ipynb).\n\n![A](../figures/a.svg)"),
        ("text", "notes", "2 min. Smile."),
        ("code", "", "x = 1"),
        ("code", "claim", "assert x == 1"),
        ("text", "slide", "## 1.1 Untaught"),
        ("text", "slide", "## 1.2 Taught"),
        ("code", "exercise", EXERCISE),
        ("text", "solution", "Why it works."),
    )
    text = lecture.source.read_text("utf-8").replace('["exercise"]', "[exercise]")
    lecture.source.write_text(text, encoding="utf-8")
    (lecture.root / "descent.toml").write_text('leave_out.1 = ["1.1"]', encoding="utf-8")
    return lecture


def edit(lecture, change, notebook=None):
    """Save a changed presenter's copy, keep it, and return the source and what was said."""
    path, said = lecture.root / "mine" / lecture.notebook().name, []
    path.parent.mkdir(exist_ok=True)
    if notebook or not path.exists():
        path.write_bytes(notebook_bytes(stamp(notebook or moved_up(presenters_source(lecture), 2))))
    saved = read_notebook(path)
    change(saved.cells)
    path.write_bytes(notebook_bytes(saved))
    keep(path, lecture.root, said.append)
    return lecture.source.read_text("utf-8"), "\n".join(said)


def replacing(old, new, places=slice(None)):
    def change(cells):
        for cell in cells[places]:
            cell.source = cell.source.replace(old, new)

    return change


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Demo", "Démo"),
        ("Smile", "Wave"),
        ("Twice x", "Doubled"),
        ("2 * x", "x + x"),
        ("= 4", "= 5"),
    ],
)
def test_only_the_changed_words_change_and_the_old_source_is_kept(lecture, old, new):
    before = lecture.source.read_text("utf-8")
    after, _ = edit(lecture, replacing(old, new))
    assert after.split() == before.replace(old, new).split()
    assert (lecture.root / "backups/demo/01_demo.1.md").read_text("utf-8") == before
    assert "is as it was" in edit(lecture, lambda cells: None)[1]


def test_a_students_notebook_keeps_the_solutions_claims_and_notes_that_it_lacks(lecture):
    before = lecture.source.read_text("utf-8")
    after, _ = edit(lecture, replacing("Twice", "Two"), moved_up(read_source(lecture, False), 1))
    assert after.split() == before.replace("Twice", "Two").split()


def test_an_answer_tried_in_the_blank_is_not_the_new_starter(lecture):
    before = lecture.source.read_text("utf-8")
    after, said = edit(lecture, replacing("raise NotImplementedError", "return 7"))
    assert after == before and "Not carried" in said


def test_a_line_added_at_the_edge_of_a_solution_stays_secret(lecture):
    edit(lecture, replacing("    y = 2", "    secret = 1\n    y = 2"))
    edit(lecture, replacing("    return y", "    return y\n    # secret too"))
    assert str(read_source(lecture, True)).count("secret") == 2
    assert "secret" not in str(read_source(lecture, False))


def test_cells_are_added_moved_retagged_and_removed(lecture):
    def change(cells):
        title, note, code, heading, *exercise, why = cells
        code.metadata["slideshow"] = {"slide_type": "fragment"}
        aside = v4.new_markdown_cell("Aside.", metadata={"slideshow": {"slide_type": "notes"}})
        note.id = "pasted"
        cells[:] = [title, code, note, aside, heading, *exercise]

    edit(lecture, change)
    cells = [piece.cell for piece in split(lecture.source)[1]]
    assert [(cell.source[:9], *cell.metadata.get("tags", [])) for cell in cells] == [
        ("# 1. Demo", "slide"),
        ("x = 1", "fragment"),
        ("assert x ", "claim"),
        ("2 min. Sm", "notes"),
        ("Aside.", "notes"),
        ("## 1.1 Un", "slide"),
        ("## 1.2 Ta", "slide"),
        ("def doubl", "exercise"),
    ]


def test_a_pasted_picture_becomes_a_file(lecture):
    def change(cells):
        cells[0].source += "\n\n![An oak](attachment:image.png)"
        cells[0].attachments = {"image.png": {"image/png": base64.b64encode(b"oak").decode()}}

    after, _ = edit(lecture, change)
    (picture,) = lecture.folder.glob("*.png")
    assert picture.read_bytes() == b"oak" and f"![An oak]({picture.name})" in after


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (replacing('"""Twice x."""\n    y = 2 * x', "y = x + x"), "what students see"),
        (replacing("Smile.", "a\n\n+++\n\nb"), "cannot be written"),
        (replacing("Why", "a\n## Your progress\n"), "must start a cell"),
        (lambda cells: cells.append(v4.new_raw_cell("x")), "raw cell"),
        (lambda cells: cells.append(from_dict(cells[-2] | {"id": "copy"})), "piece of an exercise"),
    ],
)
def test_what_cannot_be_carried_is_refused_and_nothing_changes(lecture, change, cause):
    before = lecture.source.read_bytes()
    with pytest.raises(CourseError, match=cause):
        edit(lecture, change)
    assert lecture.source.read_bytes() == before


def test_a_newer_source_is_not_overwritten(lecture):
    edit(lecture, lambda cells: None)
    lecture.source.write_bytes(lecture.source.read_bytes().replace(b"Smile", b"Frown"))
    with pytest.raises(CourseError, match="course present"):
        edit(lecture, replacing("Demo", "Trial"))


def words(source):
    return [
        (cell.source.split(), cell.metadata.get("tags") or []) for cell, _ in parse_cells(source)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("real", find_lectures(), ids=lambda lecture: lecture.name)
def test_real_sources_survive_an_edit_of_every_cell_and_random_edits_of_solutions(real):
    shown = moved_up(presenters_source(real), 2).cells
    saved = deepcopy(shown)
    for cell in saved:
        cell.source += "\n# edited"
    changes = Changes(real, shown, saved)
    for name, text in changes.texts.items():
        assert words(text.replace("# edited", "")) == words((real.folder / name).read_text("utf-8"))
    assert real.source.name in changes.texts

    rng = random.Random(0)
    for file in parts(real.source):
        head, pieces = split(file)
        assert join(head, pieces) == file.read_text("utf-8")
        join(head, [Piece.of(piece.cell) for piece in pieces])  # which reads it back
        for code in (
            p.cell.source for p in pieces if "exercise" in p.cell.metadata.get("tags", [])
        ):
            blank, solved = split_solutions(code)
            lines = solved.split("\n")
            place = rng.choice([n for n, line in enumerate(lines) if line.strip()])
            was_public = lines[place] in blank.split("\n")
            lines[place] += "  # edited"
            new_blank, new_solved = split_solutions(recoded(code, [(solved, "\n".join(lines))])[0])
            assert new_solved == "\n".join(lines)
            assert was_public or new_blank == blank
