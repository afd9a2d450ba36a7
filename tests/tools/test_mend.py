"""Notebooks of release 0.1 import modules that have moved since."""

from copy import deepcopy

import pytest
from nbformat import v4

from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.mend import mend, mend_imports
from course_tools.student_copy import python
from course_tools.student_copy.record import first_release

pytestmark = pytest.mark.slow

OLD = first_release().notebooks
DRAW = "from course_utils.plots.lectures import descent as draw"


def imported(notebook):
    """What the notebook's imports of the course bind, once they have really run."""
    names = {}
    for cell in notebook.cells:
        for found in python.imports(cell.source if cell.cell_type == "code" else ""):
            if found.target.startswith("course_"):
                exec(found.statement, names)
    return names


def saved(path, *sources):
    path.write_bytes(notebook_bytes(v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))))
    return path


@pytest.mark.parametrize("name", OLD)
def test_an_old_notebook_says_what_to_run_and_imports_once_mended(name):
    notebook = deepcopy(OLD[name])
    with pytest.raises(ImportError, match=r"(?s)course init FOLDER.*course mend NOTEBOOK"):
        imported(notebook)
    assert mend_imports(notebook, "renamed")
    assert imported(notebook)["draw"].__name__.split(".")[1] in name


def test_a_module_missing_from_a_package_that_is_there_is_explained_too():
    with pytest.raises(ImportError, match="has no course_utils.widgets.start"):
        exec("from course_utils.widgets import start as live")
    with pytest.raises(ModuleNotFoundError, match="^No module named 'json.start'$"):
        exec("import json.start")


def test_mending_a_file_changes_only_lost_imports_and_keeps_the_old_one(tmp_path):
    mine = "import numpy as np\nfrom course_utils.widgets import (controls,\n    descent as live)"
    path = saved(tmp_path / "01_gradient_descent (1).ipynb", f"{mine}\n{DRAW}\nx = 1", "def f(:")
    before = path.read_bytes()
    for _ in range(2):
        mend(path, print)
        assert [backup.read_bytes() for backup in tmp_path.glob("backups/*")] == [before]
    first, second = (cell.source for cell in read_notebook(path).cells)
    assert first.split("\n") == [
        "import numpy as np",
        "from course_utils.widgets import controls",
        "from course_lectures.gradient_descent import live",
        "from course_lectures.gradient_descent import draw",
        "x = 1",
    ]
    assert second == "def f(:"


@pytest.mark.parametrize("source", [f"{DRAW}; x = 1", DRAW.replace("draw", "my_own_name")])
def test_an_import_that_cannot_be_mended_is_named_and_left(tmp_path, source):
    path = saved(tmp_path / "01_gradient_descent.ipynb", source)
    with pytest.raises(CourseError, match="imports course_utils.plots.lectures.descent,"):
        mend(path, print)
    assert read_notebook(path).cells[0].source == source


def test_a_figure_that_may_have_changed_does_not_stop_run_all(tmp_path):
    path = saved(tmp_path / "01_gradient_descent.ipynb", DRAW, "draw.gone(x)", "np.draw.sum(x)")
    mend(path, print)
    tags = [cell.metadata.get("tags") for cell in read_notebook(path).cells]
    assert tags == [None, ["raises-exception"], None]
