"""`course site`: lay the course out as Sphinx sources, and build them with myst-nb."""

import html
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_tools.enclosures import enclosures, write_files
from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, write_whole
from course_tools.lectures import Lecture, is_own_course
from course_tools.publish import edition
from course_tools.publish.additions import Stills, additions
from course_tools.publish.assets import HERE, TEMPLATES, copy_assets
from course_tools.publish.chapters import chapter
from course_tools.publish.decks import write_decks
from course_tools.publish.front_page import front_page
from course_tools.publish.manual import write_manual
from course_tools.publish.output import publishing
from course_tools.publish.reference import reference_pages
from course_tools.settings import course_settings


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
        _write_sources(lectures, interactive, source)
        _run_sphinx(source, lectures[0].root, report)
        shutil.copytree(source.with_name("html"), built, dirs_exist_ok=True)
        for addition in additions(interactive):
            addition.write(lectures, built, report)
        decks = {lecture.name: f"{lecture.name}.html" for lecture in lectures}
        write_decks(lectures, False, decks, built / "slides", interactive)
    report(f"Open {folder / 'index.html'}")
    return folder


def _write_sources(lectures: Sequence[Lecture], interactive: bool, source: Path) -> None:
    """The sources keep the repository's layout, so that its relative links hold."""
    root = lectures[0].root
    solved = list(filter(course_settings(root).releases_solutions, lectures))
    for solutions, chosen in ((False, lectures), (True, solved)):
        for lecture in chosen:
            path = source / lecture.notebook(solutions).relative_to(root)
            files = enclosures(lecture, edition.read_cells(lecture, solutions))
            added = [Stills(linked=False)] if solutions else additions(interactive)
            page = chapter(lecture, solutions, files, added)
            write_whole(path, notebook_bytes(page))
            write_files(path.parent, files)
    # An instructor's folder has its slide style and figures only once its lectures have been read.
    copy_assets(source / "_static", root)
    if (root / "figures").is_dir():
        shutil.copytree(root / "figures", source / "figures")

    contents = {"Lectures": [f"notebooks/{lecture.name}" for lecture in lectures]}
    contents |= write_manual(lectures, source / "docs")
    contents["Reference"].append("api/index")
    if solved:
        contents["Studying"].append("notebooks/solutions/index")
        index = TEMPLATES.get_template("solutions.md").render()
        write_whole(source / "notebooks/solutions/index.md", index.encode())
    write_files(source, front_page(lectures, contents, interactive) | reference_pages())


def _configuration(source: Path, root: Path) -> dict[str, object]:
    """What website/conf.py leaves open."""
    course = course_settings(root)
    return {
        "course_root": root,
        "html_static_path": [str(source / "_static")],
        "html_title": html.escape(course.title),  # the theme writes it as it is
        "html_logo": course.logo and _copy_logo(course.logo, source),
        "html_context": {"course": course, "own": is_own_course(root)},
    }


def _copy_logo(logo: Path, source: Path) -> str:
    """Under a name that needs no quoting in an address, and that no other file has."""
    return str(shutil.copyfile(logo, source / f"logo{logo.suffix}"))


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
            confoverrides=_configuration(source, root),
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
