"""Turn a lecture's MyST source into a student or a solution notebook, not yet run."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from jupytext.myst import MystMetadataParsingError, myst_to_notebook
from nbformat import NotebookNode, ValidationError, v4

from course_checker.lectures import parts
from course_tools.errors import CourseError
from course_tools.lectures import Lecture, find_lectures
from course_tools.markers import MARKER, split_solutions
from course_tools.parts import leave_out

SLIDE_TYPES = ("slide", "subslide", "fragment", "skip", "notes")
CODE_TAGS = ("setup", "hide-input", "claim", "exercise", "self-marked")
TAGS = (*SLIDE_TYPES, *CODE_TAGS, "solution", "spoiler", "essay", "model")

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    "rise": {
        "theme": "white",  # the default theme asks for web fonts
        "transition": "none",
        "width": 1280,
        "height": 720,
        "margin": 0,
        "minScale": 0.2,
        "center": False,
        "controls": False,
        "slideNumber": "c/t",
    },
}

NOTE = (
    '<details class="descent-note">\n'
    '<summary style="opacity: 0.7; font-size: 0.85em">Speaker note</summary>\n\n'
    "{}\n\n</details>"
)

PROBLEMS_OPENING = Path(__file__).with_name("problems_opening.md")
ESSAY = "**Your answer.** Double-click here to write it, or use paper."
MARKING = "# List the model answer's points that your own argument makes, as in [1, 3].\n"
MODEL = (
    "<details>\n<summary>When you have written yours: a model answer</summary>\n\n{}\n\n</details>"
)
SOLVED_MODEL = "**Model answer.** {}"

_NO_TEXT = "<!-- no text -->"
_BEFORE_CODE = re.compile(r"^(\+\+\+ \{.*\n)\n(?=\n*```\{code-cell\})", re.MULTILINE)
_HEADING = re.compile(r"^#+ ", re.MULTILINE)
_LECTURE_LINK = re.compile(r"\[(?P<text>[^\[\]]+)\]\((?P<name>\d\d_\w+)\.ipynb[^)]*\)")
_LATE_PROGRESS = re.compile(r"\n## Your progress")


def read_source(lecture: Lecture, solutions: bool, notes: bool = False) -> NotebookNode:
    """The lecture's notebook without outputs. A cell has the same id in every version."""
    notebook: NotebookNode = v4.new_notebook(metadata=METADATA)
    withheld = {"essay"} if solutions else {"claim", "solution"}
    if not notes:
        withheld.add("notes")
    taught = {other.name for other in find_lectures(root=lecture.root)}
    skipping = False
    placed = written_cells(lecture)
    for (written, place), identity in zip(placed, cell_ids(c for c, _ in placed), strict=True):
        try:
            cell = _convert(written, solutions)
        except CourseError as error:
            raise CourseError(f"{place}: {error}") from error
        tags = set(written.metadata.get("tags", []))
        if cell.cell_type == "markdown":
            cell.source = unlink_lectures(cell.source, keep=taught)
        if "skip" in tags and _names_a_slide(written):
            skipping = True  # it takes the rest of its slide with it
        elif tags & {"slide", "subslide"}:
            skipping = False
        if skipping:
            cell.metadata["slideshow"] = {"slide_type": "skip"}
        if not withheld & tags and not (skipping and "notes" in tags):
            cell.id = identity
            notebook.cells.append(cell)
    return notebook


def cell_ids(written: Iterable[NotebookNode]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for cell in written:
        seen[cell.source] += 1
        yield hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]


def written_cells(lecture: Lecture) -> list[tuple[NotebookNode, str]]:
    """The cells that are taught, each with where it is written."""
    return leave_out(lecture, all_cells(lecture))


def all_cells(lecture: Lecture) -> list[tuple[NotebookNode, str]]:
    """The cells of the text and then of the problem set, each with where it is written."""
    text, *problems = parts(lecture.source)
    cells = read_file(text)
    for file in problems:
        cells += read_file(PROBLEMS_OPENING)  # its heading is skipped, and so is all that follows
        for cell, place in read_file(file):
            if "model" in cell.metadata.get("tags", []):
                cells.append((v4.new_markdown_cell(ESSAY, metadata={"tags": ["essay"]}), place))
            cells.append((cell, place))
    return cells


def read_file(file: Path) -> list[tuple[NotebookNode, str]]:
    try:
        cells = list(parse_cells(file.read_text(encoding="utf-8-sig")))
    except (MystMetadataParsingError, UnicodeDecodeError) as error:
        cause = " ".join(str(error).split())
        raise CourseError(f"{file.name}: {cause}") from error
    except ValidationError as error:
        raise CourseError(f"{file.name}: {error.message}") from error
    return [(cell, f"{file.name}, cell at line {line}") for cell, line in cells]


def unlink_lectures(text: str, keep: Collection[str] = ()) -> str:
    """Turn links to lectures into plain words, except for the names or numbers in `keep`."""

    def unlinked(link: re.Match[str]) -> str:
        return link[0 if link["name"] in keep or link["name"][:2] in keep else "text"]

    return _LECTURE_LINK.sub(unlinked, text)


def parse_cells(text: str) -> Iterator[tuple[NotebookNode, int]]:
    """Each cell, and its line. Tags with no text under them, which Jupytext would drop, go to the
    code that follows."""
    parsed = myst_to_notebook(_BEFORE_CODE.sub(rf"\1{_NO_TEXT}\n", text), add_source_map=True)
    waiting: dict[str, Any] = {}
    start = 0
    for cell, line in zip(parsed.cells, parsed.metadata.source_map, strict=True):
        if cell.source == _NO_TEXT:
            waiting, start = cell.metadata, line
            continue
        if waiting:
            tags = dict.fromkeys([*waiting.get("tags", []), *cell.metadata.get("tags", [])])
            cell.metadata.update(waiting, tags=list(tags))
            waiting, line = {}, start
        yield cell, line


def _names_a_slide(written: NotebookNode) -> bool:
    is_heading = written.cell_type == "markdown" and _HEADING.match(written.source)
    return bool(is_heading or "title" in written.metadata)


def _convert(written: NotebookNode, solutions: bool) -> NotebookNode:
    tags = written.metadata.get("tags", [])
    metadata = _metadata(tags, written.cell_type)
    if "title" in written.metadata:
        if not {"slide", "subslide", "skip"} & set(tags):
            raise CourseError("only a cell that starts a slide can have a title")
        metadata["slideshow"]["title"] = str(written.metadata.title)
    if "spoiler" in tags:
        if written.cell_type == "markdown" and _HEADING.search(written.source):
            raise CourseError("a spoiler cannot hold a heading, which the contents would show")
        if solutions:
            metadata["tags"].remove("spoiler")
    cell: NotebookNode
    if written.cell_type == "code":
        student, solved = split_solutions(MARKING * ("self-marked" in tags) + written.source)
        cell = v4.new_code_cell(solved if solutions else student, metadata=metadata)
    else:
        text = written.source
        if MARKER.search(text):
            raise CourseError("solution markers work only in code; tag the cell `solution`")
        if _LATE_PROGRESS.search(text):  # the site and the handouts leave that part out by cells
            raise CourseError("`## Your progress` must start a cell; put a line `+++` above it")
        if solutions:
            text = text.replace("../figures/", "../../figures/")
        if "model" in tags:
            text = (SOLVED_MODEL if solutions else MODEL).format(text)
        cell = v4.new_markdown_cell(NOTE.format(text) if "notes" in tags else text)
        cell.metadata.update(metadata)
    return cell


def _metadata(tags: list[str], cell_type: str) -> dict[str, Any]:
    if not isinstance(tags, list):
        raise CourseError(f"tags must be a list, not {tags!r}")
    for tag in tags:
        if tag not in TAGS:
            raise CourseError(f"unknown tag {tag!r}; the tags are {', '.join(TAGS)}")
        if (tag in CODE_TAGS and cell_type != "code") or (tag, cell_type) == ("notes", "code"):
            raise CourseError(f"a {cell_type} cell cannot be tagged {tag!r}")
    slide_types = {"skip" if tag in ("setup", "claim") else tag for tag in tags} & {*SLIDE_TYPES}
    if len(slide_types) > 1:
        raise CourseError(f"the tags {', '.join(tags)} ask for more than one place on the slides")

    metadata: dict[str, Any] = {}
    if slide_types:
        metadata["slideshow"] = {"slide_type": slide_types.pop()}
    if roles := [tag for tag in tags if tag not in SLIDE_TYPES]:
        metadata["tags"] = roles
    if "claim" in tags:
        metadata["jupyter"] = {"source_hidden": True}
    return metadata
