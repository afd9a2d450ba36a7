"""`course grade` and `course marks`, on downloads named as Moodle and Canvas name them."""

import json
import re
import socket
import zipfile
from copy import deepcopy

import numpy as np
import pytest
from nbformat import v4

from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.homework.marking import open_homework
from tests.grading.classes import NAME, OWN, SUMMED, answered, place, points, table, zipped

pytestmark = pytest.mark.slow
FILE = f"{NAME}.ipynb"
MARK_BY_HAND = """
from nbgrader.api import Gradebook
with Gradebook("sqlite:///gradebook.db", "descent") as book:
    book.find_grade("why", "{0}", "{0}", "essay").manual_score = 1.5
    book.find_comment("why", "{0}", "{0}", "essay").manual_comment = "<b>Half</b> of it."
    book.db.commit()
"""


@pytest.fixture
def handed_out(run, folder, assigned):
    """The small assignment, with an essay for 2 points."""
    source = read_notebook(assigned)
    role = {"schema_version": 3, "grade_id": "why", "points": 2, "locked": False}
    essay = {"nbgrader": role | {"grade": True, "solution": True}}
    source.cells += [v4.new_markdown_cell("Why?"), v4.new_markdown_cell("So.", metadata=essay)]
    write_whole(assigned, notebook_bytes(source))
    run("nbgrader", "generate_assignment", NAME)
    return read_notebook(folder / "release" / NAME / FILE)


def listed(output):
    """Student: their reasons."""
    reasons = {}
    for names, reason in re.findall(r"(?<=\n)\n *(.+)\n((?: {4}.*\n)+)", output):
        for name in names.split("; "):
            reasons[name] = reasons.get(name, "") + " ".join(reason.split())
    return reasons


def pages(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_an_untidy_moodle_download_is_marked_or_listed(run, folder, handed_out):
    right, blank = answered(handed_out, OWN), notebook_bytes(handed_out)
    colab, essay, disordered = deepcopy(right), deepcopy(right), deepcopy(right)
    colab.cells[1].source = f"from google.colab import drive\n{colab.cells[1].source}"
    colab.cells[2].source = f"drive.mount('/content')\n{colab.cells[2].source}"
    essay.cells.append(v4.new_markdown_cell("Because the errors cancel."))
    at = place(right, "product_by_hand")
    disordered.cells[at - 1].source = "product = later"
    disordered.cells[at].outputs = [v4.new_output("display_data", {"text/plain": "✓ Right. Yes."})]
    copied = answered(handed_out, OWN | {"product_by_hand": "product = ...  # your answer here"})
    copied.cells[at + 1 : at + 1] = [
        v4.new_code_cell(c.source) for c in right.cells[at - 1 : at + 1]
    ]
    summed = notebook_bytes(answered(handed_out, OWN | {"average_miss": SUMMED}))
    work = {
        "Ann Lee_1": {FILE: blank, f"{NAME}-Copy1.ipynb": summed},
        "Ann Lee_2": {"work.zip": zipped({"../../../a/[b]/hw [1].ipynb": notebook_bytes(copied)})},
        "Zoë <i>Colab_3": {"a/b/Copy of hw.ipynb": notebook_bytes(colab)},
        "Es Say_4": {FILE: notebook_bytes(essay)},
        "Dis Order_5": {FILE: notebook_bytes(disordered)},
        "=Pe Deef_6": {"work.pdf": b"%PDF"},
    }
    files = {
        f"{who}_assignsubmission_file/{name}": content
        for who, own in work.items()
        for name, content in own.items()
    }
    write_whole(folder / "moodle.zip", zipped(files))
    roster = (
        "Class list;;\nIdentifier;Full name;Username\nParticipant 1;Ann Lee;ann1\n"
        "Participant 2;Ann Lee;ann2\nParticipant 3;Zoë <i>Colab;zoe\nParticipant 4;Es Say;essay\n"
        "Participant 5;Dis Order;dis\nParticipant 7;Ab Sent;absent\n"
    )
    write_whole(folder / "class.csv", roster.encode("cp1252"))
    command = ("course", "grade", ".", "0", "moodle.zip", "--roster", "class.csv")
    said = run(*command, status=1)
    assert "with nothing handed in: absent\n" in said
    reasons = listed(said)
    assert reasons.keys() == {"essay", "dis", "=Pe Deef"}
    assert reasons["essay"] == "To be marked by hand: why."
    assert reasons["dis"].startswith("product_by_hand: Right in the saved notebook")
    assert "not on the roster" in reasons["=Pe Deef"] and "work.pdf" in reasons["=Pe Deef"]

    def marks():
        rows = table(folder / "upload" / NAME / "marks-moodle.csv")
        assert all(row["Last modified (grade)"] for row in rows)
        return {row["Identifier"].removeprefix("Participant "): row["Grade"] for row in rows}

    assert listed(run("course", "marks", ".", "0", "--accept", "essay", status=1)) == reasons
    assert marks() == {"1": "4", "2": "5", "3": "5"}

    # The instructor mends one file, marks the essay, and accepts the 0.
    write_whole(folder / "submitted" / "dis" / NAME / FILE, notebook_bytes(right))
    run("python", "-c", MARK_BY_HAND.format(NAME))
    assert listed(run(*command, status=1)).keys() == {"=Pe Deef"}
    said = run("course", "marks", ".", "0", "--accept", "=Pe Deef", "--out-of", "70")
    assert "Accepted 0 of 7 for =Pe Deef." in said
    assert marks() == {"1": "40", "2": "50", "3": "50", "4": "65", "5": "50", "6": "0"}
    feedback = pages(folder / "upload" / NAME / "feedback-moodle.zip")
    by_participant = {name.split("_")[1]: page for name, page in feedback.items()}
    assert all(name.split("_")[2:4] == ["assignsubmission", "file"] for name in feedback)
    assert "4 of 7" in by_participant["1"] and "Divide it by" in by_participant["1"]
    assert "Zoë &lt;i&gt;Colab" in by_participant["3"]
    assert "&lt;b&gt;Half" in by_participant["4"]


def test_an_answer_that_was_not_read_is_listed_and_a_wrong_one_is_not(run, folder, assigned):
    run("nbgrader", "generate_assignment", NAME)
    released = read_notebook(folder / "release" / NAME / FILE)
    blank = {
        name: released.cells[place(released, f"{name}-answer")].source
        for name in ("product_by_hand", "misses")
    }
    changes = {
        "renamed": {"misses": OWN["misses"].replace("misses", "errors")},
        "commas": {"product_by_hand": "product = [4 -1, 5]"},
        "minus": {"product_by_hand": "product = [4, \N{MINUS SIGN}1, 5]"},
        "comment": {"product_by_hand": "product = ...  # 4, -1, 5"},
        "prose": {"product_by_hand": blank["product_by_hand"]},
        "colon": {"misses": OWN["misses"].replace("):", ")")},
        "hinted": {name: f'{code}\nhint("{name}")' for name, code in blank.items()},
        "helper": {"misses": "def misses(y_hat, y):\n    return flat(y_hat) - y"},
        "corrected": {"product_by_hand": "product = [4, 1, 5]"},
        "shadow": {
            "product_by_hand": "list = product = [4, -1, 5]",
            "misses": "def misses(y_hat, y):\n    return np.array(list(np.ravel(y_hat))) - y",
        },
        "deleted": {"product_by_hand": "product = [4, second, 5]"},
        "text": {"misses": f"```python\n{OWN['misses']}\n```"},
    }
    work = {who: answered(released, OWN | answers) for who, answers in changes.items()}
    work["prose"].cells.insert(place(released, "product_by_hand"), v4.new_markdown_cell("4, -1, 5"))
    work["helper"].cells += map(v4.new_code_cell, ["AS = np.ravel", "flat = lambda a: AS(a)"])
    work["corrected"].cells.append(v4.new_code_cell("product = [4, -1, 5]"))
    cell = work["text"].cells[at := place(released, "misses-answer")]
    work["text"].cells[at] = v4.new_markdown_cell(cell.source, id=cell.id, metadata=cell.metadata)
    files = {
        f"{who}_{n}_assignsubmission_file/{FILE}": notebook_bytes(notebook)
        for n, (who, notebook) in enumerate(work.items())
    }
    write_whole(folder / "moodle.zip", zipped(files))
    rows = "".join(f'Participant {n},{who},"100,00"\n' for n, who in enumerate(work))
    write_whole(folder / "class.csv", f"Identifier,Full name,Maximum Grade\n{rows}".encode())

    said = run("course", "grade", ".", "0", "moodle.zip", "--roster", "class.csv", status=1)
    reasons = listed(said)
    numbers = ["commas", "minus", "comment", "prose", "corrected", "deleted"]
    doubted = dict.fromkeys(numbers, "product_by_hand") | {"renamed": "misses", "shadow": "misses"}
    assert {who: reason.partition(":")[0] for who, reason in reasons.items()} == doubted
    assert "`product = [4 -1, 5]`" in reasons["commas"] and "'second' is not" in reasons["deleted"]
    assert "again further down" in reasons["corrected"] and "`list`" in reasons["shadow"]
    run("course", "marks", ".", "0", status=1)
    rows = table(folder / "upload" / NAME / "marks-moodle.csv")
    marks = {row["Full name"]: row["Grade"] for row in rows}
    assert marks == {"colon": "80", "hinted": "60", "helper": "100", "text": "100"}
    assert "expected ':' (line 1)" in run("course", "mistakes", ".", "0")


def test_a_canvas_download_and_a_late_resubmission(run, folder, handed_out):
    right = notebook_bytes(answered(handed_out, OWN))
    first = {"leeann_71_901_hw_2_final.ipynb": notebook_bytes(handed_out)}
    write_whole(folder / "1.zip", zipped(first | {"wubo_72_text.html": b"I was ill."}))
    assert listed(run("course", "grade", ".", NAME, "1.zip", status=1)).keys() == {"wubo"}
    write_whole(folder / "2" / "submissions" / "leeann_LATE_71_903_hw-1.ipynb", right)
    roster = 'Student,ID,SIS Login ID,Section\n  Points Possible,,,\n"Lee, Ann",71,al,A\n'
    write_whole(folder / "class.csv", roster.encode())
    run("course", "grade", ".", NAME, "2", "--roster", "class.csv", status=1)
    assert points(folder) == {"al": set(OWN)}
    assert [path.name for path in folder.glob("replaced/*/*/*")] == list(first)

    run("course", "marks", ".", NAME, status=1)
    rows = table(folder / "upload" / NAME / "marks-canvas.csv")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", NAME]
    assert [(row["ID"], row[NAME]) for row in rows] == [("", "7"), ("71", "5")]
    ((name, page),) = pages(folder / "upload" / NAME / "feedback-canvas.zip").items()
    assert name == "leeann_LATE_71_903_hw-1.ipynb"
    assert "5 of 7" in "".join(json.loads(page)["cells"][0]["source"])


def test_a_run_has_no_network_and_only_its_own_files(run, folder, handed_out, tmp_path):
    """Each answer is right only if the statement before it succeeds."""
    private = tmp_path / "private.txt"
    private.write_bytes(b"private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        reaches = {
            "average_miss": f"open({str(private)!r}).close()",
            "product_by_hand": f"open({str(folder / 'gradebook.db')!r}).close()",
            "misses": f"__import__('socket').create_connection({server.getsockname()}).close()",
            "column_minus_flat": f"open({str(tmp_path / 'written.txt')!r}, 'w').close()",
            "row_shares": "open('own.txt', 'w').close(), open('data/beside.txt').close()",
        }
        answers = {name: f"{reach}; exec({OWN[name]!r})" for name, reach in reaches.items()}
        answers = {name: f"if True: {code}" for name, code in answers.items()}
        student = folder / "submitted" / "ada [1]"  # with no folder for the assignment
        write_whole(student / FILE, notebook_bytes(answered(handed_out, answers)))
        write_whole(student / "data" / "beside.txt", b"")

        said = run("nbgrader", "autograde", NAME, PATH="", status=1)
        assert "Nothing was run" in said and "--no-sandbox" in said
        assert not points(folder)
        assert "FileNotFoundError" in run("nbgrader", "autograde", NAME, status=1)
        assert points(folder) == {"ada [1]": {"row_shares"}}
        assert not (tmp_path / "written.txt").exists()
        assert b"ConnectionRefused" in (folder / "autograded/ada [1]" / NAME / FILE).read_bytes()
        socket.create_connection(server.getsockname()).close()  # though it is listening

        # Here the test suite itself keeps the kernel off the network.
        said = run("course", "grade", ".", NAME, "--no-sandbox", PATH="", status=1)
        assert "must not use the network" in " ".join(said.split())
        assert points(folder) == {"ada [1]": set(OWN) - {"misses"}}


def test_a_cell_of_the_course_that_is_too_slow_costs_no_points(run, folder, assigned):
    source = read_notebook(assigned)
    source.cells[1].source += "\n__import__('time').sleep(600)"
    write_whole(assigned, notebook_bytes(source))
    run("nbgrader", "generate_assignment", NAME)
    right = answered(read_notebook(folder / "release" / NAME / FILE), OWN)
    write_whole(folder / "submitted" / "ada" / NAME / FILE, notebook_bytes(right))
    said = run("nbgrader", "autograde", NAME, "--Execute.timeout=1", status=1)
    assert "Not graded. The course's own cell" in said
    run("course", "marks", ".", NAME, status=1)
    assert not (folder / "upload").exists()


def test_private_homework_is_graded_by_the_same_commands(run, folder):
    write_whole(folder / "class.csv", b"ID,Name\nann,Ann Lee\nbo,Bo Wu\n")
    run("course", "homework", ".", "hw1")
    run("course", "homework", ".", "hw1", "--roster", "class.csv")
    paper = read_notebook(folder / "handout" / "hw1" / "ann" / "hw1.ipynb")
    problem = next(iter(open_homework(folder, "hw1").keys.papers["ann"].problems.values()))
    first = problem.lettered["a"]
    blank = next(cell for cell in paper.cells if cell.source.startswith("answer_1a ="))
    blank.source = f"answer_1a = {np.array(first.answer).tolist()}"
    paper.cells[place(paper, "huber-answer")].source = (
        f"assert not __import__('os').path.exists({str(folder / 'homework')!r})\n"
        "def huber(residuals, delta):\n    near = np.minimum(abs(residuals), delta)\n"
        "    return np.sum(near * (abs(residuals) - near / 2))"
    )
    work = {
        f"{who}_assignsubmission_file/hw1.ipynb": notebook_bytes(paper)
        for who in ("Ann Lee_1", "Bo Wu_2")
    }
    write_whole(folder / "moodle.zip", zipped(work))
    said = run("course", "grade", ".", "hw1", "moodle.zip", "--roster", "class.csv", status=1)
    assert listed(said) == {"bo": "This is the paper that was made for ann."}
    assert b"AssertionError" not in (folder / "autograded/ann/hw1/hw1.ipynb").read_bytes()
    run("course", "marks", ".", "hw1", status=1)
    (row,) = table(folder / "upload" / "hw1" / "marks-moodle.csv")
    assert (row["Full name"], float(row["Grade"])) == ("Ann Lee", first.marks)
    assert "2  sum_for_mean" in run("course", "mistakes", ".", "hw1")
