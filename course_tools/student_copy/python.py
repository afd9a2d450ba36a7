"""What can be told about a code cell without running it. Of one that is not Python, nothing."""

import ast
import pkgutil
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from course_checker.extras import missing_for
from course_checker.lectures import PACKAGE, texts
from course_tools.names import Names as Names
from course_tools.names import names as names
from course_tools.syntax import parse


class Import(NamedTuple):
    name: str  # the variable that it sets
    target: str  # the dotted name of what it imports
    value: str  # that of what the variable holds: `os`, for `import os.path`
    statement: str  # a statement that imports this name alone
    lines: range


def _body(code: str) -> list[ast.stmt]:
    tree = parse(code)
    return tree.body if tree else []


def bound_by(cells: Iterable[str]) -> set[str]:
    return {name for code in cells for name in names(code).binds}


def statements(code: str, containing: Collection[str] | None = None) -> set[str]:
    """What the top-level statements do, without comments, docstrings and annotations.

    With `containing`, only those statements that have one of these lines.
    """
    lines = code.split("\n")
    found = set()
    for statement in _body(code):
        span = lines[statement.lineno - 1 : statement.end_lineno]
        if containing is not None and not set(span) & set(containing):
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                del node.body[0]
            if isinstance(node, ast.FunctionDef):
                node.returns = None
            if isinstance(node, ast.arg):
                node.annotation = None
        found.add(ast.dump(statement))
    return found


def imports(code: str) -> Iterator[Import]:
    """The cell's top-level imports, one for each name."""
    for node in _body(code):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        lines = range(node.lineno - 1, node.end_lineno or node.lineno)
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                target, start = alias.name, "import"
                value = target if alias.asname else name
            else:
                target = value = f"{node.module}.{alias.name}".removesuffix(".*")
                start = f"from {node.module} import"
            yield Import(name, target, value, f"{start} {ast.unparse(alias)}", lines)


def attributes(code: str) -> set[tuple[str, str]]:
    """Each `name.attribute` that the cell reads."""
    return {
        (node.value.id, node.attr)
        for statement in _body(code)
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
        if isinstance(node.ctx, ast.Load)
    }


def exists(target: str) -> bool:
    """Whether a dotted name can be imported. This imports it.

    A name in a lecture whose extra package is missing cannot be tried, so it is taken to exist.
    """
    if any(target.startswith(f"{PACKAGE}.{t.parent.name}.") and missing_for(t) for t in texts()):
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            pkgutil.resolve_name(target)
    except Exception:  # a broken module may raise anything
        return False
    return True
