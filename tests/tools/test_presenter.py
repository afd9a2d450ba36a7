"""The presenter's edition has the notes and the answers, and students' notebooks have no notes."""

import re

import nbformat
import pytest
from typer.testing import CliRunner

from course_tools import cli, lab
from course_tools.build import build
from course_tools.errors import CourseError
from course_tools.files import read_notebook
from course_tools.lectures import find_lectures
from course_tools.presenter import presenters_notebook
from course_tools.publish.decks import on_paper, split_slides
from course_tools.publish.edition import roles
from course_tools.student_copy import init

pytestmark = pytest.mark.slow

each_lecture = pytest.mark.parametrize("lecture", find_lectures(), ids=lambda lecture: lecture.name)


@each_lecture
def test_each_question_is_the_students_and_its_answer_is_the_next_step(lecture):
    notebook = presenters_notebook(lecture)
    nbformat.validate(notebook)
    blanks, solved = (
        [cell.source for cell in read_notebook(path).cells if "exercise" in roles(cell)]
        for path in (lecture.notebook(), lecture.notebook(solutions=True))
    )
    places = [i for i, cell in enumerate(notebook.cells) if "exercise" in roles(cell)]
    questions, answers = ([notebook.cells[i + step] for i in places] for step in (0, 1))
    assert [(cell.source, cell.outputs) for cell in questions] == [(text, []) for text in blanks]
    assert [cell.source for cell in answers] == solved
    for question, answer in zip(questions, answers, strict=True):
        assert roles(answer) == {"answer", "skip" if "skip" in roles(question) else "fragment"}
    assert all("Right" in cell.outputs[-1].data["text/plain"] for cell in answers)


@each_lecture
def test_on_paper_a_question_has_a_page_before_its_answer(lecture):
    for slide in split_slides(presenters_notebook(lecture).cells):
        pages = [set().union(*map(roles, page.steps[0])) for page in on_paper(slide)]
        kinds = [page & {"exercise", "answer"} for page in pages]
        assert kinds in ([set()], [{"exercise"}, {"answer"}])


@each_lecture
def test_notes_are_the_presenters_alone_and_the_first_has_a_timing(lecture):
    for solutions in (False, True):
        assert not any(
            "notes" in roles(c) for c in read_notebook(lecture.notebook(solutions)).cells
        )
    slides = split_slides(presenters_notebook(lecture).cells)
    notes = [note.source for slide in slides for note in slide.notes]
    assert re.search(r"</summary>\s+\d+ min", notes[0])


def test_a_note_is_on_the_slide_that_it_follows(write_lecture):
    lecture = write_lecture(
        ("text", "slide", "# 1. Demo"),
        ("text", "slide", "## Question"),
        ("text", "notes", "2 min. VOTE"),
        ("text", "subslide", "## Experiment"),
    )
    for solutions in (False, True):
        build(lecture, solutions)
    slides = split_slides(presenters_notebook(lecture).cells)
    assert [["VOTE" in note.source for note in slide.notes] for slide in slides] == [[], [True], []]


def test_the_command_lays_out_the_copy_and_opens_the_lecture(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(lab, "main", started.extend)
    result = CliRunner().invoke(cli.app, ["present", "7", "--folder", str(tmp_path)])
    assert result.exit_code == 0
    assert "--LabApp.default_url=/lab/tree/07_backpropagation.ipynb" in started
    cells = read_notebook(tmp_path / "07_backpropagation.ipynb").cells
    assert {"notes", "exercise", "answer"} <= set().union(*map(roles, cells))
    text = " ".join(
        c.source for path in tmp_path.glob("*.ipynb") for c in read_notebook(path).cells
    )
    pictures = re.findall(r"\]\((\S+\.svg)\)", text)
    assert pictures and all((tmp_path / picture).is_file() for picture in pictures)
    with pytest.raises(CourseError, match="is a presenter's copy"):
        init(tmp_path, print)
