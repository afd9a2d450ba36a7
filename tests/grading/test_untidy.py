"""Finding a student's work: in archives, among notebooks, and in the wrong cells."""

import random
import zipfile
from copy import deepcopy

import pytest
from nbformat import v4

from course_tools.errors import CourseError
from course_tools.files import notebook_bytes
from course_tools.grading import archives
from course_tools.grading.choose import choose
from course_tools.grading.restore import restore
from course_tools.grading.roster import matches, read_roster
from course_tools.grading.usage import needless
from tests.grading.classes import zipped


def cell(source, grade_id=None, kind=v4.new_code_cell, **role):
    return kind(source, metadata={"nbgrader": {"grade_id": grade_id, **role}} if role else {})


def question(name):
    grading = cell(f'grade("{name}", letter)', name, grade=True, locked=True)
    grading.metadata["descent"] = {"answer": "letter"}
    return [cell("letter = ...", f"{name}-answer", solution=True), grading]


ESSAY = cell("YOUR ANSWER", "why", v4.new_markdown_cell, grade=True, solution=True, points=1)
PAPER = v4.new_notebook(
    cells=[
        *[v4.new_markdown_cell("First?"), *question("one")],
        *[v4.new_markdown_cell("Second?"), *question("two")],
        *[v4.new_markdown_cell("Why?"), ESSAY],
    ]
)


def paper(*added, **answers):
    """`added` are (place, source), and `answers` replace the blanks."""
    notebook = deepcopy(PAPER)
    for name, source in answers.items():
        notebook.cells[{"one": 1, "two": 4, "prompt": 6}[name]].source = source
    for place, source in added:
        notebook.cells.insert(place, cell(source) if isinstance(source, str) else source)
    return notebook


def graded(notebook):
    """What the released grading cells are given, when the restored cells run."""
    given, names = {}, {}
    for each in restore(notebook, PAPER).cells:
        if each.cell_type == "code":
            names["grade"] = given.__setitem__ if "descent" in each.metadata else lambda *_: None
            exec(each.source, names)
    return given["one"], given["two"]


@pytest.mark.parametrize(
    "notebook",
    [
        paper((3, "letter = 'a'"), (4, 'grade("one", letter)')),
        paper((1, "letter = 'a'"), (2, 'grade("one", letter)')),
        paper((3, "letter = 'a'"), (4, 'grade("one", letter)'), one="letter = 'first try'"),
        paper((3, "letter = ..."), (4, 'grade("one", letter)'), one="letter = 'a'"),
        paper((2, "letter = ..."), one="letter = 'a'"),
        paper((1, "letter = 'a'")),
        paper((3, "letter = 'a'")),
        paper((3, "letter = 'scratch'"), one="letter = 'a'"),
    ],
)
def test_an_answer_near_its_question_is_graded_for_that_question_alone(notebook):
    assert graded(notebook) == ("a", ...)


PROSE = "It is so because the errors on each side cancel."


@pytest.mark.parametrize(
    "notebook",
    [
        paper((8, v4.new_markdown_cell(PROSE))),
        paper((7, v4.new_raw_cell(PROSE))),
        paper((8, f"# {PROSE}")),
        paper((0, v4.new_markdown_cell(PROSE))),
        paper(prompt=f"Why?\n\n{PROSE}"),
    ],
)
def test_an_essay_written_elsewhere_reaches_the_essay_cell(notebook):
    (essay,) = (each for each in restore(notebook, PAPER).cells if each.id == ESSAY.id)
    assert PROSE in essay.source


def test_a_name_at_the_top_is_no_essay():
    assert restore(paper((0, v4.new_markdown_cell("Name: A. Student"))), PAPER).cells[-1] == ESSAY


def chosen(**files):
    named = {(name.replace("_", "."),): content for name, content in files.items()}
    choice, doubts = choose(named, PAPER, PAPER)
    return choice.name[0], " ".join(doubts)


def test_the_notebook_with_all_the_work_is_chosen_and_any_other_case_is_a_doubt():
    blank, some, more, other = (
        notebook_bytes(paper(**answers))
        for answers in ({}, {"one": "letter = 1"}, {"one": "letter = 1", "two": "letter = 2"})
        + ({"one": "letter = 3"},)
    )
    assert chosen(a_ipynb=blank, b_ipynb_txt=more, c_ipynb=some) == ("b.ipynb.txt", "")
    assert "c.ipynb has other answers" in chosen(b_ipynb=more, c_ipynb=other)[1]
    assert "b.ipynb is not a readable" in chosen(a_ipynb=blank, b_ipynb=more[:99])[1]
    assert "Are they in b.py?" in chosen(a_ipynb=blank, b_py=b"letter = 1")[1]
    with pytest.raises(CourseError, match="no notebook in: b.pdf"):
        chosen(b_pdf=b"%PDF")


def test_two_answers_that_change_places_are_different_work():
    one, two = (
        notebook_bytes(paper(one=f"letter = {a}", two=f"letter = {b}")) for a, b in ((1, 2), (2, 1))
    )
    assert "other answers" in chosen(a_ipynb=one, b_ipynb=two)[1]


def unpacked(tmp_path, files):
    (tmp_path / "work.zip").write_bytes(zipped(files))
    with zipfile.ZipFile(tmp_path / "work.zip") as archive:
        return archives.read_files(archives.list_zip(archive), unpack=True)


def test_no_name_in_an_archive_leads_out_of_its_folder(tmp_path):
    names = ["../up", "/root", "..\\..\\back", "C:/drive", "a/../../b", "é\x1b[2J", "x" * 999, "up"]
    archives.write_files(tmp_path / "in", unpacked(tmp_path, dict.fromkeys(names, b"")))
    written = [path for path in (tmp_path / "in").rglob("*") if path.is_file()]
    assert len(written) == len(names) and all(str(path).isprintable() for path in written)


def test_an_archive_cannot_expand_without_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 10_000)
    monkeypatch.setattr(archives, "MAX_FILES", 9)
    deep = b""
    for level in range(5):
        deep = zipped({"a.zip" if level else "a": deep})
    large = {f"{n}.zip": zipped({"a": bytes(6000)}) for n in range(2)}
    for files in (large, dict.fromkeys("0123456789", b""), {"a.zip": deep}):
        with pytest.raises(CourseError, match="unpacks to more than"):
            unpacked(tmp_path, files)


def test_a_link_to_another_file_is_not_read(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "other").write_bytes(b"")
    (tmp_path / "in" / "file").symlink_to(tmp_path / "other")
    (tmp_path / "in" / "folder").symlink_to(tmp_path)
    assert not archives.list_folder(tmp_path / "in")


@pytest.mark.parametrize(
    ("text", "encoding", "sender", "expected"),
    [
        ("Marks 2;\nStudent ID;Name\n007;Léa Roy\n8;Bo Wu", "cp1252", ("Lea Roy", ""), "007"),
        (
            "SURNAME\tFirst name\tE-mail\nRoy\tLéa\tl@x.test",
            "utf-16",
            ("roylea", "canvas 3"),
            "l@x.test",
        ),
        (
            'Name,Username\n"Roy, Léa",lr\n\n"Roy, Léa",lr',
            "utf-8-sig",
            ("Léa Roy", "moodle 3"),
            "lr",
        ),
        ("Name\nLéa de Roy\nBo Wu\n", "utf-8", ("deroyléa", "canvas 3"), "Léa de Roy"),
        ("Full name\nLéa Roy\nBo Wu\n", "utf-8", ("Bo Wu", "moodle 3"), "Bo Wu"),
        (
            "Identifier,Full name\nParticipant 3,Bo Wu",
            "utf-8",
            ("Participant", "moodle 3"),
            "Bo Wu",
        ),
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text, encoding, sender, expected):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert [found.id for found in matches(read_roster(tmp_path / "roster.csv"), *sender)] == [
        expected
    ]


@pytest.mark.parametrize("text", ["7,Bo Wu\n8,Al Li", "ID,Name\n7,Bo Wu\n7,Al Li", "ID,Name"])
def test_a_roster_that_could_mislead_is_refused(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    with pytest.raises(CourseError, match="roster.csv"):
        read_roster(tmp_path / "roster.csv")


def test_cells_that_no_answer_reads_are_skipped():
    cells = ["X = [1]", "draw(X)", "def f(X): return X", "cost = 1", "grade(f, cost)", "cost = X"]
    assert needless(cells, {0, 1, 5}) == {0, 1, 5}


@pytest.mark.parametrize(
    "cells",
    [
        ["np.random.seed(0)", "x = np.random.rand()"],
        ["table.to_csv('a')", "x = pd.read_csv('a')"],
        ["import plots", "plots.SIZE = 2", "x = plots.size()"],
    ],
)
def test_a_cell_that_changes_more_than_variables_is_run(cells):
    assert not needless(cells, set(range(len(cells) - 1)))


def test_skipping_cells_never_changes_what_an_answer_sees():
    """Random notebooks that alias, change in place and bind late, against running them whole."""
    forms = ["{a} = [{n}]", "{a} = {b}", "{a}.append({n})", "{a} += [{n}]", "{a} = [{b}]"]
    forms += ["def {f}(): return {a}", "{f}().append({n})", "{a} = {f}()", "del {a}", "{a} = {f}"]
    forms += ["def {f}():\n global {a}\n {a} = [{n}]", "{f}()", "{a}().append({n})"]
    asks = ["see({a})", "see({f}())", "see(eval('{a}'))"]

    def seen(cells):
        found = []
        names = {"see": lambda value: found.append(repr(value).partition(" at 0x")[0])}
        for code in cells:
            try:
                exec(code, names)
            except Exception:
                found += ["error"] * code.startswith("see")
        return found

    rng, skipped = random.Random(0), 0
    for _ in range(400):
        shapes = [rng.choice(asks if n % 6 == 5 else forms) for n in range(12)]
        cells = [
            shape.format(a=rng.choice("abcd"), b=rng.choice("abcd"), f=rng.choice("fg"), n=n)
            for n, shape in enumerate(shapes)
        ]
        skip = needless(cells, {n for n in range(12) if n % 6 < 5 and rng.random() < 0.8})
        assert seen(code for n, code in enumerate(cells) if n not in skip) == seen(cells), cells
        skipped += len(skip)
    assert skipped > 200
