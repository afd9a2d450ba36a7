"""A student on the built site, under a sub-path, with outside requests blocked."""

import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.answering import LECTURE, exercise, served, write_in
from course_checker.cells import cell_of
from course_tools.browser import offline_page
from course_tools.publish import answering
from course_utils.exercises import EXERCISES
from tests.publish.test_site import serious_findings

pytestmark = pytest.mark.slow
expect.set_options(timeout=180_000)

# Lecture 8 has an exercise of every kind. Frames and decks are slow, and are tested elsewhere.
BUILD = """
import pathlib, sys
from course_tools.lectures import find_lectures
from course_tools.publish import answering, downloads, site

site.additions, site.write_decks = lambda *_: [downloads, answering], lambda *_: None
site.site(find_lectures(["8", "15"]), pathlib.Path(sys.argv[1]), print, interactive=True)
"""
LOUD = '# <img src=x onerror="document.title = 1"> $& é\n'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    subprocess.run([sys.executable, "-c", BUILD, folder], check=True)
    return folder / "site"


@contextmanager
def student(site, width=1280, firefox=False):
    """A page with the lecture open, and the files sent so far."""
    with served(site) as (origin, sent), offline_page(width, 800, firefox) as (page, refused):
        errors = []
        page.context.set_default_timeout(180_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{origin}/course/notebooks/{LECTURE}.html")
        yield page, sent
        assert (errors, refused) == ([], [])


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def says(box, words):
    expect(box).not_to_have_attribute("aria-busy", "true")
    expect(box.locator(".answering-verdict")).to_contain_text(words)


def answer(page, name, code, words):
    write_in(box := exercise(page, name), code)
    press(box, "Check")
    says(box, words)
    return box


def code_in(box):
    return "\n".join(box.locator(".cm-line").all_text_contents())


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download with my answers").first.click()
    assert download.value.suggested_filename == f"{LECTURE}.ipynb"
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


@contextmanager
def new_edition(site, change):
    path = site / answering.FOLDER / f"{LECTURE}.json"
    edition = json.loads(original := path.read_bytes())
    questions = {question["name"]: question for question in edition["questions"]}
    change(questions)
    path.write_text(json.dumps(edition | {"questions": [*questions.values()]}), encoding="utf-8")
    try:
        yield
    finally:
        path.write_bytes(original)


@pytest.mark.parametrize(
    ("browser", "theme", "width"),
    [
        ("chromium", "light", 1280),
        ("chromium", "dark", 375),
        ("firefox", "dark", 1280),
        ("firefox", "light", 375),
    ],
)
def test_an_exercise_of_each_kind_is_solved(site, browser, theme, width):
    with student(site, width, browser == "firefox") as (page, sent):
        page.evaluate("theme => document.body.dataset.theme = theme", theme)
        box = exercise(page, "equal_starting_weights")
        assert not [path for path in sent if path.suffix in (".wasm", ".zip")]

        choice = EXERCISES["equal_starting_weights"]
        result = box.locator("xpath=following::details[contains(@class, 'spoiler')][1]")
        press(box, f"({min(choice.wrong)})")
        says(box, "Not yet right")
        expect(result).not_to_have_attribute("open", "")
        press(box, f"({choice.answer})")
        says(box, "✓ Right")
        expect(result).to_have_attribute("open", "")

        wrong = cell_of("he_weights").solved.replace("(n_out, n_in))", "(n_in, n_out))")
        answer(page, "he_weights", wrong, "In this course each row holds one unit's weights")
        answer(
            page, "best_rate", cell_of("best_rate").student, "still the code that you were given"
        )
        typed = ["he_weights", "variance_by_hand", "dead_share", "best_rate", "init_from_data"]
        for name in [*typed, "leaky_uniform_limit"]:
            box = answer(page, name, cell_of(name).solved, "✓ Right")
        expect(box.locator("math").first).to_be_visible()

        box = exercise(page, "clinic")
        for run, letter in enumerate(EXERCISES["clinic"].answer):
            box.locator("select").nth(run).select_option(letter)
        press(box, "Check")
        says(box, "✓ Right")

        box = exercise(page, "one_layer_at_zero")
        page.locator(".answering textarea").fill("By symmetry.")
        page.get_by_text("When you have written yours").click()
        expect(page.get_by_text("Your argument should:")).to_be_visible()
        for point in box.get_by_role("checkbox").all():
            point.check()
        press(box, "Check")
        says(box, "the argument is whole")

        expect(page.locator(".answering-progress").last).to_contain_text(": 9 of ")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if browser == "chromium":
            assert serious_findings(page) == []


def test_the_keyboard_is_enough_and_a_loop_loses_nothing(site):
    with student(site) as (page, _):
        box = exercise(page, "variance_by_hand")
        write_in(box, "")
        page.keyboard.type("while True:\npass")
        page.keyboard.press("Shift+Enter")
        expect(box.locator("progress")).to_be_visible()
        expect(box.locator(".answering-standing")).to_have_text("Checking…")
        for name in ("Check", "Hint", "Stop"):
            page.keyboard.press("Tab")
            expect(box.get_by_role("button", name=name, exact=True)).to_be_focused()
        page.keyboard.press("Enter")
        says(box, "You stopped the check. Your answer is kept.")
        assert code_in(box) == "while True:\n    pass"

        # The guard cannot see into this call, so only the page's own clock ends it.
        page.clock.install()
        write_in(box, endless := "import itertools\nsum(itertools.count())")
        press(box, "Check")
        expect(box.locator("progress")).to_be_visible()
        expect(box.locator(".answering-standing")).to_have_text("Checking…")
        page.clock.fast_forward(31_000)
        says(box, "still running after 30 seconds")
        assert code_in(box) == endless
        answer(page, "variance_by_hand", "print('<b>bold</b>')\n1 / 0", "<b>bold</b>")
        says(box, "Line 2: 1 / 0")


def test_work_survives_a_reload_a_second_tab_and_a_new_edition(site):
    with student(site) as (page, _):
        solved = LOUD + cell_of("dead_share").solved
        press(answer(page, "dead_share", solved, "✓ Right"), "Hint")
        tab = page.context.new_page()
        tab.goto(page.url)
        write_in(exercise(tab, "warm_cosine"), "from_the_tab = 1")
        tab.locator(".answering textarea").fill("By symmetry.")
        expect(exercise(page, "warm_cosine")).to_contain_text("from_the_tab")

        tab.goto(page.url.replace("/course/", "/another/"))
        assert code_in(exercise(tab, "dead_share")) == cell_of("dead_share").student.strip()
        tab.close()

        page.reload()
        box = exercise(page, "dead_share")
        expect(box).to_contain_text("✓ Right")
        expect(box).to_contain_text("Hint 1 of")
        assert code_in(box) == solved
        given = nbformat.read(site / "downloads" / f"{LECTURE}.ipynb", as_version=4).cells
        pairs = zip(given, downloaded(page), strict=True)
        filled = [source for cell, source in pairs if source != cell.source]
        assert filled == [solved, "from_the_tab = 1", "**Your answer.** By symmetry."]

        def change(questions):
            questions["dead_share"] |= {"cell": "another", "starter": "new = ..."}
            del questions["warm_cosine"]

        with new_edition(site, change):
            page.reload()
            expect(box := exercise(page, "dead_share")).to_contain_text("has changed since")
            assert code_in(box) == solved
            assert downloaded(page)[-2:] == [solved, "from_the_tab = 1"]
            press(box, "Start again")
            expect(box.locator(".cm-content")).to_have_text("new = ...")


def test_hints_end_in_the_solution_unless_it_is_withheld(site):
    with student(site) as (page, sent):
        box = exercise(page, "he_weights")
        for name in ("Hint", "Next hint", "Show the solution"):
            expect(box).not_to_contain_text("np.sqrt(2 / n_in), size")
            press(box, name)
        expect(box).to_contain_text("np.sqrt(2 / n_in), size")
        with new_edition(site, lambda questions: questions["he_weights"].update(solution=None)):
            page.reload()
            expect(box := exercise(page, "he_weights")).to_contain_text("has not been released")
            expect(box).not_to_contain_text("Show the solution")
        assert not [path for path in sent if path.suffix == ".wasm"]

        page.goto(page.url.replace(LECTURE, "15_pytorch"))
        expect(box := exercise(page, "train_epoch")).to_contain_text("needs torch")
        link = urlsplit(box.get_by_role("link").get_attribute("href")).path
        assert (site / link.removeprefix("/course/")).is_file()


def test_a_full_store_and_a_failed_download_are_said_and_lose_nothing(site):
    with student(site) as (page, _):
        page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
        solved = cell_of("dead_share").solved
        (wasm,) = site.rglob("*.wasm")
        away = wasm.rename(wasm.with_name("away"))
        try:
            box = answer(page, "dead_share", solved, "Python could not be loaded")
        finally:
            away.rename(wasm)
        expect(page.get_by_role("alert").filter(has_text="not saving")).to_be_visible()
        press(box, "Check")
        says(box, "✓ Right")
        assert solved in downloaded(page)
