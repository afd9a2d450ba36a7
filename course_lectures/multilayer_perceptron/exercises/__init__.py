"""The exercises of lecture 6."""

from itertools import pairwise

import numpy as np

from course_utils import activations
from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

USES = {"activations": activations, "sigmoid": activations.sigmoid, "softmax": activations.softmax}


def _network(m: int, *sizes: int) -> tuple[list[Array], list[Array], Array]:
    """Weights, biases and m rows of input, in short decimals."""
    rng = np.random.default_rng([m, *sizes])
    weights = [rng.normal(size=(n_out, n_in)).round(1) for n_in, n_out in pairwise(sizes)]
    biases = [rng.normal(size=units).round(1) for units in sizes[1:]]
    return weights, biases, rng.normal(size=(m, sizes[0])).round(1)


def _one_layer(m: int, n_in: int, n_out: int) -> tuple[Array, Array, Array]:
    (W,), (b,), A = _network(m, n_in, n_out)
    return A, W, b


RELU = CodeExercise(
    name="relu_activation",
    forbids_changes=True,
    also_right=[lambda z: z * (z > 0), lambda z: (z + abs(z)) / 2, lambda z: z.clip(min=0)],
    probes=[
        (np.array([-2.0, 0.0, 0.5, 3.0]),),
        (np.array([[1.5, -1.0, 0.02], [-0.3, 8.0, -5.0]]),),
        (np.linspace(3.5, -2.0, 12).reshape(2, 3, 2),),
        (np.array([0.25, 0.75]),),
        (np.array([[-0.5], [-4.0]]),),
    ],
    extremes=[(np.array([-1e6, -1e-3, 1e-3, 1e6]),)],
    returns=["activation"],
    hints=[
        "Each entry is compared with 0 on its own, and the larger of the two is kept.",
        "`np.max` finds the largest entry of one array. `np.maximum` compares two, entry by entry.",
    ],
    lesson="One comparison is all the nonlinearity that a network needs.",
    mistakes=read_mistakes(__file__, "relu_activation.toml"),
)

FORWARD_BY_HAND = NumberExercise(
    name="forward_by_hand",
    answer=answer_to("forward_by_hand"),
    hints=[
        "Each row of the first matrix belongs to one hidden unit. Find both pre-activations.",
        "The pre-activations are −2 and 3. Apply ReLU, and then the second layer.",
    ],
    lesson="ReLU turns (−2, 3) into (0, 3), so the first unit adds nothing for this input.",
    mistakes={
        "activation_missing": (-11, "One pre-activation is negative. Apply ReLU to it."),
        "activation_on_output": (0, "ReLU belongs to the hidden layer. A logit may be negative."),
        "columns_for_rows": (-13, "You read the matrix by columns. A unit's weights are a row."),
        "hidden_biases_missing": (-9, "Add each hidden unit's bias before applying ReLU."),
        "output_bias_missing": (-6, "The hidden layer is right. The output has a bias too."),
        "biases_missing": (-10, "You have left out the biases, in both layers."),
        "bias_after_activation": (-2, "Add the bias before ReLU, as part of the pre-activation."),
        "absolute_value": (1, "ReLU turns a negative number into 0. It does not flip its sign."),
        "step_for_relu": (-1, "ReLU passes a positive number on as it is. It does not become 1."),
        "pre_activations_only": ((-2, 3), "Those are the pre-activations. Apply ReLU, and go on."),
        "hidden_layer_only": ((0, 3), "Those are the hidden activations. One layer remains."),
    },
)

NO_ACTIVATION = ChoiceExercise(
    name="network_without_activation",
    answer=answer_to("network_without_activation"),
    hints=["Write the second layer's logits in terms of x, and multiply out the brackets."],
    lesson="A linear function of a linear function is linear, however many weights it has.",
    wrong={
        "b": (
            "corners_without_relu",
            "A corner appears where a unit switches on or off. With φ(z) = z, does one ever?",
        ),
        "c": (
            "products_make_curves",
            "The layers multiply weights by weights, but never x by x. What sort of function of x "
            "is a matrix times a matrix times x?",
        ),
        "d": (
            "expects_no_training",
            "The cost is still a smooth function of every weight, so descent works. The question "
            "is what it can reach.",
        ),
    },
)

COUNT_PARAMETERS = CodeExercise(
    name="count_parameters",
    forbids_changes=True,
    also_right=[lambda sizes: np.dot(sizes[1:], sizes[:-1]) + np.sum(sizes[1:])],
    probes=[
        ([2, 5, 3],),
        ([4, 7, 6, 2],),
        ([3, 8, 5, 11, 4],),
        ([7, 3],),
        ([6, 6, 9, 6, 6, 2],),
        ([1, 4, 1],),
    ],
    returns=["count"],
    hints=[
        "Take one layer. How many weights and biases has each of its units?",
        "Each neighbouring pair in `sizes` is one layer: its units in, and its units out.",
    ],
    lesson="The weights grow with the product of neighbouring sizes, so wide layers are costly.",
    mistakes=[
        *read_mistakes(__file__, "count_parameters.toml"),
        Mistake(
            "single_unit_mishandled",
            "Your count is wrong when a size is 1. A lone unit has its weights and its bias like "
            "any other.",
            "sizes[layer - 1] + 1 -> sizes[layer - 1] + (sizes[layer] > 1)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

TANH_LAYER = CodeExercise(
    name="tanh_layer",
    uses=USES,
    forbids_changes=True,
    also_right=[lambda A, W, b: np.tanh(W @ A.T + b[:, None]).T],
    probes=[_one_layer(4, 2, 3), _one_layer(5, 5, 5), _one_layer(7, 3, 4), _one_layer(3, 2, 1)],
    returns=["activation"],
    sizes=lambda A, W, b: {"examples": len(A), "inputs": W.shape[1], "units": len(W)},
    hints=["Could this function ever return a number above 1? Could tanh?"],
    lesson="Inside tanh, the bias moves the unit's line. Outside, it only shifts the output.",
    mistakes=read_mistakes(__file__, "tanh_layer.toml"),
)

FORWARD = CodeExercise(
    name="mlp_forward",
    uses=USES,
    forbids_changes=True,
    also_right=["A @ W.T -> (W @ A.T).T"],
    probes=[
        _network(4, 2, 5, 3),
        _network(4, 4, 4, 4, 4),
        _network(7, 3, 6, 4, 5, 2),
        _network(3, 2, 4, 1),
    ],
    returns=["array of logits"],
    sizes=lambda weights, biases, X: {"examples": len(X), "layers": len(weights)},
    hints=[
        "Keep one variable for the current layer's input. It starts as X.",
        "Loop over `zip(weights, biases)`, with Z = A Wᵀ + b. Return the last Z, not the last A.",
    ],
    lesson="Forward propagation through any number of layers takes five lines.",
    mistakes=[
        *read_mistakes(__file__, "mlp_forward.toml"),
        Mistake(
            "single_output_mishandled",
            "Your result is wrong when the network has one output. Return its logits as they are, "
            "in a column of shape (m, 1).",
            "return Z -> return np.squeeze(Z) | return A if Z.shape[1] == 1 else Z",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

UNITS_FOR_A_RING = ChoiceExercise(
    name="units_for_a_ring",
    answer=answer_to("units_for_a_ring"),
    hints=["Each hidden unit draws one straight line. How many lines can enclose a region?"],
    lesson="Three lines make a triangle, and tanh units round its corners.",
    wrong={
        "a": (
            "one_unit_curves",
            "tanh is curved, but a unit is constant along straight lines. With one unit "
            "the boundary is still a line.",
        ),
        "b": (
            "one_unit_a_feature",
            "Two lines can cut out a strip or a wedge, but both are open at one end or more.",
        ),
        "d": (
            "expects_exact_circle",
            "The boundary need not be a circle. Any closed curve between the two rings will do.",
        ),
    },
)

EXERCISES: list[Exercise] = [
    RELU,
    FORWARD_BY_HAND,
    NO_ACTIVATION,
    COUNT_PARAMETERS,
    TANH_LAYER,
    FORWARD,
    UNITS_FOR_A_RING,
]
