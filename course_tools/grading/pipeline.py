"""The steps that this course adds to nbgrader's. A course's nbgrader_config.py installs them."""

from nbformat import NotebookNode
from nbgrader.apps import api, autogradeapp
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import ClearOutput, ClearSolutions, Execute
from traitlets.config import Config

from course_tools.grading.assignments import is_exercise
from course_tools.grading.autograde import GradeClass
from course_tools.grading.export import ExportGrades
from course_tools.grading.runner import Resources, RunSubmission
from course_tools.markers import split_solutions

Cell = tuple[NotebookNode, Resources]


def configure(config: Config) -> None:
    """Put our steps among nbgrader's own, which go on serving cells that an instructor adds."""
    releasing = {ClearSolutions: BlankExercises, ClearOutput: KeepStills}
    config.GenerateAssignment.preprocessors = [
        releasing.get(step, step) for step in GenerateAssignment.preprocessors.default()
    ]
    config.ExportApp.plugin_class = ExportGrades
    # No setting chooses the converter, and nbgrader's passes over work that it cannot find.
    autogradeapp.Autograde = api.Autograde = GradeClass
    config.Autograde.autograde_preprocessors = [
        RunSubmission if step is Execute else step
        for step in Autograde.autograde_preprocessors.default()
    ]


class BlankExercises(ClearSolutions):
    """Blank an exercise as the lecture does, starter code and planted bugs included."""

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> Cell:
        if is_exercise(cell):
            blank, solved = split_solutions(cell.source)
            if blank != solved:
                cell.source = blank
                return cell, resources
        super().preprocess_cell(cell, resources, index)
        return cell, resources


class KeepStills(ClearOutput):
    """Keep the lecture's pictures. A cell that the instructor ran may show a solution: clear it."""

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> Cell:
        if cell.get("execution_count") is not None or "nbgrader" in cell.metadata:
            super().preprocess_cell(cell, resources, index)
        return cell, resources
