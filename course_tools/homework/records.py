"""Values as JSON text, which is all that passes between a student's kernel and the marker."""

import json
import math
from typing import Any

import numpy as np

LONGEST = 2_000_000  # characters in a record, and entries in an array


class Opaque:
    """Stands for a value that is not data, such as a function."""


def dumps(value: Any) -> str:
    """Numbers, text, None and arrays, in lists, tuples and dicts. The rest becomes Opaque."""
    return json.dumps(_encode(value))


def loads(text: str) -> Any:
    """The value again. The text may be forged, so it can only make data, of a limited size."""
    if len(text) > LONGEST:
        raise ValueError("the record is too long")
    return json.loads(text, object_hook=_decode)


def is_data(value: Any) -> bool:
    return '{"opaque": true}' not in dumps(value)


def _encode(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_encode, value))
    if isinstance(value, tuple):
        return {"tuple": list(map(_encode, value))}
    if isinstance(value, dict):
        return {"dict": [list(map(_encode, pair)) for pair in value.items()]}
    if hasattr(value, "__array__") and (array := np.asarray(value)).dtype.kind in "biuf":
        if isinstance(value, np.generic):
            return value.item()
        if array.size <= LONGEST:
            return {"array": array.ravel().tolist(), "kind": array.dtype.kind, "shape": array.shape}
    return value if isinstance(value, int | float | str | None) else {"opaque": True}


def _decode(entry: dict[str, Any]) -> Any:
    match entry:
        case {"tuple": list(items)}:
            return tuple(items)
        case {"dict": list(pairs)}:
            return dict(pairs)
        case {"array": list(items), "kind": "b" | "i" | "u" | "f" as kind, "shape": list(shape)}:
            if math.prod(max(1, size) for size in shape) > LONGEST:
                raise ValueError("the array is too large")
            return np.array(items, dtype={"b": bool, "f": float}.get(kind, int)).reshape(shape)
    return Opaque()
