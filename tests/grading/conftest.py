"""Assignments as they are handed out, and an environment of its own for nbgrader."""

import os
import subprocess
import sys
from copy import deepcopy

import pytest

from course_tools.build import build
from course_tools.grading.assignments import assignment, assignments, is_exercise
from course_tools.lectures import ROOT, find_lectures
from course_tools.markers import split_solutions
from tests.grading.classes import NAME, RIGHT


@pytest.fixture
def released():
    """Lecture 0 as it is handed out, made without nbgrader."""
    notebook = assignment(find_lectures(["00"])[0])
    for cell in filter(is_exercise, notebook.cells):
        cell.source = split_solutions(cell.source)[0]
    return notebook


@pytest.fixture
def submitted(released):
    return deepcopy(released)


@pytest.fixture(scope="session")
def scripts(tmp_path_factory):
    environment = tmp_path_factory.mktemp("grading") / "env"
    uv = [sys.executable, "-m", "uv"]
    subprocess.run([*uv, "venv", "-q", "--python", sys.executable, environment], check=True)
    install = ["pip", "install", "-q", "--python", environment, "-c", "constraints.txt"]
    subprocess.run([*uv, *install, "-e", ".[grading]"], cwd=ROOT, check=True)
    # The sandbox can keep no bytecode, so each run would compile these again.
    warm = "import ipykernel.kernelapp, course_tools.grading.pipeline, matplotlib.pyplot"
    scripts = environment / ("Scripts" if sys.platform == "win32" else "bin")
    writing = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([scripts / "python", "-c", warm], env=writing, check=True)
    return scripts


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ma classe d'été").mkdir()
    return tmp_path / "ma classe d'été"


@pytest.fixture
def run(scripts, folder):
    def run(program, *arguments, status=0, **variables):
        done = subprocess.run(
            [scripts / program, *arguments],
            cwd=folder,
            env=os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"} | variables,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def assigned(folder, write_lecture):
    """The path of an assignment with lecture 0's name and exercises, and none of its text."""
    cells = [("code", "setup", "import numpy as np\nfrom course_utils.exercises import check")]
    for name, answer in RIGHT.items():
        first, _, body = answer.partition("\n")
        variable = name if body else first.split()[0]
        marked = f"{first.partition('  #')[0]}  ### SOLUTION"
        if body:
            marked = f"{first}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        cells.append(("code", "exercise", f'{marked}\n\ncheck("{name}", {variable})'))
    lecture = write_lecture(*cells, name=NAME)
    build(lecture, solutions=False)
    assignments(folder, [lecture], print)
    return folder / "source" / NAME / f"{NAME}.ipynb"
