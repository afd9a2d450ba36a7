"""Open a lecture's deck as a presenter does, run it, and inspect its slides."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Frame, Locator, Page
from playwright.sync_api import TimeoutError as BrowserTimeout

from course_tools.browser import Server, jupyter_server, offline_page
from course_tools.enclosures import enclosures, write_files
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.lectures import ROOT, Lecture
from course_tools.presenter import presenters_notebook

IN_VIEW = "section.present > section.present"

_INSPECT = Path(__file__).with_name("inspect_slide.js").read_text(encoding="utf-8")
_STYLED = """() => document.querySelector("#descent-bar")
    && document.querySelector("#rise-custom-css").sheet"""
_WIDGETS_DRAWN = """() => !document.querySelector(".descent-still")
    && [...document.querySelectorAll(".jp-OutputArea-output")]
    .every(output => !output.textContent.startsWith("Loading widget"))
    && [...document.querySelectorAll(".descent-live")]
    .every(live => live.querySelector("img")?.naturalWidth)"""
_PIXELS = """image => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 500, height: 250 });
    canvas.getContext("2d").drawImage(image, 0, 0, 500, 250);
    return canvas.toDataURL();
}"""


@dataclass(frozen=True)
class Slide:
    number: int  # as shown in its corner
    title: str
    problems: list[str]

    def complaints(self) -> list[str]:
        return [f"slide {self.number} ({self.title}) {problem}" for problem in self.problems]


@dataclass(frozen=True)
class Deck:
    page: Page  # JupyterLab
    frame: Frame  # the deck, inside it

    def fill_the_screen(self) -> None:
        self.page.keyboard.press("f")
        self.frame.wait_for_function("innerWidth === top.innerWidth", polling=200)

    def run(self) -> None:
        """Press the deck's run button, and wait for the live figures."""
        self.frame.click("#descent-run")
        button = self.frame.locator("#descent-run:is([data-state=done], [data-state=failed])")
        if button.get_attribute("data-state") == "failed":
            raise CourseError(f"The lecture did not run: {button.inner_text()}")
        self.frame.wait_for_function(_WIDGETS_DRAWN, polling=200)
        self.page.mouse.move(0, 0)

    def slides(self) -> Iterator[Slide]:
        """Show each slide in turn, at its last step."""
        ids = self.frame.eval_on_selector_all("section[id^=slide-]", "all => all.map(s => s.id)")
        for number, slide_id in enumerate(ids, start=1):
            yield Slide(number, **self.frame.evaluate(_INSPECT, slide_id))

    def live_figures(self) -> list[Locator]:
        """The running live figures on the slide in view."""
        return self.frame.locator(f"{IN_VIEW} .descent-live:visible").all()

    def drag_changes_picture(self, figure: Locator, seconds: float = 30) -> bool:
        """Drag the figure's sliders in turn to their far ends, until one changes its picture."""
        image = figure.locator("img.descent-frame").first.element_handle()
        before = image.evaluate_handle(_PIXELS)
        sliders = figure.locator(".noUi-target:visible")
        sliders.first.wait_for()  # they can be drawn after the picture
        for slider in sliders.all():
            handle = slider.locator(".noUi-handle").first
            track, knob = slider.bounding_box(), handle.bounding_box()
            assert track and knob
            on_the_left = knob["x"] < track["x"] + track["width"] / 2
            handle.hover()
            self.page.mouse.down()
            self.page.mouse.move(track["x"] + track["width"] * on_the_left, knob["y"], steps=3)
            self.page.mouse.up()
            with suppress(BrowserTimeout):
                self.frame.wait_for_function(
                    f"([image, before]) => image.complete && ({_PIXELS})(image) !== before",
                    arg=[image, before],
                    polling=200,
                    timeout=seconds * 1000,
                )
                return True
        return False


def open_notebook(page: Page, server: Server, path: str) -> None:
    """Open a notebook in JupyterLab, and wait for its kernel."""
    page.goto(server.url(f"lab/tree/{path}"))
    wait_for_kernel(page)


def wait_for_kernel(page: Page) -> None:
    """The notebook's own indicator says "idle" before it has a kernel. The status bar does not."""
    page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible").wait_for()


def present(page: Page) -> Deck:
    """Open the deck of the notebook in view, with Esc and Alt+R."""
    page.locator(".jp-Notebook:visible .jp-Cell.jp-mod-active").focus()
    page.keyboard.press("Escape")
    page.keyboard.press("Alt+r")
    return deck_in(page)


def deck_in(page: Page) -> Deck:
    """The deck that is opening in this JupyterLab, once it is ready for keys."""
    page.frame_locator("iframe").locator("#descent-run").wait_for()
    frame = page.locator("iframe").element_handle().content_frame()
    assert frame is not None
    frame.wait_for_function(_STYLED, polling=200)
    frame.wait_for_function("document.hasFocus()", polling=200)
    return Deck(page, frame)


@contextmanager
def open_deck(lecture: Lecture, solutions: bool = False) -> Iterator[tuple[Deck, list[str]]]:
    """A copy of the student's or the presenter's deck, filling a screen of 1280x720.

    With it comes the growing list of outside addresses that it asked for and was refused.
    """
    notebook = presenters_notebook(lecture) if solutions else read_notebook(lecture.notebook())
    path = lecture.notebook(solutions).relative_to(lecture.root)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        write_whole(folder / path, notebook_bytes(notebook))
        write_files(folder / path.parent, enclosures(lecture, notebook.cells))
        for style in ("notebooks/rise.css", "notebooks/solutions/rise.css"):
            write_whole(folder / style, (ROOT / style).read_bytes())
        if (figures := lecture.root / "figures").is_dir():
            shutil.copytree(figures, folder / "figures")
        with jupyter_server(folder) as server, offline_page() as (page, refused):
            open_notebook(page, server, path.as_posix())
            deck = present(page)
            deck.fill_the_screen()
            yield deck, refused
