"""The notebooks that the site offers. tests/hosted runs them, and installs the wheel."""

import base64
import io
import re
import subprocess
import sys
from unittest.mock import Mock

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from PIL import Image

from course_tools.errors import CourseError
from course_tools.execute import execute
from course_tools.files import read_notebook
from course_tools.lectures import find_lectures
from course_tools.publish import downloads
from course_tools.publish.standalone import standalone

RED = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="6"><rect width="4" height="6" fill="red"/></svg>'  # noqa: E501
COLAB = "https://colab.research.google.com/github/some-one/the.course/blob/colab-notebooks"


@pytest.fixture
def written(tmp_path, monkeypatch):
    """written(lectures, repository) gives the folder of downloads, without the wheel."""
    monkeypatch.setattr(downloads, "write_wheel", lambda folder: None)

    def write(lectures, repository):
        server, _, name = repository.partition(".com/")
        monkeypatch.setenv("GITHUB_SERVER_URL", f"{server}.com")
        monkeypatch.setenv("GITHUB_REPOSITORY", name)
        downloads.write(lectures, tmp_path / "site", print)
        return tmp_path / "site/downloads"

    return write


def pictures(text):
    found = re.findall(r"data:image/png;base64,([\w+/=]+)", text)
    return [Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB") for data in found]


@pytest.mark.parametrize("lecture", find_lectures(["07", "14"]), ids=lambda lecture: lecture.name)
def test_a_real_lecture_keeps_its_cells_and_names_no_other_file(lecture):
    notebook, student = standalone(lecture, {}, None), read_notebook(lecture.notebook())
    nbformat.validate(notebook)
    kept = notebook.cells[-len(student.cells) :]
    assert notebook.cells[0].id == "install"
    assert [cell.id for cell in kept] == [cell.id for cell in student.cells]
    text, before = (
        "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for cells in (kept, student.cells)
    )
    assert not re.findall(r"\]\((?!https?:|data:|#)[^)]*\)", text)
    assert len(pictures(text)) == before.count("../figures/")


def test_pictures_go_inside_and_data_is_unpacked_once(saved_lecture, tmp_path, monkeypatch):
    text = "# 1. A\n\n![In [0, 1]](a%20b.svg) <img alt='c' src='a b.svg'> `![d](gone.png)`"
    lecture = saved_lecture(("text", "slide", text), ("code", "", 'open("data/t.csv")'))
    for folder in (lecture.folder, lecture.notebook().parent):
        (folder / "a b.svg").write_text(RED, encoding="utf-8")
        (folder / "data").mkdir()
        (folder / "data/t.csv").write_bytes(b"x\r\n\xff")
    _, files, title, _ = standalone(lecture, {}, None).cells
    assert title.source.endswith("`![d](gone.png)`")
    colours = [(each.getpixel((1, 1)), each.getpixel((8, 1))) for each in pictures(title.source)]
    assert colours == [((255, 0, 0), (255, 255, 255))] * 2

    monkeypatch.chdir(tmp_path)
    table = tmp_path / "data/t.csv"
    exec(files.source, {})
    assert table.read_bytes() == b"x\r\n\xff"
    table.write_bytes(b"mine")
    exec(files.source, {})
    assert table.read_bytes() == b"mine"


def test_a_missing_picture_is_named(saved_lecture):
    with pytest.raises(CourseError, match="gone.png"):
        standalone(saved_lecture(("text", "slide", "# 1. A\n\n![b](gone.png)")), {}, None)


def test_on_github_every_address_leads_to_a_file_that_is_written(small_course, written):
    folder = written(small_course, "https://github.com/some-one/the.course.git")
    install, title, *rest = read_notebook(folder / "01_demo.ipynb").cells
    assert f"[the next]({COLAB}/02_next.ipynb)" in title.source
    assert f'href="{COLAB}/01_demo.ipynb">' in downloads.after(small_course[0], title)
    assert not any(downloads.after(small_course[0], cell) for cell in [install, *rest])
    raw = "https://raw.githubusercontent.com/some-one/the.course/colab-notebooks"
    assert f"{raw}/requirements.txt" in install.source
    wheel = downloads.links(small_course[0])["Download the wheel"].removeprefix("downloads")
    assert (folder / "requirements.txt").read_text(encoding="utf-8") == f"{raw}{wheel}\n"

    written(small_course[:1], "https://github.com/some-one/the.course")
    assert "On to the next." in read_notebook(folder / "01_demo.ipynb").cells[1].source


def test_elsewhere_there_is_no_colab_link_and_the_first_cell_asks_for_the_wheel(
    small_course, written, monkeypatch
):
    folder = written(small_course, "https://example.com/some-one/the.course")
    install, title, *_ = read_notebook(folder / "01_demo.ipynb").cells
    assert "On to the next." in title.source
    assert "Colab" not in downloads.after(small_course[0], title)
    code = TransformerManager().transform_cell(install.source)
    exec(code, {})
    monkeypatch.chdir(folder)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError, match="Download its wheel"):
        exec(code, {})


def test_a_wheel_beside_the_notebook_is_installed(small_course, tmp_path, monkeypatch):
    install = standalone(small_course[0], {}, "https://example.com/requirements.txt").cells[0]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    (tmp_path / "descent_course-1-py3-none-any.whl").touch()
    shell = Mock()
    names = {"get_ipython": lambda: shell}
    exec(TransformerManager().transform_cell(install.source), names)
    shell.run_line_magic.assert_called_once_with(
        "pip", 'install --quiet "ipywidgets!=8.1.9" $wheel'
    )
    assert names["wheel"] == "descent_course-1-py3-none-any.whl"


@pytest.mark.slow
def test_an_instructors_own_lecture_runs_alone(tmp_path):
    course = tmp_path / "course"
    course.mkdir()
    settings = 'lectures = [1]\nrepository = "https://github.com/some-one/the.course"\n'
    (course / "descent.toml").write_text(settings, encoding="utf-8")
    for command in (["new", "trees"], ["site", "16"]):
        subprocess.run([sys.executable, "-m", "course_tools", *command], cwd=course, check=True)
    page = (course / "build/site/notebooks/16_trees.html").read_text(encoding="utf-8")
    assert f"{COLAB}/16_trees.ipynb" in page
    notebook = read_notebook(course / "build/site/downloads/16_trees.ipynb")
    course.rename(tmp_path / "gone")
    notebook.cells.append(nbformat.v4.new_code_cell("summary()"))
    execute(notebook)
    table = notebook.cells[-1].outputs[0].data["text/plain"]
    assert re.findall(r"^.* (\d\d)_\w+.ipynb:", table, re.MULTILINE) == ["01", "16"]
