"""Edits that nobody has to think of, since they fit any function: another operator, name or axis.

Made in the solution, a slip is a wrong version. Made in a wrong answer, it may be the repair.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any

from course_checker.edits import Changes, Edited, Source, spelling
from course_checker.trees import changed

_CONFUSABLE = [
    ["sum", "mean", "max", "min"],
    ["maximum", "minimum"],
    ["argmax", "argmin"],
    ["nanargmax", "nanargmin"],
    ["nanmax", "nanmin"],
    ["exp", "log", "log2", "log10"],
    ["sqrt", "square", "abs", "sign"],
    ["zeros", "ones"],
    ["zeros_like", "ones_like"],
    ["std", "var"],
    ["all", "any"],
    ["sin", "cos"],
    ["append", "extend"],
]
_CONFUSIONS = [pair for group in _CONFUSABLE for pair in permutations(group, 2)]
_COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]

SLIPS = {
    "wrong_operator": [
        "$a + $b -> $a - $b | $a * $b",
        "$a - $b -> $a + $b | $a * $b | $a / $b",
        "$a * $b -> $a / $b | $a + $b | $a @ $b",
        "$a / $b -> $a * $b | $a // $b | $a - $b",
        "$a ** $b -> $a * $b",
        "$a * 2 -> $a ** 2",
        "$a @ $b -> $a * $b",
        "$a += $b -> $a = $b | $a -= $b",
        "$a -= $b -> $a = $b | $a += $b",
    ],
    "wrong_comparison": [f"$a {x} $b -> $a {y} $b" for x, y in permutations(_COMPARISONS, 2)],
    "swapped_operands": [f"$a {x} $b -> $b {x} $a" for x in ("-", "/", "@", "**")],
    "wrong_order": ["$a, $b -> $b, $a", "$a, $b, $c -> $b, $a, $c | $a, $c, $b"],
    "missing_transpose": ["$a.T -> $a"],
    "missing_minus": ["-$a -> $a"],
    "wrong_sign": ["return $a -> return -$a"],
    "missing_term": [f"$a {x} $b -> $a | $b" for x in ("+", "-", "*", "/", "**", "@")],
}
# These lose code, and with it any other mistake that was there.
LOSSY = (
    *("missing_term", "missing_function", "missing_step"),
    *("wrong_variable", "wrong_index", "needless_loop", "needless_test"),
)


def slips(source: Source, table: Mapping[str, Sequence[str]] = SLIPS) -> Iterator[Edited]:
    """Every version of a function that is one small edit away from it."""
    yield from edited(source, table)
    for node in source.nodes:
        yield from (Edited(source, {node: new}, name) for name, new in _by_structure(node))
    constants: list[Any] = [node.value for node in source.nodes if isinstance(node, ast.Constant)]
    numbers = sorted({value for value in constants if type(value) in (int, float)})
    by_content = {
        "wrong_function": [f"$a.{x} -> $a.{y}" for x, y in _CONFUSIONS],
        "wrong_number": [f"{n} -> {n + 1} | {n - 1} | {-n} | {2 * n} | {n / 2}" for n in numbers],
        "wrong_variable": [f"{x} -> {y}" for x, y in permutations(source.variables, 2)],
    }
    yield from edited(source, by_content)


def edited(source: Source, table: Mapping[str, Sequence[str]]) -> Iterator[Edited]:
    """The table's edits, each made at one place, or at both if there are just two."""
    for name, edits in table.items():
        for edit in edits:
            for ways in source.edit(edit):
                few: list[Changes] = [changes for changes in ways[::-1] if len(changes) <= 2]
                natural = (c for c in few if not any(map(_is_contrived, c.values())))
                yield from (Edited(source, changes, name) for changes in natural)


def _is_contrived(node: Any) -> bool:
    """Whether nobody would write this, as with `i * 1` or `n / n`. A plainer edit does the same."""
    match node:
        case ast.BinOp(_, ast.Mult() | ast.Div() | ast.FloorDiv() | ast.Pow(), ast.Constant(1)):
            return True
        case ast.BinOp(ast.Constant(1), ast.Mult() | ast.Pow(), _):
            return True
        case ast.BinOp(left, ast.Div() | ast.Sub(), right):
            return bool(spelling(left) == spelling(right))
        case ast.BinOp(ast.Compare(), ast.Add(), ast.Constant()):
            return True
        case ast.UnaryOp(ast.USub(), ast.UnaryOp(ast.USub())):
            return True
        case ast.Attribute(_, "r_" | "c_"):  # without its brackets, an endless sequence
            return True
    return False


def _associates(first: ast.BinOp, second: ast.BinOp) -> bool:
    """Whether brackets make no difference to the maths, as in `a * b / c`."""
    return isinstance(first.op, ast.Mult | ast.MatMult) and isinstance(second.op, ast.Div)


def _by_structure(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.BinOp(left, _, right):
            if isinstance(right, ast.BinOp) and not _associates(node, right):
                yield "misplaced_brackets", changed(right, left=changed(node, right=right.left))
            if isinstance(left, ast.BinOp) and not _associates(left, node):
                yield "misplaced_brackets", changed(left, right=changed(node, left=left.right))
            if isinstance(left, ast.Call) and left.args:  # f(a) + b, for f(a + b)
                inside = changed(node, left=left.args[0])
                yield "misplaced_brackets", changed(left, args=[inside, *left.args[1:]])
        case ast.Call(function, arguments, keywords):
            for keyword in keywords:
                kept = [other for other in keywords if other is not keyword]
                yield "missing_argument", changed(node, keywords=kept)
            if isinstance(function, ast.Attribute):
                yield "missing_function", function.value
            if arguments:
                yield "missing_function", arguments[0]
            if arguments and isinstance(first := arguments[0], ast.BinOp):  # the reverse
                inside = changed(node, args=[first.left, *arguments[1:]])
                yield "misplaced_brackets", changed(first, left=inside)
            if len(arguments) > 1:
                swapped = [*arguments[:-2], arguments[-1], arguments[-2]]
                yield "swapped_operands", changed(node, args=swapped)
        case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.Break():
            yield "missing_step", ast.copy_location(ast.Pass(), node)
