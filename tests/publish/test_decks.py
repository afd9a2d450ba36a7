"""The decks in a real browser, from files, with outside requests blocked."""

import io

import numpy as np
import pytest
from PIL import Image

from course_tools.browser import offline_page
from course_tools.lectures import ROOT, find_lectures
from course_tools.publish.decks import slides
from tests.publish.live import live_count

pytestmark = pytest.mark.slow

# The live slides' own inspection, and also: no slide needed scaling down.
INSPECT = (ROOT / "course_tools" / "inspect_slide.js").read_text(encoding="utf-8")
INSPECT_ALL = f"""async () => {{
    const inspect = {INSPECT};
    Reveal.configure({{ fragments: false }});
    const found = [];
    for (const [index, slide] of Reveal.getSlides().entries()) {{
        Reveal.slide(index, 0);
        const {{ title, problems }} = await inspect(slide.id);
        if (slide.firstElementChild.style.scale) problems.push("was scaled down");
        found.push(...problems.map(problem => `slide ${{index + 1}} (${{title}}) ${{problem}}`));
    }}
    return found;
}}"""


def open_deck(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector("html[data-ready]", state="attached")


@pytest.mark.parametrize("instructor", [False, True], ids=["student", "instructor"])
def test_every_deck(course, instructor, tmp_path):
    folder = slides(find_lectures(), instructor, tmp_path, print)
    complaints, private = [], set()
    with offline_page() as (page, refused):
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("requestfailed", lambda request: complaints.append(request.url))
        for lecture, path in zip(course, sorted(folder.glob("[0-9]*.html")), strict=True):
            open_deck(page, path)
            complaints += [f"{path.name}: {found}" for found in page.evaluate(INSPECT_ALL)]
            assert page.evaluate("Reveal.getTotalSlides()") == lecture.slide_count()
            found = lecture.found(page.text_content("body"))
            assert found - {"exercise"} == ({"notes"} if instructor else set()), path.name
            private |= found  # some lectures have no code exercise on a slide
            assert page.locator(".still").count() == live_count(lecture.cells(on_slides=True))
            numbers = page.locator("mlabeledtr > mtd:first-child").all_text_contents()
            assert numbers == [f"({tag})" for tag in lecture.tags(on_slides=True)]
            alts = page.evaluate("[...document.images].map(image => image.alt)")
            assert instructor or set(alts) >= set(lecture.alts(on_slides=True))
            links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
            assert all((folder / link).is_file() for link in links if "://" not in link)
        assert refused == []
    assert ("exercise" in private) == instructor
    assert not complaints, "\n".join(complaints)


def test_fragments_speaker_view_and_a_planted_overflow(saved_lecture, tmp_path):
    lecture = saved_lecture(
        ("text", "slide", "# 1. Demo"),
        ("text", "fragment", "Later"),
        ("text", "notes", "1 min. WHISPERED"),
        ("text", "slide", "## Vote"),
        ("code", "exercise", "choice = 'ANSWERED'  ### SOLUTION"),
        ("text", "slide", "## Long\n\n" + "A line.\n\n" * 30),
    )
    with offline_page() as (page, _):
        open_deck(page, slides([lecture], True, tmp_path, print) / "01_demo-instructor.html")
        later = page.locator("p", has_text="Later")
        assert later.is_hidden() and page.locator("p", has_text="WHISPERED").is_hidden()
        page.keyboard.press("Space")
        later.wait_for(timeout=60_000)
        with page.expect_popup() as popup:
            page.keyboard.press("s")
        popup.value.get_by_text("WHISPERED").wait_for(timeout=60_000)
        popup.value.close()
        for shown, hidden in [("your answer", "ANSWERED"), ("ANSWERED", "your answer")]:
            page.keyboard.press("Space")
            page.locator("pre", has_text=shown).wait_for(timeout=60_000)
            assert page.locator("pre", has_text=hidden).is_hidden()
        assert page.evaluate(INSPECT_ALL) == ["slide 3 (Long) was scaled down"]


def test_a_deck_with_frames_fits_and_they_match_the_lectures_own_figure(tmp_path, monkeypatch):
    """The capstone gives its figure a network that it has trained, on a slide that is full."""
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    folder = slides(find_lectures(["11"]), False, tmp_path, print, interactive=True)
    with offline_page() as (page, _):
        open_deck(page, folder / "11_capstone.html")
        assert page.evaluate(INSPECT_ALL) == []
        slide = page.locator("section > section:has(.frames-controls)")
        page.evaluate(f"Reveal.slide({slide.get_attribute('id').split('-')[1]})")

        def picture():
            slide.locator("img").evaluate("picture => picture.decode()")
            shot = Image.open(io.BytesIO(slide.locator("img").screenshot()))
            return np.asarray(shot.convert("L"), float)

        still, changed = picture(), []
        for position in ("1", "0"):
            slide.get_by_role("slider", name="noise").fill(position)
            slide.get_by_role("slider", name="noise").blur()  # its outline touches the picture
            slide.locator(f"img[src$='/{position}-1.webp']").wait_for(timeout=60_000)
            changed.append(bool(np.any(np.abs(picture() - still) > 100)))
        assert changed == [True, False]
