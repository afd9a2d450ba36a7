"""Grade a class on every core. `course grade` and `nbgrader autograde` both come here."""

import compileall
import logging
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import copy
from fnmatch import fnmatchcase
from pathlib import Path

from joblib import cpu_count
from nbconvert.writers.files import FilesWriter
from nbformat import NotebookNode
from nbgrader.converters import Autograde, BaseConverter, NbGraderException
from nbgrader.preprocessors import OverwriteCells
from nbgrader.utils import rmtree
from tqdm import tqdm
from traitlets import Integer

from course_tools.errors import CourseError
from course_tools.files import notebook_bytes, read_notebook
from course_tools.grading import archives
from course_tools.grading.choose import Choice, choose
from course_tools.grading.classroom import Classroom, the_list
from course_tools.grading.doubts import doubts_about
from course_tools.grading.names import find_assignments
from course_tools.grading.runner import GRADEBOOK
from course_tools.grading.sandbox import Sandbox, packages
from course_tools.mend import mend_imports

_QUIET = logging.Logger(__name__, logging.CRITICAL)  # nbgrader says twenty lines a student


class GradeClass(Autograde):
    """Tidies each submission, has nbgrader grade it, and lists the marks that are not final."""

    jobs = Integer(0, help="How many to grade at once. Default: one a core.").tag(config=True)

    def start(self) -> None:
        try:
            names = find_assignments(Path(self.coursedir.root))
            names = [name for name in names if _fits(name, self.coursedir.assignment_id)]
            rooms = [Classroom(self.coursedir, name) for name in names]
            if not (rooms := [room for room in rooms if room.students() or room.held()]):
                raise CourseError(f"Nothing is handed in for {self.coursedir.assignment_id}.")
            lists = [the_list(held) for room in rooms if (held := self.grade(room))]
            if lists:
                raise CourseError("\n\n".join(lists))
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    def grade(self, room: Classroom) -> dict[str, list[str]]:
        """Grade what is new, changed or in doubt, and return the marks that are not final."""
        room.require_release()
        Sandbox(parent=self).require(room.root)
        for package in packages():  # the sandbox could not keep what it compiled
            compileall.compile_dir(package, quiet=2)
        wanted, left_out = self.coursedir.student_id, self.coursedir.student_id_exclude.split(",")
        students = [s for s in room.students() if _fits(s, wanted) and s not in left_out]
        if not students and wanted != "*":
            raise CourseError(f"{wanted} has not handed in {room.assignment}.")
        pool = ThreadPoolExecutor(self.jobs or cpu_count())
        try:
            runs = [pool.submit(self._consider, room, student) for student in students]
            bar = {"unit": " student", "mininterval": 0.1 if sys.stderr.isatty() else 30}
            for run in tqdm(as_completed(runs), room.assignment, len(runs), **bar):
                run.result()
        finally:
            pool.shutdown(cancel_futures=True)
        return {
            s: said for s, said in room.held().items() if _fits(s, wanted) and s not in left_out
        }

    def _consider(self, room: Classroom, student: str) -> None:
        with GRADEBOOK:
            record, listing = room.records[student], room.files(student)
            graded = room.path(self.coursedir.autograded_directory, student)
            if not listing:
                return
            before = record.graded
            try:
                record.graded = "unreadable"
                files = archives.read_files(listing, unpack=True)
                record.graded = archives.fingerprint(files)
                # Work that was graded before there were records has none.
                same = record.graded == before or not (before or record.collected)
                settled = record.accepted or not record.doubts
                if same and settled and graded.exists() and not self.force:
                    room.records[student] = record
                    return
                if graded.exists():
                    rmtree(graded)
                record.doubts = self._grade_files(room, student, files)
            except Exception as error:  # one student's trouble must not stop the class
                cause = (
                    error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
                )
                record.doubts = [f"Not graded. {cause}"]
                with room.gradebook() as gradebook:  # so that it has a row, like everyone
                    gradebook.update_or_create_student(student)
                if graded.exists():
                    rmtree(graded)
            record.accepted &= record.graded == before
            room.records[student] = record

    def _grade_files(self, room: Classroom, student: str, files: archives.Files) -> list[str]:
        chosen: dict[str, Choice] = {}
        doubts, tidy = [], archives.Files()
        originals = room.originals(student)
        for name, (released, source) in originals.items():
            try:
                choice, found = choose(files, released, source)
            except CourseError as error:
                doubts.append(str(error))
                continue
            doubts += found
            chosen[name] = choice
            mend_imports(choice.notebook, Path(name).stem)  # it may be from an earlier version
            depth = len(choice.name) - 1
            tidy |= {n[depth:]: c for n, c in files.items() if n[:depth] == choice.name[:depth]}
        if not chosen:
            raise CourseError(" ".join(doubts))
        tidy |= {name: files[name] for name in [("timestamp.txt",)] if name in files}
        tidy |= {(name,): notebook_bytes(choice.notebook) for name, choice in chosen.items()}
        with tempfile.TemporaryDirectory(dir=room.root, prefix=".grading") as scratch:
            course = copy(self.coursedir)
            course.submitted_directory = Path(scratch).name
            folder = room.path(course.submitted_directory, student)
            archives.write_files(folder, tidy)
            grader = GradeOne(coursedir=course, config=self.config, log=_QUIET)
            grader.grade(room, student, [str(folder / name) for name in chosen])
        for name, choice in chosen.items():
            graded = read_notebook(room.path(course.autograded_directory, student) / name)
            not_theirs = room.homework and room.homework.doubts(student, choice.notebook)
            doubts += not_theirs or doubts_about(graded, originals[name][0], choice.passed)
            if room.homework:
                doubts += room.homework.copied(student, graded)
        return doubts


class GradeOne(Autograde):
    """nbgrader's steps, without its changes of folder and environment, which threads share."""

    def grade(self, room: Classroom, student: str, notebooks: list[str]) -> None:
        self._homework, self._student, assignment = room.homework, student, room.assignment
        if room.homework:  # the gradebook has the text of one paper, and this may be another
            steps = self.sanitize_preprocessors  # type: ignore[has-type]
            self.sanitize_preprocessors = [step for step in steps if step is not OverwriteCells]
        self.writer = FilesWriter(parent=self, config=self.config)
        self.exporter = self.exporter_class(parent=self, config=self.config)
        self.notebooks = notebooks
        self.run_pre_convert_hook()
        self.init_assignment(assignment, student)
        for notebook in self.notebooks:
            sanitized = Path(self._format_dest(assignment, student), Path(notebook).name)
            for self._sanitizing, path in ((True, notebook), (False, str(sanitized))):
                self._init_preprocessors()
                BaseConverter.convert_single_notebook(self, path)
        self.set_permissions(assignment, student)
        self.run_post_convert_hook()

    def judge(self, ran: NotebookNode) -> None:
        """Homework's run only records the answers. Its keys stay here, outside the sandbox."""
        if self._homework:
            self._homework.mark(self._student, ran)


def _fits(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)
