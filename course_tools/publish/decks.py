"""`course slides`: reveal.js decks that look like the RISE slides, and need no kernel."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from course_tools.lectures import Lecture, find_lectures
from course_tools.publish import edition, frames
from course_tools.publish.assets import TEMPLATES, copy_assets
from course_tools.publish.cells import Renderer, python
from course_tools.publish.output import publishing
from course_tools.settings import course_settings
from course_tools.source import read_source


@dataclass
class Slide:
    number: int
    steps: list[list[NotebookNode]] = field(default_factory=list)  # all but the first are fragments
    notes: list[NotebookNode] = field(default_factory=list)

    @property
    def title(self) -> str:
        """That of a slide which does not begin with one of the chapter's headings."""
        first = self.steps[0][0].metadata if self.steps else {}
        return str(first.get("slideshow", {}).get("title", ""))


def split_slides(cells: list[NotebookNode]) -> list[Slide]:
    slides: list[Slide] = []
    for cell in cells:
        roles = edition.roles(cell)
        if "skip" in roles:
            continue
        if not slides or roles & {"slide", "subslide"}:
            slides.append(Slide(len(slides) + 1))
        slide = slides[-1]
        if "notes" in roles:
            slide.notes.append(cell)
        elif "fragment" in roles or not slide.steps:
            slide.steps.append([cell])
        else:
            slide.steps[-1].append(cell)
    return slides


def on_paper(slide: Slide) -> Iterator[Slide]:
    """The slide with all its steps shown; and before that, if it has an answer, its question."""
    cells = [cell for step in slide.steps for cell in step]
    for place, cell in enumerate(cells):
        if "answer" in edition.roles(cell):
            yield Slide(slide.number, [edition.answered(cells[:place])], slide.notes)
    yield Slide(slide.number, [edition.answered(cells)], slide.notes)


def render_deck(
    lecture: Lecture,
    instructor: bool,
    pages: Mapping[str, str],
    printed: bool = False,
    interactive: bool = False,
    on_site: bool = False,
) -> str:
    """The deck's page, to be saved beside assets/. A `printed` one is laid out a page a slide."""
    cells = edition.read_cells(lecture, solutions=instructor, notes=instructor)
    slides = split_slides(cells)
    if printed:
        slides = [page for slide in slides for page in on_paper(slide)]
    return TEMPLATES.get_template("deck.html").render(
        title=edition.title_of(lecture, cells),
        slides=slides,
        course=course_settings(lecture.root),
        back=f"../notebooks/{lecture.name}.html" if on_site else contents_name(instructor),
        caption=partial(
            frames.caption, lecture, on_site=on_site, recorded_in="" if interactive else None
        ),
        render=Renderer(lecture.notebook(instructor).parent, pages),
        edition=edition,
        python=python,
        instructor=instructor,
        printed=printed,
    )


def suffix(instructor: bool) -> str:
    """The ending of an instructor's folders and files, so that none passes for a student's."""
    return "-instructor" if instructor else ""


def contents_name(instructor: bool) -> str:
    return f"contents{suffix(instructor)}.html"


def render_contents(root: Path, instructor: bool, pages: Mapping[str, str]) -> str:
    """The list of the decks in a folder, to which each deck leads back."""
    titles = {
        pages[lecture.name]: edition.title_of(lecture, read_source(lecture, False).cells)
        for lecture in find_lectures(root=root)
        if lecture.name in pages
    }
    return TEMPLATES.get_template("contents.html").render(
        title="Slides", titles=titles, course=course_settings(root), instructor=instructor
    )


def linkable(lectures: Sequence[Lecture], ending: str, folder: Path) -> dict[str, str]:
    """The file name of each lecture that is being published, or is in `folder` already."""
    return {
        lecture.name: lecture.name + ending
        for lecture in find_lectures(root=lectures[0].root)
        if lecture in lectures or (folder / (lecture.name + ending)).is_file()
    }


def write_decks(
    lectures: Sequence[Lecture],
    instructor: bool,
    pages: Mapping[str, str],
    folder: Path,
    interactive: bool = False,
    on_site: bool = True,
) -> None:
    """`interactive` decks refer to frames, which `frames.write_frames` puts beside them."""
    folder.mkdir(exist_ok=True)
    for lecture in lectures:
        deck = render_deck(lecture, instructor, pages, interactive=interactive, on_site=on_site)
        (folder / pages[lecture.name]).write_text(deck, encoding="utf-8")
    copy_assets(folder / "assets", lectures[0].root)  # a new course has its style only by now


def slides(
    lectures: Sequence[Lecture],
    instructor: bool,
    out: Path,
    report: Callable[[str], None],
    interactive: bool = False,
) -> Path:
    """Write the decks into their folder under `out`, and return that folder."""
    folder = out / f"slides{suffix(instructor)}"
    pages = linkable(lectures, f"{suffix(instructor)}.html", folder)
    with publishing(folder) as built:
        write_decks(lectures, instructor, pages, built, interactive, on_site=False)
        if interactive:
            frames.write_frames(lectures, instructor, built, report)
        contents = render_contents(lectures[0].root, instructor, pages)
        (built / contents_name(instructor)).write_text(contents, encoding="utf-8")
    for lecture in lectures:
        report(str(folder / pages[lecture.name]))
    return folder
