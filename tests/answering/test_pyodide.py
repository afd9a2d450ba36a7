"""The whole catalogue under the site's own Pyodide, run by Node.js."""

import inspect
import json

import pytest

from course_checker.extras import Deferred
from course_tools.lectures import find_lectures
from course_tools.publish import answering
from course_utils.exercises import EXERCISES
from tests.exercises.test_catalogue import right_answers, wrong_answers

pytestmark = pytest.mark.slow

CATALOGUE = """
import json
import course_tools.publish.answering.inside.kernel  # for the page's clock
from course_utils.exercises import EXERCISES, check
from course_utils.exercises.code import *
from course_utils.exercises.kinds import *
{helpers}
marked = []
for name in {names}:
    right = [(None, answer) for answer in right_answers(EXERCISES[name])]
    for mistake, answer in right + wrong_answers(EXERCISES[name]):
        result = check(name, answer)
        marked.append([[mistake is None, mistake], [result.passed, result.mistake], name])
print(json.dumps(marked))
"""
RUNAWAYS = """
import json
from course_checker import guard
from course_tools.publish.answering.inside.kernel import run

guard.SECONDS, guard.BYTES, results = 1, 50 * 10**6, []
for body in {bodies}:
    code = f"def sigmoid(z):\\n    {{body}}\\n\\ncheck('sigmoid', sigmoid)"
    result = run("logistic_regression", "sigmoid", {{"sigmoid": code}}).result
    results.append([result.status.name, result.mistake, result.message])
print(json.dumps(results))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    answering.write(find_lectures(), site, print)
    return site / answering.FOLDER


def printed(folder, script):
    (path := folder.with_name("script.py")).write_text(script, encoding="utf-8")
    return json.loads(answering.run_in_site(folder, path))


def needs_more(name):
    uses = getattr(EXERCISES[name], "uses", {})
    return any(isinstance(value, Deferred) for value in uses.values())


def test_each_solution_passes_as_typed_on_its_page_unless_it_needs_pytorch(folder):
    pages = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
    asked = {question["name"]: question for page in pages for question in page["questions"]}
    left = {name: each["needs"] for name, each in asked.items() if each["form"] == "notebook"}
    assert asked.keys() == set(EXERCISES)
    assert left == dict.fromkeys(filter(needs_more, EXERCISES), "torch")


def test_every_right_answer_passes_and_every_mistake_keeps_its_name(folder):
    names = [name for name in EXERCISES if not needs_more(name)]
    helpers = inspect.getsource(right_answers) + inspect.getsource(wrong_answers)
    marked = printed(folder, CATALOGUE.format(helpers=helpers, names=names))
    assert {name for *_, name in marked} == set(names)
    renamed = [(name, wanted, got) for wanted, got, name in marked if wanted != got]
    assert renamed == []


def test_the_guard_stops_runaways_and_the_checker_reads_their_source(folder):
    bodies = ["while True: pass", "a = [np.ones(10**6) for _ in range(10**6)]", "return sigmoid(z)"]
    loop, memory, recursion = printed(folder, RUNAWAYS.format(bodies=bodies))
    assert loop[1] == "endless_loop" and "line 2: while True: pass" in loop[2]
    assert memory[0] == "CRASHED" and "memory" in memory[2].lower()
    assert recursion[0] == "CRASHED" and "RecursionError" in recursion[2]


def test_the_guard_does_not_take_a_library_for_the_student_s_code(folder):
    script = """
import json, numpy, sympy
from course_checker.guard import _LIBRARIES
functions = json.dumps, numpy.isscalar, sympy.lambdify
print(json.dumps([f.__code__.co_filename.startswith(_LIBRARIES) for f in functions]))"""
    assert printed(folder, script) == [True] * 3
