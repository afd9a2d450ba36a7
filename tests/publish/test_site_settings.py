"""The website of an instructor's own course, and of some lectures only."""

import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from course_tools.lectures import ROOT, find_lectures
from course_tools.publish.manual import write_manual

TITLE = "Nets <b>&amp; *data* $1 $2 [a](b) ```"
NAME = "Computing <script>alert(1)</script>"
SETTINGS = f"""
title = '{TITLE}'
name = '{NAME}'
logo = "our #1 logo.svg"
repository = "https://example.org/nets"
lectures = [1, 3, 7]
solutions = [3]
"""
TREES = """---
jupytext:
  text_representation:
    format_name: myst
---

+++ {"tags": ["slide"]}

# 7. Trees

A tree splits. $$a = b \\tag{7.1}$$

+++ {"tags": ["solution"]}

WITHHELD
"""


def rows(page):
    return [row for row in page.read_text("utf-8").splitlines() if re.search(r"\d(</a>)? \|$", row)]


def cited(row):
    return re.findall(r"(\d+)(?:\.\d+)?(?=</a>|,| \|$)", row.rpartition(" | ")[2])


def test_the_formula_sheet_and_glossary_hold_only_the_published_lectures(tmp_path):
    write_manual(find_lectures(["00", "01", "02"]), tmp_path)
    for name in ("formulas.md", "glossary.md"):
        wanted = [row for row in rows(ROOT / "docs" / name) if {"0", "1", "2"} & {*cited(row)}]
        kept = rows(tmp_path / name)
        assert [row.split(" | ")[0] for row in kept] == [row.split(" | ")[0] for row in wanted]
        assert {number for row in kept for number in cited(row)} == {"0", "1", "2"}
    sheet = (tmp_path / "formulas.md").read_text("utf-8")
    assert re.findall(r"^## (\d+)", sheet, re.MULTILINE) == ["0", "1", "2"]


@pytest.mark.slow
def test_the_site_follows_the_settings(tmp_path):
    files = {
        "descent.toml": SETTINGS,
        "our #1 logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"><!-- OURS --></svg>',
        "course_lectures/trees/07_trees.md": TREES,
        "docs/syllabus.md": "# Syllabus\n\nSee [the formulas](formulas.md).",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "course_tools", "site"], cwd=tmp_path, check=True)
    site = tmp_path / "build" / "site"
    pages = {
        path.relative_to(site).with_suffix("").as_posix(): BeautifulSoup(
            path.read_text("utf-8"), "html.parser"
        )
        for path in site.rglob("*.html")
        if path.parent.name != "slides"
    }

    assert {name for name in pages if name.startswith("notebooks/")} == {
        "notebooks/01_gradient_descent",
        "notebooks/03_optimizers",
        "notebooks/07_trees",
        "notebooks/solutions/03_optimizers",
        "notebooks/solutions/index",
    }
    assert {"docs/students", "docs/syllabus"} <= pages.keys()
    installing = pages["docs/students"].select_one("#install").text
    assert "init my-course --from course.zip" in installing and "make lab" not in installing
    assert not {"docs/architecture", "docs/grading", "docs/lectures"} & pages.keys()
    for name, page in pages.items():
        assert page.title.text.endswith(TITLE), name
        assert [page.select_one(each).text for each in (".brand", ".colophon span")] == [
            TITLE,
            NAME,
        ]
        assert "WITHHELD" not in page.text
        addresses = [tag.get("href") or tag["src"] for tag in page.select("a[href], img[src]")]
        assert "https://example.org/nets" in addresses
        for address in map(urlsplit, addresses):
            assert address.scheme or ((site / name).parent / unquote(address.path)).exists(), name

    front = pages["index"]
    assert front.h1.text.startswith(TITLE) and front.select_one(".hero .name").text == TITLE
    assert "OURS" in (site / front.select_one("img.logo")["src"]).read_text("utf-8")
    assert front.select_one(".ways a[download]")["href"].endswith("01_gradient_descent.ipynb")
    assert "mse_gradient" not in front.text  # whose solution is withheld
    # Their lecture 7 is not ours, though both have a formula 7.1.
    assert "Nesterov" in pages["docs/formulas"].text
    assert not pages["docs/formulas"].select("article a[href*='07_']")
    assert "Backward pass" not in pages["docs/glossary"].text
