"""Run a submission so that a cell which never ends, or kills the kernel, costs only itself."""

import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from threading import Lock
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from traitlets import Bool

from course_tools.errors import CourseError
from course_tools.execute import WIDGET_VIEW, kernel_sockets
from course_tools.grading.cell import KEY
from course_tools.grading.restore import AS_RELEASED
from course_tools.grading.sandbox import WORK, Sandbox, environment
from course_tools.grading.strays import role
from course_tools.grading.unread import NO_ANSWER, SYNTAX_ERROR
from course_tools.grading.usage import needless

MAX_RESTARTS = 10  # after which the rest of the submission is not run
STARTUP_TIMEOUT = 300  # seconds
PREPARE = "__import__('importlib').import_module('course_tools.grading.kernel').prepare()"
GRADEBOOK = Lock()  # a grader holds it, except while its student's code runs

Resources = dict[str, Any]
Failure = tuple[str, str]  # its name, and what to say


class RunSubmission(Execute):
    """An interrupt can be caught, and frees no memory: so start afresh, without the cell."""

    whole = Bool(False, help="Run even the lecture's cells that no answer needs.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        self._skipped = set() if self.whole else _skippable(nb)
        GRADEBOOK.release()
        try:
            ran = self._run(nb, resources["metadata"]["path"])
        finally:
            GRADEBOOK.acquire()
        self.parent.parent.judge(ran)
        for index, cell in enumerate(ran.cells):
            if KEY in cell.metadata:
                above = self._left_out.get(index - 1) or _error_in_answer(ran, cell)
                _settle(cell, self._left_out.get(index), above)
        return ran, resources

    def _run(self, nb: NotebookNode, folder: str) -> NotebookNode:
        self.interrupt_on_timeout = self.store_widget_state = self.record_timing = False
        self.shutdown_kernel = "immediate"
        self.startup_timeout = STARTUP_TIMEOUT
        self._sandbox = Sandbox(parent=self)
        self._course = Path(self.parent.parent.coursedir.root)
        self._left_out: dict[int, Failure] = {}
        while True:
            self._running: int | None = None
            try:
                # In a copy, so that nothing which the code writes is ever opened outside.
                with self._sandbox.folder() as self._own:
                    work = shutil.copytree(folder, Path(self._own, WORK))
                    ran, _ = super().preprocess(deepcopy(nb), {"metadata": {"path": str(work)}})
                    return ran  # type: ignore[no-any-return]
            except (CellTimeoutError, DeadKernelError) as error:
                if self._running is None or self._running in self._left_out:
                    raise
                self._leave_out(self._running, isinstance(error, DeadKernelError), nb.cells)

    def _leave_out(self, index: int, died: bool, cells: list[NotebookNode]) -> None:
        failure = ("endless_loop", f"This cell ran for more than {self.timeout} s and was stopped.")
        if died:
            failure = ("kernel_died", "This cell killed the kernel.")
        if is_ours(cells[index]):
            raise CourseError(
                f"The course's own cell `{first_line(cells[index])}` did not finish. {failure[1]} "
                "If the machine is slow, raise c.Execute.timeout in nbgrader_config.py."
            )
        self._left_out[index] = failure
        if len(self._left_out) == MAX_RESTARTS:
            rest = ("not_run", f"Not run, since {MAX_RESTARTS} other cells had to be stopped.")
            self._left_out = dict.fromkeys(range(index, len(cells)), rest) | self._left_out

    def create_kernel_manager(self) -> Any:
        manager = super().create_kernel_manager()
        own = Path(self._own)
        manager.connection_file = str(own / "kernel.json")
        for setting, value in kernel_sockets(own).items():
            setattr(manager, setting, value)
        kernel = [sys.executable, "-P", "-m", "ipykernel_launcher", "-f", manager.connection_file]
        kernel += ["--HistoryManager.enabled=False", "--ignore-cwd"]
        command = self._sandbox.command(kernel, own, self._course)
        manager.format_kernel_cmd = lambda extra_arguments=None: command
        return manager

    def setup_kernel(self, **settings: Any) -> Any:
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        env = os.environ | environment(Path(self._own), self._course)
        return super().setup_kernel(**settings | quiet | {"env": env})

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        if index == 0:
            self._prepare()
        self._running = index
        if cell.cell_type != "code" or index in self._skipped:
            return cell, resources
        if failure := self._left_out.get(index):
            cell.outputs = [_error(*failure)]
        else:
            super().preprocess_cell(cell, resources, index)
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET_VIEW, None)  # leaves the still picture
        if KEY in cell.metadata:
            self._forget(cell.metadata[KEY].answer, self.nb.cells[index + 1 :])
        return cell, resources

    def _prepare(self) -> None:
        limit: int | None = self.timeout
        self.timeout: int | None = STARTUP_TIMEOUT
        try:
            reply = self.wait_for_reply(self.kc.execute(PREPARE, silent=True))["content"]
        finally:
            self.timeout = limit
        if reply["status"] != "ok":
            raise CourseError(f"The kernel lacks the course ({reply['evalue']}): `course doctor`.")

    def _forget(self, answer: str, later: list[NotebookNode]) -> None:
        """Many answers are called `prediction`; this one must not stand in for a missing one."""
        if any(cell.metadata.get(KEY, {}).get("answer") == answer for cell in later):
            self.kc.execute(f"del {answer}", silent=True, stop_on_error=False)


def is_ours(cell: NotebookNode) -> bool:
    return AS_RELEASED in cell.metadata.get("tags", [])


def first_line(cell: NotebookNode) -> str:
    return str(cell.source).strip().partition("\n")[0][:60]


def _skippable(nb: NotebookNode) -> set[int]:
    """The lecture's cells that cannot change a mark. An instructor's own tests may need any."""
    code = [cell.source if cell.cell_type == "code" else "" for cell in nb.cells]
    graded = [n for n, cell in enumerate(nb.cells) if code[n] and role(cell).get("grade")]
    if not all(KEY in nb.cells[n].metadata for n in graded):
        return set()
    ours = {n for n, cell in enumerate(nb.cells) if is_ours(cell) and not role(cell)}
    return needless(code, {n for n in ours if "setup" not in nb.cells[n].metadata.tags})


def _error_in_answer(nb: NotebookNode, grading: NotebookNode) -> Failure | None:
    """The first in the answer's cell. It is why the answer did not reach the checker, if so."""
    name = f"{role(grading).get('grade_id')}-answer"
    for cell in (cell for cell in nb.cells if role(cell).get("grade_id") == name):
        for output in cell.get("outputs", []):
            if output.get("ename") in ("SyntaxError", "IndentationError", "TabError"):
                cause = re.sub(r"\([^()]*, (line \d+)\)$", r"(\1)", output.evalue)
                return SYNTAX_ERROR, f"Python cannot read your answer's cell: {cause}"
            if "ename" in output:
                return NO_ANSWER, f"Your answer's cell failed. {output.ename}: {output.evalue}"
    return None


def _settle(cell: NotebookNode, failure: Failure | None, above: Failure | None) -> None:
    """Record the verdict, and leave an error output unless it is a pass.

    nbgrader gives full marks to a cell with no output, and none to one that prints a warning.
    """
    cards = [output for output in cell.outputs if KEY in output.get("metadata", {})]
    errors = [output for output in cell.outputs if output.output_type == "error"]
    if cards:
        verdict = cards[-1].metadata[KEY]
        cell.outputs = cards[-1:]
    else:
        cause = f"{errors[-1].ename}: {errors[-1].evalue}" if errors else "It showed nothing."
        unchecked = (NO_ANSWER, f"The answer did not reach the checker. {cause}")
        name, advice = failure or above or unchecked
        verdict = {"status": "CRASHED", "mistake": name, "advice": advice}
        cell.outputs = []
    if verdict["status"] != "RIGHT":
        cell.outputs.append(_error("NoPoints", "See above." if cards else verdict["advice"]))
    cell.metadata[KEY].update(verdict)


def _error(name: str, text: str) -> NotebookNode:
    output: NotebookNode = v4.new_output(
        "error", ename=name, evalue=text, traceback=[f"{name}: {text}"]
    )
    return output
