"""What an exercise's cell needs from the notebook above it, and nothing more.

The notebook cannot be run from its top here, since most of it draws or trains. So each name that
the cell reads is traced back to the statements that made it: a backward slice.
"""

import ast
import linecache
import symtable
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from course_checker.trees import changed

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_BRANCHING = (ast.If, ast.For, ast.While, ast.Try, ast.Match)


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a cell."""

    tree: ast.stmt
    file: str
    binds: frozenset[str]  # the names that it gives a new value
    changes: frozenset[str]  # those that it may change, as `a[0] = 1` and `a.sort()` do
    reads: frozenset[str]
    reads_later: frozenset[str]  # in a function's body, when that is called

    def run(self, namespace: dict[str, Any]) -> None:
        exec(compile(ast.Module([self.tree], []), self.file, "exec"), namespace)


def statements(code: str, file: str) -> list[Statement]:
    """The cell's statements. Tracebacks and the checker find its text under the name `file`."""
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    return list(_parsed(code, file))


@cache
def _parsed(code: str, file: str) -> tuple[Statement, ...]:
    compile(code, file, "exec")  # for the errors that parsing alone lets through
    trees = (one for tree in ast.parse(code).body for one in _one_import_each(tree))
    return tuple(_statement(tree, file) for tree in trees)


def _one_import_each(tree: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(tree, _IMPORTS):
        for alias in tree.names:
            yield changed(tree, names=[alias])
    else:
        yield tree


def _statement(tree: ast.stmt, file: str) -> Statement:
    table = symtable.symtable(ast.unparse(tree), file, "exec")
    symbols = table.get_symbols()
    binds = frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    reads = frozenset(s.get_name() for s in symbols if s.is_referenced())
    inside = frozenset(_globals_inside(table))
    if isinstance(tree, _DEFINITIONS):
        of_class = inside if isinstance(tree, ast.ClassDef) else frozenset()  # its body runs now
        return Statement(tree, file, binds, frozenset(), reads | of_class - binds, inside)
    changes = frozenset(_changed(tree))
    if isinstance(tree, (*_BRANCHING, ast.AugAssign)):
        binds, changes = frozenset(), changes | binds
    if isinstance(tree, ast.AugAssign):
        reads |= changes
    return Statement(tree, file, binds, changes, reads | inside, frozenset())


def _globals_inside(table: symtable.SymbolTable) -> Iterator[str]:
    for child in table.get_children():
        yield from (symbol.get_name() for symbol in child.get_symbols() if symbol.is_global())
        yield from _globals_inside(child)


def _changed(tree: ast.stmt) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.Attribute(value=root, ctx=ast.Store())
                | ast.Subscript(value=root, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=root)))
            ):
                while isinstance(root, ast.Attribute | ast.Subscript):
                    root = root.value
                if isinstance(root, ast.Name):
                    yield root.id


def as_answer(own: Sequence[Statement], above: Sequence[Statement]) -> list[Statement]:
    """An earlier exercise's cell. Of the lecture's names it may replace only its answer's."""
    checked = {name for each in own if "check" in each.reads for name in each.reads}
    kept = {name for each in above for name in each.binds} - checked
    return [replace(each, binds=each.binds - kept, changes=each.changes - kept) for each in own]


def free_names(own: Sequence[Statement]) -> set[str]:
    """The names that a cell reads and does not make for itself."""
    free: set[str] = set()
    bound: set[str] = set()
    for each in own:
        free |= each.reads - bound
        bound |= each.binds
    return free | {name for each in own for name in each.reads_later} - bound


def slice_for(name: str, above: Sequence[Statement]) -> set[int]:
    """The positions of the statements that give `name` the value that it has after them all."""
    seen: set[tuple[int, int]] = set()

    def trace(name: str, before: int, called_at: int) -> None:
        for position in _makers(name, above[:before]):
            each = above[position]
            if (position, called_at) not in seen:
                seen.add((position, called_at))
                for other in each.reads:
                    trace(other, position, position)
                for other in each.reads_later:
                    trace(other, called_at, called_at)

    trace(name, len(above), len(above))
    return {position for position, _ in seen}


def _makers(name: str, above: Sequence[Statement]) -> list[int]:
    """The last statement to bind `name`, and those that change it afterwards."""
    found: list[int] = []
    for position in reversed(range(len(above))):
        each = above[position]
        if name in each.binds:  # `np.sort(a)` looks like a change to `np`, and is none
            return [position] if isinstance(each.tree, _IMPORTS) else [position, *found]
        if name in each.changes:
            found.append(position)
    return found


def provide(
    names: Iterable[str], above: Sequence[Statement], namespace: dict[str, Any]
) -> dict[str, Exception]:
    """Put these names into `namespace`. Return those that cannot be made here, each with why."""
    slices = {name: slice_for(name, above) for name in names}
    errors: dict[int, Exception] = {}
    for position in sorted(set().union(*slices.values())):
        try:
            above[position].run(namespace)
        except Exception as error:
            errors[position] = error
    failed = {name: positions & errors.keys() for name, positions in slices.items()}
    lacking = {name: errors[min(positions)] for name, positions in failed.items() if positions}
    for name in lacking:
        namespace.pop(name, None)  # it may be half made
    return lacking
