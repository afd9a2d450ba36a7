"""A small built course with a marked word in each kind of cell, and the real course's contents."""

import re
from dataclasses import dataclass

import pytest
from jupytext.myst import myst_to_notebook

from course_tools.build import digests
from course_tools.files import notebook_bytes, read_notebook, write_whole
from course_tools.lectures import find_lectures
from course_tools.source import read_source


@pytest.fixture
def saved_lecture(write_lecture):
    """Like write_lecture, and generates both notebooks without running them."""

    def save(*cells, name="01_demo"):
        lecture = write_lecture(*cells, name=name)
        for solutions in (False, True):
            notebook = read_source(lecture, solutions)
            notebook.metadata["descent"] = digests(notebook)
            write_whole(lecture.notebook(solutions), notebook_bytes(notebook))
        return lecture

    return save


@pytest.fixture
def small_course(saved_lecture):
    second = saved_lecture(("text", "slide", "# 2. Next"), name="02_next")
    first = saved_lecture(
        ("text", "slide", "# 1. Café <b>& co\n\nOn to [the next](02_next.ipynb)."),
        ("text", "notes", "1 min. WHISPERED"),
        ("text", "fragment", r"$$\begin{aligned} a &< b \\ c &= d \end{aligned} \tag{1.1}$$"),
        ("text", "skip", "CHAPTERONLY"),
        ("code", "hide-input", "PREPARED = 1\nprint(\n    'DRAWN'\n)"),
        ("code", "exercise", "answer = 'ANSWERED'  ### SOLUTION"),
        ("text", "solution", "EXPLAINED"),
        ("code", "claim", "assert 'CLAIMED'"),
    )
    return [first, second]


def letters(text):
    """Text as it can be compared, whatever its line breaks, quotes and ligatures."""
    return re.sub(r"[^a-z0-9]", "", text.lower().replace("ﬁ", "fi").replace("ﬂ", "fl"))


@dataclass
class Contents:
    """What a lecture's notebooks hold, read without the code under test."""

    name: str
    student: list
    solved: list
    notes: list

    @staticmethod
    def place(cell):
        return cell.metadata.get("slideshow", {}).get("slide_type")

    def cells(self, on_slides):
        return [cell for cell in self.student if not (on_slides and self.place(cell) == "skip")]

    def slide_count(self):
        return sum(self.place(cell) in ("slide", "subslide") for cell in self.student)

    def tags(self, on_slides=False, solved=False):
        """The formulas' numbers. Worked solutions have some of their own."""
        cells = self.solved if solved else self.cells(on_slides)
        sources = "\n".join(cell.source for cell in cells)
        return re.findall(r"\\tag\{(.+?)\}", sources)

    def alts(self, on_slides=False):
        """The alt text of each plot."""
        outputs = [o for cell in self.cells(on_slides) for o in cell.get("outputs", [])]
        return [o.metadata["image/png"]["alt"] for o in outputs if "image/png" in o.get("data", {})]

    def live_figures(self, solved):
        cells = self.solved if solved else self.student
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return sum(o.get("metadata", {}).get("image/png", {}).get("live", False) for o in outputs)

    def found(self, text):
        """Which kinds of private passage the text has."""
        public = letters(" ".join(c.source for c in self.cells(on_slides=False)))
        public += letters(" ".join(self._printed()))
        kinds = {"notes": list(map(letters, self.notes)), "claim": [], "exercise": []}
        for cell in self.solved:
            for kind in kinds.keys() & {self.place(cell), *cell.metadata.get("tags", [])}:
                kinds[kind] += map(letters, re.split(r"[\n$]", cell.source))
        solutions = "".join(kinds["exercise"])  # a claim may repeat a line of one
        kinds["claim"] = [passage for passage in kinds["claim"] if passage not in solutions]
        text = letters(text)
        return {
            kind
            for kind, passages in kinds.items()
            if any(len(p) > 20 and p in text and p not in public for p in passages)
        }

    def _printed(self):
        for output in (output for cell in self.student for output in cell.get("outputs", [])):
            data = output.get("data", {})
            yield output.get("text") or data.get("text/markdown") or data["text/plain"]


@pytest.fixture(scope="session")
def course():
    def contents(lecture):
        student, solved = (read_notebook(lecture.notebook(s)).cells for s in (False, True))
        written = myst_to_notebook(lecture.source.read_text(encoding="utf-8")).cells
        spoken = [cell.source for cell in written if "notes" in cell.metadata.get("tags", [])]
        notes = [re.split(r"[\n$]", note)[0] for note in spoken]
        return Contents(lecture.name, student, solved, notes)

    return [contents(lecture) for lecture in find_lectures()]
