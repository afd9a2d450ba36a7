"""Small changes to the student's own code. One that makes the answer right shows the cause.

This serves the diagnosis only. Whether an answer passes never depends on how it is written.
"""

import ast
import builtins
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from course_checker import statements
from course_checker.bindings import protected_values
from course_checker.edits import Edited, Source, source_of
from course_checker.slips import edited, slips
from course_checker.trees import changed
from course_checker.trials import Function

_PAIRS = ("[$a, $b]", "($a, $b)")
_LESS = ("<", "<=")
_MISREADINGS = {
    "none_used": [
        "$a.reverse() -> $a[::-1]",
        "$a = $b.append($c) -> $b.append($c)",
        "$a.shuffle($b) -> $a.permutation($b)",
    ],
    "used_up": [
        *(f"$a = $b.{f}() -> $a = list($b.{f}())" for f in ("parameters", "named_parameters")),
        *(f"$a = {f}($b, $c) -> $a = list({f}($b, $c))" for f in ("zip", "map", "filter")),
    ],
    "nan_compared": [
        *(f"$a {test} np.nan -> np.isnan($a)" for test in ("is", "==")),
        *(f"$a {test} np.nan -> ~np.isnan($a)" for test in ("is not", "!=")),
    ],
    "extra_column": [
        "np.c_[$a, $b] -> $b",
        "$a.add_ones($b) -> $b",
        "add_ones($b) -> $b",
        *(f"np.{f}({x}) -> $b" for f in ("hstack", "column_stack") for x in _PAIRS),
        *(f"np.concatenate({x}, axis=1) -> $b" for x in _PAIRS),
        "np.insert($b, 0, 1, axis=1) -> $b",
    ],
    "sign_for_update": ["$a = +$b -> $a += $b"],
    "whole_numbers": ["np.vectorize($f) -> np.vectorize($f, otypes=[float])"],
    "rounded": [
        *(f"{f}($a{n}) -> $a" for f in ("round", "np.round", "np.around") for n in ("", ", $n")),
        "$a.round($n) -> $a",
    ],
    "extra_axis": ["$a.reshape(-1, 1) -> $a"],
    "needless_shuffle": ["$a.permutation($b) -> np.arange($b)"],
    "wrong_comparison": ["$a < $b -> $a <= $b", "$a > $b -> $a >= $b"],
    "wrong_threshold": [
        f"$a {x} {old} -> $a {x} {new}"
        for x in (">=", ">", "<")
        for old, new in [(0, 0.5), (0.5, 0)]
    ],
    "caret_for_power": [  # Python does `^` after the arithmetic round it, and `**` before
        *(f"$a {x} $b ^ $c -> $a {x} $b ** $c" for x in "+-*/"),
        *(f"$a ^ $b {x} $c -> $a ** $b {x} $c" for x in "+-*/"),
        "$a ^ $b -> $a ** $b",
    ],
    "wrong_operator": ["$a // $b -> $a / $b", "$a = $b -> $a += $b", "$a.dot($b) -> $a * $b"],
    "scalar_only": [
        "math -> np",
        "max -> np.maximum",
        "min -> np.minimum",
        "$a and $b -> $a & $b",
        *(f"$a {x} $b {y} $c -> ($a {x} $b) & ($b {y} $c)" for x in _LESS for y in _LESS),
        "$a or $b -> $a|$b",
        "$a if $b else $c -> np.where($b, $a, $c)",
    ],
    "wrong_function": [
        "np.max -> np.maximum",
        "np.min -> np.minimum",
        "np.maximum -> np.max",
        "np.dot -> np.multiply",
        "np.linalg.norm -> np.sum",
        "np.ln -> np.log",
        "np.log10 -> np.log",
        "np.argmin -> np.nanargmin",
        "$a.randn($b, $c) -> $a.standard_normal(($b, $c))",
        "$a.rand($b, $c) -> $a.random(($b, $c))",
        "$a.randint -> $a.integers",
        "$a += ($b, $c) -> $a.append(($b, $c))",
        "$a += [$b, $c] -> $a.append(($b, $c))",
        "$a.extend -> $a.append",
        "sum -> np.sum",
    ],
    "needless_offset": ["$a - 1 -> $a", "$a + 1 -> $a", "-1 -> 0"],
    "wrong_size": [
        "$a.size -> len($a)",
        "len($a) -> $a.shape[1]",
        "len($a) -> $a.shape | len($a[0])",
        "$a.shape -> len($a)",
    ],
    "wrong_brackets": [
        "$f($a) -> $f[$a] | $f * $a",
        "$f[$a] -> $f($a)",
        "$f($a, $b) -> $f(($a, $b))",
        "$f($a, $b, $c) -> $f($a, ($b, $c))",
        "$f($a, $b, $c, $d) -> $f($a, $b, ($c, $d))",
        "$f(($a, $b)) -> $f($a, $b)",
    ],
    "wrong_index": ["$a[$i] -> $a[:, $i] | $a", "$a[$i, $j] -> $a[$i] | $a[$j]"],
    "wrong_range": [
        "range($a) -> reversed(range($a)) | range(1, $a)",
        "range($a, $b) -> range($b)",
    ],
    "reversed_order": ["$a.append($b) -> $a.insert(0, $b)", "$a.insert(0, $b) -> $a.append($b)"],
}
_OUTER_PRODUCTS = [
    "np.dot -> np.outer",
    "$a * $b -> np.outer($a, $b)",
    "$a @ $b -> np.outer($a, $b)",
]
_LARGE = 1000  # entries: an outer product of such arrays could use up the memory
# Why the old code fails, where the change alone does not show it.
_REASONS = {
    "result_discarded": "This makes a new array and leaves the old one as it was.",
    "none_used": "This method works in place, and gives `None`.",
    "used_up": "As it is, it gives its items only once, and is empty the second time.",
    "never_called": "Without its brackets, a method is not called.",
    "nan_compared": "NaN is not equal to anything, even to itself.",
    "extra_column": "The array already has all the columns that it needs.",
    "needless_shuffle": "Here the rows are to be taken in their given order.",
    "missing_copy": "A second name for an array is not a copy of it.",
    "scalar_only": "As it is, it works on one number, and not on an array.",
    "argument_unused": "As it is, that argument is never used.",
    "sign_for_update": "Python reads `=+` as `=` and a plus sign, so nothing is added up.",
    "whole_numbers": "`np.vectorize` takes its type from the first result, and `0` is an integer.",
    "rounded": "Do not round: the check needs six digits.",
    "reshape_for_transpose": "`reshape` keeps the entries in their order, and does not transpose.",
    "loop_left_early": "`break` ends the whole loop, and `continue` only this turn.",
}
# Python or NumPy was misread here, so the lecture's idea is not what the student got wrong.
MISREAD = (
    *("result_discarded", "none_used", "sign_for_update", "whole_numbers", "rounded"),
    *("missing_elif", "loop_left_early", "argument_altered", "added_every_turn"),
    *("used_up", "never_called"),
)
# These can make up for a mistake on another line, so they do not show where it is.
MAKESHIFT = ("missing_axis", "missing_factor")
_OMISSIONS = {
    "wrong_size": ["len($a) -> $a.size"],
    "reshape_for_transpose": ["$a.reshape($b, $c) -> $a.T", "$a.reshape(($b, $c)) -> $a.T"],
    "missing_transpose": ["$a -> $a.T"],
    "wrong_sign": ["$a -> -$a"],
    "missing_copy": ["$a = $b -> $a = $b.copy()"],
    "wrong_type": ["$a = $b -> $a = $b.astype(float)"],
    "missing_call": [
        f"$a.{f} -> $a.{f}()"
        for f in ("sum", "mean", "copy", "item", "parameters", "dim", "double")
    ],
    "off_by_one": ["$a -> $a + 1 | $a - 1"],
    "missing_axis": ["$a -> $a[:, None] | $a.ravel()"],
    "reversed_order": ["$a -> $a[::-1]"],
    "step_left_out": [
        "$a -> $a ** 2 | 1 - $a | $a / 2 | np.sqrt($a) | np.abs($a) | np.exp($a) | np.log($a)",
        "$a -> np.sum($a) | np.mean($a) | np.array($a) | 2 * $a",
    ],
}
_REDUCTIONS = {"sum", "mean", "max", "min", "std", "var", "all", "any", "argmax", "softmax"}
_REDUCTIONS |= {"amax", "amin", "argmin", "average", "norm", "logsumexp"}
_KEYWORDS = ["axis=0", "axis=1", "keepdims=True", "axis=1, keepdims=True"]


def repairs(answer: Function, probe: Sequence[Any]) -> Iterator[Edited]:
    """The answer with one change made in it, the likeliest first. Nothing, without its source."""
    if (source := source_of(answer)) is None:
        return
    source.names |= {"np": np} | protected_values(answer)
    yield from statements.results_kept(source)
    yield from statements.calls_made(source)
    yield from statements.joined_ifs(source)
    yield from statements.parted_ifs(source)
    yield from edited(source, {"loop_left_early": ["break -> continue"]})
    yield from statements.needless_tests(source)
    yield from edited(source, _MISREADINGS | {"undefined_name": list(_misspellings(source))})
    if all(getattr(argument, "size", 0) < _LARGE for argument in probe):
        yield from edited(source, {"wrong_function": _OUTER_PRODUCTS})
    sizes = " | ".join(f"len({name}) | {name}.shape[1]" for name in source.arguments)
    counts = ["len($a)", "$a.max() + 1", "np.max($a) + 1", "max($a) + 1"] * bool(sizes)
    attributes = dict.fromkeys(n.attr for n in source.nodes if isinstance(n, ast.Attribute))
    by_content = {
        "argument_unused": [f"$f($a) -> {name}" for name in source.unused],
        "wrong_size": [f"{count} -> {sizes}" for count in counts],
        "missing_attribute": [f"return $a -> return $a.{name}" for name in attributes],
    }
    yield from edited(source, by_content)
    yield from _keywords(source)
    yield from statements.settings_kept(source, probe)
    yield from statements.moves(source)
    yield from statements.single_turns(source)
    yield from statements.carried_over(source)
    yield from statements.earlier_values(source)
    yield from statements.added_once(source)
    yield from slips(source)
    yield from edited(source, _OMISSIONS)
    counters = [
        node.target for node in source.nodes if isinstance(node, ast.For | ast.comprehension)
    ]
    indices = [f"$a -> $a[{node.id}]" for node in counters if isinstance(node, ast.Name)]
    yield from edited(source, {"missing_index": indices})
    factors = [f"return $a -> return $a / len({name})" for name in source.arguments]
    factors += [f"$a -> $a / len({name}) | {name} * $a" for name in source.arguments]
    yield from edited(source, {"missing_factor": factors})


def advice_on(repair: Edited) -> str:
    """What the repair changes, in the student's own code."""
    places = [
        f"`{old}` should not be there" if new == "pass" else f"`{old}` should be `{new}`"
        for old, new in ([] if repair.advice else repair.source.describe(repair.changes))
    ]
    reason = _REASONS.get(repair.name, "")
    return repair.advice or f"In your code, {', and '.join(places)}. {reason}".strip()


def _misspellings(source: Source) -> Iterator[str]:
    variables = source.variables
    inner = [node.arg for node in source.nodes if isinstance(node, ast.arg)]
    inner += [node.name for node in source.nodes if isinstance(node, ast.FunctionDef | ast.alias)]
    inner += [node.asname for node in source.nodes if isinstance(node, ast.alias) and node.asname]
    for name in sorted({node.id for node in source.nodes if isinstance(node, ast.Name)}):
        if name not in (*variables, *inner, *source.names) and not hasattr(builtins, name):
            yield from (f"{name} -> {meant}" for meant in (*variables, "np", f"np.{name}"))
    for node in source.nodes:
        match node:
            case ast.Attribute(ast.Name("np"), name) if name not in vars(np):
                yield from (f"np.{name} -> np.{x}" for x in get_close_matches(name, vars(np)))


def _keywords(source: Source) -> Iterator[Edited]:
    for node in source.nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in _REDUCTIONS:
            for text in _KEYWORDS:
                added = vars(ast.parse(f"f({text})", mode="eval").body)["keywords"]
                names = [keyword.arg for keyword in added]
                kept = [k for k in node.keywords if not get_close_matches(k.arg or "", names)]
                yield Edited(source, {node: changed(node, keywords=kept + added)}, "wrong_axis")
