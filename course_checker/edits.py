"""Edit a function's syntax tree. An edit is written "old -> new | another new".

`old` is matched as syntax, and `$x` in it stands for any expression. Edits joined by ` && ` are
made together. In `new`, `old.m` is the argument `m` as it came in.
"""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import product
from operator import length_hint
from textwrap import dedent
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from course_checker.guard import EDITED
from course_checker.hazards import CHECKS, TURNS, guarded
from course_checker.trees import changed
from course_checker.trials import Function

# What takes the place of each node. A replacement holds the very nodes that it keeps, so other
# changes still reach them, and two sets of changes compose as `first | second`.
Changes = dict[ast.AST, Any]

_HOLE = "ANY_"
# An edit may make a loop endless, so every turn of every loop draws on a fixed supply.
_OPENING = ast.parse("_old = _Namespace(**_locals()); _turns = _supply()").body
_HELPERS = {"_Namespace": SimpleNamespace, "_locals": locals} | CHECKS


class Source:
    """A function's syntax tree, from which edited functions are made."""

    def __init__(self, function: FunctionType, tree: ast.FunctionDef) -> None:
        self.original, self.tree = function, tree
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self.names = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
        self.names |= _HELPERS | {"_supply": self._supply}
        self._turns = iter(range(TURNS))
        if ast.get_docstring(tree) is not None:
            del tree.body[0]
        self.nodes = [node for statement in tree.body for node in ast.walk(statement)]
        self.parents = {c: node for node in (tree, *self.nodes) for c in ast.iter_child_nodes(node)}
        self.loops = [node for node in self.nodes if isinstance(node, ast.For | ast.While)]
        self._hazards = [node for node in self.nodes if guarded(node) is not node]
        stored = [n for n in self.nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
        self.arguments = [argument.arg for argument in tree.args.args]
        assigned = [node.id for node in stored if isinstance(node, ast.Name)]
        self.variables = list(dict.fromkeys(self.arguments + assigned))
        parts = (node for node in self.nodes if node._fields or isinstance(node, ast.stmt))
        read = [node for node in parts if node not in stored]
        self.values = list(filter(self._is_value, read))
        self.by_type: dict[type, list[ast.AST]] = {}
        for node in read:
            self.by_type.setdefault(type(node), []).append(node)

    def _supply(self) -> Iterator[int]:
        self._turns = iter(range(TURNS))
        return self._turns

    @property
    def turns_taken(self) -> int:
        """How many turns the loops took, in the latest call of an edited function."""
        return TURNS - length_hint(self._turns)

    @property
    def unused(self) -> list[str]:
        """The arguments that the function never reads."""
        read = {getattr(node, "id", "") for node in self.by_type.get(ast.Name, [])}
        updated = {ast.unparse(n.target) for n in self.nodes if isinstance(n, ast.AugAssign)}
        return [name for name in self.arguments if name not in read | updated]

    @property
    def overwritten(self) -> list[str]:
        """The arguments that an assignment or a loop replaces before anything has read them."""
        found: list[str] = []
        read: set[str] = set()
        for statement in self.tree.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.For(ast.Name(name), value):
                    if name in self.arguments and name not in read | names_in(value):
                        found.append(name)
            read |= names_in(statement)
        return found

    def edit(self, edit: str) -> Iterator[list[Changes]]:
        """For each `new`: the edit made wherever it matches, and then at each place alone."""
        for steps in product(*map(_alternatives, edit.split(" && "))):
            found = [self._matches(old, new) for old, new in steps]
            everywhere = {node: new for changes in found for node, new in changes.items()}
            alone = [{node: new} for node, new in everywhere.items()]
            yield [everywhere] * all(found) + alone * (len(steps) == 1 < len(alone))

    def function(self, changes: Changes) -> Function:
        """The function with these changes made in it."""
        above = self._above([*changes, *self._hazards])
        tree = self._rewrite(self.tree, changes, above, guard=True)
        module = ast.Module([changed(tree, body=_OPENING + tree.body, decorator_list=[])], [])
        constants = compile(module, EDITED, "exec").co_consts
        code = [constant for constant in constants if isinstance(constant, CodeType)][-1]
        return FunctionType(code, self.names, None, self.original.__defaults__)

    def describe(self, changes: Changes) -> list[tuple[str, str]]:
        """The code (before, after) at each changed place."""
        # A lone name or number means little without what stands round it.
        lone = ast.Name | ast.Constant | ast.Attribute
        places = [self.parents[node] if isinstance(node, lone) else node for node in changes]
        places = list(map(self._whole, places))
        above = self._above(list(changes))
        pairs = [(place, self._rewrite(place, changes, above)) for place in places]
        return list(dict.fromkeys((first_line(old), first_line(new)) for old, new in pairs))

    def tree_with(self, changes: Changes) -> Any:
        """The whole syntax tree, with these changes made in it."""
        return self._rewrite(self.tree, changes, self._above(list(changes)))

    def _rewrite(self, node: Any, changes: Changes, above: set[Any], guard: bool = False) -> Any:
        """`node` with the changes made. What is not `above` one of them is shared, not copied."""
        if isinstance(node, list):
            items = [self._rewrite(item, changes, above, guard) for item in node]
            return [part for item in items for part in (item if type(item) is list else [item])]
        if not isinstance(node, ast.AST) or not (node._fields or node in changes):
            return node
        if node in changes:
            rest = {other: new for other, new in changes.items() if other is not node}
            return self._rewrite(changes[node], rest, above, guard)
        if node in self.parents and node not in above:
            return node
        fields = {k: self._rewrite(old, changes, above, guard) for k, old in ast.iter_fields(node)}
        return guarded(changed(node, **fields)) if guard else changed(node, **fields)

    def _whole(self, node: ast.AST) -> ast.AST:
        """`node`, or if it is only a piece such as `1:` or `-1`, the expression that holds it."""
        parent = self.parents.get(node)
        index = isinstance(node, ast.Slice | ast.Tuple) and getattr(parent, "slice", None) is node
        number = isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant)
        piece = index or number or isinstance(node, ast.Slice)
        return self._whole(parent) if parent and piece else node

    def _above(self, nodes: list[Any]) -> set[ast.AST]:
        found = set()
        for node in nodes:
            while node is not None and node not in found:
                found.add(node)
                node = self.parents.get(node)
        return found

    def _matches(self, old: ast.AST, new: Any) -> Changes:
        changes = {}
        for node in self.values if _is_hole(old) else self.by_type.get(type(old), []):
            if _match(old, node, bound := dict[Any, Any]()):
                changes[node] = _fill(new, bound)
        return changes

    def _is_value(self, node: ast.AST) -> bool:
        """Whether a bare `$x` stands for this: it is computed, and is not a function or module."""
        called = getattr(self.parents[node], "func", None) is node
        module = inspect.ismodule(self.names.get(getattr(node, "id", "")))
        computed = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp | ast.UnaryOp
        joiner = getattr(node, "attr", "") in ("r_", "c_")  # as a sequence, `np.r_` has no end
        return isinstance(node, computed | ast.Compare) and not (called or module or joiner)


class Edited:
    """A function with changes made in it, under a name. It is compiled when first called."""

    def __init__(self, source: Source, changes: Changes, name: str, advice: str = "") -> None:
        self.source, self.changes, self.name, self.advice = source, changes, name, advice

    @cached_property
    def function(self) -> Function:
        return self.source.function(self.changes)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def source_of(function: Any) -> Source | None:
    """None for a lambda, for what is not a plain function, and where the text is not at hand."""
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    if not lines or not re.match(rf"\s*def {re.escape(code.co_name)}\b", lines[0]):
        return None
    try:
        (tree,) = ast.parse(dedent("".join(inspect.getblock(lines)))).body
        return Source(function, tree) if isinstance(tree, ast.FunctionDef) else None
    except (SyntaxError, ValueError):  # a block that cannot be dedented; a closure not yet filled
        return None


def code_of(function: Any) -> str:
    """Its code in a standard spelling, with no comments. Empty where `source_of` gives None."""
    source = source_of(function)
    return ast.unparse(source.tree) if source else ""


def first_line(node: Any) -> str:
    """A statement or expression as text, cut to one line. Empty for a line that was taken out."""
    return ast.unparse(node).strip().partition("\n")[0].replace("_old.", "the old ")


@lru_cache(maxsize=20_000)
def spelling(node: Any) -> Any:
    """A key that is equal for nodes with the same code."""
    if not isinstance(node, ast.AST):
        return node
    fields = (value for name, value in ast.iter_fields(node) if name != "ctx")
    parts = (tuple(map(spelling, v)) if isinstance(v, list) else spelling(v) for v in fields)
    return type(node), *parts


@cache
def _alternatives(edit: str) -> list[tuple[ast.AST, Any]]:
    """(old, new) for each `new`: two expressions, or a statement and a list of statements."""
    if edit.count(" -> ") != 1:
        raise ValueError(f'An edit is written "old -> new", and not {edit!r}.')
    old, news = re.sub(r"\bold\.", "_old.", edit.replace("$", _HOLE)).split(" -> ")
    (pattern,) = ast.parse(old.strip()).body
    pairs: list[tuple[ast.AST, Any]] = []
    for new in news.split(" | "):
        match pattern, ast.parse(new.strip()).body:
            case ast.Expr(expression), [ast.Expr(replacement)]:
                pairs.append((expression, replacement))
            case _, statements:
                pairs.append((pattern, statements))
    return pairs


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _is_hole(node: Any) -> bool:
    return type(node) is ast.Name and node.id.startswith(_HOLE)


def _match(pattern: Any, node: Any, bound: dict[Any, Any]) -> bool:
    """Whether `node` fits. `bound` collects the node that each part of the pattern stands for."""
    if _is_hole(pattern):
        first = bound.setdefault(spelling(pattern), node)
        return isinstance(node, ast.expr) and (first is node or spelling(first) == spelling(node))
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=True)
        return len(pattern) == len(node) and all(_match(*pair, bound) for pair in pairs)
    if type(pattern) is not type(node) or not isinstance(pattern, ast.AST):
        return bool(pattern == node) and isinstance(pattern, bool) == isinstance(node, bool)
    for name in pattern._fields:
        if name != "ctx" and not _match(getattr(pattern, name), getattr(node, name), bound):
            return False
    if isinstance(pattern, ast.expr | ast.stmt):
        bound.setdefault(spelling(pattern), node)
    return True


def _fill(template: Any, bound: dict[Any, Any]) -> Any:
    if isinstance(template, list):
        return [_fill(item, bound) for item in template]
    if not isinstance(template, ast.AST) or not template._fields:
        return template
    if (node := bound.get(spelling(template))) is None:
        return changed(template, **{k: _fill(v, bound) for k, v in ast.iter_fields(template)})
    if hasattr(node, "ctx") and type(node.ctx) is not type(context := vars(template)["ctx"]):
        return changed(node, ctx=context)  # assigned to in one place, and read in the other
    return node
