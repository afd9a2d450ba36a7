"""From a student's answers to their verdicts, with the marks worked out independently."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from course_tools.errors import CourseError
from course_tools.files import read_notebook
from course_tools.homework.marking import open_homework
from course_tools.homework.records import dumps, loads
from course_tools.homework.verdicts import judge

RIGHT = "from scipy.special import huber as h\nhuber = lambda r, d: h(d, r).mean()"
BY_HAND = """
```{code-cell}
:tags: [exercise]
half = 0.625  ### SOLUTION
check("half", half)
```

```{code-cell}
:tags: [exercise]
letter = "c"  ### SOLUTION
check("letter", letter)
```
### The Huber loss in"""
KINDS = """
from course_utils.exercises.code import answer_to
from course_utils.exercises.kinds import ChoiceExercise, NumberExercise
same = {"hints": [], "lesson": ""}
wrong = {"b": ("took_b", "Not b."), "a": ("took_a", "Not a.")}
EXERCISES = [
    HUBER,
    NumberExercise(name="half", answer=answer_to("half"), mistakes={"whole": (1.25, "")}, **same),
    ChoiceExercise(name="letter", answer=answer_to("letter"), wrong=wrong, **same),
]"""


def shown(notebook):
    return [output.data["text/plain"] for c in notebook.cells for output in c.get("outputs", [])]


def key_of(homework, student):
    """The code that gives each part's answer on this student's paper."""
    problems = homework.keys.papers[student].problems.items()
    return {
        f"{number}{letter}-{name}": f"answer_{number}{letter} = {part.answer}"
        for number, (name, problem) in enumerate(problems, 1)
        for letter, part in problem.lettered.items()
    }


def test_a_problem_is_marked_by_the_numbers_on_the_paper_after_its_generator_has_gone(course, run):
    course.release("s1", "s2")
    (course.private / "generators.py").unlink()
    homework = open_homework(course.folder, "hw1")
    for student in ("s1", "s2"):
        text = "\n".join(cell.source for cell in read_notebook(course.paper(student)).cells)
        delta, r = (float(re.search(rf"\$\\?{n} = (-?[\d.]+)\$", text)[1]) for n in ("delta", "r"))
        for answer, mistake in [(delta * abs(r) - delta**2 / 2, None), (r * r / 2, "wrong_piece")]:
            ran = run(homework.notebook_for(student), {"2a-huber_by_hand": f"answer_2a = {answer}"})
            results = homework.mark(student, ran)
            result = results.pop("2a-huber_by_hand")
            assert (result.passed, result.mistake) == (mistake is None, mistake)
            assert {other.status.name for other in results.values()} == {"BLANK"}
            assert result.message in shown(ran) and "$" not in result.message


@pytest.mark.parametrize(
    ("code", "status", "mistake"),
    [
        (RIGHT, "RIGHT", None),
        (RIGHT.replace("mean", "sum"), "WRONG", "sum_for_mean"),
        (
            "huber = lambda r, d: np.mean(np.where(abs(r) > d, d * abs(r), r * r / 2))",
            "WRONG",
            "jump",
        ),
        ("huber = lambda r, d: np.cos(r[0] + d + len(r))", "WRONG", None),
        ("huber = lambda r, d: None", "WRONG", "no_return"),
        ("huber = lambda r, d: print", "WRONG", "wrong_type"),
        ("huber = lambda r, d: r[99]", "CRASHED", "bad_index"),
        ("huber = lambda r: r", "CRASHED", "wrong_arguments"),
        ("huber = lambda r, d: np.ones(300_000) / 3", "CRASHED", "unreadable"),
    ],
)
def test_a_function_is_judged_by_what_it_returned_and_no_solution_shows(
    course, run, code, status, mistake
):
    homework = course.release("s1")
    result = homework.mark("s1", run(homework.notebook_for("s1"), {"huber": code}))["huber"]
    assert (result.status.name, result.mistake) == (status, mistake)
    assert not re.search(r"np\.(where|abs)|size -|expected", result.message)


def test_numbers_and_letters_and_what_the_student_sees_of_them(course, run):
    course.edit("questions.md", "### The Huber loss in", BY_HAND)
    course.edit("exercises.py", "EXERCISES = [HUBER]", KINDS)
    homework = course.release("s1")
    assert not re.search(r"0\.625|\\\"c", course.paper("s1").read_text("utf-8"))
    right = {"half": "half = '5/8'", "letter": "letter = '(C)'", "huber": RIGHT}
    wrong = {"half": "half = 1.25", "letter": "letter = 'b'", "huber": "huber = lambda r, d: 0"}
    odd = {"half": "half = 'a bit'", "letter": "letter = 'z'", "huber": "huber = 3"}
    seen, mistakes = [], []
    for answers in (right, wrong, odd):
        seen.append(shown(run(read_notebook(course.paper("s1")), answers))[-3:])
        results = homework.mark("s1", run(homework.notebook_for("s1"), answers))
        mistakes.append([results[name].passed or results[name].mistake for name in answers])
    assert mistakes[0] == [True] * 3 and mistakes[1] == ["whole", "took_b", "all_zero"]
    assert [re.sub(r"0\.625|\(c\)", "", text) for text in seen[0]] == [
        re.sub(r"1\.25|\(b\)", "", text) for text in seen[1]
    ]
    assert all(text.startswith("Not readable") for text in seen[2])


def test_a_verdict_from_the_kernel_is_not_believed(course, run):
    homework = course.release("s1")
    ran = run(homework.notebook_for("s1"), {})
    ran.cells[-1].outputs[0].metadata = {"descent": {"status": "RIGHT"}}
    assert "huber" not in homework.mark("s1", ran) and not ran.cells[-1].outputs
    records = [{"refusal": ("RIGHT", "", None, "")}, {"answer": []}, {"answer": [[1]] * 3}, 7]
    huge = '{"array": [], "kind": "f", "shape": [0, 10000000000]}'
    for record in [*map(dumps, records), "[" * 10**5, "{", huge]:
        assert judge(homework.items[-1].exercise, record).mistake == "unreadable"


def test_a_classmates_paper_or_answers_are_doubted(course, run):
    homework = course.release("s1", "s2", "s3")
    own, other = (read_notebook(course.paper(student)) for student in ("s1", "s2"))
    assert homework.doubts("s1", own) == []
    assert "made for s2" in homework.doubts("s1", other)[0]
    other.cells[0] = own.cells.pop(0)  # the label
    assert "most like s2" in homework.doubts("s1", other)[0]
    assert homework.doubts("s1", own) == []
    own.cells = [cell for cell in own.cells if cell.cell_type == "code"]
    assert "neither" in homework.doubts("s1", own)[0]

    assert homework.copied("s1", run(homework.notebook_for("s1"), key_of(homework, "s1"))) == []
    ran = run(homework.notebook_for("s1"), key_of(homework, "s3"))
    assert not any(result.passed for result in homework.mark("s1", ran).values())
    assert "s3's paper" in homework.copied("s1", ran)[0]
    with pytest.raises(CourseError, match="No paper was made for s4"):
        homework.notebook_for("s4")


ARRAYS = arrays(st.sampled_from([float, int, bool]), array_shapes(min_dims=0, min_side=0))
PLAIN = st.none() | st.floats() | st.integers() | st.text(max_size=3) | ARRAYS


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.recursive(PLAIN, lambda s: st.lists(s, max_size=3) | st.tuples(s, s), max_leaves=5))
def test_a_record_gives_back_the_same_value(value):
    with np.printoptions(floatmode="unique"):
        assert repr(loads(dumps(value))) == repr(value)
