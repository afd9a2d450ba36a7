"""The small graphs on which the pieces of the engine for numbers are tried."""

from __future__ import annotations

from collections.abc import Callable
from graphlib import TopologicalSorter
from typing import Any

import numpy as np

from course_checker.trials import Function
from course_utils.arrays import Array

DOUBLINGS = 12  # 4,096 paths lead to the first node
MOST_VISITS = 500  # far fewer, but enough for an answer that searches the list for each node


class Watched:
    """A node that stops an answer which follows every path: that would hang later cells."""

    edges: tuple[Any, ...] = ()
    visits = 0

    @property
    def inputs(self) -> tuple[Any, ...]:
        self.visits += 1
        if self.visits > MOST_VISITS:
            raise RuntimeError("Your code returns to one node hundreds of times. Visit each once.")
        return self.edges


class Node(Watched):
    """The lecture's node: a number, with the nodes that made it and their local derivatives."""

    def __init__(self, value: float, *inputs: tuple[Node, float]) -> None:
        self.value, self.edges, self.grad = value, inputs, 0.0

    def __add__(self, other: Node) -> Node:
        return Node(self.value + other.value, (self, 1.0), (other, 1.0))

    def __mul__(self, other: Node) -> Node:
        return Node(self.value * other.value, (self, other.value), (other, self.value))


class Named(Watched, str):
    """A node that the checker's report shows by its name."""

    value, grad = 1.0, 0.0


class Kept(Named):
    """A node that reaches the answer itself, where others are copied for each call."""

    def __deepcopy__(self, memo: Any) -> Kept:
        return self


def graph(J: Node) -> list[Node]:
    inputs_of, found = {}, [J]
    for node in found:
        if node not in inputs_of:
            inputs_of[node] = [x for x, _ in node.inputs]
            found += inputs_of[node]
    return list(TopologicalSorter(inputs_of).static_order())


def _doubled(v: Node) -> Node:
    for _ in range(DOUBLINGS):
        v = v + v
    return v


FORMULAS: dict[str, Callable[[Node, Node], Node]] = {
    "x * y": lambda x, y: x * y,
    "(x + y) * 3": lambda x, y: (x + y) * Node(3.0),
    "x * y + x": lambda x, y: x * y + x,
    "x * x * y": lambda x, y: x * x * y,
    "v * (v + x), where v = x * y": lambda x, y: (v := x * y) * (v + x),
    "x * y, added to itself again and again": lambda x, y: _doubled(x * y),
}
# The list has a node with no inputs in its middle, and the adjoint of an inner node is read.
CHAIN = "y * 3, where y has the one input x, and the list is [x, y, 3, J]"


def adjoints(answer: Function, J: str, x: Any, y: Any) -> Array:
    """The adjoints of x, y and J, once `answer` has gone through the graph of the formula J."""
    if J == CHAIN:
        inputs = (first := Node(x)), Node(y, (first, y / x))
        result = inputs[1] * (three := Node(3.0))
        answer([*inputs, three, result])
    else:
        inputs = Node(x), Node(y)
        result = FORMULAS[J](*inputs)
        answer(graph(result))
    return np.array(np.broadcast_arrays(*(node.grad for node in (*inputs, result))))


# Each graph gives the inputs of each result, and ends with its output.
GRAPHS = [
    {"a*b": ["a", "b"]},
    {"x*y": ["x", "y"], "x*y+x": ["x*y", "x"], "(x*y)*(x*y+x)": ["x*y", "x*y+x"]},
    {"x*y": ["x", "y"], "x+x*y": ["x", "x*y"], "(x+x*y)*(x*y)": ["x+x*y", "x*y"]},
    {f"{2 * 2**i}*x": [f"{2**i}*x"] * 2 for i in range(DOUBLINGS)},
    {"exp(x)": ["x"], "sum(y, z, exp(x))": ["y", "z", "exp(x)"]},
]


def judge_order(answer: Function) -> str | None:
    """What is wrong with the lists that `answer` makes, if anything."""
    for inputs_of in GRAPHS:
        nodes = {name: Named(name) for name in set(inputs_of).union(*inputs_of.values())}
        for name, inputs in inputs_of.items():
            nodes[name].edges = tuple((nodes[x], 1.0) for x in inputs)
        output = nodes[list(inputs_of)[-1]]
        order = list(answer(output))
        if not all(isinstance(node, Named) and node in nodes for node in order):
            return "not_its_nodes"
        if set(order) != set(nodes):
            return "node_missing"
        if len(order) > len(nodes):
            return "listed_twice"
        if order[0] == output:
            return "output_first"
        if any(order.index(x) > order.index(r) for r in inputs_of for x in inputs_of[r]):
            return "before_its_input"
    return None if _repeats(answer) else "nodes_remembered"


def _repeats(answer: Function) -> bool:
    """Whether the very same nodes can be put in order twice, as a weight is at every step."""
    output = Kept("exp(w)")
    output.edges = ((Kept("w"), 1.0),)
    return all(list(answer(output)) == ["w", "exp(w)"] for _ in range(2))
