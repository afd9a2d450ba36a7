"""Diagnoses that serve every exercise. Each must hold on every probe: none is a guess."""

import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_checker.factors import Diagnosis, explain_factor
from course_checker.lectures import PACKAGE
from course_checker.torch_errors import TORCH_CRASHES
from course_checker.trials import Trial, close, has_items, is_own, leaves, same, show


@dataclass(frozen=True)
class Case:
    """What the student's function did on a probe, beside what it should have returned."""

    trial: Trial
    expected: Any
    sizes: dict[str, int]

    @property
    def actual(self) -> Any:
        return self.trial.value

    @property
    def right(self) -> bool:
        return self.trial.error is None and same(self.actual, self.expected, self.expected)


# These say what is wrong, but not why, so the search for a cause goes on.
SYMPTOMS = (
    *("wrong_shape", "wrong_length", "wrong_type"),
    *("not_finite", "all_zero", "near_miss", "constant_offset"),
)
_COURSE = ("course_utils.", f"{PACKAGE}.")
_LIST_FOR_ARRAY = "list_for_array", "This is a plain list, used as an array."
NO_RETURN = (
    "no_return",
    "Your function returns `None`. Is the `return` missing, or a `print` in its place?",
)


def some_lists_only(cases: Sequence[Case], arguments: Sequence[str]) -> Diagnosis | None:
    """Right whenever a list has one certain length, or no repeated number, and never otherwise."""
    for name, value in cases[0].trial.arguments.items():
        if isinstance(value, list) and name in arguments:
            right, wrong = (
                {len(case.trial.arguments[name]) for case in cases if case.right is verdict}
                for verdict in (True, False)
            )
            if len(right) == 1 and min(right) > 1 and len(wrong) > 1 and not right & wrong:
                return "one_length_only", (
                    f"Your function works only when `{name}` has exactly {min(right)} items. "
                    "It may have any number."
                )
            lists = [case.trial.arguments[name] for case in cases]
            if all(type(item) is int for items in lists for item in items) and right:
                repeats = [len(set(items)) < len(items) for items in lists]
                if repeats == [not case.right for case in cases]:
                    return "repeats_mishandled", (
                        f"Your function goes wrong just when a number is repeated in `{name}`."
                    )
    return None


def _missing_attribute(owner: Any, name: str | None) -> str | None:
    if name is None:
        return None
    if isinstance(owner, tuple):
        return (
            f"You ask a tuple for `.{name}`, which belongs to one of the items inside it. "
            "Unpack it first, as in `for a, b in pairs`."
        )
    if isinstance(owner, np.random.Generator):
        return (
            f"A random generator has no `{name}`. The older `np.random.randn`, `rand` and "
            "`randint` are `rng.standard_normal`, `rng.random` and `rng.integers` here."
        )
    if isinstance(owner, np.ndarray | np.number | float | int):
        kind = "array" if isinstance(owner, np.ndarray) else "number"
        if hasattr(np, name):
            return f"This {kind} has no `.{name}`. Call the function `np.{name}(...)` on it."
        if name.endswith("_"):  # PyTorch's mark of a method that works in place
            return f"This is a plain {kind}, and has no `.{name}`. Give it its new value with `=`."
        return f"This is a plain {kind} already, and has no `.{name}`. Use it as it is."
    return None


def _values_called(error: BaseException) -> list[str]:
    """The local variables that the failing line calls, though they are not functions."""
    frame, line = _failure(error)
    local = frame.f_locals if frame else {}
    return [n for n in re.findall(r"(?<![\w.])(\w+)\(", line) if not callable(local.get(n, len))]


def _hidden_name(error: BaseException) -> str | None:
    """A local variable that failed at what the outer value of the same name can do."""
    if (frame := _failure(error)[0]) is None:
        return None
    outer = frame.f_builtins | frame.f_globals
    if isinstance(error, AttributeError):
        owners = (name for name, value in frame.f_locals.items() if value is error.obj)
        modules = (name for name in owners if inspect.ismodule(outer.get(name)))
        return next((name for name in modules if hasattr(outer[name], error.name or "")), None)
    called = _values_called(error) if "object is not callable" in str(error) else []
    # An argument's name was given to the student, so it is not theirs to change.
    given = frame.f_code.co_varnames[: frame.f_code.co_argcount]
    return next((name for name in called if callable(outer.get(name)) and name not in given), None)


def _given_to_the_course(error: BaseException) -> str:
    """If a function that the answer called has failed on an array or number, what that was."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    ours = [frame.f_globals.get("__name__", "").startswith(_COURSE) for frame in frames]
    own = [i for i, frame in enumerate(frames) if not ours[i] and is_own(frame.f_code.co_filename)]
    if not own or own[-1] + 1 == len(frames) or not ours[own[-1] + 1]:
        return ""
    called = frames[own[-1] + 1]
    values = map(called.f_locals.get, called.f_code.co_varnames[: called.f_code.co_argcount])
    shapes = [np.shape(v) for v in values if isinstance(v, np.ndarray | np.number | float)]
    return " and ".join(f"an array of shape {s}" if s else "a single number" for s in shapes)


def _failure(error: BaseException) -> tuple[FrameType | None, str]:
    """The frame that raised the error, and its line of code."""
    for frame, number in list(traceback.walk_tb(error.__traceback__))[-1:]:
        return frame, linecache.getline(frame.f_code.co_filename, number).strip()
    return None, ""


def diagnose_crash(error: BaseException) -> Diagnosis | None:
    """Name the commonest causes of an exception."""
    text = str(error)
    if isinstance(error, OverflowError):
        return "overflow", "A number grew too large for a float."
    if isinstance(error, RecursionError):
        return "endless_recursion", "Your function calls itself without end."
    if hidden := _hidden_name(error):
        return "name_hidden", (
            f"Your own variable `{hidden}` hides the `{hidden}` that this line needs. "
            "Give your variable another name."
        )
    if isinstance(error, AttributeError) and type(error.obj) is list:
        if hasattr(np.ndarray, error.name or ""):
            return _LIST_FOR_ARRAY
        return "unknown_attribute", f"This is a list, and a list has no `.{error.name}`."
    if isinstance(error, AttributeError) and (advice := _missing_attribute(error.obj, error.name)):
        return "unknown_attribute", advice
    if isinstance(error, NameError) and error.name:
        return "undefined_name", (
            f"`{error.name}` is not one of your function's arguments, and has not been defined or "
            "imported. Check its spelling, and work from the arguments."
        )
    if isinstance(error, UnboundLocalError) and (unset := re.search(r"'(\w+)'", text)):
        return "undefined_name", (
            f"This line reads `{unset[1]}` before your function has given it a value. Set it "
            "before this line, on every way that leads here."
        )
    if isinstance(error, NameError):
        return "undefined_name", (
            "This line uses a name that does not exist yet. Check its spelling, and that it is "
            "set before it is used."
        )
    if isinstance(error, IndexError) and (given := _given_to_the_course(error)):
        if text.startswith("list index"):  # no array was indexed, so no shape is to blame
            return "bad_call", "The error comes from inside a function that this line calls."
        return "bad_call", (
            f"This line gives {given} to a function that needs something else, and the error "
            "comes from inside that function. Check the shape of what you pass to it."
        )
    if isinstance(error, np.exceptions.AxisError):
        return "no_such_axis", "This array has no such axis. Axes count from 0; print its shape."
    if isinstance(error, IndexError) and "arrays used as indices" in text:
        return "bad_index", (
            "An array of floats is used as an index, where whole-number positions are needed. "
            "Look at what that array holds, and at its shape."
        )
    if isinstance(error, IndexError) and "too many indices" in text:
        return "bad_index", "This line gives more indices than the array has axes."
    if isinstance(error, IndexError):
        return "bad_index", (
            "An index does not fit. Indices are whole numbers that start at 0 and stop one short "
            "of the length."
        )
    if "object is not callable" in text and (called := _values_called(error)):
        return "not_callable", f"`{called[0]}` is a value, not a function, so it cannot be called."
    if kind := re.search(r"ufunc does not support argument 0 of type (Node)", text):
        return "object_for_number", f"NumPy is given a `{kind[1]}`, and needs its `.value`."
    if axes := re.search(r"values to unpack \(expected (\d+)", text):
        frame, line = _failure(error)
        whole = re.search(r"= *(\w+) *(#|$)", line)
        items = frame.f_locals.get(whole[1]) if frame and whole else None
        if whole and isinstance(items, list) and len(items) != int(axes[1]):
            return "bad_unpacking", (
                f"This line assumes that `{whole[1]}` has exactly {axes[1]} items, and here it "
                f"has {len(items)}."
            )
        if shape := re.search(r"= *([\w.]+)\.shape *(#|$)", line):
            return "axes_assumed", (
                f"This line assumes that `{shape[1]}` has {axes[1]} axes, and here it does not."
            )
    for words, name, advice in (*TORCH_CRASHES, *_CRASHES):
        if re.search(words, text):
            return name, advice
    return None


# What an error's text says, the name for that, and the advice.
_CRASHES = [
    (
        "unexpected keyword argument",
        "unknown_keyword",
        "This function has no argument of that name. Check its spelling.",
    ),
    (
        "positional argument|multiple values for",
        "wrong_arguments",
        "A function is given too many arguments, or too few.",
    ),
    (r"bitwise_xor|for \^", "caret_for_power", "In Python `^` is not a power. Write `**`."),
    (
        "cannot reshape",
        "bad_reshape",
        "`reshape` keeps every entry, so the new shape must hold as many.",
    ),
    (
        "NoneType",
        "none_used",
        "A value here is `None`. Find where it was set.",
    ),
    (
        "multiply sequence|concatenate list|operand.*'list'",
        *_LIST_FOR_ARRAY,
    ),
    (
        "operand.*(method|function)|(method|function)' object (is not|has no)",
        "missing_call",
        "A function is used as if it were its result. Call it, with round brackets.",
    ),
    (
        "not callable",
        "not_callable",
        "Round brackets follow something that is not a function.",
    ),
    ("has no attribute", "unknown_attribute", "What follows the dot does not exist on this value."),
    (
        "values to unpack|cannot unpack",
        "bad_unpacking",
        "The number of names to be filled differs from the number of values.",
    ),
    (
        "interpreted as an integer|indices must be integers",
        "not_an_integer",
        "A whole number is needed here, as a count, an index or an axis, and this is not one.",
    ),
    (
        "not iterable|not subscriptable|has no len|unsized object|over a 0-d",
        "not_a_sequence",
        "A single value is used as if it held several.",
    ),
    (
        "matmul|not aligned",
        "shapes_do_not_multiply",
        "Two shapes in a matrix product do not fit: (a, b) @ (b, c) needs the inner sizes to "
        "agree. Write down both shapes, and the shapes that you meant them to have.",
    ),
    (
        "could not be broadcast|could not broadcast|non-broadcastable|element with a sequence",
        "shapes_do_not_broadcast",
        "Two shapes in an elementwise operation do not fit. Counting from the right, the sizes "
        "must be equal, or 1. Write down both shapes.",
    ),
    (
        "truth value of an array|converted to (a )?(Python )?scalar",
        "scalar_only",
        "This line works on one number, and was given an array.",
    ),
]


def diagnose(cases: Sequence[Case], parts: Sequence[str]) -> tuple[str | None, str]:
    """Explain wrong values. `parts` names what is returned: one thing, or a tuple's items.

    With nothing recognised the name is None, and the text says at most where the fault lies.
    """
    if all(case.actual is None for case in cases):
        return NO_RETURN
    if any(case.actual is None for case in cases):
        return NO_RETURN[0], "On some inputs your function returns `None`."
    if len(parts) == 1:
        pairs = [(case.actual, case.expected) for case in cases]
        return _diagnose_part(cases, pairs, parts[0]) or (None, _which_items(pairs, parts[0]))

    wanted = f"`({', '.join(parts)})`"
    if any(not has_items(case.actual, case.expected) for case in cases):
        return "wrong_parts", f"Return {len(parts)} things, as the tuple {wanted}."
    for order in permutations(range(len(parts))):
        if all(same([c.actual[i] for i in order], c.expected, c.expected) for c in cases):
            return "wrong_order", f"All the values are right, but return them as {wanted}."
    columns = {p: [(c.actual[i], c.expected[i]) for c in cases] for i, p in enumerate(parts)}
    wrong = [p for p, pairs in columns.items() if not all(same(a, e, e) for a, e in pairs)]
    right = " and ".join(f"`{part}`" for part in parts if part not in wrong)
    praise = right and f" You have {right} right."
    for part in wrong:
        if found := _diagnose_part(cases, columns[part], f"`{part}`"):
            if part == wrong[0]:
                return found[0], found[1] + praise
            # An earlier part may only inherit this fault, so the fault is a lead, not a verdict.
            praise += f" {found[1]}"
            break
    shown = next(i for i, case in enumerate(cases) if not case.right)  # the student sees this one
    first = next(p for p in wrong if not same(*columns[p][shown], columns[p][shown][1]))
    items = _which_items(columns[first], f"`{first}`")
    return None, f"The first part to be wrong is `{first}`.{praise} {items}".strip()


Pairs = Sequence[tuple[Any, Any]]  # (actual, expected), one a probe


def _diagnose_part(cases: Sequence[Case], pairs: Pairs, noun: str) -> Diagnosis | None:
    if all(_is_list(a) and _is_list(e) and same(a[::-1], e, e) for a, e in pairs):
        return "reversed_order", f"Your {noun} is right, but in reverse order."
    if all(type(a) is tuple and len(a) > 1 and any(same(x, e, e) for x in a) for a, e in pairs):
        return "extra_parts", (
            f"You return a tuple of {len(pairs[0][0])} things, one of which is the right {noun}. "
            "Return that one alone."
        )
    arrays: list[tuple[Case, NDArray[Any], NDArray[Any]]] = []
    for case, (actual, expected) in zip(cases, pairs, strict=True):
        got, wanted = leaves(actual, expected), leaves(expected, expected) or []
        if got is None:
            return _wrong_kind(actual, expected, noun)
        arrays += [(case, a, e) for a, e in zip(got, wanted, strict=True)]

    def always(relation: Callable[[NDArray[Any], NDArray[Any]], bool]) -> bool:
        return all(relation(a, e) for _, a, e in arrays)

    if always(lambda a, e: close(a.T, e)):
        return "transposed", f"Your {noun} is the transpose of the right one."
    if misshapen := [(a, e) for _, a, e in arrays if a.shape != e.shape]:
        a, e = misshapen[0]
        shapes = f"Your {noun} has shape {a.shape}, and should have shape {e.shape}."
        return next(
            ((name, f"{shapes} {advice}") for name, test, advice in _SHAPES if always(test)),
            ("wrong_shape", f"{shapes} Follow the shapes through your code, line by line."),
        )
    if not always(lambda a, e: bool((np.isfinite(a) | ~np.isfinite(e)).all())):
        return "not_finite", f"Your {noun} contains NaN or infinity."
    if always(lambda a, e: not a.any()):
        return "all_zero", f"Your {noun} is always zero."
    if always(lambda a, e: a.ndim > 0 and close(a[::-1], e)):
        return "reversed_order", f"Your {noun} is right, but in reverse order."
    if always(lambda a, e: np.allclose(a, e, rtol=1e-4, atol=1e-8)):
        return "near_miss", f"Your {noun} is right to four digits or more, but six are needed."
    return _diagnose_scale(arrays, noun)


def _diagnose_scale(
    arrays: Sequence[tuple[Case, NDArray[Any], NDArray[Any]]], noun: str
) -> Diagnosis | None:
    """Is the value, or its change from one of the arguments, a multiple of the right one?"""
    facts: list[Any] = [(a, e, case.sizes, case.trial.arguments) for case, a, e in arrays]
    if found := explain_factor(facts, noun):
        return found
    for name in facts[0][3]:
        starts = [arguments.get(name) for *_, arguments in facts]
        if all(getattr(s, "shape", None) == f[1].shape for s, f in zip(starts, facts, strict=True)):
            steps = [(a - s, e - s, *rest) for s, (a, e, *rest) in zip(starts, facts, strict=True)]
            if not any(np.any(step[0]) for step in steps):
                return "not_updated", f"Your {noun} is just the `{name}` that was passed in."
            if found := explain_factor(steps, f"change to `{name}`"):
                return found
            if all(_is_a_step_against(s[0], f[1]) for s, f in zip(steps, facts, strict=True)):
                return "step_returned", (
                    f"You return `{name}` after a step against the {noun}. "
                    f"Return the {noun} itself, and take no step."
                )
    offsets = np.concatenate([np.ravel(a - e) for a, e, *_ in facts])
    if len(offsets) > 1 and np.allclose(offsets, offsets[0], rtol=1e-6, atol=0):
        return "constant_offset", f"Your {noun} is always off by the same {offsets[0]:+.4g}."
    return None


def _is_a_step_against(change: NDArray[Any], direction: NDArray[Any]) -> bool:
    rate = -np.vdot(change, direction) / (np.vdot(direction, direction) or 1)
    return bool(direction.size > 1 and rate > 0 and close(change, -rate * direction))


_SHAPES: list[tuple[str, Callable[[NDArray[Any], NDArray[Any]], bool], str]] = [
    (
        "extra_axis",
        lambda a, e: close(a.squeeze(), e.squeeze()),
        "The numbers are right, but an axis of length 1 matters: (m, 1) − (m,) is (m, m).",
    ),
    (
        "not_averaged",
        lambda a, e: a.ndim > e.ndim and a.size > 0 and any(close(x, e) for x in _means(a)),
        "You have one value for each example, and the last step, their mean, is missing.",
    ),
    (
        "not_summed",
        lambda a, e: a.ndim > e.ndim and any(close(a.sum(i), e) for i in (None, 0, -1)),
        "The terms are right, but they have not been added up.",
    ),
    (
        "one_entry_only",
        lambda a, e: e.ndim > 0 and len(e) > 0 and (close(a, e[0]) or close(a, e[-1])),
        "It is just one entry of the answer.",
    ),
    (
        "collapsed",
        lambda a, e: close(a, np.asarray(e.sum())) or close(a, np.asarray(e.mean())),
        "You added up, or averaged, numbers that should stay apart. Is an `axis` missing?",
    ),
    (
        "wrong_shape",
        lambda a, e: a.ndim == 1 and a.size == e.size,
        "You have flattened the array. Keep its shape, or give it back with `reshape`.",
    ),
]


def _means(a: NDArray[Any]) -> list[NDArray[Any]]:
    return [np.asarray(a.mean(axis)) for axis in (None, 0, -1)]


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _wrong_kind(actual: Any, expected: Any, noun: str) -> Diagnosis:
    if _is_list(expected) and _is_list(actual) and len(actual) != len(expected):
        return "wrong_length", (
            f"Your {noun} has length {len(actual)}, and should have length {len(expected)}."
        )
    kind = "a list of arrays" if _is_list(expected) else "made of numbers"
    return "wrong_type", f"Your {noun} should be {kind}, and is `{show(actual)[:60]}`."


def _which_items(pairs: Pairs, noun: str) -> str:
    for actual, expected in pairs:
        if _is_list(expected):
            wrong = [i for i, e in enumerate(expected) if not same(actual[i], e, e)]
            if 0 < len(wrong) < len(expected):
                return f"In {noun}, only the items at {wrong} of {len(expected)} are wrong."
    return ""
