"""`course mistakes`, on verdicts written as grading writes them."""

import csv

import pytest
from nbformat import v4

from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.grading.mistakes import mistakes

NAME = "hw1"


def graded(folder, *verdicts):
    (folder / "source" / NAME).mkdir(parents=True)
    for student, (status, mistake, advice) in enumerate(verdicts):
        verdict = {"status": status, "mistake": mistake, "advice": advice}
        cell = v4.new_code_cell(metadata={"nbgrader": {"grade_id": "misses"}, "descent": verdict})
        path = folder / "autograded" / str(student) / NAME / f"{NAME}.ipynb"
        write_whole(path, notebook_bytes(v4.new_notebook(cells=[cell])))
        (folder / "submitted" / str(student) / NAME).mkdir(parents=True)


def report(folder, table=None):
    said = []
    mistakes(folder, [NAME], table, said.append)
    return "\n".join(said)


def test_named_mistakes_come_first_and_commonest_first(tmp_path):
    graded(
        tmp_path,
        ("RIGHT", None, "Well done."),
        ("VARIANT", "another_book", "Fine elsewhere."),
        ("WRONG", "wrong_sign", "Rarely said."),
        *[("WRONG", "wrong_sign", "Flip it.")] * 2,
        *[("BLANK", None, "Try.")] * 4,
        ("RIGHT", None, "This file is then damaged."),
    )
    (tmp_path / "autograded" / "9" / NAME / f"{NAME}.ipynb").write_bytes(b'{"cells": [')
    assert report(tmp_path).strip().splitlines() == [
        f"{NAME}: 9 graded",
        "Handed in, but not graded: 9",
        "",
        "misses: 1 of 9 right",
        "    3  wrong_sign",
        "       For example: Flip it.",
        "       Who: 2; 3; 4",
        "    1  another_book (a valid variant)",
        "       Fine elsewhere.",
        "       Who: 1",
        "    4  (not attempted)",
        "       Who: 5; 6; 7; 8",
    ]


def test_one_students_numbers_are_not_shown_for_a_group(tmp_path):
    graded(tmp_path, *[("WRONG", "no_biases", f"Count the biases. Yours is {n}.") for n in (7, 9)])
    assert "Count the biases.\n" in report(tmp_path)


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " ="])
def test_students_text_stays_text(tmp_path, start):
    graded(tmp_path, ("WRONG", f"{start}1", f'{start}SUM(1,"é")\x1b[2J\u202e\r\nnext'))
    shown = report(tmp_path, tmp_path / "table.csv")
    assert r"\x1b[2J\u202e next" in shown
    assert shown.replace("\n", "").isprintable()
    with open(tmp_path / "table.csv", encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["mistake"] == f"'{start}1"
    assert row["explanation"] == rf"""'{start.strip()}SUM(1,"é")\x1b[2J\u202e next"""
    assert (row["students"], row["graded"]) == ("1", "1")


def test_the_table_replaces_only_an_earlier_table(tmp_path):
    graded(tmp_path, ("RIGHT", None, ""))
    for _ in range(2):
        assert "Wrote" in report(tmp_path, tmp_path / "table.csv")
    (tmp_path / "grades.csv").write_bytes(b"assignment,score")
    with pytest.raises(CourseError, match="holds something else"):
        report(tmp_path, tmp_path / "grades.csv")
    assert (tmp_path / "grades.csv").read_bytes() == b"assignment,score"


def test_a_folder_without_grades_says_what_to_do(tmp_path):
    with pytest.raises(CourseError, match="not a course folder"):
        report(tmp_path)
    graded(tmp_path)
    with pytest.raises(CourseError, match="nbgrader autograde"):
        report(tmp_path)
