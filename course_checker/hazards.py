"""An edit can make code endless or huge. These checks go into each edited function, to stop that.

The guard cannot: it gets no turn while one call into C is running.
"""

import ast
import math
from itertools import count, cycle, islice, repeat
from typing import Any

import numpy as np

from course_checker.trees import changed

TURNS = 5000  # for all the loops in one call, which draw them from `_turns`
_BITS = 10_000  # in the largest whole power
_ENTRIES = 10**6  # in the largest array that is made from a size
_ENDLESS = {kind.__name__: kind for kind in (count, cycle, repeat)}
_TAKE_A_TURN = ast.parse("_turns.__next__()").body
# Which of a function's arguments are sizes, by position.
_SIZES = {
    **dict.fromkeys(("arange", "range"), (0, 1)),
    **dict.fromkeys(("zeros", "ones", "empty", "full", "eye", "permutation"), (0,)),
    **dict.fromkeys(("random", "standard_normal"), (0,)),
    "tile": (1,),
    **dict.fromkeys(("linspace", "logspace", "geomspace", "normal", "uniform", "integers"), (2,)),
}
_SIZE_NAMES = ("size", "shape", "num")


def guarded(node: Any) -> Any:
    """`node` with its check, or `node` itself if it needs none."""
    match node:
        case ast.For() | ast.While():
            return changed(node, body=_TAKE_A_TURN + node.body)
        case ast.Call(ast.Attribute(owner, "append" | "insert" | "extend"), [*others, item]):
            return changed(node, args=[*others, _put_in(owner, item)])
        case ast.Assign([ast.Subscript(owner)], item) | ast.AugAssign(owner, ast.Add(), item):
            return changed(node, value=_put_in(owner, item))
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _ENDLESS:
            return _call(_finite, node)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _SIZES:
            return _with_sizes_checked(node, _SIZES[name])
        case ast.Call(ast.Name("lstsq") | ast.Attribute(_, "lstsq"), [matrix, *others]):
            return changed(node, args=[_call(_solvable, matrix), *others])
        case ast.BinOp(base, ast.Pow(), exponent) if not isinstance(exponent, ast.Constant):
            return _call(_power, base, exponent)
    return node


def _call(check: Any, *arguments: Any) -> Any:
    return changed(_CALLS[check], args=list(arguments))


def _put_in(owner: Any, item: Any) -> Any:
    return _call(_outside, changed(owner, ctx=ast.Load()), item)


def _with_sizes_checked(call: ast.Call, positions: tuple[int, ...]) -> Any:
    args = [
        _call(_modest, each) if i in positions and not isinstance(each, ast.Starred) else each
        for i, each in enumerate(call.args)
    ]
    keywords = [
        changed(each, value=_call(_modest, each.value)) if each.arg in _SIZE_NAMES else each
        for each in call.keywords
    ]
    return changed(call, args=args, keywords=keywords)


def _outside(owner: Any, item: Any) -> Any:
    """`item`, unless it holds the list `owner`. NumPy would unfold that without end."""
    waiting, seen = [item] if type(owner) is list else [], set()
    while waiting:
        if (part := waiting.pop()) is owner:
            raise ValueError("This edit puts a list inside itself.")
        if type(part) in (list, tuple) and id(part) not in seen:
            seen.add(id(part))
            waiting += part
    return item


def _finite(value: Any) -> Any:
    """`value`, cut short if it is an endless iterator, which `list` or `sum` would never leave."""
    return islice(value, TURNS + 1) if type(value) in _ENDLESS.values() else value


def _modest(size: Any) -> Any:
    """A length or a shape, unless its array would be huge."""
    lengths = size if type(size) in (tuple, list) else [size]
    numbers = (abs(float(n)) for n in lengths if isinstance(n, int | float | np.number))
    if math.prod(numbers) > _ENTRIES:
        raise OverflowError("This edit makes a huge array.")
    return size


def _solvable(matrix: Any) -> Any:
    """`matrix`, unless it holds NaN or infinity. LAPACK would print about that, or never end."""
    if not np.isfinite(matrix).all():
        raise ValueError("This edit makes a matrix that is not finite.")
    return matrix


def _power(base: Any, exponent: Any) -> Any:
    """`base ** exponent`, unless that is a whole number too long to work out."""
    if type(base) is type(exponent) is int and (base.bit_length() - 1) * exponent > _BITS:
        raise OverflowError("This edit makes a huge whole number.")
    return base**exponent


# The names that an edited function needs.
CHECKS = {check.__name__: check for check in (_outside, _finite, _modest, _solvable, _power)}
_CALLS = {check: ast.parse(f"{name}()", mode="eval").body for name, check in CHECKS.items()}
