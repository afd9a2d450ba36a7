"""The PDFs, as a PDF reader finds them."""

import pytest
from pypdf import PdfReader

from course_tools.browser import offline_page
from course_tools.errors import CourseError
from course_tools.lectures import ROOT, find_lectures
from course_tools.publish.assets import copy_assets
from course_tools.publish.decks import slides
from course_tools.publish.handouts import render_handout
from course_tools.publish.pdf import pdf
from tests.publish.live import live_count

pytestmark = pytest.mark.slow

TOO_WIDE = """() => [...document.querySelectorAll("pre, img, table, mjx-math, mjx-labels")]
    .filter(box => box.getBoundingClientRect().right > document.body.offsetWidth + 1
        || box.matches("pre") && box.scrollWidth > box.clientWidth)
    .map(box => box.alt ?? box.closest(".jp-Cell").textContent.trim().slice(0, 80))"""


def read(path):
    reader = PdfReader(path)
    return reader, "\n".join(page.extract_text() for page in reader.pages)


def links(reader):
    actions = [a.get_object().get("/A", {}) for p in reader.pages for a in p.annotations or []]
    return {action["/URI"] for action in actions if "/URI" in action}


def test_every_students_pdf(course, tmp_path):
    folder = pdf(find_lectures(), False, tmp_path, print)
    for lecture in course:
        for kind, size in ("slides", (960, 540)), ("handout", (595, 842)):
            reader, text = read(folder / f"{lecture.name}-{kind}.pdf")
            assert reader.pages[0].mediabox[2:] == pytest.approx(size, abs=1.5)
            assert kind == "handout" or len(reader.pages) == lecture.slide_count()
            assert lecture.found(text) == set(), lecture.name
            assert text.count("A still picture of") == live_count(lecture.cells(kind == "slides"))
            unspaced = "".join(text.split())
            assert all(f"({tag})" in unspaced for tag in lecture.tags(on_slides=kind == "slides"))
            assert all((folder / link).is_file() for link in links(reader) if "http" not in link)


def test_an_instructors_pdfs_have_what_students_lack(course, tmp_path):
    (lecture,) = (lecture for lecture in course if lecture.name.startswith("04"))
    folder = pdf(find_lectures(["04"]), True, tmp_path, print)
    for kind in ("slides", "handout"):
        reader, text = read(folder / f"{lecture.name}-{kind}-instructor.pdf")
        assert lecture.found(text) == {"notes", "exercise"}
        assert text.count("s copy") >= len(reader.pages)
        assert ("your answer here" in text) == (kind == "slides")


def test_a_note_is_printed_at_full_size_however_long(saved_lecture, tmp_path):
    lecture = saved_lecture(
        ("text", "slide", "# 1. Demo"),
        ("text", "notes", "1 min. " + "usual " * 60),
        ("text", "slide", "## Long"),
        ("text", "notes", "lengthy " * 200),
    )
    points = {}

    def measure(text, page_matrix, text_matrix, font, size):
        points.update(dict.fromkeys(text.split(), size * page_matrix[0] * text_matrix[0]))

    reader, text = read(pdf([lecture], True, tmp_path, print) / "01_demo-slides-instructor.pdf")
    for page in reader.pages:
        page.extract_text(visitor_text=measure)
    assert points["lengthy"] == points["usual"] == pytest.approx(16.5, abs=0.1)
    assert text.count("lengthy") == 200
    usual, longer = (page.mediabox.height for page in reader.pages)
    assert usual == 720 < longer


def test_nothing_in_a_handout_crosses_the_margin(tmp_path):
    copy_assets(tmp_path / "assets", ROOT)
    with offline_page() as (page, refused):
        for lecture in find_lectures():
            path = tmp_path / f"{lecture.name}.html"
            path.write_text(render_handout(lecture, True, {}), encoding="utf-8")
            page.goto(path.as_uri())
            page.wait_for_selector("html[data-ready]", state="attached")
            assert page.evaluate(TOO_WIDE) == [], lecture.name
        page.evaluate("document.querySelector('pre').style.width = '200mm'")
        assert len(page.evaluate(TOO_WIDE)) == 1
        assert refused == []


def test_links_are_relative_and_a_bad_formula_is_refused(small_course, saved_lecture, tmp_path):
    folder = pdf(small_course, False, tmp_path / "mes cours d'été", print)
    assert links(PdfReader(folder / "01_demo-handout.pdf")) == {"02_next-handout.pdf"}
    broken = saved_lecture(("text", "slide", "# 3. Slip\n\n$\\thetta$"), name="03_slip")
    with pytest.raises(CourseError, match=r"03_slip.*\\thetta"):
        pdf([broken], False, tmp_path, print)


@pytest.mark.parametrize("publish", [slides, pdf])
def test_a_folder_with_nothing_but_settings_can_be_published(publish, tmp_path):
    (tmp_path / "descent.toml").write_text('title = "Slopes"\nlectures = [1]', encoding="utf-8")
    first = min(publish(find_lectures(root=tmp_path), False, tmp_path, print).glob("01_*"))
    assert "Slopes" in (read(first)[1] if publish is pdf else first.read_text(encoding="utf-8"))
