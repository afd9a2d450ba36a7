"""The pages of docs/ on the website: their order, and what they say of unpublished lectures."""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_tools.lectures import ROOT, Lecture, find_lectures, is_own_course
from course_tools.publish import edition
from course_tools.publish.assets import TEMPLATES
from course_tools.publish.numbering import TAG, formula_id

# The sidebar, after the lectures. An instructor's own course has only the first two groups.
ORDER = {
    "Studying": ("browser", "students", "practice"),
    "Reference": ("formulas", "glossary", "library", "plots", "tables"),
    "Teaching": ("instructors", "own-course", "publishing", "hub", "grading", "homework"),
    "Contributing": (
        "lectures",
        "exercises",
        "problems",
        "derivations",
        "architecture",
        "performance",
    ),
}
# A row of the formula sheet or the glossary. It ends with the numbers of formulas or lectures.
_ROW = re.compile(r"^(\|.*\| )([\d.]+(?:, [\d.]+)*) \|\n", re.MULTILINE)
_INSTALLING = re.compile(r"^## (Install|Without make)\n(?:(?!## ).*\n)*", re.MULTILINE)
_EMPTY_TABLE = re.compile(r"^(## .*\n+)?\|.*\n\|[-:|]+\n(?!\|)", re.MULTILINE)


def write_manual(lectures: Sequence[Lecture], folder: Path) -> dict[str, list[str]]:
    """Put the pages into `folder`, and return their names under the sidebar's headings."""
    root = lectures[0].root
    if is_own_course(root):
        wanted = (*ORDER["Studying"], *ORDER["Reference"])
        for_others = [page.name for page in ROOT.glob("docs/*.md") if page.stem not in wanted]
        ours = {lecture.name for lecture in find_lectures(root=ROOT)}
        _copy(ROOT / "docs", folder, [each for each in lectures if each.name in ours], for_others)
        _install_from_a_release(folder / "students.md")
    _copy(root / "docs", folder, lectures)

    names = {page.relative_to(folder).with_suffix("").as_posix() for page in folder.rglob("*.md")}
    headings = {**ORDER, "More": sorted(names.difference(*ORDER.values()))}
    return {
        heading: [f"docs/{name}" for name in pages if name in names]
        for heading, pages in headings.items()
    }


def _copy(docs: Path, folder: Path, lectures: Sequence[Lecture], but: Sequence[str] = ()) -> None:
    if docs.is_dir():
        ignored = shutil.ignore_patterns(".*", "*.py", *but)
        shutil.copytree(docs, folder, ignore=ignored, dirs_exist_ok=True)
    for page in (docs / "formulas.md", docs / "glossary.md"):
        if page.is_file():
            text = _cited_only(page.read_text("utf-8-sig"), _addresses(lectures))
            (folder / page.name).write_text(text, "utf-8")


def _install_from_a_release(page: Path) -> None:
    """Our own steps would give an instructor's students our course, with all its solutions."""
    steps = TEMPLATES.get_template("install.md").render()
    text = _INSTALLING.sub(
        lambda part: f"{steps}\n" * (part[1] == "Install"), page.read_text("utf-8")
    )
    page.write_text(text, "utf-8")


def _cited_only(text: str, addresses: Mapping[str, str]) -> str:
    """The page with only the rows that cite one of these numbers, which become links."""

    def row(match: re.Match[str]) -> str:
        numbers = [number for number in match[2].split(", ") if number in addresses]
        links = ", ".join(f'<a href="{addresses[number]}">{number}</a>' for number in numbers)
        return f"{match[1]}{links} |\n" if numbers else ""

    return _EMPTY_TABLE.sub("", _ROW.sub(row, text))


def _addresses(lectures: Sequence[Lecture]) -> dict[str, str]:
    """Where each lecture ("7") and each formula ("7.22") is, as seen from docs/."""
    addresses = {}
    for lecture in lectures:
        page = addresses[str(int(lecture.name[:2]))] = f"../notebooks/{lecture.name}.html"
        for cell in edition.read_cells(lecture):
            addresses |= {n: f"{page}#{formula_id(n)}" for n in TAG.findall(cell.source)}
    return addresses
