"""`course site`: lay the course out as Sphinx sources, and build them with myst-nb."""

import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode, v4
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_tools.enclosures import enclosures, write_files
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.publish.additions import Addition, additions
from course_tools.publish.assets import HERE, TEMPLATES, copy_assets
from course_tools.publish.decks import write_decks
from course_tools.publish.front_page import front_page
from course_tools.publish.output import publishing
from course_tools.publish.reference import reference_pages
from course_tools.source import METADATA

# The order of the pages in docs/. Any other page follows the guides.
REFERENCE = ("formulas", "glossary", "library", "plots", "tables", "performance")
GUIDES = (
    "students",
    "practice",
    "instructors",
    "publishing",
    "grading",
    "lectures",
    "exercises",
    "problems",
    "architecture",
)
SPOILER = '<details class="spoiler">\n<summary>Show the result</summary>'


def site(
    lectures: Sequence[Lecture], out: Path, report: Callable[[str], None], interactive: bool = False
) -> Path:
    """Write the website, with these lectures only, into its folder under `out`."""
    folder, lectures = out / "site", sorted(set(lectures), key=lambda lecture: lecture.name)
    with (
        publishing(folder, prune=True) as built,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        source = Path(scratch, "source").resolve()
        report("Collecting the pages")
        added = additions(interactive)
        _write_sources(lectures, added, source)
        _run_sphinx(source, lectures[0].root, report)
        shutil.copytree(source.with_name("html"), built, dirs_exist_ok=True)
        for addition in added:
            addition.write(lectures, built, report)
        decks = {lecture.name: f"{lecture.name}.html" for lecture in lectures}
        write_decks(lectures, False, decks, built / "slides", interactive)
    report(f"Open {folder / 'index.html'}")
    return folder


def _write_sources(lectures: Sequence[Lecture], added: Sequence[Addition], source: Path) -> None:
    """The sources keep the repository's layout, so that its relative links hold."""
    root = lectures[0].root
    copy_assets(source / "_static", root)
    for name in ("docs", "figures"):
        if (root / name).is_dir():
            shutil.copytree(root / name, source / name, ignore=shutil.ignore_patterns(".*", "*.py"))
    for lecture in lectures:
        for solutions in (False, True):
            path = source / lecture.notebook(solutions).relative_to(root)
            files = enclosures(lecture, edition.read_cells(lecture, solutions))
            chapter = _chapter(lecture, solutions, files, [] if solutions else added)
            write_whole(path, notebook_bytes(chapter))
            write_files(path.parent, files)

    docs = sorted(
        page.relative_to(source / "docs").with_suffix("").as_posix()
        for page in source.glob("docs/**/*.md")
    )
    others = [name for name in docs if name not in REFERENCE + GUIDES]
    contents = {
        "Lectures": [f"notebooks/{lecture.name}" for lecture in lectures],
        "Reference": [
            *(f"docs/{name}" for name in REFERENCE if name in docs),
            *("api/index", "notebooks/solutions/index"),
        ],
        "Guides": [f"docs/{name}" for name in (*GUIDES, *others) if name in docs],
    }
    pages = {
        **front_page(lectures, contents),
        **reference_pages(),
        "notebooks/solutions/index.md": TEMPLATES.get_template("solutions.md").render().encode(),
    }
    write_files(source, pages)


def _chapter(
    lecture: Lecture, solutions: bool, files: Iterable[str], added: Sequence[Addition]
) -> NotebookNode:
    cells = edition.as_chapter(edition.read_cells(lecture, solutions))
    title = edition.title_of(lecture, cells) + (": solutions" if solutions else "")
    if solutions:
        links = {"The lecture, unsolved": f"../{lecture.name}.html"}
    else:
        links = {"Slides": f"../slides/{lecture.name}.html"}
        links["Solutions"] = f"solutions/{lecture.name}.html"
    anchors = "".join(f'<a href="{address}">{text}</a>' for text, address in links.items())
    opening = cells[0].source.partition("\n")[2]
    cells[0].source = f'# {title}\n\n<p class="versions">{anchors}</p>\n\n{opening}'
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    if downloads := [f"[`{name}`](<path:{name}>)" for name in files if name in code]:
        cells[0].source += f"\n\nThe code in this lecture reads {', '.join(downloads)}."

    first_live = edition.first_live(cells)
    shown: list[NotebookNode] = []
    for is_spoiler, run in edition.runs(cells):
        if is_spoiler:
            shown.append(v4.new_markdown_cell(SPOILER))
        for cell in run:
            shown += _for_myst(cell) if cell.cell_type == "code" else [cell]
            if html := "".join(addition.after(lecture, cell) for addition in added):
                shown.append(v4.new_markdown_cell(html))
            if cell is first_live:
                shown.append(v4.new_markdown_cell(f'<p class="still">{edition.STILL}</p>'))
        if is_spoiler:
            shown.append(v4.new_markdown_cell("</details>"))
    metadata = {"kernelspec": METADATA["kernelspec"], "language_info": {"name": "python"}}
    notebook: NotebookNode = v4.new_notebook(cells=shown, metadata=metadata)
    return notebook


def _for_myst(cell: NotebookNode) -> Iterator[NotebookNode]:
    """The code, then a cell for each output, since myst-nb takes one alt text a cell."""
    roles = edition.roles(cell)
    if roles & {"hide-input", "setup"}:
        label = "Set-up" if "setup" in roles else "Code"
        folded = f"<summary>{label}</summary>\n\n~~~~python\n{cell.source}\n~~~~"
        yield v4.new_markdown_cell(f'<details class="folded">\n{folded}\n\n</details>')
    else:
        yield v4.new_code_cell(cell.source, metadata={"tags": sorted(roles & {"exercise"})})
    for output in cell.outputs:
        figure = edition.figure_of(output)
        options = {"image": {"alt": figure.alt, "width": f"{figure.width}px"}} if figure else {}
        metadata = {"tags": ["remove-input"], "mystnb": options}
        # myst-nb drops a cell that has no code, outputs and all.
        yield v4.new_code_cell("...", outputs=[output], metadata=metadata)


def _run_sphinx(source: Path, root: Path, report: Callable[[str], None]) -> None:
    """Build into html/, beside `source`. Any warning is an error."""
    warnings, settings = io.StringIO(), HERE / "website"
    with patch_docutils(settings), docutils_namespace():
        app = Sphinx(
            srcdir=source,
            confdir=settings,
            outdir=source.with_name("html"),
            doctreedir=source.with_name("doctrees"),
            buildername="html",
            confoverrides={"course_root": str(root), "html_static_path": [str(source / "_static")]},
            status=None,
            warning=warnings,
        )

        def reading(app: Sphinx, name: str, text: list[str]) -> None:
            if not name.startswith("api/") or name == "api/index":
                report(f"Reading {name}")

        app.connect("source-read", reading)
        app.connect("write-started", lambda app, builder: report("Writing the pages"))
        app.build()
    clutter = rf"\x1b\[[0-9;]*m|{re.escape(str(source))}.|WARNING: "  # colours, the scratch folder
    if said := re.sub(clutter, "", warnings.getvalue()).strip():
        raise CourseError(said)
