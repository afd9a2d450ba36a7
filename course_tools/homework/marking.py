"""What grading calls for homework. Nothing here needs nbgrader, or runs a student's code.

    homework = open_homework(class_folder, name)  # None for any other assignment
    doubts = homework.doubts(student, submitted)  # before `restore`; each is for a person to see
    released = homework.notebook_for(student)     # to restore the submission against
    ran = ...                                     # restore it, and run it in the sandbox
    results = homework.mark(student, ran)         # outside the sandbox
    doubts += homework.copied(student, ran)

`notebook_for` holds no solution, seed or key, so it may enter the sandbox. Nothing else may: the
secrets are in CLASS/homework/. Its cells have the same ids, grade ids and points for every
student, and their metadata is that of a lecture's assignment, but their text differs. So nbgrader's
OverwriteCells must not put another notebook's text into them.

`course homework` writes CLASS/homework/NAME/ and CLASS/handout/, and nothing in source/, release/
or the gradebook. Any student's `notebook_for` can register the assignment there.

In the sandbox a locked cell gives no verdict. It only records the answer, in the metadata of its
output, under `cell.RECORD`. Keep those outputs until `mark` has read them.

`student` is the id from the roster, and `homework.keys.papers` has those who were given a paper.
For anyone else, each method raises CourseError with the reason.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode, v4

from course_checker.practice.problem import Part
from course_checker.result import Result
from course_tools.errors import CourseError
from course_tools.grading.cell import KEY
from course_tools.homework.cell import RECORD
from course_tools.homework.keys import Keys, Paper
from course_tools.homework.papers import paper, part_id
from course_tools.homework.questions import TEXT, Item, Private, names, read_questions
from course_tools.homework.records import loads
from course_tools.homework.verdicts import judge

PRIVATE = "homework"  # in the class folder; it has a folder for each homework
KEYS = "keys.json"
COINCIDENCES = 3  # this many wrong answers that are right on one other paper are not chance


@dataclass(frozen=True)
class Homework:
    items: list[Item]
    keys: Keys

    def notebook_for(self, student: str) -> NotebookNode:
        """The student's paper as it was released, but for the probes in its locked cells."""
        self._paper(student)
        return paper(self.items, self.keys, student, probes=True)

    def doubts(self, student: str, submitted: NotebookNode) -> list[str]:
        """Why the notebook, as it was handed in, may not be this student's own paper."""
        text = " ".join(" ".join(cell.source for cell in submitted.cells).split())

        def numbers_shown(paper: Paper) -> int:
            asked = (line for problem in paper.asked for line in problem.splitlines())
            return sum(line in text for line in asked)

        own = self._paper(student)
        others = {name: paper for name, paper in self.keys.papers.items() if name != student}
        if labelled := [name for name, paper in others.items() if paper.label in text]:
            return [f"This is the paper that was made for {labelled[0]}."]
        nearest = max(others, key=lambda name: numbers_shown(others[name]), default=None)
        if nearest is not None and numbers_shown(others[nearest]) > numbers_shown(own):
            return [f"Its problems are not the student's own, and are most like {nearest}'s."]
        if own.label not in text and numbers_shown(own) < len("\n".join(own.asked).splitlines()):
            return ["It has neither the label nor the problems of this student's paper."]
        return []

    def mark(self, student: str, ran: NotebookNode) -> dict[str, Result]:
        """Judge each recorded answer, and return the results by grade id.

        In `ran`, each such cell then has the one output that `grading.cell.grade` would have
        shown: the result's card, with the verdict in its metadata under KEY. A locked cell with no
        record (its answer is undefined, or was stopped) is left with its errors, and scores
        nothing. Any verdict that the run itself showed is forged, and is removed.
        """
        questions = dict(_parts(self._paper(student)))
        exercises = {item.name: item.exercise for item in self.items if isinstance(item, Private)}
        records, results = _records(ran), {}
        for name, cell in _locked(ran):
            cell.outputs = [output for output in cell.outputs if output.output_type == "error"]
            if name in records:
                result = results[name] = judge((questions | exercises)[name], records[name])
                shown = {"text/plain": result.message, "text/html": result._repr_html_()}
                verdict = {"status": result.status.name, "mistake": result.mistake}
                metadata = {KEY: verdict | {"advice": result.advice}, RECORD: records[name]}
                cell.outputs = [v4.new_output("display_data", shown, metadata=metadata)]
        return results

    def copied(self, student: str, ran: NotebookNode) -> list[str]:
        """A doubt, if the student's wrong numbers are the right ones of a classmate's paper."""
        own, records, wrong = dict(_parts(self._paper(student))), _records(ran), {}
        for name in own.keys() & records.keys():
            result = judge(own[name], records[name])
            if result.status.name == "WRONG" and "answer" in (record := loads(records[name])):
                wrong[name] = record["answer"]
        if len(wrong) < COINCIDENCES:
            return []
        fits = {
            name: sum(part.mark(wrong[n]).passed for n, part in _parts(paper) if n in wrong)
            for name, paper in self.keys.papers.items()
        }
        nearest = max(fits, key=fits.__getitem__)
        if fits[nearest] >= max(COINCIDENCES, len(wrong) / 2):
            return [f"{fits[nearest]} wrong answers are the right ones for {nearest}'s paper."]
        return []

    def _paper(self, student: str) -> Paper:
        if student not in self.keys.papers:
            raise CourseError(
                f"No paper was made for {student}. Give `course grade` the --roster that the "
                "papers were made from."
            )
        return self.keys.papers[student]


def open_homework(folder: Path, name: str) -> Homework | None:
    """The homework `name` of the class in `folder`. It runs the instructor's exercises.py."""
    private = folder / PRIVATE / name
    if not (private / TEXT).exists() and not (private / KEYS).exists():
        return None
    if not (private / KEYS).exists():
        raise CourseError(f"{private / KEYS} is missing, so no paper of {name} can be marked.")
    homework = Homework(read_questions(private), Keys.read(private / KEYS))
    if names(homework.items) != homework.keys.questions:
        raise CourseError(
            f"The papers were made with the questions {', '.join(homework.keys.questions)}, and "
            f"{private / TEXT} now has others. Put them back. Or, if no student has a paper yet, "
            "run `course homework` with --redraw."
        )
    return homework


def _parts(paper: Paper) -> Iterator[tuple[str, Part]]:
    for number, (name, problem) in enumerate(paper.problems.items(), 1):
        for letter, part in problem.lettered.items():
            yield part_id(name, number, letter), part


def _locked(ran: NotebookNode) -> list[tuple[str, NotebookNode]]:
    return [(cell.metadata.nbgrader.grade_id, cell) for cell in ran.cells if KEY in cell.metadata]


def _records(ran: NotebookNode) -> dict[str, str]:
    return {
        name: str(output.metadata[RECORD])
        for name, cell in _locked(ran)
        for output in cell.outputs
        if RECORD in output.get("metadata", {})
    }
