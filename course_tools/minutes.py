"""`course minutes`: add up the timings with which a lecture's speaker notes begin."""

import re
from collections.abc import Iterator, Sequence

from course_tools.lectures import Lecture
from course_tools.parts import headings, untaught
from course_tools.source import all_cells, written_cells

_TIMING = re.compile(r"(\d+(?:[.,]\d+)?) ?min(ute)?s?\b", re.IGNORECASE)
OPENING = "Opening"


def minutes_by_part(lecture: Lecture) -> dict[str, float]:
    """Of every part, taught or not. A note counts for the part that it is in."""
    cells = [cell for cell, _ in all_cells(lecture)]
    found = dict.fromkeys(headings(cells), 0.0)
    for cell, heading in zip(cells, headings(cells), strict=True):
        if "notes" in cell.metadata.get("tags", []) and (timing := _TIMING.match(cell.source)):
            found[heading] += float(timing[1].replace(",", "."))
    return found


def timetable(lectures: Sequence[Lecture]) -> Iterator[str]:
    """The lines to print."""
    total = 0.0
    for lecture in lectures:
        written_cells(lecture)  # which refuses a part that cannot be left out
        gone = set(untaught(lecture, [cell for cell, _ in all_cells(lecture)]).values())
        parts = minutes_by_part(lecture)
        taught = sum(minutes for heading, minutes in parts.items() if heading not in gone)
        total += taught
        yield f"{lecture.name}: {taught:g} min"
        for heading, minutes in parts.items():
            shown = "out" if heading in gone else f"{minutes:g}" if minutes else "-"
            yield f"  {shown:>4}  {heading or OPENING}"
    if len(lectures) > 1:
        yield f"In all: {total:g} min"
