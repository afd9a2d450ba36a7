"""The exercises of lecture 3."""

import math

import numpy as np

from course_utils.arrays import Array
from course_utils.exercises.code import CodeExercise, Mistake, answer_to, read_mistakes
from course_utils.exercises.kinds import ChoiceExercise, Exercise, NumberExercise

# Rows: θ, a gradient, a first moment and a second moment. In TINY and MINUTE, ε matters.
# All are flat, as θ is in the lecture, so that a loop over the weights is a right answer.
PAIR = np.array([[1, -2], [0.5, -3], [0.2, 0.4], [0.3, 0.8]])
FRESH = np.array([[0.5, 1.5, -1], [2, -0.4, 0.7], [0, 0, 0], [0, 0, 0]])
LONG = np.array(
    [
        [0.3, -1.2, 2, 0.8, 0.1, -0.6],
        [-1.5, 0.6, 0.2, 4, -0.9, 1.1],
        [0.7, 0.5, -0.3, -1, -0.2, 2],
        [1.4, 0.5, 0.2, 3, 0.1, 5],
    ]
)
TINY = np.array([[0.2, -0.1], [0.002, -0.001], [0.001, 0.003], [4e-6, 1e-5]])
MINUTE = np.array([[0.4, -0.3], [3e-8, -2e-9], [0, 0], [0, 0]])
COASTING = np.array([[0.6, -0.8, 1.1], [0, 1.3, 0], [0.9, -0.4, -0.5], [0.7, 0.2, 1.5]])


def _cubic_gradient(theta: Array) -> Array:
    return theta**3 + 2 * theta - 1


MOMENTUM_BY_HAND = NumberExercise(
    name="momentum_by_hand",
    answer=answer_to("momentum_by_hand"),
    tolerance=0.002,
    hints=[
        "Each step has three parts: the gradient at the present θ, then u, then θ.",
        "After the first step u = 2 and θ = 0.8. The second gradient is 2 × 0.8.",
    ],
    lesson="The velocities are 2, 3.4 and 3.98. Plain gradient descent would still be at 0.51.",
    mistakes={
        "velocity_forgotten": (0.512, "That is plain descent. Carry 0.9 of u into each new step."),
        "too_few_steps": (0.46, "That is θ after two steps. Take one more."),
        "too_many_steps": (-0.3086, "That is θ after four steps. Stop one sooner."),
        "gradient_not_renewed": (-0.122, "You kept the first gradient. It is 2θ, and θ moves."),
        "stale_velocity": (0.42, "You moved θ by the old velocity. Update u first, and then θ."),
        "averaging_form": (0.8897, "You put 1 − β on the gradient. Here it is added whole."),
        "gradient_halved": (0.486, "You took the gradient as θ. This J has no ½, so it is 2θ."),
        "no_friction": (-0.008, "You kept the whole of the old velocity. Multiply it by β first."),
        "velocity_for_theta": (3.98, "That is the third velocity. Now use it to move θ."),
    },
)

MOMENTUM_STEP = CodeExercise(
    name="momentum_step",
    forbids_changes=True,
    also_right=[lambda theta, g, v, eta, beta: [theta - eta * g - eta * beta * v, g + v * beta]],
    probes=[
        (*PAIR[:3], 0.2, 0.9),
        (*FRESH[:3], 0.05, 0.6),
        (*LONG[:3], 0.3, 0.75),
        (*COASTING[:3], 0.1, 0.8),
    ],
    returns=["theta", "velocity"],
    hints=[
        "Two lines: the velocity first, and then θ.",
        "θ moves by the learning rate times the new velocity. Return both, θ first.",
    ],
    lesson="One extra array of memory, and gradient descent has become a rolling ball.",
    mistakes=[
        *read_mistakes(__file__, "momentum_step.toml", "any_step.toml"),
        Mistake(
            "zero_gradient_mishandled",
            "Your result is wrong when some entries of the gradient are exactly 0. Those weights "
            "still move, by what is left of their velocity.",
            "velocity = $new -> velocity = np.where(gradient, $new, velocity)",
            "learning_rate * velocity -> learning_rate * velocity * (gradient != 0)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

NESTEROV_STEP = CodeExercise(
    name="nesterov_step",
    forbids_changes=True,
    also_right=[
        "theta - learning_rate * velocity -> theta - learning_rate * (beta * old.velocity + g)"
    ],
    probes=[
        (PAIR[0], _cubic_gradient, PAIR[2], 0.2, 0.9),
        (LONG[0], _cubic_gradient, LONG[2], 0.3, 0.75),
        (FRESH[0], np.sin, FRESH[2], 0.05, 0.6),
    ],
    returns=["theta", "velocity"],
    hints=[
        "The lecture gives Nesterov's method in two forms. Do all three lines come from one?",
        "The first line has looked ahead already. The last line need not do it again.",
    ],
    lesson="Look ahead in the gradient, or in the step. Never in both.",
    mistakes=read_mistakes(__file__, "nesterov_step.toml"),
)

RMSPROP_STEP = CodeExercise(
    name="rmsprop_step",
    forbids_changes=True,
    uses={"math": math},
    also_right=[
        "s = $new -> s = s + (1 - rho) * (gradient * gradient - s)",
        "np.sqrt(s) -> np.array([math.sqrt(entry) for entry in s])",
    ],
    probes=[
        (*PAIR[[0, 1, 3]], 0.2, 0.9, 1e-8),
        (*TINY[[0, 1, 3]], 0.1, 0.7, 1e-3),
        (*FRESH[[0, 1, 3]], 0.05, 0.99, 1e-2),
        (*LONG[[0, 1, 3]], 0.3, 0.6, 1e-6),
        (*MINUTE[[0, 1, 3]], 0.1, 0.8, 1e-8),
        (*COASTING[[0, 1, 3]], 0.2, 0.5, 1e-7),
    ],
    returns=["theta", "s"],
    hints=[
        "Update `s` first. It needs the square of each entry of the gradient.",
        "The denominator is `np.sqrt(s) + eps`, in brackets, with the new `s`.",
    ],
    lesson="Each weight now has a learning rate of its own, which can rise again as well as fall.",
    mistakes=[
        *read_mistakes(__file__, "second_moment.toml", "rmsprop_step.toml", "any_step.toml"),
        Mistake(
            "zero_gradient_mishandled",
            "Your result is wrong when some entries of the gradient are exactly 0. Those weights "
            "stay put, but their entries of `s` still decay.",
            "s = $new -> s = np.where(gradient, $new, s)",
            symptom=lambda cases: all(case.right for case in cases[:-1]),
        ),
    ],
)

ADAM_STEP = CodeExercise(
    name="adam_step",
    forbids_changes=True,
    also_right=["np.sqrt(v_hat) -> v**0.5 / (1 - beta2**t) ** 0.5"],
    probes=[
        (*PAIR, 2, 0.2, 0.9, 0.999, 1e-8),
        (*TINY, 3, 0.1, 0.8, 0.95, 1e-3),
        (*FRESH, 1, 0.05, 0.7, 0.99, 1e-2),
        (*LONG, 7, 0.3, 0.6, 0.85, 1e-6),
        (*MINUTE, 1, 0.1, 0.9, 0.999, 1e-8),
        (*COASTING, 150, 0.2, 0.9, 0.999, 1e-7),
    ],
    returns=["theta", "m", "v"],
    hints=[
        "Three stages: the two moving averages, their bias corrections, and the step.",
        "Give the corrected moments new names, `m_hat` and `v_hat`. They are for this step only, "
        "and you return `m` and `v`.",
    ],
    lesson="You have written the optimiser that trains most of today's large models.",
    mistakes=read_mistakes(__file__, "second_moment.toml", "adam_step.toml", "any_step.toml"),
)

TURNED_VALLEY = ChoiceExercise(
    name="turned_valley",
    answer=answer_to("turned_valley"),
    hints=["Which of the two rules treats θ₁ and θ₂ separately? Is either still the steep one?"],
    lesson="A learning rate for each weight helps only when the valley lies along the axes.",
    wrong={
        "b": (
            "momentum_sees_axes",
            "Momentum only adds vectors and scales them, so turning the map turns its whole path "
            "with it. Which rule squares the gradient entry by entry?",
        ),
        "c": (
            "diagonal_is_harder",
            "The curvatures are still 1 and 50, so the valley is no harder in itself. Only a rule "
            "that looks at the axes can notice. Do both?",
        ),
        "d": (
            "adaptive_sees_curvature",
            "Adagrad never measures curvature. It sees the size of each weight's gradient, and in "
            "a diagonal valley both weights feel the steep walls equally.",
        ),
    },
)

EXERCISES: list[Exercise] = [
    MOMENTUM_BY_HAND,
    MOMENTUM_STEP,
    NESTEROV_STEP,
    RMSPROP_STEP,
    ADAM_STEP,
    TURNED_VALLEY,
]
