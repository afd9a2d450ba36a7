"""The website in a real browser, from files, with outside requests blocked."""

import re
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from course_checker.result import Result, Status
from course_tools.browser import offline_page
from course_tools.errors import CourseError
from course_tools.lectures import ROOT
from course_tools.publish.site import site

pytestmark = pytest.mark.slow

# axe-core is slow, so it reads a page or two of each kind.
AUDITED = ("index", "docs/", "api/index", "api/models", "notebooks/00", "notebooks/07")
PROBLEMS = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll("mjx-container, code, pre, dl.py").forEach(element => element.remove());
    const right = element => element.getBoundingClientRect().right;
    const isCut = element => right(element) > right(document.querySelector("article")) + 4
        && !element.closest(".more-right");
    return [
        ...document.documentElement.scrollWidth > innerWidth ? ["is wider than the screen"] : [],
        ...prose.textContent.match(/(\\$|\\\\[a-zA-Z(\\[]).{0,40}/g) ?? [],
        ...all("mjx-merror").map(error => error.dataset.mjxError),
        ...all("article :is(table, pre, mjx-container, img)").filter(isCut)
            .map(e => e.outerHTML.slice(0, 99)),
        ...all("article :is(p, .cell_output) img").filter(e => !e.matches(":has(+ .enlarge)"))
            .map(image => `cannot be enlarged: ${image.alt}`),
        ...all("img").filter(image => !image.naturalWidth || !(image.alt || image.role))
            .map(image => image.src),
    ];
}"""
LOCAL_LINKS = """() => [...document.links].filter(link => link.protocol === "file:")
    .map(link => link.href.replace(/#$/, ""))"""
ANCHORS = """() => [...document.querySelectorAll("[id]")].map(e => `${location.href}#${e.id}`)"""

# axe cannot judge text on a gradient, nor formulas. Only a figure may keep its white paper.
LIGHT_PATCHES = """() => [...document.querySelectorAll("article :not(img, mjx-math *)")]
    .filter(element => /rgb\\(2\\d\\d, 2\\d\\d, 2\\d\\d/.test(getComputedStyle(element).background))
    .map(element => element.outerHTML.slice(0, 99))"""


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("html[data-ready]", state="attached")


def search(page, folder, words, every=False):
    """The addresses that are found, best first."""
    visit(page, f"{(folder / 'search.html').as_uri()}?{urlencode({'q': words})}")
    while every and page.is_visible("#more"):
        page.click("#more")
    return page.eval_on_selector_all("#results a", "all => all.map(a => a.getAttribute('href'))")


def serious_findings(page, only=None):
    # A formula's glyphs are hidden from assistive technology, and are most of a page's nodes.
    options = {"resultTypes": ["violations"], "preload": False}  # preloading fails on files
    options |= {"runOnly": [only]} if only else {}
    results = Axe().run(page, {"exclude": [["mjx-math"]]}, options)
    return [
        f"{finding['id']}: {node['html'][:150]}"
        for finding in results.response["violations"]
        for node in finding["nodes"]
        if finding["impact"] in ("serious", "critical")
    ]


def test_the_whole_site(course, tmp_path):
    subprocess.run([sys.executable, "-m", "course_tools", "site"], cwd=tmp_path, check=True)
    folder = tmp_path / "build" / "site"
    check_every_page(course, folder)
    with offline_page(390, 700) as (page, _):
        for check in (check_the_search, check_a_phone, check_both_themes):
            check(page, folder)


def check_every_page(course, folder):
    complaints, links = [], set()
    files = {path.as_uri() for path in folder.rglob("*")}
    lectures = {lecture.name: lecture for lecture in course}
    pages = [path for path in sorted(folder.rglob("*.html")) if path.parent.name != "slides"]
    names = {path.relative_to(folder).with_suffix("").as_posix(): path for path in pages}
    assert {f"docs/{page.stem}" for page in (ROOT / "docs").glob("*.md")} <= names.keys()
    assert {f"notebooks/{s}{name}" for name in lectures for s in ("", "solutions/")} <= names.keys()

    with offline_page(375, 700) as (page, refused):
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("requestfailed", lambda request: complaints.append(request.url))
        for name, path in names.items():
            visit(page, path.as_uri())
            found = page.evaluate(PROBLEMS)
            links |= set(page.evaluate(LOCAL_LINKS))
            files |= set(page.evaluate(ANCHORS))
            if name.startswith(AUDITED):
                found += serious_findings(page)
            complaints += [f"{name}: {problem}" for problem in found]
            if lecture := lectures.get(path.stem):
                private = lecture.found(page.text_content("article"))
                assert private == ({"exercise"} if "solutions" in name else set()), name
                assert page.locator(".still").count() == lecture.live_figures("solutions" in name)
                numbers = page.locator("mlabeledtr > mtd:first-child").all_text_contents()
                assert numbers == [f"({tag})" for tag in lecture.tags(solved="solutions" in name)]
                alts = page.evaluate("[...document.images].map(image => image.alt)")
                assert set(alts) >= set(lecture.alts()), name

        page.set_viewport_size({"width": 1400, "height": 900})
        for name in ("index", "notebooks/solutions/04_logistic_regression"):
            visit(page, names[name].as_uri())
            complaints += [f"{name}, wide: {problem}" for problem in serious_findings(page)]
        page.fill("input[name=q]", "sigmoid")
        page.keyboard.press("Enter")
        page.wait_for_selector("#results a")
        results = page.evaluate("descent.index.map(entry => entry.address)")
        links |= {f"{folder.as_uri()}/{address}" for address in results}
        assert not [address for address in results if "solutions/" in address]
        complaints += [f"dead link: {link}" for link in sorted(links - files)]

        page.evaluate("document.querySelector('article').append(new Image(9, 9))")
        assert page.evaluate(PROBLEMS) and "image-alt" in str(serious_findings(page))
        assert refused == []
    assert not complaints, "\n".join(complaints)


def check_the_search(page, folder):
    for words, best in {
        "Nesterov": "notebooks/03_optimizers.html#nesterov-accelerated-gradient",
        "minibatch": "notebooks/02_stochastic_gradient_descent.html#mini-batches",
        "MLPClassifier": "api/models.html#course_utils.models.MLPClassifier",
        "(7.22)": "notebooks/07_backpropagation.html#formula-7-22",
    }.items():
        assert search(page, folder, words)[0] == best
        page.wait_for_function("!document.querySelector('.excerpt .math:not(:has(mjx-container))')")
        assert page.evaluate(PROBLEMS) == []
    assert page.locator(".excerpt mjx-container").count() and not serious_findings(page)
    page.locator("#results a").first.click()
    page.wait_for_url("**/07_*")
    page.wait_for_selector("html[data-ready]", state="attached")
    expect(page.locator("#formula-7-22 + div")).to_be_in_viewport(timeout=120_000)

    for british, american in (("regularisation", "regularization"), ("neighbours", "neighbors")):
        found = search(page, folder, american, every=True)
        assert found == search(page, folder, british, every=True)
        in_prose = re.compile(rf"^<p>[^<]* {british}\b", re.MULTILINE)
        holding = [
            p for p in folder.glob("notebooks/*.html") if in_prose.search(p.read_text("utf-8"))
        ]
        pages = {folder / address.partition("#")[0] for address in found}
        assert holding and pages >= set(holding)

    assert search(page, folder, "<img src=x> zzzz") == []
    assert "“<img src=x> zzzz”" in page.text_content("#found")


def check_a_phone(page, folder):
    visit(page, (folder / "notebooks/07_backpropagation.html").as_uri())
    table = page.locator(".table-wrapper", has_text="Finite differences").first
    sign = "box => getComputedStyle(box, '::before').visibility"
    assert table.evaluate(sign) == "visible"
    table.evaluate("box => box.scrollTo(9999, 0)")
    expect(table).not_to_have_class(re.compile("more-right"), timeout=120_000)
    assert table.evaluate(sign) == "hidden"

    diagram = page.locator("article p:has(> img)").first
    diagram.get_by_role("button", name="Enlarge").press("Enter")
    large = page.locator("dialog img")
    large.evaluate("image => image.decode()")
    assert large.bounding_box()["width"] > 2 * diagram.bounding_box()["width"]
    page.keyboard.press("Escape")
    large.wait_for(state="detached")


def check_both_themes(page, folder):
    """The light theme is audited with every page. Here are the dark one and the button."""
    page.emulate_media(color_scheme="dark")
    verdicts = "".join(Result(status, "Some `advice`.")._repr_html_() for status in Status)
    paper = "getComputedStyle(document.body).backgroundColor"
    for name in ("index", "notebooks/07_backpropagation", "api/losses", "search"):
        visit(page, f"{(folder / name).as_uri()}.html?q=sigmoid")
        page.eval_on_selector_all("details", "all => all.forEach(fold => fold.open = true)")
        page.locator("article").evaluate(
            "(e, html) => e.insertAdjacentHTML('beforeend', html)", verdicts
        )
        assert page.evaluate(paper) == "rgb(17, 24, 31)"
        assert page.evaluate(LIGHT_PATCHES) == []
        assert serious_findings(page, only="color-contrast") == []
    page.locator(".theme-toggle:visible").click()
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    assert serious_findings(page, only="color-contrast") == []


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::PendingDeprecationWarning")
def test_docs_pages_held_back_lectures_and_warnings(small_course, tmp_path):
    docs = small_course[0].root / "docs"
    docs.mkdir()
    (docs / "formulas.md").write_text("# Formulas\n\n## The cost\n\n$J$", encoding="utf-8")
    (docs / "new.md").write_text(
        "# New\n\n[a](formulas.md#the-cost) [b](../notebooks/01_demo.ipynb) [c](../Makefile)\n\n"
        "```math\nx^2\n```",
        encoding="utf-8",
    )
    folder = site(small_course, tmp_path, print)
    assert (folder / "notebooks/solutions/02_next.html").exists()
    site(small_course[:1], tmp_path, print)
    assert not list(folder.rglob("02_next*"))

    texts = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8", errors="replace")
        for path in folder.rglob("*.*")
    }

    def holding(word):
        return [name for name, text in texts.items() if word.lower() in text.lower()]

    assert holding("WHISPER") == holding("CLAIMED") == holding("02_next") == []
    assert holding("ANSWERED") == holding("EXPLAINED") == ["notebooks/solutions/01_demo.html"]
    for part in ('href="formulas.html#the-cost"', 'href="../notebooks/01_demo.html"', r"\[x^2"):
        assert part in texts["docs/new.html"]

    (docs / "new.md").write_text("# New\n\n[a](missing.md)", encoding="utf-8")
    with pytest.raises(CourseError, match=r"^docs.new.md:3: .*missing.*$"):
        site(small_course[:1], tmp_path, print)
    assert (folder / "docs/new.html").read_text(encoding="utf-8") == texts["docs/new.html"]
