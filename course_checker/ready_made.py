"""Notice an answer that hands its work to the course's own functions, or to another package.

The course's function is known by what it does, so no exercise has to list it. One that does only a
part of the work is an ingredient. Other packages are known by name, and only tasks refuse them.
"""

import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from course_checker.lectures import PACKAGE
from course_checker.scope import lectures_cells
from course_checker.trials import Function, close, gather, leaves

_TRAINERS = re.compile(r"course_utils[/\\](models|fitting|solvers|training|sweeps)\b")
_PACKAGES = {"sklearn": "scikit-learn", "scipy.optimize": "scipy.optimize", "torch": "PyTorch"}
# These fit nothing, and they run before any function of scikit-learn, even one that is allowed.
_PLUMBING = ("sklearn.utils", "sklearn._config", "sklearn.externals")


class Call(NamedTuple):
    """One call of a course's function. `function` is None for a method or an inner function."""

    code: CodeType
    function: Function | None
    arguments: list[Any]
    value: Any


class Watched:
    """An answer that lists, in `calls`, the course's functions that its latest call used.

    `package` names the first of `_PACKAGES` that it used, apart from the modules in `allows`.
    """

    def __init__(self, answer: Function, allows: Sequence[str] = ()) -> None:
        self.answer = answer
        self.allows = allows
        self.package: str | None = None
        self.calls: list[Call] = []
        self._entered: dict[FrameType, list[Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        self.calls, self.package = [], None
        if sys.getprofile() is not None:  # there is one profile function, and a profiler keeps it
            return self.answer(*arguments)
        sys.setprofile(self._note)
        try:
            return gather(self.answer(*arguments))
        finally:
            sys.setprofile(None)

    def _note(self, frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        if event in ("call", "c_call") and not self.package:
            module = _module_of(frame) if event == "call" else value.__module__
            self.package = _refused_package(module, frame, self.allows)
        if event == "call" and _is_offered(frame):
            given = code.co_varnames[: code.co_argcount]
            self._entered[frame] = [frame.f_locals.get(name) for name in given]
        elif event == "return" and frame in self._entered:
            function = frame.f_globals.get(code.co_name)
            function = function if getattr(function, "__code__", None) is code else None
            self.calls.append(Call(code, function, self._entered.pop(frame), value))


def solves_it(calls: Sequence[Call], passes: Callable[[Function], bool]) -> str | None:
    """The name of a function that was called, and that would pass the exercise by itself."""
    functions = {call.function: call.code.co_name for call in calls[::-1] if call.function}
    return next((name for function, name in functions.items() if passes(function)), None)


def drew_for_it(calls: Sequence[Call]) -> str | None:
    """The name of a function that was handed the random generator, and so did the drawing."""
    for call in calls[::-1]:
        if call.function and any(isinstance(a, np.random.Generator) for a in call.arguments):
            return call.code.co_name
    return None


def trained_for_it(calls: Sequence[Call]) -> str | None:
    """The name of the outermost of the library's trainers that was called."""
    trainers = (call for call in calls[::-1] if _TRAINERS.search(call.code.co_filename))
    return next((call.code.co_qualname for call in trainers), None)


def gave_the_result(calls: Sequence[Call], probe: Sequence[Any], result: Any) -> set[str]:
    """The functions that took an array of the probe, and gave the result or the terms of its mean.

    For one item of a tuple to count, the array must be the first that the function took.
    """
    given = list(_flat_arrays(probe))
    several = isinstance(result, tuple)
    wanted = [_flat(part) for part in (result if several else [result])]
    names = set()
    for call in calls:
        taken = list(_flat_arrays(call.arguments))[: 1 if several else None]
        if any(close(a, b) for a in taken for b in given) and (value := _flat(call.value)).size:
            forms = value, value.mean(keepdims=True)
            if any(close(form, part) for form in forms for part in wanted):
                names.add(call.code.co_qualname)
    return names


def _flat(value: Any) -> Any:
    return np.concatenate(leaves(value, value) or [np.zeros(0)], axis=None)


def _flat_arrays(values: Sequence[Any]) -> Iterator[Any]:
    return (_flat(value) for value in values if isinstance(value, np.ndarray))


def _module_of(frame: FrameType) -> str | None:
    return frame.f_globals.get("__name__")


def _is_in(name: str | None, modules: Iterable[str]) -> bool:
    """Whether this is one of the modules, or a module inside one."""
    return any(f"{name}.".startswith(f"{module}.") for module in modules)


def _refused_package(called: str | None, frame: FrameType, allows: Sequence[str]) -> str | None:
    """The package that holds the module `called`, unless it runs on behalf of an allowed one."""
    for module, package in _PACKAGES.items():
        if _is_in(called, [module]) and not _is_in(called, _PLUMBING):
            callers = (_module_of(caller) for caller, _ in traceback.walk_stack(frame))
            return None if any(_is_in(name, allows) for name in (called, *callers)) else package
    return None


def _is_offered(frame: FrameType) -> bool:
    """Whether this is the library's code or a lecture's, and not an exercise's or a student's."""
    module, file = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
    if module.startswith(("course_utils.", f"{PACKAGE}.")):
        return ".exercises" not in module and not file.startswith("<")
    cell = "".join(linecache.getlines(file)).strip() if module == "__main__" else ""
    return bool(cell) and "check(" not in cell and cell in lectures_cells()
