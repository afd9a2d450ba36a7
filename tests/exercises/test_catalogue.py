"""Every exercise of the course, against its own right and wrong answers."""

import ast

import numpy as np
import pytest

from course_checker.catalogue import defined_by, set_by
from course_checker.cells import CHECK, cell_of, code_cells
from course_checker.lectures import texts, whole
from course_checker.markers import MARKER, split_solutions
from course_utils.exercises import EXERCISES, Status, check
from course_utils.exercises.code import FunctionExercise, TargetExercise
from course_utils.exercises.kinds import (
    ChoiceExercise,
    ClinicExercise,
    DerivationExercise,
    NumberExercise,
    ProofExercise,
)


@pytest.fixture(params=list(EXERCISES))
def exercise(request):
    return EXERCISES[request.param]


def right_answers(exercise):
    if isinstance(exercise, FunctionExercise):
        return [exercise.reference, *exercise.functions(exercise.also_right)]
    if isinstance(exercise, ClinicExercise):
        letters = exercise.answer
        return [letters, list(letters.upper()), dict(reversed(list(enumerate(letters, start=1))))]
    if isinstance(exercise, DerivationExercise):
        return [exercise.answer, *exercise.also_right]
    return [exercise.answer]


def wrong_answers(exercise):
    """(the mistake's name, an answer that makes it)."""
    if isinstance(exercise, NumberExercise):
        return [(name, value) for name, (value, _) in exercise.mistakes.items()]
    if isinstance(exercise, DerivationExercise):
        return [(name, formula) for name, (formula, _) in exercise.mistakes.items()]
    if isinstance(exercise, ChoiceExercise):
        return [(name, letter) for letter, (name, _) in exercise.wrong.items()]
    if isinstance(exercise, ProofExercise):
        made = exercise.answer
        return [(name, made[:n] + made[n + 1 :]) for n, name in enumerate(exercise.points)]
    if isinstance(exercise, ClinicExercise):
        right, faults = dict(enumerate(exercise.answer, start=1)), exercise.faults
        confusions = [
            (f"{faults[letter].name}_for_{faults[right[run]].name}", right | {run: letter})
            for run in right
            for letter in faults.keys() - {right[run]}
        ]
        slips = {"unfinished": right | {2: "?"}, "not_an_option": right | {2: "z"}}
        return [*confusions, *slips.items(), ("wrong_shape", exercise.answer[1:])]
    return [
        (m.name, version) for m in exercise.mistakes for version in exercise.functions(m.versions)
    ]


def test_right_answers_pass(exercise):
    for answer in right_answers(exercise):
        result = check(exercise.name, answer)
        assert result.passed and result.mistake is None, result.message


@pytest.mark.sweep
def test_each_catalogued_mistake_fails_under_its_own_name(exercise):
    for name, answer in wrong_answers(exercise):
        result = check(exercise.name, answer)
        assert (result.passed, result.mistake) == (False, name), result.message


def test_a_blank_is_not_attempted(exercise):
    def stub(*arguments):
        raise NotImplementedError

    blanks = [..., None, getattr(exercise, "planted", None)]
    for blank in blanks + [stub] * isinstance(exercise, FunctionExercise):
        assert check(exercise.name, blank).status is Status.BLANK


@pytest.mark.slow
def test_nonsense_never_passes_or_breaks_the_checker(exercise):
    values = ["<b>", {}, [], [[1], [1, 2]], (None, None), np.nan, np.ones((2, 0)), 1j, object()]
    values += [10**400, [].append, [object(), np.ones(2)], np.array([object()])]
    for value in values:
        for answer in (value, lambda *_, value=value: value):
            result = check(exercise.name, answer)
            assert not result.passed and "<b>" not in result._repr_html_()
            assert " at 0x" not in result.message


def is_code(name):
    """By its cell: loading the exercise here would let a broken lecture stop every test."""
    return "def " in cell_of(name).solved


@pytest.mark.parametrize("name", list(filter(is_code, EXERCISES)))
def test_the_solution_that_hint_shows_passes_in_the_student_s_notebook(name):
    exercise = EXERCISES[name]
    notebook = {}
    for code in code_cells(whole(EXERCISES.text_of[exercise.name])):
        if name in CHECK.findall(code) and MARKER.search(code):
            break
        for statement in ast.parse(split_solutions(code)[1]).body:
            if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
                exec(compile(ast.Module([statement], []), "<cell>", "exec"), notebook)
    exec(exercise.solution().code, notebook)
    result = exercise.mark(eval(ast.unparse(ast.parse(code).body[-1].value.args[1]), notebook))
    assert result.passed, result.message


def test_the_cell_as_given_is_not_attempted(exercise):
    cell = cell_of(exercise.name)
    given = cell.answer(cell.student, getattr(exercise, "uses", {}))
    assert exercise.mark(given).status is Status.BLANK


def test_the_exercise_is_complete(exercise):
    assert exercise.hints and exercise.lesson and exercise.solution().text
    is_code = isinstance(exercise, FunctionExercise)
    named = [name for name, _ in wrong_answers(exercise)]
    if isinstance(exercise, TargetExercise):  # many faults miss the same target
        assert len(named) >= 3
    else:
        assert len(set(named)) >= (3 if is_code else 2)
    if is_code:
        assert exercise.also_right and all(mistake.versions for mistake in exercise.mistakes)


@pytest.mark.parametrize("text", texts(), ids=lambda text: text.stem)
def test_the_lecture_sets_the_exercises_that_it_defines_and_half_are_code(text):
    defined = defined_by(text.parent.name)
    assert set(set_by(text)) == set(defined)
    assert f"summary({int(text.name[:2])})" in text.read_text(encoding="utf-8")
    chapter = [defined[name] for name in defined.keys() - EXERCISES.problems]
    assert 2 * sum(isinstance(e, FunctionExercise) for e in chapter) >= len(chapter)


def test_no_two_exercises_share_a_name():
    names = [name for text in texts() for name in set_by(text)]
    assert [name for name in names if names.count(name) > 1] == []
