"""The manual's examples run, and its formula sheet agrees with the lectures."""

import re
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt

from course_checker import cells
from course_checker.lectures import texts
from course_utils import plots
from course_utils.plots.style import alt_text
from tests.formulas.checking import Formula
from tests.formulas.tools import displayed, squeezed

DOCS = Path(__file__).parents[1] / "docs"
LOG_ODDS = r"z = \ln \frac{\hat p}{1 - \hat p}"
SHORT_ANSWERS = {
    "hinge_by_hand": 'cost = 0.5  ### SOLUTION\ncheck("hinge_by_hand", cost)',
    "wide_margin": 'prediction = "b"  ### SOLUTION\ncheck("wide_margin", prediction)',
}


def run_example(page, containing=""):
    """Run a page's Python blocks that hold `containing` as one script, and return its names."""
    blocks = re.findall(r"```python\n(.+?)```", (DOCS / page).read_text("utf-8"), flags=re.DOTALL)
    chosen = [block for block in blocks if containing in block]
    assert chosen
    names = {}
    exec("\n".join(chosen), names)
    return names


def test_every_shared_plot_has_an_example_that_draws(tmp_path, monkeypatch):
    page = (DOCS / "plots.md").read_text("utf-8")
    assert set(re.findall(r"\bplots\.(\w+)\(", page)) == set(plots.__all__)
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    plt.close("all")
    with mpl.rc_context():
        run_example("plots.md")
        figures = [plt.figure(number) for number in plt.get_fignums()]
        plt.close("all")
        for figure in figures:
            figure.draw_without_rendering()
    assert len(figures) == 8 and all(map(alt_text, figures))
    assert (tmp_path / "boundary.png").exists()


def test_the_example_exercise_names_its_mistakes(monkeypatch):
    (cell,) = cells.code_cells((DOCS / "exercises.md").read_text("utf-8"))
    monkeypatch.setattr(cells, "_marked", lambda: {"hinge": cell} | SHORT_ANSWERS)
    exercise, number, choice = run_example("exercises.md")["EXERCISES"]
    assert number.mark(0.5).passed and number.mark(1.5).mistake == "sum_for_mean"
    assert choice.mark("b").passed and choice.mark("a").mistake == "still_falls"
    assert exercise.mark(exercise.also_right[0]).passed
    for mistake in exercise.mistakes:
        assert exercise.mark(*exercise.functions(mistake.versions)).mistake == mistake.name


def test_the_example_scene_moves():
    live = run_example("lectures.md", "Live")["tune_the_wave"]()
    before, live.controls["k"].value = bytes(live.image.value), 3
    assert bytes(live.image.value) != before


def test_the_example_test_of_a_formula_passes(monkeypatch):
    monkeypatch.setattr("tests.formulas.tools.TESTED", {})
    monkeypatch.setattr("tests.formulas.tools.lectures_formula", lambda number: Formula(LOG_ODDS))
    run_example("lectures.md", LOG_ODDS)["test_score_is_log_odds"]()


def test_the_formula_sheet_quotes_the_tested_formulas():
    lectures = {
        number: latex
        for source in texts()
        for number, latex in displayed(source.read_text("utf-8"))
    }
    lines = (DOCS / "formulas.md").read_text("utf-8").splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("|") and "$" in line]
    assert len(rows) > 25
    for _, maths, numbers in rows:
        cited = [lectures[number] for number in numbers.split(", ")]
        for piece in re.findall(r"\$(.+?)\$", maths):
            assert any(squeezed(piece) in latex for latex in cited), (piece, numbers)
