"""The exercises of lecture 10."""

import tracemalloc
from typing import Any

import numpy as np

from course_checker.code import quietly
from course_checker.result import Result, Status
from course_checker.trials import Function, run
from course_lectures.automatic_differentiation.exercises import graphs
from course_lectures.automatic_differentiation.exercises.graphs import Node, graph
from course_utils.activations import softmax
from course_utils.arrays import Array
from course_utils.exercises.code import (
    CodeExercise,
    Mistake,
    RandomExercise,
    answer_to,
    read_mistakes,
)
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise


def _backward(J: Node) -> None:
    REVERSE_SWEEP.reference(graph(J))


def _recursive(complete: bool) -> Function:
    """A backward pass along every path. It passes on each term, or the whole adjoint so far."""

    def visit(node: Node, term: float) -> None:
        node.grad += term
        for x, derivative in node.inputs:
            visit(x, (node.grad if complete else term) * derivative)

    return lambda nodes: visit(nodes[-1], 1.0)


def _clearing(nodes: list[Node]) -> None:
    REVERSE_SWEEP.reference(nodes)
    for node in nodes[:-1]:
        if node.inputs:
            node.grad = 0.0


def _gathering(nodes: list[Node]) -> None:
    for v in reversed(nodes):
        v.grad = (v is nodes[-1]) + sum(r.grad * d for r in nodes for x, d in r.inputs if x is v)


def _minimised(answer: Function, start: float, eta: float, steps: int) -> Any:
    """Where `answer` ends on the cost w² + 3w."""
    return answer(lambda w: w * w + w * Node(3.0), Node(start), eta, steps)


def _differentiated(answer: Function, x: float) -> tuple[float, float]:
    result = answer(node := Node(x))
    _backward(result)
    return result.value, node.grad


def _array(*shape: int) -> Array:
    return np.random.default_rng(shape).integers(-9, 10, shape) / 2


def _product(rows: int, inner: int, columns: int) -> tuple[Array, Array, Array]:
    return _array(rows, columns), _array(rows, inner)[::-1] + 1, _array(columns, inner).T - 2


def _ones(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(axis for axis, size in enumerate(shape) if size == 1)


def _by_rows(jacobian: Function, G: Array, P: Array) -> Array:
    return np.array([jacobian(p) @ g for g, p in zip(G, P, strict=True)])


FORK_BY_HAND = NumberExercise(
    name="fork_by_hand",
    answer=answer_to("fork_by_hand"),
    hints=[
        "Do the forward pass first, for r, v and J. Then find the adjoints of r and v.",
        "r has the adjoint 10, and v has 7. Both use x, so add the term that each sends back.",
    ],
    lesson="10 × 1 comes back through the sum, and 7 × 5 through the product.",
    mistakes={
        "sum_path_only": (10, "That is the term from r. But v uses x as well."),
        "product_path_only": (35, "That is the term from v. But r uses x as well."),
        "paths_multiplied": (350, "Multiply along a path, but add across paths."),
        "paths_averaged": (22.5, "The two effects both happen, so add them. Do not average."),
        "own_value_for_slope": (24, "That is the adjoint of y. The derivative ∂(xy)/∂x is y."),
        "factors_swapped": (57, "In J = rv, the adjoint of r is v, and that of v is r."),
        "local_derivatives_only": (
            6,
            "You add the two local derivatives. First multiply each by its result's adjoint.",
        ),
        "slope_missing": (17, "You add two adjoints. First multiply each by a local derivative."),
        "value_for_gradient": (70, "That is J itself, and not its derivative."),
    },
)

TOPOLOGICAL_ORDER = RandomExercise(
    name="topological_order",
    judge=graphs.judge_order,
    also_right=[graph, "node.inputs -> reversed(node.inputs)"],
    hints=[
        "Keep a list and a set of the nodes seen. Write an inner function `visit(node)`, which "
        "calls itself, and start it at J.",
        "`visit` does nothing for a node that it has seen. Otherwise it visits each input, and "
        "only then appends the node to the list.",
    ],
    lesson="This is a depth-first search. Your engine now puts any graph in order.",
    mistakes=read_mistakes(__file__, "topological_order.toml"),
)

*_ORDINARY, _DEEP = [(J, 3.0 + i, 2.0 - 1.5 * i) for i, J in enumerate(graphs.FORMULAS)]
REVERSE_SWEEP = CodeExercise(
    name="reverse_sweep",
    drive=graphs.adjoints,
    also_right=[_gathering],
    probes=_ORDINARY,
    extremes=[
        _DEEP,
        ("x * x * y", np.array([2.0, -3.0]), np.array([0.5, 4.0])),
        (graphs.CHAIN, 2.0, 5.0),
    ],
    returns=["list of adjoints for x, y and J"],
    hints=[
        "Nothing can be passed back until the last node has its adjoint. What is ∂J/∂J?",
        "Use two loops: `for node in reversed(nodes)`, and inside it `for x, derivative in "
        "node.inputs`. The body is one line, which adds one term to the adjoint of x.",
    ],
    lesson="Every deep-learning library has this loop at its centre.",
    mistakes=[
        *read_mistakes(__file__, "reverse_sweep.toml"),
        Mistake(
            "passed_on_twice",
            "A node that is used twice passes its adjoint on twice, so the first term is counted "
            "again. Follow the list, so that each node waits for all its terms.",
            _recursive(complete=True),
        ),
        Mistake(
            "every_path_followed",
            "You follow every path separately, which is far too slow on a deep graph. Follow the "
            "list, and handle each node once.",
            _recursive(complete=False),
        ),
        Mistake(
            "inner_adjoints_lost",
            "A node between the inputs and J ends with 0 in its `.grad`. Every node should be left "
            "with its adjoint.",
            _clearing,
        ),
    ],
)

STALE_GRADIENT = CodeExercise(
    name="stale_gradient",
    uses={"backward": _backward, "graph": graph},
    drive=_minimised,
    also_right=["w.grad = 0.0 -> pass && w.value -= $step -> w.value -= $step; w.grad = 0"],
    probes=[(2.0, 0.1, 1), (1.0, 0.25, 2), (-4.0, 0.05, 7)],
    returns=["final w"],
    hints=[
        "`cost(w)` builds new nodes at every step, but `w` is the same node throughout.",
        "What is in `w.grad` when the second backward pass begins to add to it?",
    ],
    lesson="The += that serves forks also adds each step's gradient to the last. Reset it.",
    mistakes=read_mistakes(__file__, "stale_gradient.toml"),
)

DOUBLING = ChoiceExercise(
    name="fifty_doublings",
    answer=answer_to("fifty_doublings"),
    hints=["How many nodes does the loop make, and how often does the backward pass visit each?"],
    lesson="Each edge is crossed once. Adding at the forks merges the paths as they meet.",
    wrong={
        "b": (
            "paths_for_edges",
            "There are that many paths, but the backward pass does not follow paths. A node "
            "collects all its terms, and passes on only their sum.",
        ),
        "c": (
            "paths_not_multiplied",
            "The count of edges is right. But x has been doubled 50 times, so how much does a "
            "small change in x move the result?",
        ),
        "d": (
            "one_edge_a_node",
            "That is the result if only one of the two edges counts. In v + v, a term comes back "
            "along each of them.",
        ),
    },
)


class _OneNode(CodeExercise):
    """Right values must come from a node whose one input is x."""

    def _mark(self, answer: Function) -> Result:
        if not (result := super()._mark(answer)).passed:
            return result
        with quietly():
            trial = run(lambda x: [v for v, _ in answer(x).inputs] == [x], ["x"], [Node(0.7)])
        return result if trial.value else Result(Status.WRONG, _CHAINED.advice, _CHAINED.name)


_CHAINED = Mistake(
    "other_inputs",
    "The value and the derivative are right, but the node's one input should be x itself. Record "
    "the whole derivative in a single pair.",
    "(x, power / (1 + power)) -> (Node(power, (x, power)), 1 / (1 + power))",
)
SOFTPLUS = _OneNode(
    name="softplus",
    uses={"Node": Node},
    drive=_differentiated,
    also_right=[lambda x: Node(v := np.logaddexp(0, x.value), (x, 1 - np.exp(-v)))],
    probes=[(0.7,), (-1.3,), (2.5,)],
    returns=["value", "local derivative"],
    hints=[
        "Compute with the number `x.value`. Return `Node(the value, (x, the local derivative))`.",
        "By the chain rule, the derivative of ln f(x) is f′(x) / f(x).",
    ],
    lesson="The derivative is the sigmoid. A new operation needs no change to the backward pass.",
    mistakes=[*read_mistakes(__file__, "softplus.toml"), _CHAINED],
)

MATMUL_RULES = CodeExercise(
    name="matmul_rules",
    also_right=[lambda G, A, B: (np.einsum("ik,jk->ij", G, B), (G.T @ A).T)],
    probes=[_product(2, 3, 4), _product(3, 3, 3), _product(5, 2, 3)],
    returns=["G_A", "G_B"],
    sizes=lambda G, A, B: {"rows": len(A), "columns": B.shape[1]},
    hints=[
        "`A[i, j]` is used by `C[i, k]` for every k, with the local derivative `B[j, k]`. So its "
        "adjoint is the sum over k of `G[i, k] * B[j, k]`.",
        "That sum is a product of G and B with the shape of A. For `G_B`, the sum is over i, the "
        "first index of both A and G.",
    ],
    lesson="With Z = A Wᵀ, these are backpropagation's error passed back and weight gradient.",
    mistakes=read_mistakes(__file__, "matmul_rules.toml"),
)

UNBROADCAST = CodeExercise(
    name="unbroadcast",
    uses={"ones": _ones},
    also_right=["g.sum(axis=stretched, keepdims=True) -> g.sum(axis=stretched).reshape(shape)"],
    probes=[
        (_array(*result), shape)
        for result, shape in [
            ((2, 3), (3,)),
            ((2, 3), (2, 1)),
            ((2, 3), (2, 3)),
            ((4, 3), (1, 3)),
            ((4, 4), (4,)),
            ((4, 3), ()),
            ((4, 3), (1, 1)),
            ((2, 4, 3), (3,)),
            ((2, 4, 3), (4, 1)),
            ((5, 2, 3), (1, 2, 1)),
        ]
    ],
    extremes=[(_array(1, 3), (3,))],  # a batch of one
    returns=["adjoint"],
    hints=[
        "NumPy has added `g.ndim - len(shape)` axes at the front. Sum those away first.",
        "Now the axes line up. Sum over each one whose size in `shape` is 1, with `keepdims=True`.",
    ],
    lesson="Forward a copy, backward a sum. That is why a bias's gradient sums over the batch.",
    mistakes=read_mistakes(__file__, "unbroadcast.toml"),
)


class _WithoutJacobian(CodeExercise):
    """Right values must come in less memory than one (K, K) matrix takes."""

    def _mark(self, answer: Function) -> Result:
        if not (result := super()._mark(answer)).passed:
            return result
        K, was_tracing = 150, tracemalloc.is_tracing()
        probe = _array(1, K), softmax(_array(1, K))
        tracemalloc.start()
        try:
            tracemalloc.reset_peak()
            before = tracemalloc.get_traced_memory()[0]
            with quietly():
                self._run(answer, probe)
            used = tracemalloc.get_traced_memory()[1] - before
        finally:
            if not was_tracing:
                tracemalloc.stop()
        if used < 8 * K * K:
            return result
        return Result(Status.WRONG, _JACOBIAN.advice, _JACOBIAN.name)


_JACOBIAN = Mistake(
    "jacobian_formed",
    "The values are right, but finding them takes the memory of a (K, K) matrix. Multiply out the "
    "product with G by hand: each row needs only one sum.",
    "return $new -> return by_rows(lambda p: np.diag(p) - np.outer(p, p), G, P)",
)
SOFTMAX_RULE = _WithoutJacobian(
    name="softmax_rule",
    forbids_changes=True,
    uses={"softmax": softmax, "by_rows": _by_rows},
    also_right=["return $new -> return P * G - P * np.einsum('ik,ik->i', G, P)[:, None]"],
    probes=[(_array(m, K), softmax(_array(K, m).T / 2)) for m, K in [(2, 3), (4, 4), (5, 3)]],
    returns=["adjoint"],
    sizes=lambda G, P: {"examples": len(G), "classes": G.shape[1]},
    hints=[
        "S is used by all K divisions, so its adjoint is a sum of K terms. Each r_j is used twice: "
        "by its own division, and by S. At the end, replace every r_j / S by a probability.",
        "The result is P times a difference: G, minus one number for each row. That number is a "
        "sum along axis 1. Keep it as a column, (m, 1).",
    ],
    lesson="The vector-Jacobian product needs only the output of softmax, and no (K, K) matrix.",
    mistakes=[*read_mistakes(__file__, "softmax_rule.toml"), _JACOBIAN],
)

EXERCISES: list[Exercise] = [
    FORK_BY_HAND,
    TOPOLOGICAL_ORDER,
    REVERSE_SWEEP,
    STALE_GRADIENT,
    DOUBLING,
    SOFTPLUS,
    MATMUL_RULES,
    UNBROADCAST,
    SOFTMAX_RULE,
]
