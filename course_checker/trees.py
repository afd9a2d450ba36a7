"""Syntax trees share their nodes, so a node is copied and never changed in place."""

from typing import Any


def changed(node: Any, **fields: Any) -> Any:
    """A copy of `node` with other values in these fields."""
    made = type(node)()
    vars(made).update(vars(node), **fields)
    return made
