"""Leave parts out of a lecture, and keep the code of theirs that later cells need.

The code is only read here. The build then runs what is left, which shows any other dependence.
"""

import re
from collections.abc import Iterator, Sequence

from nbformat import NotebookNode, v4

from course_checker.cells import CHECK
from course_checker.course import SETTINGS, left_out, names_part
from course_tools.errors import CourseError
from course_tools.lectures import Lecture
from course_tools.names import Names, names

NEEDED = "# Later cells need this code, from a part that this course leaves out.\n"
_LATE_HEADING = re.compile(r"\n(## (?!References$).+)", re.MULTILINE)  # those go with "Read next"
Placed = tuple[NotebookNode, str]


def headings(cells: Sequence[NotebookNode]) -> list[str]:
    """For each cell, the heading of its part, such as "3.2 Momentum". Before the first it is ""."""
    found, heading = [], ""
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            heading = cell.source[3:].partition("\n")[0].strip()
        found.append(heading)
    return found


def untaught(lecture: Lecture, cells: Sequence[NotebookNode]) -> dict[int, str]:
    """The place of each cell in a part that is left out, and that part's heading."""
    parts, words = headings(cells), left_out(int(lecture.name[:2]), lecture.root)
    known = [heading for heading in dict.fromkeys(parts) if heading]
    for word in words:
        if not any(names_part(word, heading) for heading in known):
            there = "; ".join(known)
            raise CourseError(f"{SETTINGS}: {lecture.name} has no part {word!r}. It has: {there}.")
    gone = {heading for heading in known if any(names_part(word, heading) for word in words)}
    return {place: heading for place, heading in enumerate(parts) if heading in gone}


def leave_out(lecture: Lecture, placed: list[Placed]) -> list[Placed]:
    """The cells that are taught. A claim goes too, if it is about something that has gone."""
    cells = [cell for cell, _ in placed]
    if not (gone := untaught(lecture, cells)):
        return placed
    needed, variables = _needed(lecture, cells, gone), list(_variables(cells))
    kept: list[Placed] = []
    lost: set[str] = set()  # variables and exercises
    for number, (cell, place) in enumerate(placed):
        binds, reads = variables[number]
        if number in gone and cell.cell_type == "markdown":
            if late := _LATE_HEADING.search(cell.source):
                raise CourseError(f"{place}: put a line `+++` above `{late[1]}`, or it goes too.")
        elif number in needed:
            tags = ["setup", *(["solution"] if _has(cell, "solution") else [])]
            kept.append((v4.new_code_cell(NEEDED + cell.source, metadata={"tags": tags}), place))
            lost -= binds
        elif number in gone or (_has(cell, "claim") and lost & (reads | _quoted(cell))):
            lost |= binds | set(CHECK.findall(cell.source))
        else:
            kept.append((cell, place))
            lost -= binds
    return kept


def _needed(lecture: Lecture, cells: Sequence[NotebookNode], gone: dict[int, str]) -> set[int]:
    """Which of the cells that have gone set a variable that a later cell reads."""
    needed = set()
    wanted: set[str] = set()
    for number, (binds, reads) in reversed(list(enumerate(_variables(cells)))):
        cell = cells[number]
        if _has(cell, "claim") or (number in gone and not binds & wanted):
            continue
        if number in gone:
            if _has(cell, "exercise"):
                raise CourseError(
                    f"{SETTINGS}: {lecture.name} cannot do without {gone[number]!r}, since later "
                    f"cells use `{min(binds & wanted)}` from an exercise in it. Keep that part, or "
                    "leave out the later ones too."
                )
            needed.add(number)
        wanted = (wanted - binds) | reads
    return needed


def _variables(cells: Sequence[NotebookNode]) -> Iterator[Names]:
    """What each cell sets and reads. An exercise cannot change a variable of the lecture's."""
    lectures: set[str] = set()
    for cell in cells:
        binds, reads = names(cell.source if cell.cell_type == "code" else "")
        if _has(cell, "exercise"):
            binds = binds - lectures
        elif not _has(cell, "claim"):
            lectures |= binds
        yield Names(binds, reads)


def _quoted(cell: NotebookNode) -> set[str]:
    return set(re.findall(r"""["'](\w+)["']""", cell.source))


def _has(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])
