"""Compare code by what it is made of, to tell a likely cause from one that only fits the numbers.

A pairing is an operation with one of its operands, such as ("Div", "len") or ("exp", "USub").
"""

import ast
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from course_checker.edits import Edited, Source, first_line, spelling

Pairings = Counter[tuple[str, str]]

_ADDITIONS = ("step_left_out", "off_by_one", "reversed_order", "wrong_sign", "wrong_range")
_EXCHANGES = ("wrong_operator", "wrong_number", "wrong_comparison", "misplaced_brackets")
# Blind changes to arithmetic. There are so many that one will often fit by chance.
_GUESSES = (*_ADDITIONS, *_EXCHANGES, "swapped_operands", "wrong_size", "missing_minus")
# These have no other common spelling, so code that does not name one does not use it.
_FUNCTIONS = {"sigmoid", "softmax", "tanh", "exp", "log", "sign", "round"}
_SYNONYMS = {"dot": "MatMult", "matmul": "MatMult", "multiply": "Mult", "transpose": "T"}
_SYNONYMS |= {"shape": "len", "size": "len", "absolute": "abs", "square": "Pow", "power": "Pow"}


def is_far_fetched(repair: Edited, solution: Source | None) -> bool:
    """Whether it adds a step that the solution does not take, or gives up one that it does.

    Such a change is believed if it makes the answer right, but not if it leaves another mistake:
    among so many, one will turn the answer into some other wrong one.
    """
    if repair.name in _GUESSES and solution and _leads_away(repair, solution):
        return True
    if repair.name in _ADDITIONS:
        return not _new_ingredients(repair) <= _ingredients(solution.tree.body if solution else [])
    if repair.name in _EXCHANGES and solution:
        before, after, wanted = _pairings(repair.source), _pairings(repair), _pairings(solution)
        lost, gained = (wanted.keys() & change for change in (before - after, after - before))
        foreign = _new_ingredients(repair) - _ingredients(solution.tree.body)
        is_update = any(isinstance(node, ast.stmt) for node in repair.changes)  # a loop's own `+=`
        return len(lost) > len(gained) or bool(foreign & {ast.Add, ast.FloorDiv} and not is_update)
    return repair.name == "not_carried_over"  # a whole new line


def _leads_away(repair: Edited, solution: Source) -> bool:
    """Whether it makes up for a fault that lies elsewhere, to judge by the solution's own code."""
    if len(set(map(spelling, repair.changes))) > 1:  # two unlike places, changed to fit together
        return True
    right = {first_line(node) for node in solution.nodes if isinstance(node, ast.expr)}
    if any(
        old in right and new not in right for old, new in repair.source.describe(repair.changes)
    ):
        return True
    foreign = _new_ingredients(repair) - _ingredients(solution.tree.body)
    return "size" in foreign  # entries, where the solution counts rows


def makes_the_mistake(repair: Any, version: Any) -> bool:
    """Whether the repair writes into the answer the very thing that is wrong with this version.

    The two then agree because of the change, and the student never made that mistake.
    """
    if not (isinstance(repair, Edited) and isinstance(version, Edited)):
        return False
    return any(new(repair) & new(version) for new in (_new_pairings, _new_ingredients))


def bears_out(answer: Source | None, version: Any) -> bool:
    """False if the answer's code speaks against this version of the solution.

    It does so if it has all that the version leaves out, or lacks the function that it adds.
    """
    if answer is None or not isinstance(version, Edited):
        return True
    own, right, wrong = (set(_pairings(code)) for code in (answer, version.source, version))
    if own & (wrong - right):
        return True
    added = {operation for operation, _ in wrong} - {operation for operation, _ in right}
    if added:
        return not added & _FUNCTIONS or any(operation in added for operation, _ in own)
    return not (right - wrong and right - wrong <= own)


def is_written_in(answer: Source | None, slip: Edited) -> bool:
    """Whether the answer has what this slip puts into the solution, and lacks what it takes out."""
    if answer is None:
        return True
    own, right, wrong = (_pairings(code) for code in (answer, slip.source, slip))
    lost, gained = right - wrong, wrong - right
    if lost and all(own[pairing] >= right[pairing] for pairing in lost):
        return False
    only_removes = wrong.total() < right.total()
    return only_removes or not gained or any(own[pairing] for pairing in gained)


def _new_ingredients(edit: Edited) -> set[Any]:
    return _ingredients(edit.changes.values()) - _ingredients(edit.changes)


def _new_pairings(edit: Edited) -> set[tuple[str, str]]:
    return _pairings(edit).keys() - _pairings(edit.source).keys()


@lru_cache(maxsize=64)
def _pairings(code: Source | Edited) -> Pairings:
    """A variable that is set once counts as its value, so the student's names do not matter."""
    source, changes = (code, {}) if isinstance(code, Source) else (code.source, code.changes)
    nodes = list(ast.walk(source.tree_with(changes)))
    stores = Counter(n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    stores.update(source.arguments)
    values = {
        node.targets[0].id: node.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        if stores[node.targets[0].id] == 1
    }

    def head(node: ast.AST, seen: tuple[str, ...] = ()) -> str:
        match node:
            case ast.Name(name) if name in values and name not in seen:
                return head(values[name], (*seen, name))
            case ast.Name(name) if name in stores and name not in source.arguments:
                return "a variable"
            case ast.Subscript(inner) | ast.Call(inner):
                return head(inner, seen)
            case ast.Name(name) | ast.Attribute(_, name):
                return _SYNONYMS.get(name, name)
            case ast.BinOp(_, op) | ast.UnaryOp(op) | ast.AugAssign(_, op) | ast.Compare(_, [op]):
                return type(op).__name__
            case ast.Constant(int() | float() as number):
                return f"{number:g}"
        return type(node).__name__

    return Counter((head(node), head(part)) for node in nodes for part in _operands(node))


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(a, _, b) | ast.AugAssign(a, _, b) | ast.Compare(a, _, [b]):
            return [a, b]
        case ast.UnaryOp(_, operand):
            return [operand]
        case ast.Call(ast.Attribute(owner), arguments) if getattr(owner, "id", "") != "np":
            return [owner, *arguments]
        case ast.Call(_, arguments):
            return arguments
    return []


def _ingredients(trees: Iterable[Any]) -> set[Any]:
    """The numbers, operators and functions that this code is made with."""
    roots = [root for tree in trees for root in (tree if isinstance(tree, list) else [tree])]
    found: set[Any] = set()
    for node in (node for root in roots for node in ast.walk(root)):
        match node:
            case ast.Constant(name) | ast.Attribute(_, name) | ast.Call(ast.Name(name)):
                found.add(name)
            case ast.operator() | ast.unaryop() | ast.Slice(step=ast.expr()):
                found.add(type(node))
    return found
