"""`course pdf`: Chromium prints each lecture's slides and its handout."""

import io
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from playwright.sync_api import Page
from pypdf import PdfWriter
from pypdf.generic import NameObject, TextStringObject

from course_tools.browser import offline_page
from course_tools.errors import CourseError
from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.publish.assets import copy_assets
from course_tools.publish.decks import linkable, render_deck, suffix
from course_tools.publish.handouts import render_handout
from course_tools.publish.output import publishing

KINDS: dict[str, Callable[[Lecture, bool, Mapping[str, str]], str]] = {
    "slides": partial(render_deck, printed=True),
    "handout": render_handout,
}


def pdf(
    lectures: Sequence[Lecture], instructor: bool, out: Path, report: Callable[[str], None]
) -> Path:
    """Write the PDFs into their folder under `out`, and return that folder."""
    folder = out / f"pdf{suffix(instructor)}"
    with (
        publishing(folder) as built,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        offline_page() as (page, _),
    ):
        edition.read_cells(lectures[0], instructor)  # which gives a new course its slide style
        copy_assets(Path(scratch, "assets"), lectures[0].root)
        for number, lecture in enumerate(lectures, start=1):
            for kind, render in KINDS.items():
                pages = linkable(lectures, f"-{kind}{suffix(instructor)}.pdf", folder)
                source = Path(scratch, f"{lecture.name}-{kind}.html")
                source.write_text(render(lecture, instructor, pages), encoding="utf-8")
                document = _print(page, source)
                document.write(built / pages[lecture.name])
                count = len(document.pages)
                report(f"[{number}/{len(lectures)}] {pages[lecture.name]}: {count} pages")
    report(f"The PDFs are in {folder}")
    return folder


def _print(page: Page, source: Path) -> PdfWriter:
    page.goto(source.as_uri())
    page.wait_for_selector("html[data-ready]", state="attached")
    if errors := page.locator("mjx-merror").all():
        cause = errors[0].get_attribute("data-mjx-error")
        raise CourseError(f"{source.stem} has a formula that cannot be typeset: {cause}")
    printed = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)
    document = PdfWriter(io.BytesIO(printed), full=True)
    # Chromium makes every link absolute. Those to other lectures must travel with the folder.
    for sheet in document.pages:
        for annotation in sheet.annotations or []:
            action = annotation.get_object().get("/A", {})
            if action.get("/URI", "").startswith("file:"):
                action[NameObject("/URI")] = TextStringObject(action["/URI"].rpartition("/")[2])
    return document
