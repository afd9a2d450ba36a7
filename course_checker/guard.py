"""Stop an answer that never ends, or that eats memory.

A trace function does it, because a browser has no threads or signals. It cannot stop one endless
call into C, such as `sum(itertools.count())`.
"""

import dis
import linecache
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, process_time
from types import FrameType
from typing import Any

import numpy as np

from course_checker.lectures import PACKAGE
from course_checker.result import Result, Status

SLOWER = 2.5 if sys.platform == "emscripten" else 1  # a browser needs more time for the same work
SECONDS = 4.0 * SLOWER  # of the processor's time, in the student's code and what it calls
EXPERIMENT = 0.1 * SLOWER  # seconds for one call that the checker makes to find a cause
BYTES = 500 * 10**6
TICK = 0.02  # seconds between two looks at what is running
PATIENCE = 1000  # calls for which a library may go on, so that it is left in good order
CHECKERS_SHARE = 0.1  # the checker's own time counts a little: an answer can send it in circles
EDITED = "<edited>"  # the file of every edited function, be it the student's or the solution

_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass` starts no new line
_COURSE = ("course_checker.", "course_utils.", f"{PACKAGE}.")
_LIBRARIES = ("<frozen", str(Path(linecache.__file__).parent), str(Path(np.__file__).parents[1]))


class Stopped(BaseException):
    """Not an Exception, so `except Exception` lets it through."""

    def __init__(self, guard: "Guard") -> None:
        self.guard = guard

    def __del__(self) -> None:
        """Raising this ended the tracing. If a bare `except` has dropped it, trace again."""
        if self.guard.base:
            sys._getframe(1).f_trace = self.guard.trace
            sys.settrace(self.guard.trace)


class Interrupted(KeyboardInterrupt):
    """Stops Run All like any error, but IPython shows only its message."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Guard:
    """Watches one marking. At each tick, it charges the time to the code that is running."""

    def __init__(self) -> None:
        self.base: FrameType | None = None  # the frame that the marking is called from
        self.verdict: Result | None = None
        self.wall, self.cpu, self.spent = perf_counter(), process_time(), 0.0
        self.modules, self.line = len(sys.modules), ""
        self.patience = PATIENCE
        self.inquiring = False  # the probes are over, so what runs now is the checker's idea
        self.allowance: float | None = None  # the seconds left to the experiment that is running
        self.passed_over: set[str] = set()  # files that are not the student's
        self.already_measuring = tracemalloc.is_tracing()

    def run(self, mark: Callable[[Any], Result], answer: object) -> Result:
        """`mark(answer)`, or else why it was stopped."""
        free = sys.gettrace() is None  # there is one trace function, and a debugger keeps it
        try:
            if free:
                self.base = sys._getframe()
                sys.settrace(self.trace)
            result = mark(answer)
        except Stopped:
            self.base = None
        except KeyboardInterrupt:
            message = f"You interrupted the check, so this answer is not marked.\n{self.line}"
            raise Interrupted(message.strip()) from None
        finally:
            self.base = None
            if free:
                sys.settrace(None)
            if not self.already_measuring:
                tracemalloc.stop()
        return result if self.verdict is None else self.verdict

    def trace(self, frame: FrameType, event: str, argument: object) -> Any:
        """Python calls this at every call, and at each line of the student's own code."""
        if perf_counter() - self.wall > TICK and self.verdict is None:
            self._tick(frame)
        # Never inside this file: `attempt` must be able to take its own verdict back.
        if self.verdict is not None and self.base and frame.f_globals is not globals():
            self.patience -= 1
            if event in ("line", "opcode") or (event == "call" and self.patience < 0):
                self.patience = PATIENCE
                raise Stopped(self)
        if frame.f_code.co_filename in self.passed_over:
            return None
        if _is_students(frame):
            if event == "call" and _JUMP_TO_ITSELF in frame.f_code.co_code:
                frame.f_trace_opcodes = True
            return self.trace
        if frame.f_code.co_filename != EDITED:
            self.passed_over.add(frame.f_code.co_filename)
        return None

    def _tick(self, frame: FrameType | None) -> None:
        # A busy machine stretches the wall's time, and NumPy's threads the processor's.
        elapsed = min(perf_counter() - self.wall, process_time() - self.cpu)
        self.wall, self.cpu = perf_counter(), process_time()
        while frame and frame is not self.base and not _is_students(frame):
            frame = frame.f_back
        if len(sys.modules) != self.modules:  # a first import may be slow and large
            self.modules = len(sys.modules)
        elif self.allowance is not None:
            self.allowance -= min(elapsed, 2 * TICK)  # one pause, to collect garbage, is forgiven
            if self.allowance < 0:
                self.verdict = Result(Status.CRASHED, "The experiment took too long.")
            return
        elif frame is None or frame is self.base:
            self.spent += CHECKERS_SHARE * elapsed
        else:
            self.spent += elapsed
            source = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
            self.line = f"In {frame.f_code.co_name}, line {frame.f_lineno}: {source}"
            if self.spent > 5 * TICK:  # measuring is slow, and ordinary answers end before this
                tracemalloc.start()
        ask = "so the checker stopped it. Does something in it repeat without end"
        if tracemalloc.get_traced_memory()[0] > BYTES and not self.already_measuring:
            advice = f"Your code took over {BYTES // 10**6} MB of memory, {ask}, or grow huge?"
            self.verdict = Result(Status.CRASHED, advice, "too_much_memory", self.line)
        elif self.spent > SECONDS:
            advice = f"Your code was still running after {SECONDS:g} seconds, {ask}?"
            self.verdict = Result(Status.CRASHED, advice, "endless_loop", self.line)


@contextmanager
def inquiry() -> Iterator[None]:
    """Within this, each `attempt` is the checker's experiment, and no fault of the student."""
    guard = _watching() or Guard()
    before, guard.inquiring = guard.inquiring, True
    try:
        yield
    finally:
        guard.inquiring = before


def attempt(call: Callable[[], Any]) -> Any:
    """`call()`. In an inquiry, a slow one raises TimeoutError, and the marking goes on."""
    guard = _watching()
    if not (guard and guard.inquiring) or guard.allowance is not None or guard.verdict is not None:
        return call()
    guard.allowance = EXPERIMENT
    try:
        return call()
    except Stopped:
        guard.verdict = None  # before the exception is dropped, which starts the tracing again
    finally:
        guard.allowance = guard.verdict = None
        sys.settrace(guard.trace)
    raise TimeoutError


def _watching() -> Guard | None:
    guard = getattr(sys.gettrace(), "__self__", None)
    return guard if isinstance(guard, Guard) else None


def _is_students(frame: FrameType) -> bool:
    return not (
        frame.f_code.co_filename.startswith(_LIBRARIES)
        or frame.f_globals.get("__name__", "").startswith(_COURSE)
    )
