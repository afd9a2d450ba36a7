"""Values that an answer should take from its arguments, and takes from somewhere else.

These are found in the compiled function, so its source is not needed.
"""

import ast
import dis
import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, product
from operator import itemgetter
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from course_checker.edits import Source, first_line, names_in, source_of
from course_checker.factors import Diagnosis

_DATA = (np.ndarray, np.number, np.random.Generator, int, float, list, tuple)
_CONSTANTS = {math.e: "`np.exp`", math.pi: "`np.pi`"}


class Binding(NamedTuple):
    """The global name or typed number `old` should have been `value(arguments)`."""

    old: str | float
    value: Callable[[Sequence[Any]], Any]
    name: str
    advice: str
    position: int | None = None  # of the argument that takes the place of a typed number


@dataclass(eq=False)
class Rebound:
    """An answer, with some of its global names and typed numbers taken from its arguments."""

    answer: FunctionType
    bindings: Sequence[Binding]

    @property
    def diagnosis(self) -> Diagnosis:
        return self.bindings[0].name, " ".join(binding.advice for binding in self.bindings)

    def fills_a_gap(self, own: Source | None, solution: Source | None) -> bool:
        """False if it brings in an argument that the answer reads as often as the solution does."""
        if not (own and solution and len(own.arguments) == len(solution.arguments)):
            return True
        positions = (b.position for b in self.bindings if b.position is not None)
        return all(_readings(own, i) < _readings(solution, i) for i in positions)

    def with_other_sizes(self) -> "Rebound | None":
        """The same, with each typed size replaced by a wrong one. None if there are no sizes."""
        bindings = [
            b._replace(value=partial(_doubled, b.value)) if b.name == "size_typed_in" else b
            for b in self.bindings
        ]
        return Rebound(self.answer, bindings) if bindings != list(self.bindings) else None

    def __call__(self, *arguments: Any) -> Any:
        values = {binding.old: binding.value(arguments) for binding in self.bindings}
        names = {old: new for old, new in values.items() if isinstance(old, str)}
        numbers = {old: new for old, new in values.items() if old not in names}
        answer, code = self.answer, _retyped(self.answer.__code__, numbers)
        names = answer.__globals__ | protected_values(answer) | names
        return FunctionType(code, names, None, answer.__defaults__, answer.__closure__)(*arguments)


def notebook_values(answer: Any) -> dict[str, Any]:
    """The global variables that the answer reads, other than functions and modules."""
    return {name: value for name, value in _read_by(answer).items() if isinstance(value, _DATA)}


def notebook_networks(answer: Any) -> list[str]:
    """The global variables that the answer reads, and that hold a model's parameters."""
    return [name for name, value in _read_by(answer).items() if hasattr(value, "theta")]


def _read_by(answer: Any) -> dict[str, Any]:
    if not isinstance(answer, FunctionType):
        return {}
    names = (name for code in _codes(answer.__code__) for name in _globals_read(code))
    return {name: answer.__globals__.get(name) for name in names}


def protected_values(answer: Any) -> dict[str, Any]:
    """`notebook_values`, in a form that an experiment on the answer cannot change."""
    return {
        name: _read_only(value) if isinstance(value, np.ndarray) else deepcopy(value)
        for name, value in notebook_values(answer).items()
    }


def reads_the_notebook(name: str) -> Diagnosis:
    return "notebook_variable", (
        f"Your function reads `{name}`, which is not one of its arguments. It is a variable of "
        "the notebook, and keeps its value whatever the function is given."
    )


def typed_quantity(own: Source, solution: Source) -> Diagnosis | None:
    """A count in the arithmetic, under a name or not, that the solution does not have."""
    needed = {node.value for node in solution.nodes if isinstance(node, ast.Constant)}
    stores = [n.id for n in own.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    operands = {name for node in own.by_type.get(ast.BinOp, []) for name in names_in(node)}
    advice = "is typed in, and the check tries other inputs. Work it out from the arguments."
    for line in own.nodes:
        match line:
            case ast.Assign([ast.Name(name)], ast.Constant() | ast.BinOp() as value):
                numbers = {n.value for n in ast.walk(value) if isinstance(n, ast.Constant)} - needed
                sizes = any(type(number) is int and number > 2 for number in numbers)
                if sizes and not names_in(value) and stores.count(name) == 1 and name in operands:
                    return "size_typed_in", f"`{first_line(line)}` {advice}"
            case ast.BinOp(_, ast.Add() | ast.Div(), ast.Constant(int(size))) if size > 4:
                if size not in needed:
                    return "size_typed_in", f"The number {size} {advice}"
    return None


def filled_default(own: Source) -> Diagnosis | None:
    """An empty list, dictionary or set as a default, which the calls so far have filled."""
    written, values = own.tree.args.defaults, own.original.__defaults__ or ()
    for name, code, value in zip(own.arguments[::-1], written[::-1], values[::-1], strict=False):
        if (empty := ast.unparse(code)) in ("[]", "{}", "set()", "list()", "dict()") and value:
            return "mutable_default", (
                f"The default `{name}={empty}` is made only once, so it keeps what earlier calls "
                "put into it. Use `None` as the default, and make a new one inside the function."
            )
    return None


def rebindings(answer: Any, arguments: Sequence[Any]) -> Iterator[Rebound]:
    """The answer with one such value replaced, and then with all. `arguments` is a sample call."""
    if not isinstance(answer, FunctionType):
        return
    code = answer.__code__
    given = list(zip(code.co_varnames[: code.co_argcount], arguments, strict=False))
    typed = {number for inner in _codes(code) for number in _typed_numbers(inner)}
    options = [list(_for_name(name, given)) for name in notebook_values(answer)]
    nodes = source.nodes if (source := source_of(answer)) else []
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assigned = (node.value for node in nodes if isinstance(node, ast.Assign))
    named = {node.value for node in assigned if isinstance(node, ast.Constant)}  # as in `m = 100`
    for number in sorted(typed - {0, 0.5, 1, 2, -1}):
        options.append(list(_for_number(number, given, written, named)))
    options = [bindings for bindings in options if bindings]
    yield from (Rebound(answer, [binding]) for bindings in options for binding in bindings)
    if len(options) > 1:
        yield from (Rebound(answer, bindings) for bindings in islice(product(*options), 200))


def instructions(answer: Any) -> list[Any]:
    """What a function was compiled to: the same for the same code, whatever its comments."""
    codes = _codes(answer.__code__) if isinstance(answer, FunctionType) else []
    steps = [step for code in codes for step in dis.get_instructions(code)]
    values = [
        step.argval for step in steps if step.arg is not None and step.opcode not in dis.hasjrel
    ]
    return [code.co_names for code in codes] + [v for v in values if not isinstance(v, CodeType)]


Given = list[tuple[str, Any]]  # each argument's name and value


def _sizes(given: Given) -> Iterator[tuple[str, Callable[[Sequence[Any]], int]]]:
    for i, (name, value) in enumerate(given):
        axes = 1 if isinstance(value, list) else getattr(value, "ndim", 0)
        for axis in range(min(axes, 2)):
            yield f"{name}.shape[1]" if axis else f"len({name})", partial(_size, i, axis)


def _size(position: int, axis: int, arguments: Sequence[Any]) -> int:
    return int(arguments[position].shape[axis]) if axis else len(arguments[position])


def _arguments(given: Given) -> Iterator[tuple[str, Any]]:
    return ((name, itemgetter(i)) for i, (name, _) in enumerate(given))


def _for_name(old: str, given: Given) -> Iterator[Binding]:
    name, advice = reads_the_notebook(old)
    for text, value in (*_arguments(given), *_sizes(given)):
        yield Binding(old, value, name, f"{advice} Use `{text}`.")


def _for_number(old: float, given: Given, written: set[Any], named: set[Any]) -> Iterator[Binding]:
    for exact, text in _CONSTANTS.items():
        if old != exact and math.isclose(old, exact, rel_tol=0.01):
            advice = f"{old} is a rounded constant, and its error shows in the result. Use {text}."
            yield Binding(old, partial(_constant, exact), "rounded_constant", advice)
    for i, (text, sample) in enumerate(given):
        if type(sample) in (type(old), float):
            advice = f"You typed {old:g} where the argument `{text}` belongs. The check varies it."
            yield Binding(old, itemgetter(i), "setting_typed_in", advice, i)
    # Python works out 2 * 150 and 1 / 150 as it compiles, so a size may be there in those forms.
    for factor, power in product((1, 2), (1, -1)):
        size = old**power / factor
        if 2 < size < 1e6 and math.isclose(size, round(size)):
            shown = not written or round(size) in written  # with no source, it cannot be told
            if not (shown or (power == 1 and old in written - named)):
                continue
            # A list of numbers is itself a list of sizes or values, and its length is seldom meant.
            for text, count in _sizes([(k, None if _is_numbers(v) else v) for k, v in given]):
                number, meant = (size, text) if shown else (old, f"2 * {text}")
                advice = f"The size {number:g} is typed in, and the check uses others."
                yield Binding(
                    old,
                    partial(_scaled, count, factor, power),
                    "size_typed_in",
                    f"{advice} Use `{meant}`.",
                )


def _readings(source: Source, position: int) -> int:
    names = source.by_type.get(ast.Name, [])
    return sum(vars(node)["id"] == source.arguments[position] for node in names)


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(type(item) in (int, float) for item in value)


def _read_only(array: Any) -> Any:
    view = array.view()  # a data set may be too large to copy for each experiment
    view.flags.writeable = False
    return view


def _constant(value: float, arguments: Sequence[Any]) -> float:
    return value


def _doubled(value: Any, arguments: Sequence[Any]) -> Any:
    return 2 * value(arguments)


def _scaled(count: Any, factor: int, power: int, arguments: Sequence[Any]) -> Any:
    return (factor * count(arguments)) ** power


def _codes(code: CodeType) -> list[CodeType]:
    return [code, *(c for x in code.co_consts if isinstance(x, CodeType) for c in _codes(x))]


@lru_cache(maxsize=100)
def _globals_read(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]


@lru_cache(maxsize=100)
def _with_all_constants(code: CodeType) -> CodeType:
    """Python 3.14 writes a small integer into its instruction. This lists it with the others."""
    steps, constants = bytearray(code.co_code), list(code.co_consts)
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_SMALL_INT" and len(constants) < 256:  # an index is one byte
            steps[step.offset : step.offset + 2] = dis.opmap["LOAD_CONST"], len(constants)
            constants.append(step.argval)
    return code.replace(co_code=bytes(steps), co_consts=tuple(constants))


def _typed_numbers(code: CodeType) -> Iterator[float]:
    return _numbers(_with_all_constants(code).co_consts)


def _numbers(constants: tuple[Any, ...]) -> Iterator[float]:
    for constant in constants:
        if type(constant) is tuple:
            yield from _numbers(constant)
        elif type(constant) in (int, float) and abs(constant) < 1e9:
            yield constant


def _retyped(constant: Any, numbers: dict[Any, Any]) -> Any:
    if isinstance(constant, CodeType):
        code = _with_all_constants(constant)
        return code.replace(co_consts=_retyped(code.co_consts, numbers))
    if type(constant) is tuple:
        return tuple(_retyped(item, numbers) for item in constant)
    return numbers.get(constant, constant) if type(constant) in (int, float) else constant
