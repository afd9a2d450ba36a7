"""Recorded frames on a page of the site and in a deck."""

import io
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from PIL import Image

from course_tools.browser import offline_page
from course_tools.build import build
from course_tools.publish import downloads, frames
from course_tools.publish.decks import slides
from course_tools.publish.site import site
from tests.conftest import lecture_writer
from tests.publish.live import SETUP

pytestmark = pytest.mark.slow

FIGURE = """grey(
    0, a=slider("<b>a</b>", 0, 80, 20, 20), b=choice("b", {"none": 0, "some": 100})
).record("a", "b")"""
FILM = 'grey(200, t=player("t", 40, still=40, interval=1))'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    lecture = lecture_writer(folder)(
        ("text", "slide", "# 1. Demo\n\nIn grey."),
        ("code", "setup", SETUP),
        ("code", "slide hide-input", FIGURE),
        ("code", "slide hide-input", FILM),
    )
    for solutions in (False, True):
        build(lecture, solutions)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pooch.os_cache", lambda name: folder / "cache")
        patch.setattr("course_tools.publish.site.additions", lambda wanted: [downloads, frames])
        site([lecture], folder, print, interactive=True)
        slides([lecture], False, folder, print, interactive=True)
    return folder


@pytest.fixture
def served(built):
    handler = partial(SimpleHTTPRequestHandler, directory=built)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("html[data-ready]", state="attached")


def shows(page, number, name):
    picture = page.get_by_alt_text('A "grey" <patch>.').nth(number)
    picture.and_(page.locator(f"[src$='/{name}.webp']")).wait_for(timeout=60_000)


def level(page, number):
    picture = page.get_by_alt_text('A "grey" <patch>.').nth(number)
    picture.evaluate("picture => picture.decode()")
    image = Image.open(io.BytesIO(picture.screenshot())).convert("L")
    return pytest.approx(image.getpixel((image.width // 2, image.height // 2)), abs=3)


@pytest.mark.parametrize(("width", "from_files"), [(390, False), (1280, True)])
def test_on_the_site(built, served, width, from_files):
    top = built.as_uri() if from_files else served
    with offline_page(width) as (page, refused):
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        visit(page, f"{top}/site/notebooks/01_demo.html")
        assert level(page, 0) == 20
        assert level(page, 1) == 200  # the film's start, and not its end
        assert not [address for address in asked if address.endswith(".webp")]
        sizes = "[document.querySelector('article').offsetHeight, document.body.scrollWidth]"
        before = page.evaluate(sizes)

        slider = page.get_by_role("slider", name="<b>a</b>")
        slider.press("ArrowRight")
        page.get_by_role("combobox", name="b").select_option(label="some")
        shows(page, 0, "2-1")
        assert level(page, 0) == 140
        assert slider.get_attribute("aria-valuetext") == "40"
        assert page.locator(".frames-value").first.text_content() == "40"
        page.get_by_role("button", name="Play").click()
        shows(page, 1, "40")
        page.get_by_role("button", name="Play").wait_for(timeout=60_000)
        assert page.evaluate(sizes) == before and before[1] <= width

        assert page.locator(".still:visible").count() == 0
        link = page.locator(".frames a").first.get_attribute("href")
        assert (built / "site" / "notebooks" / link).is_file()
        assert refused == []


@pytest.mark.parametrize("firefox", [False, True], ids=["chromium", "firefox"])
def test_a_slider_leaves_the_clicker_its_keys(served, firefox):
    with offline_page(firefox=firefox) as (page, _):
        visit(page, f"{served}/site/slides/01_demo.html#/1")
        slider = page.get_by_role("slider", name="<b>a</b>")
        slider.press("ArrowRight")  # reached by keyboard
        shows(page, 0, "2-0")
        assert page.evaluate("Reveal.getIndices().h") == 1
        for key, to in [("PageDown", 2), ("ArrowRight", 2), ("ArrowLeft", 0)]:
            value = slider.input_value()
            page.keyboard.press(key)
            assert page.evaluate("Reveal.getIndices().h") == to
            page.evaluate("Reveal.slide(1)")
            assert slider.input_value() == value
            slider.click()


def test_a_missing_frame_is_reported(built, tmp_path):
    folder = shutil.copytree(built / "slides", tmp_path / "slides")
    next(folder.rglob("3-0.webp")).unlink()
    with offline_page() as (page, _):
        visit(page, f"{(folder / '01_demo.html').as_uri()}#/1")
        slider = page.get_by_role("slider", name="<b>a</b>")
        slider.fill("3")
        page.get_by_text("could not be loaded").wait_for(timeout=60_000)
        slider.fill("4")
        shows(page, 0, "4-0")
        assert page.get_by_text("could not be loaded").count() == 0


@pytest.mark.parametrize("size", [(390, 844), (844, 390)])
def test_a_deck_on_a_phone_has_arrows_and_a_way_back(built, size):
    with offline_page(*size) as (page, _):
        for decks, back in [
            ("site/slides", "site/notebooks/01_demo"),
            ("slides", "slides/contents"),
        ]:
            visit(page, (built / decks / "01_demo.html").as_uri())
            for name, to in [("Next", 1), ("Next", 2), ("Previous", 1)]:
                button = page.get_by_role("button", name=name)
                assert button.evaluate("button => button.checkVisibility({ checkOpacity: true })")
                button.click()
                assert page.evaluate("Reveal.getIndices().h") == to
            page.get_by_role("link", name="Back").click()
            page.wait_for_url((built / f"{back}.html").as_uri())
        assert page.get_by_role("link", name="1. Demo").get_attribute("href") == "01_demo.html"
