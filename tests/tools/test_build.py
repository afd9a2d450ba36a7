"""Running, regenerating and protecting notebooks."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from course_tools.build import build, build_all
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.png import quantize

pytestmark = pytest.mark.slow

PICTURE = """import base64, io, ipywidgets, PIL.Image
png = io.BytesIO()
PIL.Image.new("RGB", (4, 3), "red").save(png, "PNG")
bundle = ipywidgets.IntSlider()._repr_mimebundle_()
bundle["image/png"] = base64.b64encode(png.getvalue()).decode()
"""
TEXT = ("text", "slide", "Hello")


def test_a_rerun_is_identical_and_holds_no_widget(write_lecture):
    show = 'display(bundle, metadata={"image/png": {"alt": "Red"}}, raw=True)'
    cells = [("code", "", PICTURE + show), ("code", "", "ipywidgets.Button()")]
    lecture = write_lecture(*cells, ("code", "", 'print({"a", "b", "c", "η"})'))
    build(lecture, False)
    assert build(lecture, False, rerun=True) == "unchanged"
    picture, button, _ = read_notebook(lecture.notebook()).cells
    assert set(picture.outputs[0].data) == {"image/png", "text/plain"}
    assert button.outputs == []
    assert b"widget-" not in lecture.notebook().read_bytes()


def test_only_changed_code_is_run_again(write_lecture):
    code = ("code", "", "import uuid; print(uuid.uuid4())")
    lecture = write_lecture(TEXT, code)
    build(lecture, False)
    first = read_notebook(lecture.notebook()).cells[1].outputs
    assert build(lecture, False) == "unchanged"

    build(write_lecture(("text", "slide", "Goodbye"), code), False)
    text, kept = read_notebook(lecture.notebook()).cells
    assert (text.source, kept.outputs) == ("Goodbye", first)

    build(write_lecture(("code", "", "x = 1"), code), False)
    assert read_notebook(lecture.notebook()).cells[1].outputs != first


def test_an_edited_notebook_is_kept_and_a_cleared_one_is_refilled(write_lecture):
    lecture = write_lecture(("code", "", "1 + 1"))
    build(lecture, False)
    path = lecture.notebook()
    built, notebook = path.read_bytes(), read_notebook(path)
    notebook.cells[0].outputs = []
    path.write_bytes(notebook_bytes(notebook))
    build(lecture, False)
    assert path.read_bytes() == built

    notebook.cells[0].source = "my_work = 3"
    for content in (notebook_bytes(notebook), b"<<<<<<< half a merge", b"[]", b"{}"):
        path.write_bytes(content)
        with pytest.raises(CourseError, match="has been edited|not a readable notebook"):
            build(lecture, False, rerun=True)
        assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "`1 / 0` raised ZeroDivisionError"),
        ("import warnings; warnings.warn('old')", "wrote a warning.*old"),
        ("object()", "differs from run to run"),
        (PICTURE + "display(bundle, raw=True)", "without alt text"),
    ],
    ids=["error", "warning", "address", "alt"],
)
def test_a_bad_run_names_the_cell_and_writes_nothing(write_lecture, code, cause):
    lecture = write_lecture(("code", "", "x = 1"), ("code", "", code))
    with pytest.raises(CourseError, match=f"01_demo.md, student version: .*{cause}"):
        build(lecture, False)
    assert not lecture.notebook().exists()


def test_one_broken_source_does_not_stop_another(write_lecture):
    broken, good = write_lecture(("text", "typo", "Hello")), write_lecture(TEXT, name="02_good")
    with pytest.raises(CourseError, match="01_demo.md"):
        build_all([broken, good], False, print)
    assert good.notebook().exists() and good.notebook(solutions=True).exists()


def test_a_palette_shrinks_a_figure_without_visible_change():
    figure, png = Figure(dpi=150), io.BytesIO()
    x = np.linspace(-3, 3, 200)
    ax = figure.subplots()
    ax.imshow(np.tanh(x + x[:, None] ** 2), cmap="RdBu", extent=(-3, 3, -3, 3))
    ax.plot(x, np.sin(x), x, np.cos(x))
    figure.savefig(png)
    small = quantize(png.getvalue())
    before, after = (
        np.asarray(Image.open(f).convert("RGB"), int) for f in (png, io.BytesIO(small))
    )
    assert len(small) < 0.6 * len(png.getvalue())
    assert np.percentile(abs(before - after), 99) <= 5
    assert (after[(before == 255).all(axis=-1)] == 255).all()
