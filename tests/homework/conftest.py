"""A class with the example homework, and a way to run a paper without a kernel."""

from random import Random

import pytest
from nbformat import v4

from course_tools.homework import cell, release
from course_tools.homework.marking import open_homework


class Class:
    def __init__(self, folder):
        self.folder, self.private = folder, folder / "homework" / "hw1"
        self.said = []
        release.start(folder, "hw1", self.said.append)

    def edit(self, file, old, new):
        text = (self.private / file).read_text("utf-8")
        assert old in text
        (self.private / file).write_text(text.replace(old, new), "utf-8")

    def release(self, *students, seed=0, **options):
        roster = dict.fromkeys(students, "")
        release.release(
            self.folder, "hw1", roster, self.said.append, chance=Random(seed), **options
        )
        return open_homework(self.folder, "hw1")

    def paper(self, student):
        return self.folder / "handout" / "hw1" / student / "hw1.ipynb"


@pytest.fixture
def course(tmp_path):
    return Class(tmp_path / "class")


@pytest.fixture
def run(monkeypatch):
    """Run a paper. Each answer's cell is followed by the code given for its grade id."""

    def run(notebook, answers):
        names = {}
        for code in (each for each in notebook.cells if each.cell_type == "code"):

            def display(shown, metadata, outputs=code.outputs):
                data = {"text/plain": repr(shown)}
                outputs.append(v4.new_output("display_data", data, metadata=metadata))

            monkeypatch.setattr(cell, "display", display)
            exec(answers.get(code.metadata.get("nbgrader", {}).get("grade_id"), ""), names)
            exec(code.source, names)
        return notebook

    return run
