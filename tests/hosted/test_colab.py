"""The downloaded notebooks, among the packages that Colab has.

Colab's own page cannot be run here. Notebook 6, which it has too, shows its ipywidgets.
"""

import secrets
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest
from nbformat import v4
from playwright.sync_api import expect

from course_checker.extras import required_by
from course_tools.browser import offline_page
from course_tools.files import notebook_bytes
from course_tools.lectures import find_lectures
from course_tools.publish.standalone import standalone
from course_tools.publish.wheel import wheel_name, write_wheel
from course_tools.source import METADATA

pytestmark = [pytest.mark.slow, pytest.mark.hosted]

# This fails on an error, a warning, a false claim, or a solution that is not marked right.
RUN_SOLVED = """
import sys
from course_tools.enclosures import enclosures
from course_tools.execute import execute
from course_tools.lectures import find_lectures
from course_tools.source import read_source

(lecture,) = find_lectures(sys.argv[1:])
notebook = read_source(lecture, solutions=True)
execute(notebook, enclosures(lecture, notebook.cells), solutions=True)
"""
FIGURES = (
    "from course_lectures.optimizers.live import race_in_the_valley\nrace_in_the_valley()",
    "from course_lectures.multilayer_perceptron.playground import playground\nplayground()",
)


@pytest.fixture(scope="module")
def colab(environment, tmp_path_factory):
    """After a notebook has arrived alone and been run. `.before` has the packages until then."""
    environment.install("-r", Path(__file__).with_name("colab.txt"))
    environment.before = environment.run("pip", "freeze").split()
    branch = tmp_path_factory.mktemp("branch")
    write_wheel(branch)
    handler = partial(SimpleHTTPRequestHandler, directory=branch)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        (branch / "list.txt").write_text(f"{address}/{quote(wheel_name())}", encoding="utf-8")
        notebook = standalone(find_lectures(["14"])[0], {}, f"{address}/list.txt")
        (environment.folder / "alone.ipynb").write_bytes(notebook_bytes(notebook))
        try:
            environment.run("jupyter", "execute", "alone.ipynb")
        finally:
            server.shutdown()
    return environment


def test_the_first_cell_installs_the_course_and_replaces_nothing(colab):
    after = colab.run("pip", "freeze").split()
    assert "descent-course" in after and set(colab.before) < set(after)
    assert "No broken requirements" in colab.run("pip", "check")


@pytest.mark.parametrize(
    "number", [each.name[:2] for each in find_lectures() if not required_by(each.source)]
)
def test_the_lecture_runs_solved(colab, number):
    colab.run("python", "-c", RUN_SOLVED, number)


def test_a_table_in_a_code_page_is_read_with_no_warning(colab):
    rows = "".join(f"{['Adélie', 'Gentoo'][i % 2]};{i * i % 17}\n" for i in range(30))
    (colab.folder / "t.csv").write_bytes(f"kind;mass\n{rows}".encode("cp1252"))
    read = "import requests; from course_utils.datasets import read_table as r; r('t.csv', 'kind')"
    assert "'Adélie' (15)" in colab.run("python", "-W", "error::Warning:requests", "-c", read)


def test_live_figures_follow_their_controls_and_play(colab):
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, FIGURES)), metadata=METADATA)
    (colab.folder / "live.ipynb").write_bytes(notebook_bytes(notebook))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex(16)
    options = ("--allow-root", "--no-browser", "--ip=127.0.0.1", f"--port={port}")
    colab.variables |= {"JUPYTER_TOKEN": token, "HOME": str(colab.folder)}
    with (
        colab.serving("jupyter-notebook", *options, ready="is running at"),
        offline_page(1366, 900) as (page, _),
    ):
        page.goto(f"http://127.0.0.1:{port}/notebooks/live.ipynb?token={token}")
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
        # The page first asks for old widgets, and the answer would wipe new ones. Queue behind it.
        page.evaluate("Jupyter.notebook.kernel.widget_manager._loadFromKernel()")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        race, playground = (page.locator(".descent-live").nth(i) for i in range(2))

        expect(playground).to_be_visible()
        frame = race.locator(".widget-readout").first
        expect(frame).to_have_text("0")
        opening = race.locator("img").get_attribute("src")
        race.locator(".widget-play:visible .fa-play").click()
        expect(frame).not_to_have_text("0")
        expect(race.locator("img")).not_to_have_attribute("src", opening)
        expect(race.locator(".widget-play:visible .mod-active")).to_have_count(0)  # at its end

        opening = playground.locator("img").get_attribute("src")
        batch = playground.locator(".widget-dropdown", has_text="batch").locator("select")
        batch.select_option(label="all")
        expect(playground.locator("img")).not_to_have_attribute("src", opening)
        playground.get_by_role("button", name="Code").click()
        expect(playground.locator(".descent-code")).to_be_visible()
        assert batch.evaluate("menu => menu.selectedOptions[0]?.text") == "all"
        playground.locator(".widget-play:visible .fa-play").click()
        expect(playground.locator(".descent-code")).to_be_hidden()
        assert page.locator(".output_stderr, .output_error").count() == 0
