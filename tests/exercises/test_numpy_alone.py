"""The checker and every exercise need only NumPy and the standard library, as in a browser."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.special

from course_checker.extras import required_by
from course_lectures.common import special
from course_utils.exercises import EXERCISES

ONLY_NUMPY = """
import sys

class Refuse:
    def find_spec(self, name, path, target=None):
        ours = {"course_utils", "course_checker", "course_lectures"}
        allowed = {"numpy", *ours, *sys.stdlib_module_names}
        if name.partition(".")[0] not in allowed and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"{name} is not NumPy", name=name)

sys.meta_path.insert(0, Refuse())
"""
SCRIPT = """
from course_utils.exercises import EXERCISES, check, hint, summary
from course_checker.cells import cell_of
from course_checker.extras import required_by
from course_utils.exercises.kinds import DerivationExercise

# Only marking a derivation needs SymPy, so derivations come last.
is_derivation = lambda item: isinstance(item[1], DerivationExercise)
for name, _ in filter(is_derivation, EXERCISES.items()):
    untouched = cell_of(name).answer(cell_of(name).student, {})
    assert check(name, untouched).status.name == "BLANK"

for name, exercise in sorted(EXERCISES.items(), key=is_derivation):
    if is_derivation((name, exercise)):
        sys.meta_path[:] = [f for f in sys.meta_path if not isinstance(f, Refuse)]
    assert hint(name).text and hint(name, "solution").text
    if required_by(EXERCISES.text_of[name]):
        continue  # declaring it needs only NumPy, but marking it may not
    answer = exercise.reference if hasattr(exercise, "reference") else exercise.answer
    assert not check(name, lambda *arguments: 0.123).passed
    result = check(name, answer)
    assert result.passed and result._repr_html_(), (name, result)
print(len(summary().statuses), [s.name for s in summary().statuses.values()].count("RIGHT"))
"""


@pytest.mark.slow
def test_every_solution_passes_with_other_packages_blocked():
    done = subprocess.run(
        [sys.executable, "-c", ONLY_NUMPY + SCRIPT], capture_output=True, encoding="utf-8"
    )
    marked = sum(not required_by(text) for text in EXERCISES.text_of.values())
    assert done.stdout == f"{len(EXERCISES)} {marked}\n", done.stderr


@pytest.mark.parametrize("name", special.__all__)
@pytest.mark.parametrize("scale", [1e-3, 1, 30, 1e4])
def test_the_special_functions_agree_with_scipy(name, scale):
    Z = scale * np.random.default_rng(0).normal(size=(5, 7))
    Z = scipy.special.expit(Z) if name == "logit" else Z
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    for axis in [{}] if name.endswith("it") else [{}, {"axis": 0}, {"axis": 1}]:
        np.testing.assert_allclose(ours(Z, **axis), theirs(Z, **axis), rtol=1e-12, atol=1e-15)
