"""Run a function on one probe, and record all that it did."""

import inspect
import reprlib
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_checker.guard import attempt
from course_checker.lectures import INSTALLED

Function = Callable[..., Any]

MAX_ITEMS = 1000  # a generator that never ends is cut off here
MAX_NESTING = 16  # lists within lists; a list may hold itself
_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    str(Path(__file__).parent),
    str(INSTALLED),
)


@dataclass(frozen=True)
class Trial:
    """One call. `probe` holds its arguments as they were before the call."""

    names: Sequence[str]
    probe: Sequence[Any]
    value: Any
    error: BaseException | None
    changed: list[str]  # the arguments that the call altered
    overflowed: bool  # NumPy warned on the way

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(zip(self.names, self.probe, strict=False))

    @property
    def line(self) -> str:
        """The student's own line that raised `error`, if there is one."""
        frames = traceback.extract_tb(self.error.__traceback__) if self.error else []
        own = [frame for frame in frames if is_own(frame.filename)]
        return f"In {own[-1].name}, line {own[-1].lineno}: {own[-1].line}" if own else ""


def is_own(filename: str) -> bool:
    """Whether this is the student's code, and not that of a library or of the checker."""
    return not filename.startswith(_LIBRARIES)


def run(function: Function, names: Sequence[str], probe: Sequence[Any]) -> Trial:
    """Call `function` on a copy of `probe`, whose items are called `names`."""
    copies, value, error = deepcopy(probe), None, None
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="warn", under="ignore"):
        warnings.simplefilter("always")
        try:
            value = attempt(lambda: gather(function(*copies)))
        except (Exception, SystemExit) as raised:
            error = raised
    changed = [name for name, a, b in zip(names, probe, copies, strict=False) if _altered(a, b)]
    overflowed = any(issubclass(warning.category, RuntimeWarning) for warning in caught)
    return Trial(names, probe, value, error, changed, overflowed)


def has_items(value: Any, like: Sequence[Any]) -> bool:
    """As many as `like`. An array's rows may stand for a list's items, its entries for any."""
    axes = value.ndim if isinstance(value, np.ndarray) else 0
    listed = isinstance(value, tuple | list) or axes == 1 or (axes > 1 and isinstance(like, list))
    return listed and len(value) == len(like)


def leaves(value: Any, like: Any, depth: int = 0) -> list[NDArray[Any]] | None:
    """The arrays in `value`, or None if it is not numbers nested in the way that `like` is."""
    if isinstance(like, tuple | list):
        if depth > MAX_NESTING or not has_items(value, like):
            return None
        found = []
        for item, model in zip(value, like, strict=True):
            if (part := leaves(item, model, depth + 1)) is None:
                return None
            found += part
        return found
    try:
        array = np.asarray(value)
    except Exception:  # an object of the student's own may raise anything
        return None
    return [array.astype(float)] if array.dtype.kind in "biuf" else None


def close(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Equal in shape, and in value up to rounding."""
    if a.shape != b.shape:
        return False
    with np.errstate(all="ignore"):  # as `np.allclose`, in a third of its time
        near = (np.abs(a - b) <= 1e-9 + 1e-6 * np.abs(b)) & np.isfinite(b)
    return bool((near | (a == b) | (np.isnan(a) & np.isnan(b))).all())


def same(a: Any, b: Any, like: Any) -> bool:
    """Whether two values, both nested as `like` is, hold the same numbers."""
    left, right = leaves(a, like), leaves(b, like)
    return left is not None and right is not None and all(map(close, left, right))


def show(value: Any, depth: int = 4) -> str:
    """A short picture of any value."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        with np.printoptions(precision=6, threshold=40, linewidth=76):
            return np.array2string(np.asarray(value), separator=", ")
    if isinstance(value, tuple | list) and depth:
        items = [show(item, depth - 1) for item in value[:12]] + ["..."] * (len(value) > 12)
        inside = (",\n" if sum(map(len, items)) > 60 else ", ").join(items).replace("\n", "\n ")
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge whole number"
    if isinstance(value, str | int | complex | range | None):
        return reprlib.repr(value)
    if inspect.isroutine(value):
        return f"the function {getattr(value, '__name__', '')}"
    return f"an object of type {type(value).__name__}"


def table(rows: dict[str, Any]) -> str:
    """Named values, one under another."""
    width = max(map(len, rows), default=0)
    return "\n".join(
        f"{name:>{width}} = " + show(value).replace("\n", "\n" + " " * (width + 3))
        for name, value in rows.items()
    )


def gather(value: Any) -> Any:
    """`value`, with what its generators yield in lists."""
    if isinstance(value, Iterator):
        return list(islice(value, MAX_ITEMS))
    return tuple(map(gather, value)) if type(value) is tuple else value


def _altered(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray | tuple | list) and type(after) is not type(before):
        return True
    if isinstance(before, np.ndarray):
        return not np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    if isinstance(before, tuple | list):
        return len(before) != len(after) or any(map(_altered, before, after))
    return type(before) in (int, float) and repr(before) != repr(after)
